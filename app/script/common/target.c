// EventTarget: its listeners, its `on...` handlers, and dispatch (DOM 2.9).
#include <stdlib.h>

#include "app/script/common/abort.h"
#include "app/script/engine/table.h"
#include "loop/memory.h"

struct event_listener {
    abort_watch watch;
    event_target *target; // NULL once it is removed
    event_listener *previous;
    event_listener *next;
    uint64_t key; // in the index
    event_listener *same_key;
    JSAtom type;
    JSValue callback;
    bool capture, once, passive, handler;
    int holders; // the list, and each dispatch that is about to call it
};

// ---- The index of all an engine's listeners, by what makes two of them the same

enum { INDEX_WEIGHT = 4 * sizeof(table_slot) };

static void release_index(engine *engine, void *index) {
    (void)engine;
    table_clear(index);
}

static table *index_of(const event_target *target) {
    return engine_state(target->object.engine, &event_target_class, sizeof(table), release_index);
}

// A handler's function is no part of it, since a new one takes its place.
static uint64_t key_of(const event_target *target, const event_listener *listener) {
    uint64_t function = listener->handler ? 0 : (uintptr_t)JS_VALUE_GET_PTR(listener->callback);
    return ((uintptr_t)target * 0xff51afd7ed558ccdU + function) * 0xc4ceb9fe1a85ec53U +
           listener->type;
}

static event_listener *find_listener(const event_target *target, const event_listener *like) {
    JSContext *js = engine_js(target->object.engine);
    event_listener *each = table_get(index_of(target), key_of(target, like));
    while (each && !(each->target == target && each->type == like->type &&
                     each->handler == like->handler && each->capture == like->capture &&
                     (like->handler || JS_StrictEq(js, each->callback, like->callback)))) {
        each = each->same_key;
    }
    return each;
}

static void add_to_index(event_listener *listener) {
    table *index = index_of(listener->target);
    listener->key = key_of(listener->target, listener);
    listener->same_key = table_get(index, listener->key);
    table_put(index, listener->key, listener);
    engine_account(listener->target->object.engine, INDEX_WEIGHT);
}

// When the engine ends, the index is emptied before the targets go.
static void remove_from_index(const event_listener *listener) {
    table *index = index_of(listener->target);
    event_listener *first = table_take(index, listener->key);
    for (event_listener **link = &first; *link; link = &(*link)->same_key) {
        if (*link == listener) {
            *link = listener->same_key;
            break;
        }
    }
    if (first) {
        table_put(index, listener->key, first);
    }
    engine_account(listener->target->object.engine, -INDEX_WEIGHT);
}

// ---- Listeners

static void let_go(JSRuntime *runtime, event_listener *listener) {
    if (--listener->holders == 0) {
        JS_FreeAtomRT(runtime, listener->type);
        JS_FreeValueRT(runtime, listener->callback);
        js_free_rt(runtime, listener);
    }
}

static void notify(event_target *target, const event_listener *listener) {
    if (target->hooks && target->hooks->changed) {
        target->hooks->changed(target, listener->type, listener->handler);
    }
}

static void unlink_listener(event_listener *listener) {
    event_target *target = listener->target;
    *(listener->previous ? &listener->previous->next : &target->first) = listener->next;
    *(listener->next ? &listener->next->previous : &target->last) = listener->previous;
    remove_from_index(listener);
    listener->target = NULL;
    abort_watch_end(&listener->watch);
}

static void remove_listener(event_listener *listener) {
    event_target *target = listener->target;
    JSRuntime *runtime = engine_runtime(target->object.engine);
    unlink_listener(listener);
    notify(target, listener);
    let_go(runtime, listener);
}

static void listener_aborted(abort_watch *watch, JSValueConst reason) {
    (void)reason;
    remove_listener((event_listener *)watch);
}

static JSValue add_listener(event_target *target, const event_listener *like,
                            abort_signal *signal) {
    JSContext *js = engine_js(target->object.engine);
    event_listener *listener = js_malloc(js, sizeof *listener);
    if (!listener) {
        return JS_EXCEPTION;
    }
    *listener = *like;
    listener->type = JS_DupAtom(js, like->type);
    listener->callback = JS_DupValue(js, like->callback);
    listener->holders = 1;
    listener->target = target;
    listener->previous = target->last;
    *(target->last ? &target->last->next : &target->first) = listener;
    target->last = listener;
    add_to_index(listener);
    if (signal) {
        listener->watch.aborted = listener_aborted;
        abort_watch_start(&listener->watch, signal);
    }
    notify(target, listener);
    return JS_UNDEFINED;
}

size_t event_count_listeners(const event_target *target, const char *type) {
    JSContext *js = engine_js(target->object.engine);
    JSAtom wanted = JS_NewAtom(js, type);
    size_t count = 0;
    for (const event_listener *listener = target->first; listener; listener = listener->next) {
        count += listener->type == wanted;
    }
    JS_FreeAtom(js, wanted);
    return count;
}

// The arguments of addEventListener and removeEventListener. The caller frees the type.
static bool read_listener(const bind_call *call, event_listener *like) {
    JSValueConst options = bind_argument(call, 2);
    like->callback = call->arguments[1];
    like->type = event_type_of(call->js, call->arguments[0]);
    if (like->type == JS_ATOM_NULL) {
        return false;
    }
    if (!JS_IsObject(like->callback) && !JS_IsNull(like->callback) &&
        !JS_IsUndefined(like->callback)) {
        JS_ThrowTypeError(call->js, "%s: parameter 2 is not of type 'Object'.", call->member->name);
        return false;
    }
    if (!JS_IsObject(options)) {
        like->capture = JS_ToBool(call->js, options);
        return true;
    }
    return bind_bool_option(call->js, options, "capture", &like->capture);
}

static JSValue add_event_listener(const bind_call *call) {
    JSValueConst options = JS_IsObject(bind_argument(call, 2)) ? call->arguments[2] : JS_UNDEFINED;
    event_listener like = {0};
    bool read = read_listener(call, &like) &&
                bind_bool_option(call->js, options, "once", &like.once) &&
                bind_bool_option(call->js, options, "passive", &like.passive);
    JSValue given = read ? abort_signal_option(call->engine, options) : JS_EXCEPTION;
    abort_signal *signal = bind_data(call->engine, given, &abort_signal_class);
    JSValue result = JS_IsException(given) ? given : JS_UNDEFINED;
    if (!JS_IsException(given) && JS_IsObject(like.callback) && !(signal && signal->aborted) &&
        !find_listener(call->data, &like)) {
        result = add_listener(call->data, &like, signal);
    }
    JS_FreeValue(call->js, given);
    JS_FreeAtom(call->js, like.type);
    return result;
}

static JSValue remove_event_listener(const bind_call *call) {
    event_listener like = {0};
    bool read = read_listener(call, &like);
    event_listener *listener = read ? find_listener(call->data, &like) : NULL;
    if (listener) {
        remove_listener(listener);
    }
    JS_FreeAtom(call->js, like.type);
    return read ? JS_UNDEFINED : JS_EXCEPTION;
}

// ---- Handlers. One keeps its place among the listeners when it is replaced.

static event_listener handler_for(const bind_call *call) {
    return (event_listener){.type = JS_NewAtom(call->js, call->member->name + 2),
                            .callback = bind_argument(call, 0),
                            .handler = true};
}

JSValue event_get_handler(const bind_call *call) {
    event_listener like = handler_for(call);
    const event_listener *listener = find_listener(call->data, &like);
    JS_FreeAtom(call->js, like.type);
    return listener ? JS_DupValue(call->js, listener->callback) : JS_NULL;
}

JSValue event_set_handler(const bind_call *call) {
    event_listener like = handler_for(call);
    event_listener *listener = find_listener(call->data, &like);
    JSValue result = JS_UNDEFINED;
    if (listener && JS_IsObject(like.callback)) {
        bind_store(call->js, &listener->callback, JS_DupValue(call->js, like.callback));
    } else if (listener) {
        remove_listener(listener);
    } else if (JS_IsObject(like.callback)) {
        result = add_listener(call->data, &like, NULL);
    }
    JS_FreeAtom(call->js, like.type);
    return result;
}

// ---- Dispatch

static JSValue call_function(engine *engine, JSValueConst function, JSValueConst self, int count,
                             JSValueConst *arguments) {
    const engine_host *host = engine_setup(engine)->host;
    return (host->call_listener ? host->call_listener : engine_call)(engine, function, self, count,
                                                                     arguments);
}

// The global `onerror` is given the event's fields, and cancels it with true; any other, with
// false.
static void call_handler(event *event, JSValueConst handler) {
    engine *engine = event->object.engine;
    JSValueConst self = event->current->object.value;
    bool is_onerror = event->object.type == &error_event_class &&
                      JS_StrictEq(engine_js(engine), self, engine_global(engine));
    JSValue fields[ERROR_FIELDS];
    for (unsigned i = 0; is_onerror && i < ERROR_FIELDS; i++) {
        fields[i] = event_field(event, i);
    }
    JSValue result = call_function(engine, handler, self, is_onerror ? ERROR_FIELDS : 1,
                                   is_onerror ? fields : &event->object.value);
    if (JS_IsBool(result) && JS_ToBool(engine_js(engine), result) == is_onerror) {
        event_cancel(event);
    }
    JS_FreeValue(engine_js(engine), result);
}

static void call_listener(event *event, const event_listener *listener) {
    engine *engine = event->object.engine;
    JSContext *js = engine_js(engine);
    JSValue callback = JS_DupValue(js, listener->callback);
    bool callable = JS_IsFunction(js, callback);
    event->passive = listener->passive;
    if (callable && listener->handler) {
        call_handler(event, callback);
    } else if (callable) {
        JS_FreeValue(js, call_function(engine, callback, event->current->object.value, 1,
                                       &event->object.value));
    } else if (!listener->handler) {
        engine_enter(engine);
        JSValue method = JS_GetPropertyStr(js, callback, "handleEvent");
        if (JS_IsException(method)) {
            engine_report_exception(engine);
        } else {
            JS_FreeValue(js, call_function(engine, method, callback, 1, &event->object.value));
        }
        JS_FreeValue(js, method);
        engine_leave(engine);
    }
    event->passive = false;
    JS_FreeValue(js, callback);
}

// Listeners that are added meanwhile are not called, and neither are those that are removed.
static void call_listeners(event *event, size_t index, bool capture) {
    enum { CAPTURING = 1, AT_TARGET, BUBBLING, FEW = 8 };
    engine *engine = event->object.engine;
    event_target *target = event->path[index];
    size_t count = 0;
    for (event_listener *each = target->first; each && !event->stopped; each = each->next) {
        count += each->type == event->type && each->capture == capture;
    }
    if (count == 0) {
        return;
    }
    event_listener *few[FEW];
    event_listener **chosen = count > FEW ? ll_alloc(count, sizeof(void *)) : few;
    size_t filled = 0;
    for (event_listener *each = target->first; each && filled < count; each = each->next) {
        if (each->type == event->type && each->capture == capture) {
            each->holders++;
            chosen[filled++] = each;
        }
    }
    event->current = target;
    event->phase = index == 0 ? AT_TARGET : capture ? CAPTURING : BUBBLING;
    for (size_t i = 0; i < filled; i++) {
        if (chosen[i]->target && !event->stopped_at_once && !engine_is_stopping(engine)) {
            if (chosen[i]->once) {
                unlink_listener(chosen[i]);
                chosen[i]->holders--;
                notify(target, chosen[i]);
            }
            call_listener(event, chosen[i]);
        }
        let_go(engine_runtime(engine), chosen[i]);
    }
    if (chosen != few) {
        free(chosen);
    }
}

// The path is fixed before any listener runs, and holds its targets.
static void find_path(event *event, event_target *target) {
    engine *engine = event->object.engine;
    size_t capacity = 0;
    JSValue next = bind_value(target);
    while ((target = bind_data(engine, next, &event_target_class))) {
        event->path = ll_reserve(event->path, &capacity, event->path_length + 1, sizeof(void *));
        event->path[event->path_length++] = target;
        next = target->hooks && target->hooks->parent ? target->hooks->parent(target, event)
                                                      : JS_UNDEFINED;
    }
    JS_FreeValue(engine_js(engine), next);
}

static event **dispatched_in(engine *engine) {
    return engine_state(engine, &event_class, sizeof(event *), NULL);
}

JSValue event_get_current(const bind_call *call) {
    const event *current = *dispatched_in(call->engine);
    return current ? bind_value(current) : JS_UNDEFINED;
}

bool event_dispatch(event_target *target, event *event) {
    engine *engine = event->object.engine;
    const engine_host *host = engine_setup(engine)->host;
    const ll_job *task = ll_loop_current(engine_loop(engine));
    bool timed = host->dispatched && event->trusted && task && task->queue == LL_QUEUE_INPUT;
    ll_time began = timed ? ll_loop_now(engine_loop(engine)) : 0;
    struct event **current = dispatched_in(engine);
    struct event *outer = *current;
    *current = event;
    event->dispatching = true;
    bind_store(engine_js(engine), &event->target, bind_value(target));
    event_target *alone = target;
    if (target->hooks && target->hooks->parent) {
        find_path(event, target);
    } else {
        bind_value(target);
        event->path = &alone;
        event->path_length = 1;
    }
    for (size_t i = event->path_length; i-- > 0;) {
        call_listeners(event, i, true);
    }
    for (size_t i = 0; i < event->path_length && (i == 0 || event->flags & EVENT_BUBBLES); i++) {
        call_listeners(event, i, false);
    }
    while (event->path_length > 0) {
        bind_release(event->path[--event->path_length]);
    }
    if (event->path != &alone) {
        free(event->path);
    }
    *current = outer;
    event->path = NULL;
    event->current = NULL;
    event->phase = 0;
    event->dispatching = event->stopped = event->stopped_at_once = false;
    if (timed) {
        host->dispatched(engine, event, began);
    }
    return !event->canceled;
}

bool event_fire(event_target *target, event *event) {
    if (!event) {
        bind_drop_exception(engine_js(target->object.engine));
        return true;
    }
    bool allowed = event_dispatch(target, event);
    bind_release(event);
    return allowed;
}

static JSValue dispatch_event(const bind_call *call) {
    event *event = bind_data_argument(call, 0, &event_class);
    if (!event) {
        return JS_EXCEPTION;
    }
    if (event->dispatching) {
        return bind_throw(call->engine, "InvalidStateError",
                          "The event is already being dispatched.");
    }
    event->trusted = false;
    return JS_NewBool(call->js, event_dispatch(call->data, event));
}

static void trace_target(void *self, bind_tracer *tracer) {
    for (event_listener *each = ((event_target *)self)->first; each; each = each->next) {
        bind_trace(tracer, &each->callback);
    }
}

static void finalize_target(void *self) {
    event_target *target = self;
    for (event_listener *each = target->first, *next = NULL; each; each = next) {
        next = each->next;
        unlink_listener(each);
        let_go(engine_runtime(target->object.engine), each);
    }
}

static const bind_member members[] = {
    BIND_METHOD("addEventListener", 2, add_event_listener),
    BIND_METHOD("removeEventListener", 2, remove_event_listener),
    BIND_METHOD("dispatchEvent", 1, dispatch_event),
    {0},
};

const bind_class event_target_class = {
    .name = "EventTarget",
    .size = sizeof(event_target),
    .construct = bind_nothing,
    .members = members,
    .trace = trace_target,
    .finalize = finalize_target,
};

// EventTarget: its listeners and its `on...` handlers.
#include "app/base/table.h"
#include "app/model/script/common/listener.h"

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

void listener_let_go(JSRuntime *runtime, event_listener *listener) {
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

void listener_remove(event_listener *listener) {
    event_target *target = listener->target;
    JSRuntime *runtime = engine_runtime(target->object.engine);
    unlink_listener(listener);
    notify(target, listener);
    listener_let_go(runtime, listener);
}

static void listener_aborted(abort_watch *watch, JSValueConst reason) {
    (void)reason;
    listener_remove((event_listener *)watch);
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
        listener_remove(listener);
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
        listener_remove(listener);
    } else if (JS_IsObject(like.callback)) {
        result = add_listener(call->data, &like, NULL);
    }
    JS_FreeAtom(call->js, like.type);
    return result;
}

// ---- The class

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
    const event_target_hooks *hooks = ((event_target *)call->data)->hooks;
    return JS_NewBool(call->js, hooks && hooks->dispatch ? hooks->dispatch(call->data, event)
                                                         : event_dispatch(call->data, event));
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
        listener_let_go(engine_runtime(target->object.engine), each);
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

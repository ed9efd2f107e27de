// EventTarget: its listeners and its `on...` handlers.
#include "app/base/chain.h"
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

static bool is_same(const event_listener *listener, const event_listener *like) {
    if (listener->type != like->type || listener->handler != like->handler ||
        listener->capture != like->capture) {
        return false;
    }
    JSContext *js = engine_js(listener->target->object.engine);
    return like->handler || JS_StrictEq(js, listener->callback, like->callback);
}

static event_listener *find_listener(const event_target *target, const event_listener *like) {
    event_listener *each = table_get(index_of(target), key_of(target, like));
    while (each && !(each->target == target && is_same(each, like))) {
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

void listener_release(JSRuntime *runtime, event_listener *listener) {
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
    CHAIN_REMOVE(listener->target, listener);
    remove_from_index(listener);
    listener->target = NULL;
    abort_watch_end(&listener->watch);
}

void listener_remove(event_listener *listener) {
    event_target *target = listener->target;
    JSRuntime *runtime = engine_runtime(target->object.engine);
    unlink_listener(listener);
    notify(target, listener);
    listener_release(runtime, listener);
}

static void listener_aborted(abort_watch *watch, JSValueConst reason) {
    (void)reason;
    listener_remove((event_listener *)watch);
}

static void add_listener(scope *s, const event_listener *like, abort_signal *signal) {
    event_target *target = s->data;
    JSContext *js = s->js;
    event_listener *listener = js_malloc(js, sizeof *listener);
    if (!listener) {
        s->failed = true;
        return;
    }
    *listener = *like;
    listener->type = JS_DupAtom(js, like->type);
    listener->callback = JS_DupValue(js, like->callback);
    listener->holders = 1;
    listener->target = target;
    CHAIN_APPEND(target, listener);
    add_to_index(listener);
    if (signal) {
        listener->watch.aborted = listener_aborted;
        abort_watch_start(&listener->watch, signal);
    }
    notify(target, listener);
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

// The arguments of addEventListener and removeEventListener. The scope holds the type.
static event_listener read_listener(scope *s) {
    JSValueConst options = scope_argument(s, 2);
    event_listener like = {.type = scope_key(s, idl_to_string(s, s->arguments[0])),
                           .callback = s->arguments[1]};
    if (!JS_IsObject(like.callback) && !is_nullish(like.callback)) {
        idl_throw(s, "parameter 2 is not of type 'Object'.");
    }
    like.capture =
        scope_truth(s, JS_IsObject(options) ? scope_get(s, options, "capture") : options);
    return like;
}

static JSValueConst add_event_listener(scope *s) {
    JSValueConst options = JS_IsObject(scope_argument(s, 2)) ? s->arguments[2] : JS_UNDEFINED;
    event_listener like = read_listener(s);
    like.once = idl_bool_option(s, options, "once", false);
    like.passive = idl_bool_option(s, options, "passive", false);
    abort_signal *signal = abort_signal_option(s, options);
    bool is_aborted = signal && signal->aborted;
    if (!s->failed && JS_IsObject(like.callback) && !is_aborted && !find_listener(s->data, &like)) {
        add_listener(s, &like, signal);
    }
    return JS_UNDEFINED;
}

static JSValueConst remove_event_listener(scope *s) {
    event_listener like = read_listener(s);
    event_listener *listener = s->failed ? NULL : find_listener(s->data, &like);
    if (listener) {
        listener_remove(listener);
    }
    return JS_UNDEFINED;
}

// ---- Handlers. One keeps its place among the listeners when it is replaced.

static event_listener handler_for(scope *s) {
    return (event_listener){.type = scope_literal_key(s, s->member->name + 2),
                            .callback = scope_argument(s, 0),
                            .handler = true};
}

JSValueConst event_handler_get(scope *s) {
    event_listener like = handler_for(s);
    const event_listener *listener = find_listener(s->data, &like);
    return listener ? listener->callback : JS_NULL;
}

JSValueConst event_handler_set(scope *s) {
    event_listener like = handler_for(s);
    event_listener *listener = find_listener(s->data, &like);
    if (listener && JS_IsObject(like.callback)) {
        scope_store(s, &listener->callback, like.callback);
    } else if (listener) {
        listener_remove(listener);
    } else if (JS_IsObject(like.callback)) {
        add_listener(s, &like, NULL);
    }
    return JS_UNDEFINED;
}

// ---- The class

static JSValueConst dispatch_event(scope *s) {
    event *event = idl_data_argument(s, 0, &event_class);
    if (!event) {
        return JS_UNDEFINED;
    }
    if (event->dispatching) {
        return idl_throw_dom(s, "InvalidStateError", "The event is already being dispatched.");
    }
    engine_count(s->engine, COST_EVENT, 1);
    event->trusted = false;
    const event_target_hooks *hooks = ((event_target *)s->data)->hooks;
    if (hooks && hooks->dispatch) {
        return bool_value(hooks->dispatch(s->data, event));
    }
    return bool_value(event_dispatch(s->data, event));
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
        listener_release(engine_runtime(target->object.engine), each);
    }
}

static const bind_member members[] = {
    METHOD("addEventListener", add_event_listener, .required = 2),
    METHOD("removeEventListener", remove_event_listener, .required = 2),
    METHOD("dispatchEvent", dispatch_event, .required = 1),
    {0},
};

const bind_class event_target_class = {
    .name = "EventTarget",
    .size = sizeof(event_target),
    .constructor = return_nothing,
    .members = members,
    .trace = trace_target,
    .finalize = finalize_target,
};

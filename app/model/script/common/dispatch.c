// Taking an event along its path, through the listeners (DOM 2.9).
#include <stdlib.h>

#include "app/model/script/common/listener.h"
#include "loop/memory.h"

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
                listener_remove(chosen[i]);
            }
            call_listener(event, chosen[i]);
        }
        listener_let_go(engine_runtime(engine), chosen[i]);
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

const event *event_current(engine *engine) {
    return *dispatched_in(engine);
}

JSValue event_get_current(const bind_call *call) {
    const event *current = event_current(call->engine);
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

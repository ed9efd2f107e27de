// Taking an event along its path, through the listeners (DOM 2.9).
#include <string.h>

#include "app/model/script/common/listener.h"
#include "loop/memory.h"

// Its exception has been reported, and gives undefined.
static JSValueConst call_function(scope *s, JSValueConst function, JSValueConst self, int count,
                                  JSValueConst *arguments) {
    const engine_host *host = engine_setup(s->engine)->host;
    JSValue result = host->call_listener
                         ? host->call_listener(s->engine, function, self, count, arguments)
                         : engine_call(s->engine, function, self, count, arguments);
    return JS_IsException(result) ? JS_UNDEFINED : scope_hold(s, result);
}

// The global `onerror` is given the event's fields, and cancels it with true. Any other handler
// cancels with false.
static void call_handler(scope *s, event *event, JSValueConst handler) {
    JSValueConst self = value_of(event->current);
    bool is_onerror =
        event->object.type == &error_event_class && scope_same(s, self, engine_global(s->engine));
    JSValue arguments[ERROR_FIELDS];
    arguments[0] = value_of(event);
    for (unsigned i = 0; is_onerror && i < ERROR_FIELDS; i++) {
        arguments[i] = event_field(event, i);
    }
    JSValueConst result = call_function(s, handler, self, is_onerror ? ERROR_FIELDS : 1, arguments);
    if (JS_IsBool(result) && scope_truth(s, result) == is_onerror) {
        event_cancel(event);
    }
}

// Reading the method is a part of the call, so the checkpoint comes after both.
static void call_handle_event(engine *engine, event *event, JSValueConst object) {
    engine_enter(engine);
    scope s;
    scope_begin(&s, engine);
    JSValueConst method = scope_get(&s, object, "handleEvent");
    if (!s.failed) {
        call_function(&s, method, object, ARGS(value_of(event)));
    }
    scope_end(&s);
    engine_leave(engine);
}

static void call_listener(scope *s, event *event, const event_listener *listener) {
    JSValueConst callback = scope_keep(s, listener->callback);
    bool callable = scope_is_function(s, callback);
    event->passive = listener->passive;
    if (callable && listener->handler) {
        call_handler(s, event, callback);
    } else if (callable) {
        bool gives_data = listener->gives_data && event->object.type == &message_event_class;
        JSValueConst given = gives_data ? event_field(event, MESSAGE_DATA) : value_of(event);
        call_function(s, callback, value_of(event->current), ARGS(given));
    } else if (!listener->handler) {
        call_handle_event(s->engine, event, callback);
    }
    event->passive = false;
}

enum { USUAL_PATH = 16 };

typedef enum { PASS_CAPTURE, PASS_BUBBLE, PASS_BOTH } pass;

static bool is_called(const event_listener *listener, const event *event, pass pass) {
    return listener->type == event->type &&
           (pass == PASS_BOTH || listener->capture == (pass == PASS_CAPTURE));
}

// Listeners that are added meanwhile are not called, and neither are those that are removed.
static void call_listeners(scope *s, event *event, size_t index, pass pass) {
    enum { FEW = 8 };
    event_target *target = event->path[index];
    size_t count = 0;
    for (event_listener *each = target->first; each && !event->stopped; each = each->next) {
        count += is_called(each, event, pass);
    }
    if (count == 0) {
        return;
    }
    event_listener *few[FEW];
    event_listener **chosen = count > FEW ? scope_own(s, ll_alloc(count, sizeof(void *))) : few;
    size_t filled = 0;
    for (event_listener *each = target->first; each && filled < count; each = each->next) {
        if (is_called(each, event, pass)) {
            each->holders++;
            chosen[filled++] = each;
        }
    }
    event->current = target;
    event->phase = pass == PASS_CAPTURE ? PHASE_CAPTURING : PHASE_BUBBLING;
    if (index == 0) {
        event->phase = PHASE_AT_TARGET;
    }
    for (size_t i = 0; i < filled; i++) {
        if (chosen[i]->target && !event->stopped_at_once && !engine_is_stopping(s->engine)) {
            if (chosen[i]->once) {
                listener_remove(chosen[i]);
            }
            call_listener(s, event, chosen[i]);
        }
        listener_release(engine_runtime(s->engine), chosen[i]);
    }
}

// The path is fixed before any listener runs, and the scope holds its targets. It starts in `room`.
static void find_path(scope *s, event *event, event_target *target, event_target **room) {
    size_t capacity = USUAL_PATH;
    event->path = room;
    while (target) {
        if (event->path_length == capacity) {
            room = scope_own(s, ll_alloc(capacity *= 2, sizeof(void *)));
            event->path = memcpy(room, event->path, event->path_length * sizeof(void *));
        }
        event->path[event->path_length++] = target;
        scope_keep(s, value_of(target));
        bool has_parent = target->hooks && target->hooks->get_parent;
        target = has_parent ? target->hooks->get_parent(target, event) : NULL;
    }
}

static void go_along_path(scope *s, event *event) {
    for (size_t i = event->path_length; i-- > 0;) {
        if (event->path[i]->first) {
            call_listeners(s, event, i, PASS_CAPTURE);
        }
    }
    for (size_t i = 0; i < event->path_length && (i == 0 || event->flags & EVENT_BUBBLES); i++) {
        if (event->path[i]->first) {
            call_listeners(s, event, i, PASS_BUBBLE);
        }
    }
}

static event **dispatched_in(engine *engine) {
    return engine_state(engine, &event_class, sizeof(event *), NULL);
}

const event *event_current(engine *engine) {
    return *dispatched_in(engine);
}

bool event_dispatch(event_target *target, event *event) {
    if (!event) {
        return true;
    }
    engine *engine = event->object.engine;
    const engine_host *host = engine_setup(engine)->host;
    const ll_job *task = ll_loop_current(engine_loop(engine));
    bool timed = host->dispatched && event->trusted && task && task->queue == LL_QUEUE_INPUT;
    ll_time began = timed ? ll_loop_now(engine_loop(engine)) : 0;
    struct event **current = dispatched_in(engine);
    struct event *outer = *current;
    *current = event;

    scope s;
    scope_begin(&s, engine);
    event_target *path[USUAL_PATH];
    event->dispatching = true;
    scope_store(&s, &event->target, scope_keep(&s, value_of(target)));
    if (target->hooks && target->hooks->get_parent) {
        find_path(&s, event, target, path);
        go_along_path(&s, event);
    } else {
        // Outside a tree, Chromium and Node call listeners in the order they were added.
        event->path = &target;
        event->path_length = 1;
        call_listeners(&s, event, 0, PASS_BOTH);
    }

    *current = outer;
    event->path = NULL;
    event->path_length = 0;
    event->current = NULL;
    event->phase = PHASE_NONE;
    event->dispatching = event->stopped = event->stopped_at_once = false;
    scope_end(&s);
    if (timed) {
        host->dispatched(engine, event, began);
    }
    return !event->canceled;
}

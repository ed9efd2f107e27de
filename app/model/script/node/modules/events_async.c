// events.once() and events.on(): an emitter's events as a promise, and as an async iterator.
#include "app/model/script/bind/queue.h"
#include "app/model/script/node/modules/events.h"

enum { ON_EVENT, ON_ERROR, ON_ABORT, ON_COUNT };

typedef struct {
    bind_object object;
    JSValue source; // an emitter or an EventTarget
    JSValue event;
    JSValue signal;
    JSValue listeners[ON_COUNT];
    JSValue error;       // that nobody has been given yet
    value_queue events;  // that nobody has asked for yet
    value_queue waiting; // the resolve and the reject of each who has asked
    bool is_single;
    bool has_ended;
} subscription;

static void listen(scope *s, subscription *self, bool on) {
    JSValueConst listener = self->listeners[ON_EVENT];
    if (scope_is_function(s, scope_get(s, self->source, "on"))) {
        scope_invoke(s, self->source, on ? "on" : "removeListener", ARGS(self->event, listener));
        if (!scope_is_string(s, self->event, "error")) {
            emitter_listen(s, self->source, on ? "on" : "removeListener", "error",
                           self->listeners[ON_ERROR]);
        }
    } else if (scope_is_function(s, scope_get(s, self->source, "addEventListener"))) {
        scope_invoke(s, self->source, on ? "addEventListener" : "removeEventListener",
                     ARGS(self->event, listener));
    } else {
        throw_type_error(s, "emitter", "an instance of EventEmitter", self->source);
    }
    signal_listen(s, self->signal, self->listeners[ON_ABORT], on);
}

// Returns false if nobody waits.
static bool answer(scope *s, subscription *self, bool is_error, JSValueConst value) {
    if (self->waiting.count < 2) {
        return false;
    }
    JSValueConst resolve = queue_shift(s, &self->waiting);
    JSValueConst reject = queue_shift(s, &self->waiting);
    scope_call(s, is_error ? reject : resolve, JS_UNDEFINED, ARGS(value));
    return true;
}

static JSValueConst end(scope *s) {
    subscription *self = s->data;
    self->has_ended = true;
    listen(s, self, false);
    JSValueConst done = iterator_result(s, JS_UNDEFINED, true);
    while (answer(s, self, false, done)) {
    }
    return promise_of(s, done);
}

static JSValueConst receive(scope *s) {
    subscription *self = s->data;
    bool is_error = s->magic != ON_EVENT;
    JSValueConst value = is_error ? scope_argument(s, 0) : scope_array(s, REST(s, 0));
    if (s->magic == ON_ABORT) {
        value = new_abort_error(s, self->signal);
    }
    if (self->is_single) {
        listen(s, self, false);
        answer(s, self, is_error, value);
    } else if (is_error) {
        scope_store(s, &self->error, answer(s, self, true, value) ? JS_UNDEFINED : value);
        end(s);
    } else if (!answer(s, self, false, iterator_result(s, value, false))) {
        queue_push(s, &self->events, value);
    }
    return JS_UNDEFINED;
}

static JSValueConst wait_for_event(scope *s, subscription *self) {
    deferred result = promise_defer(s);
    queue_push(s, &self->waiting, result.resolve);
    queue_push(s, &self->waiting, result.reject);
    return result.promise;
}

static JSValueConst next(scope *s) {
    subscription *self = s->data;
    if (self->events.count > 0) {
        return promise_of(s, iterator_result(s, queue_shift(s, &self->events), false));
    }
    if (!JS_IsUndefined(self->error)) {
        return promise_of(s, scope_throw(s, scope_take(s, &self->error)));
    }
    return self->has_ended ? end(s) : wait_for_event(s, self);
}

static void trace(void *data, bind_tracer *tracer) {
    subscription *self = data;
    queue_trace(&self->events, tracer);
    queue_trace(&self->waiting, tracer);
}

static void finalize(void *data) {
    subscription *self = data;
    queue_finalize(&self->events);
    queue_finalize(&self->waiting);
}

static const bind_member members[] = {
    METHOD("next", next),
    METHOD("return", end),
    METHOD_AS("throw", receive, ON_ERROR),
    METHOD("@@asyncIterator", return_self),
    {0},
};

static const bind_class subscription_class = {
    .name = "AsyncIterator",
    .size = sizeof(subscription),
    .held = HELD(subscription, source, error),
    .trace = trace,
    .finalize = finalize,
    .style = CLASS_SYNTAX,
    .members = members,
};

// NULL if the scope has failed.
static subscription *subscribe(scope *s, bool is_single) {
    expect_options(s, scope_argument(s, 2));
    JSValueConst signal = expect_signal(s, scope_argument(s, 2));
    if (signal_is_aborted(s, signal)) {
        scope_throw(s, new_abort_error(s, signal));
    }
    subscription *self = class_new(s, &subscription_class);
    if (self) {
        self->is_single = is_single;
        scope_store(s, &self->source, scope_argument(s, 0));
        scope_store(s, &self->event, scope_argument(s, 1));
        scope_store(s, &self->signal, signal);
        for (int i = 0; i < ON_COUNT; i++) {
            scope_store(s, &self->listeners[i],
                        define_closure(s, receive, i, ARGS(value_of(self))));
        }
    }
    return self;
}

JSValueConst events_once(scope *s) {
    subscription *self = subscribe(s, true);
    if (!self) {
        return promise_of(s, JS_UNDEFINED);
    }
    JSValueConst inner = wait_for_event(s, self);
    listen(s, self, true);
    // Node's is an async function that returns a promise, which takes two more microtasks.
    deferred outer = promise_defer(s);
    scope_call(s, outer.resolve, JS_UNDEFINED, ARGS(inner));
    return promise_of(s, outer.promise);
}

JSValueConst events_on(scope *s) {
    refuse_options(s, scope_argument(s, 2), "events.on", "highWaterMark lowWaterMark");
    subscription *self = subscribe(s, false);
    if (!self) {
        return JS_UNDEFINED;
    }
    listen(s, self, true);
    JSValueConst closers = scope_get(s, scope_argument(s, 2), "close");
    for (uint32_t i = 0; i < scope_length(s, closers); i++) {
        JSValueConst close = define_closure(s, end, 0, ARGS(value_of(self)));
        scope_invoke(s, self->source, "once", ARGS(scope_at(s, closers, i), close));
    }
    return value_of(self);
}

// What pipeline() does with an iterable: a `for await` that writes each value to a stream, and
// waits whenever that is full. Every `await` in it takes the microtasks that it does in Node.
#include "app/model/script/node/stream/stream.h"

typedef struct {
    bind_object object;
    JSValue iterable;
    JSValue iterator; // undefined outside the loop
    JSValue target;
    JSValue callback;
    JSValue error;     // the target's
    JSValue settle[2]; // the resolve and the reject of what it waits for
    JSValue listener;
    JSValue stop_watching;
    bool is_async;
    bool ends_target;
} pump;

static const bind_class pump_class = {
    .name = "Pump", .size = sizeof(pump), .held = HELD(pump, iterable, stop_watching)};

JSValueConst iterator_method(scope *s, JSValueConst value, bool *is_async) {
    if (JS_IsString(value)) {
        value = scope_construct(s, engine_builtin(s->engine, BUILTIN_OBJECT), ARGS(value));
    }
    JSValueConst open = scope_lookup(s, value, scope_symbol(s, "asyncIterator"));
    *is_async = scope_is_function(s, open);
    open = *is_async ? open : scope_lookup(s, value, scope_symbol(s, "iterator"));
    return scope_is_function(s, open) ? open : JS_UNDEFINED;
}

// On "drain", and when the target is done.
static JSValueConst wake(scope *s) {
    pump *self = s->data;
    if (scope_truth(s, scope_argument(s, 0))) {
        scope_store(s, &self->error, scope_argument(s, 0));
    }
    JSValueConst settle = scope_take(s, &self->settle[!JS_IsUndefined(self->error)]);
    return JS_IsUndefined(settle) ? settle : scope_call(s, settle, JS_UNDEFINED, ARGS(self->error));
}

static void wait_for_target(scope *s, pump *self, native *resume) {
    deferred woken = promise_defer(s);
    scope_store(s, &self->settle[0], woken.resolve);
    scope_store(s, &self->settle[1], woken.reject);
    if (!JS_IsUndefined(self->error)) {
        scope_call(s, woken.reject, JS_UNDEFINED, ARGS(self->error));
    }
    promise_await(s, woken.promise, resume, ARGS(value_of(self)));
}

static JSValueConst finish(scope *s, pump *self, JSValueConst error) {
    if (scope_truth(s, error)) {
        error = stream_combine_errors(s, error, self->error);
    }
    scope_call(s, self->callback, JS_UNDEFINED, ARGS(error));
    scope_call(s, self->stop_watching, JS_UNDEFINED, NO_ARGS);
    emitter_listen(s, self->target, "off", "drain", self->listener);
    return JS_UNDEFINED;
}

// Captured: whether the iterator is done.
static JSValueConst wrap_value(scope *s) {
    return iterator_result(s, scope_argument(s, 0), scope_truth(s, s->captured[0]));
}

// The promise of an iterator's result. A plain iterator's value is awaited too.
static JSValueConst ask(scope *s, const pump *self, JSValueConst iterator, const char *method) {
    JSValueConst result = scope_invoke(s, iterator, method, NO_ARGS);
    if (!self->is_async) {
        JSValueConst wrap = define_closure(s, wrap_value, 0, ARGS(scope_get(s, result, "done")));
        result = promise_then(s, scope_get(s, result, "value"), wrap, JS_UNDEFINED);
    }
    return promise_of(s, result);
}

// Captured after the pump: what was thrown.
static JSValueConst after_return(scope *s) {
    return finish(s, s->data, s->captured[1]);
}

// Ends each stretch between two `await`s. What is thrown inside the loop closes the iterator first.
static JSValueConst catch_error(scope *s, pump *self) {
    JSValueConst error = JS_UNDEFINED;
    if (!scope_catch(s, &error)) {
        return JS_UNDEFINED;
    }
    JSValueConst iterator = scope_take(s, &self->iterator);
    bool closes = scope_is_function(s, scope_get(s, iterator, "return"));
    if (!closes && (self->is_async || JS_IsUndefined(iterator))) {
        return finish(s, self, error);
    }
    return promise_await(s, closes ? ask(s, self, iterator, "return") : JS_UNDEFINED, after_return,
                         ARGS(value_of(self), error));
}

static JSValueConst after_end(scope *s) {
    return finish(s, s->data, s->magic ? scope_argument(s, 0) : JS_UNDEFINED);
}

static native after_next;

static JSValueConst pull(scope *s, pump *self) {
    if (JS_IsUndefined(self->iterator)) {
        JSValueConst open = iterator_method(s, self->iterable, &self->is_async);
        scope_store(s, &self->iterator, scope_call(s, open, self->iterable, NO_ARGS));
    }
    if (!s->failed) {
        promise_await(s, ask(s, self, scope_keep(s, self->iterator), "next"), after_next,
                      ARGS(value_of(self)));
    }
    return catch_error(s, self);
}

static JSValueConst after_drain(scope *s) {
    promise_awaited(s);
    return pull(s, s->data);
}

static JSValueConst after_next(scope *s) {
    pump *self = s->data;
    JSValueConst step = promise_awaited(s);
    if (s->failed || scope_truth(s, scope_get(s, step, "done"))) {
        scope_take(s, &self->iterator);
        if (!self->ends_target) {
            finish(s, self, JS_UNDEFINED);
        } else {
            scope_invoke(s, self->target, "end", NO_ARGS);
            wait_for_target(s, self, after_end);
        }
    } else if (scope_truth(
                   s, scope_invoke(s, self->target, "write", ARGS(scope_get(s, step, "value"))))) {
        return pull(s, self);
    } else {
        wait_for_target(s, self, after_drain);
    }
    return catch_error(s, self);
}

void stream_pump(scope *s, JSValueConst iterable, stream *target, bool ends_target,
                 JSValueConst callback) {
    pump *self = class_new(s, &pump_class);
    if (!self) {
        return;
    }
    self->ends_target = ends_target;
    scope_store(s, &self->iterable, iterable);
    scope_store(s, &self->target, target->owner);
    scope_store(s, &self->callback, callback);
    scope_store(s, &self->listener, define_closure(s, wake, 0, ARGS(value_of(self))));
    emitter_listen(s, self->target, "on", "drain", self->listener);
    scope_store(s, &self->stop_watching,
                stream_watch_end(s, target, STREAM_WRITABLE, self->listener));
    if (scope_truth(s, scope_get(s, self->target, "writableNeedDrain"))) {
        wait_for_target(s, self, after_drain);
    } else {
        pull(s, self);
    }
}

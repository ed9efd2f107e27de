#include "app/model/script/quickjs/async_iterator.h"

#include "app/model/script/bind/promise.h"

const bind_class async_iterator_class = {.name = "AsyncIterator",
                                         .size = sizeof(async_iterator),
                                         .held = HELD(async_iterator, iterator, next)};

JSValueConst awaitable(scope *s, JSValueConst value) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, engine_awaitable(s->engine, value));
}

JSValueConst when_settled(scope *s, JSValueConst promise, JSValueConst fulfilled,
                          JSValueConst rejected) {
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, engine_then(s->engine, promise, fulfilled, rejected));
}

JSValueConst async_iterator_check(scope *s, JSValueConst result) {
    if (!s->failed && !JS_IsObject(result)) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "Iterator result is not an object"));
    }
    return result;
}

// Uninitialised if the value, which may be a primitive, has no such method.
static JSValueConst call_if_present(scope *s, JSValueConst value, JSValueConst key) {
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSAtom atom = JS_ValueToAtom(s->js, key);
    JSValueConst method = scope_hold(s, JS_GetProperty(s->js, value, atom));
    JS_FreeAtom(s->js, atom);
    if (!s->failed && is_nullish(method)) {
        return JS_UNINITIALIZED;
    }
    return scope_call(s, method, value, NO_ARGS);
}

bool async_iterator_open(scope *s, async_iterator *self, JSValueConst iterable) {
    JSValueConst iterator = call_if_present(s, iterable, scope_symbol(s, "asyncIterator"));
    self->is_sync = JS_IsUninitialized(iterator);
    if (self->is_sync) {
        iterator = call_if_present(s, iterable, scope_symbol(s, "iterator"));
    }
    if (JS_IsUninitialized(iterator)) {
        return false;
    }
    scope_store(s, &self->iterator, async_iterator_check(s, iterator));
    scope_store(s, &self->next, scope_get(s, iterator, "next"));
    return !s->failed;
}

// ---- An ordinary iterator, whose values are awaited

static JSValueConst pass_value(scope *s) {
    return iterator_result(s, scope_argument(s, 0), s->magic);
}

static JSValueConst close_and_rethrow(scope *s) {
    call_if_present(s, s->captured[0], scope_string(s, "return"));
    scope_catch(s, &(JSValue){0});
    return scope_throw(s, scope_argument(s, 0));
}

static JSValueConst await_value(scope *s, async_iterator *self, JSValueConst result,
                                bool closes_on_rejection) {
    bool done = scope_truth(s, scope_get(s, async_iterator_check(s, result), "done"));
    JSValueConst promise = awaitable(s, scope_get(s, result, "value"));
    if (s->failed) {
        return promise_of(s, JS_UNDEFINED);
    }
    JSValueConst rejected = JS_UNDEFINED;
    if (closes_on_rejection && !done) {
        rejected = define_closure(s, close_and_rethrow, 0, ARGS(self->iterator));
    }
    return when_settled(s, promise, define_closure(s, pass_value, done, NO_ARGS), rejected);
}

// ---- Either kind

JSValueConst async_iterator_next(scope *s, async_iterator *self) {
    JSValueConst result = scope_call(s, self->next, self->iterator, NO_ARGS);
    return self->is_sync ? await_value(s, self, result, true) : awaitable(s, result);
}

JSValueConst async_iterator_close(scope *s, async_iterator *self) {
    JSValueConst result = call_if_present(s, self->iterator, scope_string(s, "return"));
    if (JS_IsUninitialized(result)) {
        return self->is_sync ? awaitable(s, iterator_result(s, JS_UNDEFINED, true)) : JS_UNDEFINED;
    }
    return self->is_sync ? await_value(s, self, result, false) : awaitable(s, result);
}

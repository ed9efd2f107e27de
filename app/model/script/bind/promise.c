#include "app/model/script/bind/promise.h"

deferred promise_defer(scope *s) {
    JSValue settle[2] = {JS_UNDEFINED, JS_UNDEFINED};
    JSValue promise = s->failed ? JS_UNDEFINED : JS_NewPromiseCapability(s->js, settle);
    return (deferred){scope_hold(s, promise), scope_hold(s, settle[0]), scope_hold(s, settle[1])};
}

JSValueConst promise_of(scope *s, JSValueConst value) {
    bool threw = scope_catch(s, &value);
    if (!threw && JS_PromiseState(s->js, value) != (JSPromiseStateEnum)-1) {
        return value;
    }
    deferred result = promise_defer(s);
    scope_call(s, threw ? result.reject : result.resolve, JS_UNDEFINED, ARGS(value));
    return result.promise;
}

void promise_settle(scope *s, JSValueConst resolvers[2], JSValueConst value) {
    bool threw = scope_catch(s, &value);
    scope_call(s, resolvers[threw], JS_UNDEFINED, ARGS(value));
}

JSValueConst promise_then(scope *s, JSValueConst value, JSValueConst fulfilled,
                          JSValueConst rejected) {
    return s->failed ? JS_UNDEFINED
                     : scope_call(s, engine_builtin(s->engine, BUILTIN_THEN), promise_of(s, value),
                                  ARGS(fulfilled, rejected));
}

JSValueConst promise_await(scope *s, JSValueConst value, native *resume, int count,
                           JSValueConst *captured) {
    return promise_then(s, value, define_closure(s, resume, false, count, captured),
                        define_closure(s, resume, true, count, captured));
}

JSValueConst promise_awaited(scope *s) {
    return s->magic ? scope_throw(s, scope_argument(s, 0)) : scope_argument(s, 0);
}

JSValueConst promise_finally(scope *s, JSValueConst promise, JSValueConst cleanup) {
    // Node goes through a promise of its own, which costs a microtask on each side.
    deferred inner = promise_defer(s);
    deferred outer = promise_defer(s);
    promise_then(s, promise, inner.resolve, inner.reject);
    promise_then(s, scope_invoke(s, inner.promise, "finally", ARGS(cleanup)), outer.resolve,
                 outer.reject);
    return outer.promise;
}

JSValueConst iterator_result(scope *s, JSValueConst value, bool done) {
    JSValueConst result = scope_object(s);
    scope_put(s, result, "value", value);
    scope_put(s, result, "done", bool_value(done));
    return result;
}

// Promises and `await` for C, taking exactly as many microtasks as in script.
#pragma once

#include "app/model/script/bind/class.h"

typedef struct {
    JSValueConst promise;
    JSValueConst resolve;
    JSValueConst reject;
} deferred;

deferred promise_defer(scope *s);
// Promise.resolve(value), or, if the scope has failed, a promise rejected with its exception.
JSValueConst promise_of(scope *s, JSValueConst value);
// `await value`, and then one of the two functions, either of which may be undefined. Gives the
// promise of what that returns.
JSValueConst promise_then(scope *s, JSValueConst value, JSValueConst fulfilled,
                          JSValueConst rejected);
// The same, into one closure over `captured`: its magic is true for a rejection.
JSValueConst promise_await(scope *s, JSValueConst value, native *resume, int count,
                           JSValueConst *captured);
// In such a closure: the value that was awaited. A rejection is thrown.
JSValueConst promise_awaited(scope *s);
// promise.finally(cleanup).
JSValueConst promise_finally(scope *s, JSValueConst promise, JSValueConst cleanup);

// Calls one of a promise's two resolving functions: the first with the value, or, if the scope has
// failed, the second with its exception. There is no checkpoint.
void promise_settle(scope *s, JSValueConst resolvers[2], JSValueConst value);

// {value, done}
JSValueConst iterator_result(scope *s, JSValueConst value, bool done);

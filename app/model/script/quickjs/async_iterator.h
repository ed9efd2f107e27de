// Iterating asynchronously over any iterable (ECMAScript 7.4 and 27.1.6), with as many ticks as the
// standard takes, since scripts here count them.
#pragma once

#include "app/model/script/quickjs/workarounds.h"

typedef struct {
    bind_object object;
    JSValue iterator;
    JSValue next;
    bool is_sync;
} async_iterator;

extern const bind_class async_iterator_class;

// False if the value cannot be iterated, or the scope has failed.
bool async_iterator_open(scope *s, async_iterator *self, JSValueConst iterable);
// A promise of the next result.
JSValueConst async_iterator_next(scope *s, async_iterator *self);
// The same for the result of return(), or undefined if there is nothing to wait for.
JSValueConst async_iterator_close(scope *s, async_iterator *self);
// Throws a TypeError unless the result is an object, and gives it back.
JSValueConst async_iterator_check(scope *s, JSValueConst result);

// What `await` makes of a value, and the original `then` of such a promise.
JSValueConst awaitable(scope *s, JSValueConst value);
JSValueConst when_settled(scope *s, JSValueConst promise, JSValueConst fulfilled,
                          JSValueConst rejected);

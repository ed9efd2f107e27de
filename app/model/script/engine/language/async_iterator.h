// Iterating asynchronously over any iterable (ECMAScript 7.4 and 27.1.6), with as many ticks as the
// standard takes, since scripts here count them.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct {
    bind_object object;
    JSValue iterator;
    JSValue next;
    bool is_sync;
} async_iterator;

extern const bind_class async_iterator_class;

// 1 if it is open, 0 if the value cannot be iterated, and -1 with an exception.
int async_iterator_open(async_iterator *self, JSValueConst iterable);
// A promise of the next result, or an exception.
JSValue async_iterator_next(async_iterator *self);
// The same for the result of return(), or undefined if there is nothing to wait for.
JSValue async_iterator_close(async_iterator *self);
// Whether a result is an object; a TypeError if not.
bool async_iterator_check(JSContext *js, JSValueConst result);

// The listeners of one event, as `_events` holds them. As in Node that is undefined, one function
// or an array. A list of hundreds becomes an indexed one, so that each change takes constant time.
#pragma once

#include "app/model/script/bind/bind.h"

uint32_t listeners_count(scope *s, JSValueConst stored);
// These two give what is to be stored from now on.
JSValueConst listeners_add(scope *s, JSValueConst stored, JSValueConst listener, bool in_front);
// Removes the last that is the listener or wraps it, which `*removed` gets. Undefined if none does.
JSValueConst listeners_remove(scope *s, JSValueConst stored, JSValueConst listener,
                              JSValueConst *removed);
// A new array of them.
JSValueConst listeners_copy(scope *s, JSValueConst stored);
// What once() wrapped, or else the listener itself.
JSValueConst listener_unwrap(scope *s, JSValueConst listener);

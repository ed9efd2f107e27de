// Node's three forms of a function: with a callback, Sync, and giving a promise.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/bind/promise.h"

// A callback in Node's style, (error, value), that settles the promise.
JSValueConst promise_callback(scope *s, deferred result);

// The forms that a function comes in, as its magic.
typedef enum { FORM_CALLBACK, FORM_SYNC, FORM_PROMISE } call_form;

// The callback that the form calls for, taken off the arguments. `promise` gets the promise, if
// any.
JSValueConst form_callback(scope *s, JSValueConst *promise);
// What a function of that form returns.
JSValueConst form_result(scope *s, JSValueConst result, JSValueConst promise);

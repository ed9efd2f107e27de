// Node's three forms of a function, and async generators for C.
#pragma once

#include "app/model/script/bind/promise.h"
#include "app/model/script/bind/queue.h"
#include "app/model/script/node/core/define.h"

// A callback in Node's style, (error, value), that settles the promise.
JSValueConst promise_callback(scope *s, deferred result);

// The forms that a function comes in, as its magic.
typedef enum { FORM_CALLBACK, FORM_SYNC, FORM_PROMISE } call_form;

// The callback that the form calls for, taken off the arguments. `promise` gets the promise, if
// any.
JSValueConst form_callback(scope *s, JSValueConst *promise);
// What a function of that form returns.
JSValueConst form_result(scope *s, JSValueConst result, JSValueConst promise);

typedef struct generator generator;

// The body of an async generator, as a loop that is always entered at its top.
typedef struct {
    // Ends with one of generator_yield(), generator_sleep() and generator_return(), or by failing.
    void (*step)(scope *s, generator *self);
    // The `finally`, which runs only if `step` has. `threw` says that an exception passes through.
    void (*clean_up)(scope *s, generator *self, bool threw);
} generator_body;

enum { GENERATOR_SLOTS = 5 };

struct generator {
    bind_object object;
    const generator_body *body;
    enum { GENERATOR_PAUSED, GENERATOR_RUNNING, GENERATOR_DONE } state;
    bool has_started;
    value_queue requests;
    JSValue wake; // resolves what generator_sleep() waits for
    // The body's own.
    JSValue slots[GENERATOR_SLOTS];
    double number;
};

// The first slots get the values.
JSValueConst generator_create(scope *s, const generator_body *body, int count,
                              JSValueConst *values);
void generator_yield(scope *s, generator *self, JSValueConst value);
// `await new Promise(...)`, until generator_wake() resolves that with a value.
void generator_sleep(scope *s, generator *self);
void generator_wake(scope *s, generator *self, JSValueConst value);
void generator_return(scope *s, generator *self);

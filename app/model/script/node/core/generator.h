// Async generators for C, which take as many microtasks as those in script.
#pragma once

#include "app/model/script/bind/promise.h"
#include "app/model/script/bind/queue.h"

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

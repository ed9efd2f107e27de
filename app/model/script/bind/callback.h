// A script's function, waiting in a loop. However it leaves the loop, it is freed in one place.
#pragma once

#include "app/model/script/bind/scope.h"

typedef struct callback callback;
struct callback {
    ll_job job;
    engine *engine;
    // Runs in place of the function, with `s->data` the callback and `s->arguments` its own.
    native *steps;
    JSValue function;
    uint32_t id; // 0 until callback_register()
    uint8_t family;
    uint8_t words;  // the size of the whole struct, which its arguments follow
    uint16_t count; // of those
};

static inline JSValue *callback_arguments(callback *self) {
    return (JSValue *)((uint64_t *)self + self->words);
}

// A job, ready to be queued, that calls the function. `size` is that of a struct that starts with a
// callback, and is zeroed. `name`, a literal, is the API's. NULL if the scope has failed.
void *callback_new(scope *s, size_t size, const char *name, JSValueConst function, int count,
                   JSValueConst *arguments);
// A job whose `steps` are to settle a new promise. Its arguments are the promise's two functions,
// for promise_settle(), and `value`.
void *callback_for_promise(scope *s, size_t size, const char *name, native *steps,
                           JSValueConst value, JSValueConst *promise);
// Queues a task of the host's own.
void callback_post(scope *s, ll_queue queue, const char *name, native *steps, int count,
                   JSValueConst *arguments);
// What `job.run` is at first, for a `run` that does more around it.
void callback_run(ll_loop *loop, ll_job *job);
// What `job.release` is at first, likewise. Otherwise, only for a callback that was never queued.
void callback_release(ll_job *job);

// Counts a job that is no callback against the limit on those that wait, and takes it off again.
void callback_count_in(scope *s);
void callback_count_out(engine *engine);

// Ids, as timers have: each family, from 0 to 3, counts from 1. An id lasts until the release.
uint32_t callback_register(callback *callback, unsigned family);
callback *callback_find(engine *engine, unsigned family, uint32_t id);

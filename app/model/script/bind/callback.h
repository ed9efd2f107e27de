// A script's function, waiting in a loop. However it leaves the loop, it is freed in one place.
#pragma once

#include "app/model/script/engine/engine.h"

typedef struct callback callback;
struct callback {
    ll_job job;
    engine *engine;
    JSValue function;
    JSValue self; // `this`; undefined at first
    JSValue *arguments;
    int count;
    uint32_t id; // 0 until callback_register()
    unsigned family;
    void (*finish)(callback *callback); // may be NULL; frees what a larger struct holds
};

// A job, ready to be queued, that calls the function. `size` is that of a struct that starts with a
// callback, and is zeroed. `name`, a literal, is the API's. NULL with an exception.
callback *callback_create(engine *engine, size_t size, const char *name, JSValueConst function,
                          int count, JSValueConst *arguments);
// A job that is to settle a new promise, and whose `run` the caller sets. Its arguments are the
// promise's two functions, for bind_settle(), and `value`. With NULL, `*promise` is JS_EXCEPTION.
callback *callback_for_promise(engine *engine, size_t size, const char *name, JSValueConst value,
                               JSValue *promise);
// Queues a task of the host's own, whose `run` finds the values as the callback's arguments.
void callback_post(engine *engine, ll_queue queue, const char *name,
                   void (*run)(ll_loop *loop, ll_job *job), int count, JSValueConst *values);
// What `job.run` is at first, for a `run` that does more around it.
void callback_run(ll_loop *loop, ll_job *job);
// What `job.release` is. Call it only for a callback that was never queued.
void callback_release(ll_job *job);

// Ids, as timers have: each family, from 0 to 3, counts from 1. An id lasts until the release.
uint32_t callback_register(callback *callback, unsigned family);
callback *callback_find(engine *engine, unsigned family, uint32_t id);

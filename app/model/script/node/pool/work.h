// Work that is done on the thread pool, or, by a function whose name ends in Sync, in place.
#pragma once

#include "app/model/script/node/modules/bytes.h"
#include "app/model/script/node/modules/modules.h"

typedef struct work work;

typedef struct {
    size_t size; // of the struct, which starts with a `work`
    // On any thread, so it touches no value. It calls work_progress() as it goes.
    void (*perform)(work *self);
    // Gives the result, or throws.
    JSValueConst (*finish)(scope *s, work *self);
    void (*discard)(work *self); // may be NULL
} work_kind;

struct work {
    ll_pool_work pooled;
    const work_kind *kind;
    node *node;
    JSValue callback;
    JSValue kept;            // a value that must outlive the work
    const atomic_bool *stop; // NULL if it is done in place
    size_t weight;
};

// `name` is a literal. `weight` is the memory that it will hold besides. NULL if the scope has
// failed.
void *work_create(scope *s, const work_kind *kind, const char *name, size_t weight);
// Takes the work over. With a callback, that gets (error, result) in the poll phase; with
// undefined, the work is done now and this gives its result.
JSValueConst work_run(scope *s, work *self, JSValueConst callback);
// Accounts for what a step takes on the virtual clock. Returns false if the work should stop.
bool work_progress(work *self, ll_time cost);

#include "app/model/script/bind/callback.h"

#include <assert.h>
#include <stdlib.h>

#include "app/model/script/bind/internal.h"
#include "app/model/script/bind/promise.h"
#include "loop/memory.h"

enum { MOST_CALLBACKS = 1500000 };

// Ids are handed out in order, so they are kept in runs, which a busy page fills and empties in
// turn. Timers end in another order, and clearing a bit stays in the cache where a pointer would
// not.
enum { RUN_LENGTH = 512, WORD_BITS = 64 };

typedef struct {
    int count;
    uint64_t in_use[RUN_LENGTH / WORD_BITS];
    callback *callbacks[]; // RUN_LENGTH of them, not zeroed
} id_run;

#define RUN_SIZE (sizeof(id_run) + RUN_LENGTH * sizeof(callback *))

static uint64_t key_of(unsigned family, uint32_t id) {
    return (uint64_t)family << 32 | id / RUN_LENGTH;
}

static uint32_t next_id(uint32_t id) {
    return id < INT32_MAX ? id + 1 : 1;
}

static id_run *find_run(engine *engine, unsigned family, uint32_t id) {
    return table_get(&bindings_of(engine)->callbacks, key_of(family, id));
}

static id_run *add_run(engine *engine, unsigned family, uint32_t id) {
    id_run *run = ll_reserve(NULL, &(size_t){0}, RUN_SIZE, 1);
    *run = (id_run){0};
    engine_account(engine, RUN_SIZE);
    table_put(&bindings_of(engine)->callbacks, key_of(family, id), run);
    return run;
}

static uint64_t *word_of(id_run *run, uint32_t id) {
    return &run->in_use[id % RUN_LENGTH / WORD_BITS];
}

static uint64_t bit_of(uint32_t id) {
    return UINT64_C(1) << id % WORD_BITS;
}

static bool is_in_use(id_run *run, uint32_t id) {
    return run && *word_of(run, id) & bit_of(id);
}

static void remove_run(engine *engine, uint64_t key) {
    free(table_take(&bindings_of(engine)->callbacks, key));
    engine_account(engine, -(ptrdiff_t)RUN_SIZE);
}

// A run that has ids left to hand out is kept, or a debounced timer would make one each time.
static void unregister(const callback *self) {
    bindings *all = bindings_of(self->engine);
    uint64_t key = key_of(self->family, self->id);
    id_run *run = table_get(&all->callbacks, key);
    *word_of(run, self->id) &= ~bit_of(self->id);
    if (--run->count == 0 && key != key_of(self->family, next_id(all->last_id[self->family]))) {
        remove_run(self->engine, key);
    }
}

void callbacks_destroy(engine *engine) {
    bindings *all = bindings_of(engine);
    for (unsigned family = 0; family < CALLBACK_FAMILIES; family++) {
        uint64_t key = key_of(family, next_id(all->last_id[family]));
        if (table_get(&all->callbacks, key)) {
            remove_run(engine, key);
        }
    }
    table_clear(&all->callbacks);
}

void callback_count_in(scope *s) {
    if (s->bindings->callback_count++ >= MOST_CALLBACKS) {
        engine_exceed(
            s->engine,
            "it looks like a runaway backlog (the limit is 1.5 million waiting callbacks)");
    }
}

void callback_count_out(engine *engine) {
    bindings_of(engine)->callback_count--;
}

void *callback_new(scope *s, size_t size, const char *name, JSValueConst function, int count,
                   JSValueConst *arguments) {
    assert(size >= sizeof(callback) && size <= UINT8_MAX * sizeof(uint64_t) && count >= 0);
    if (count > UINT16_MAX && !s->failed) { // QuickJS's own limit, which only bind() gets round
        scope_hold(s, JS_ThrowRangeError(s->js, "too many arguments"));
    }
    const char *label = label_of_callback(s, function);
    JSContext *js = s->js;
    callback *self = s->failed ? NULL : js_mallocz(js, size + (size_t)count * sizeof(JSValue));
    if (!self) {
        s->failed = true;
        return NULL;
    }
    self->job.run = callback_run;
    self->job.release = callback_release;
    self->job.name = name;
    self->job.label = label;
    self->engine = s->engine;
    self->function = JS_DupValue(js, function);
    self->words = (uint8_t)(size / sizeof(uint64_t));
    self->count = (uint16_t)count;
    for (int i = 0; i < count; i++) {
        callback_arguments(self)[i] = JS_DupValue(js, arguments[i]);
    }
    callback_count_in(s);
    return self;
}

void *callback_for_promise(scope *s, size_t size, const char *name, native *steps,
                           JSValueConst value, JSValueConst *promise) {
    deferred result = promise_defer(s);
    *promise = result.promise;
    callback *self =
        callback_new(s, size, name, JS_UNDEFINED, ARGS(result.resolve, result.reject, value));
    if (self) {
        self->steps = steps;
    }
    return self;
}

void callback_post(scope *s, ll_queue queue, const char *name, native *steps, int count,
                   JSValueConst *arguments) {
    callback *task = callback_new(s, sizeof *task, name, JS_UNDEFINED, count, arguments);
    if (task) {
        task->steps = steps;
        ll_loop_post(engine_loop(s->engine), &task->job, queue);
    }
}

void callback_run(ll_loop *loop, ll_job *job) {
    (void)loop;
    callback *self = (callback *)job;
    if (!self->steps) {
        engine_invoke(self->engine, self->function, JS_UNDEFINED, self->count,
                      callback_arguments(self));
        return;
    }
    scope s;
    scope_begin(&s, self->engine);
    s.data = self;
    s.count = self->count;
    s.arguments = callback_arguments(self);
    self->steps(&s);
    scope_end(&s);
}

void callback_release(ll_job *job) {
    callback *self = (callback *)job;
    engine *engine = self->engine;
    JSContext *js = engine_js(engine);
    if (self->id) {
        unregister(self);
    }
    for (int i = 0; i < self->count; i++) {
        JS_FreeValue(js, callback_arguments(self)[i]);
    }
    JS_FreeValue(js, self->function);
    js_free(js, self);
    callback_count_out(engine);
}

uint32_t callback_register(callback *callback, unsigned family) {
    engine *engine = callback->engine;
    uint32_t id = bindings_of(engine)->last_id[family];
    id_run *run = NULL;
    do {
        id = next_id(id);
        run = find_run(engine, family, id);
    } while (is_in_use(run, id));
    if (!run) {
        run = add_run(engine, family, id);
    }
    run->callbacks[id % RUN_LENGTH] = callback;
    *word_of(run, id) |= bit_of(id);
    run->count++;
    callback->id = bindings_of(engine)->last_id[family] = id;
    callback->family = (uint8_t)family;
    return id;
}

callback *callback_find(engine *engine, unsigned family, uint32_t id) {
    id_run *run = find_run(engine, family, id);
    return is_in_use(run, id) ? run->callbacks[id % RUN_LENGTH] : NULL;
}

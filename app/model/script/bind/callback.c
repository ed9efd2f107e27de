#include "app/model/script/bind/callback.h"

#include <assert.h>
#include <stdlib.h>

#include "app/model/script/bind/internal.h"
#include "app/model/script/bind/promise.h"
#include "loop/memory.h"

enum { MOST_CALLBACKS = 1500000 };

// Ids are handed out in order, so they are kept in runs, which a busy page fills and empties in
// turn.
enum { RUN_LENGTH = 64 };

typedef struct {
    callback *callbacks[RUN_LENGTH];
    int count;
} id_run;

static uint64_t key_of(unsigned family, uint32_t id) {
    return (uint64_t)family << 32 | id / RUN_LENGTH;
}

static void unregister(const callback *self) {
    engine *engine = self->engine;
    id_run *run = table_get(&bindings_of(engine)->callbacks, key_of(self->family, self->id));
    run->callbacks[self->id % RUN_LENGTH] = NULL;
    if (--run->count == 0) {
        free(table_take(&bindings_of(engine)->callbacks, key_of(self->family, self->id)));
        engine_account(engine, -(ptrdiff_t)sizeof *run);
    }
}

void *callback_new(scope *s, size_t size, const char *name, JSValueConst function, int count,
                   JSValueConst *arguments) {
    assert(size >= sizeof(callback) && count >= 0);
    if (s->bindings->callback_count >= MOST_CALLBACKS) {
        engine_exceed(
            s->engine,
            "it looks like a runaway backlog (the limit is 1.5 million waiting callbacks)");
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
    self->self = JS_UNDEFINED;
    self->arguments = (JSValue *)((char *)self + size);
    self->count = count;
    for (int i = 0; i < count; i++) {
        self->arguments[i] = JS_DupValue(js, arguments[i]);
    }
    s->bindings->callback_count++;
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
        engine_invoke(self->engine, self->function, self->self, self->count, self->arguments);
        return;
    }
    scope s;
    scope_begin(&s, self->engine);
    s.data = self;
    s.count = self->count;
    s.arguments = self->arguments;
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
    if (self->finish) {
        self->finish(self);
    }
    for (int i = 0; i < self->count; i++) {
        JS_FreeValue(js, self->arguments[i]);
    }
    JS_FreeValue(js, self->function);
    JS_FreeValue(js, self->self);
    js_free(js, self);
    bindings_of(engine)->callback_count--;
}

uint32_t callback_register(callback *callback, unsigned family) {
    engine *engine = callback->engine;
    uint32_t *id = &bindings_of(engine)->last_id[family];
    do {
        *id = *id % INT32_MAX + 1;
    } while (callback_find(engine, family, *id));
    callback->id = *id;
    callback->family = family;
    id_run *run = table_get(&bindings_of(engine)->callbacks, key_of(family, *id));
    if (!run) {
        run = ll_alloc(1, sizeof *run);
        engine_account(engine, sizeof *run);
        table_put(&bindings_of(engine)->callbacks, key_of(family, *id), run);
    }
    run->callbacks[*id % RUN_LENGTH] = callback;
    run->count++;
    return *id;
}

callback *callback_find(engine *engine, unsigned family, uint32_t id) {
    const id_run *run = table_get(&bindings_of(engine)->callbacks, key_of(family, id));
    return run ? run->callbacks[id % RUN_LENGTH] : NULL;
}

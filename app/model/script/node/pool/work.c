#include "app/model/script/node/pool/work.h"

#include <stdlib.h>

static void release(ll_job *job) {
    work *self = (work *)job;
    if (self->kind->discard) {
        self->kind->discard(self);
    }
    JS_FreeValue(engine_js(self->node->engine), self->callback);
    JS_FreeValue(engine_js(self->node->engine), self->kept);
    engine_account(self->node->engine, -(ptrdiff_t)self->weight);
    free(self);
}

static void call_back(ll_loop *loop, ll_job *job) {
    (void)loop;
    work *self = (work *)job;
    scope s;
    scope_begin(&s, self->node->engine);
    JSValueConst result = self->kind->finish(&s, self);
    JSValueConst error = JS_NULL;
    bool failed = scope_catch(&s, &error);
    scope_call(&s, self->callback, JS_UNDEFINED, failed || JS_IsUndefined(result) ? 1 : 2,
               (JSValue[]){error, result});
    scope_end(&s);
}

static void perform(ll_pool_work *pooled, const atomic_bool *stop) {
    work *self = (work *)pooled;
    self->stop = stop;
    self->kind->perform(self);
}

bool work_progress(work *self, ll_time cost) {
    if (!self->stop) {
        return ll_loop_charge(self->node->loop, cost) && !engine_is_stopping(self->node->engine);
    }
    // On the virtual clock the loop's thread cannot run, and so cannot ask for a stop, before this
    // ends.
    self->pooled.cost += cost;
    return !*self->stop && !ll_loop_is_quitting(self->node->loop) &&
           !ll_loop_is_quitting(page_loop(self->node->process->page));
}

void *work_create(scope *s, const work_kind *kind, const char *name, size_t weight) {
    weight += kind->size;
    engine_account(s->engine, (ptrdiff_t)weight);
    if (!scope_goes_on(s)) {
        engine_account(s->engine, -(ptrdiff_t)weight);
        return NULL;
    }
    work *self = ll_alloc(1, kind->size);
    *self = (work){.pooled = {.done = {.run = call_back, .release = release, .name = name},
                              .perform = perform,
                              .cost = POOL_TRIP_COST},
                   .kind = kind,
                   .node = node_of(s),
                   .callback = JS_UNDEFINED,
                   .kept = JS_UNDEFINED,
                   .weight = weight};
    return self;
}

// As in libuv, the size is read when the pool is first used.
static ll_pool *find_pool(scope *s) {
    node_process *process = node_of(s)->process;
    ll_pool *pool = process->pool;
    if (pool) {
        return pool;
    }
    JSValueConst setting =
        scope_get(s, scope_get(s, modules_get(s, "process"), "env"), "UV_THREADPOOL_SIZE");
    size_t size = ll_pool_size_from(JS_IsUndefined(setting) ? NULL : scope_text(s, setting, NULL));
    ll_pool *made =
        ll_pool_create(ll_loop_clock(node_of(s)->loop), page_record(process->page), size);
    if (!atomic_compare_exchange_strong(&process->pool, &pool, made)) {
        ll_pool_destroy(made, ll_loop_seat(node_of(s)->loop));
    }
    return process->pool;
}

JSValueConst work_run(scope *s, work *self, JSValueConst callback) {
    if (!self) {
        return JS_UNDEFINED;
    }
    if (!JS_IsUndefined(callback) && !s->failed) {
        self->callback = JS_DupValue(s->js, callback);
        ll_pool_submit(find_pool(s), node_of(s)->loop, &self->pooled);
        return JS_UNDEFINED;
    }
    if (!s->failed) {
        self->kind->perform(self);
    }
    JSValueConst result = scope_goes_on(s) ? self->kind->finish(s, self) : JS_UNDEFINED;
    release(&self->pooled.done);
    return result;
}

// The microtask queue and its checkpoint (HTML 8.1.7.3, "perform a microtask checkpoint").
//
// With an engine, the loop's own microtasks stay in its queue, where the inspector sees them, while
// a ticket keeps their place in the engine's.
#include "loop/core/internal.h"

// The least that a microtask lasts on the virtual clock.
#define MICROTASK_COST 100

void ll_loop_set_engine(ll_loop *loop, const ll_microtask_engine *engine) {
    loop->engine = engine ? *engine : (ll_microtask_engine){0};
}

void ll_loop_queue_microtask(ll_loop *loop, ll_job *job) {
    ll_loop_post(loop, job, LL_QUEUE_MICROTASK);
    if (loop->engine.enqueue) {
        loop->engine.enqueue(loop->engine.context, job->order);
    }
}

void ll_loop_run_queued_microtask(ll_loop *loop, uint64_t ticket) {
    // Only this thread changes this queue. A cancelled job has left it, and its ticket is void.
    ll_job *job = loop->queues[LL_QUEUE_MICROTASK].first;
    if (job && job->order <= ticket && !loop->interrupted) {
        ll_core_lock(loop);
        ll_core_remove(loop, job);
        ll_core_unlock(loop);
        ll_core_run(loop, job);
    }
}

void ll_loop_uncharge_microtask(ll_loop *loop) {
    loop->is_bookkeeping = true;
}

void ll_loop_note_engine_jobs(ll_loop *loop, bool pending) {
    atomic_store_explicit(&loop->engine_jobs, pending, memory_order_relaxed);
}

static bool any_microtask(const ll_loop *loop) {
    const ll_microtask_engine *engine = &loop->engine;
    return engine->pending ? engine->pending(engine->context)
                           : loop->queues[LL_QUEUE_MICROTASK].first != NULL;
}

static void run_microtask(ll_loop *loop) {
    bool is_virtual = loop->clock->is_virtual;
    ll_time start = is_virtual ? ll_loop_now(loop) : 0;
    loop->is_bookkeeping = false;
    if (loop->engine.run_one) {
        loop->engine.run_one(loop->engine.context);
    } else {
        ll_loop_run_queued_microtask(loop, UINT64_MAX);
    }
    if (is_virtual && !loop->is_bookkeeping) {
        ll_loop_charge(loop, ll_time_max(0, start + MICROTASK_COST - ll_loop_now(loop)));
    }
}

LL_SLOW_PATH static void run_microtasks(ll_loop *loop) {
    ll_loop_begin_span(loop, LL_SPAN_MICROTASKS, "microtasks");
    uint32_t count = 0;
    do {
        count += count < UINT32_MAX;
        ll_track_count(loop->track, count);
        run_microtask(loop);
    } while (!loop->interrupted && any_microtask(loop));
    ll_loop_end_span(loop);
}

void ll_core_drain_microtasks(ll_loop *loop) {
    if (!loop->interrupted && any_microtask(loop)) {
        run_microtasks(loop);
    }
    if (loop->interrupted) {
        ll_core_drop_queue(loop, LL_QUEUE_MICROTASK);
        if (loop->engine.discard) {
            loop->engine.discard(loop->engine.context);
        }
    }
    ll_loop_note_engine_jobs(loop, false);
}

void ll_loop_checkpoint(ll_loop *loop) {
    if (!loop->in_checkpoint) {
        loop->in_checkpoint = true;
        loop->policy->checkpoint(loop);
        loop->in_checkpoint = false;
    }
}

// What runs between two callbacks (lib/internal/process/task_queues.js): every tick, then every
// microtask, and so on until both queues are empty. Rejections come last.
#include "loop/node/state.h"

// The least that a tick lasts on the virtual clock.
#define TICK_COST 100

// Nothing measures a tick's wait, and reading the clock would be a fifth of its cost. So it takes
// the time of the job that queued it.
void ll_node_next_tick(ll_loop *loop, ll_job *job) {
    const ll_job *current = ll_core_current(loop);
    ll_time now = current ? current->ready_at : ll_loop_now(loop);
    ll_core_lock(loop);
    ll_core_enqueue(loop, job, LL_QUEUE_TICK, now);
    ll_core_unlock(loop);
}

void ll_node_microtasks_first(ll_loop *loop) {
    ll_node_of(loop)->microtasks_first = true;
}

// After a throw, Node enters processTimers() or processImmediate() afresh. The first goes straight
// on only within a list; the second, with nothing left over, takes up the newer immediates.
void ll_node_threw(ll_loop *loop) {
    const ll_job *job = ll_core_current(loop);
    ll_node_state *state = ll_node_of(loop);
    if (!job || job->queue == LL_QUEUE_PLATFORM ||
        (loop->in_checkpoint && job->queue != LL_QUEUE_TICK)) {
        return;
    }
    ll_core_lock(loop);
    const ll_job *immediate = loop->queues[LL_QUEUE_CHECK].first;
    const ll_job *sibling = ll_node_oldest_timer(loop, job->period);
    state->checkpoint_deferred =
        !ll_node_is_timer(job) || (sibling && sibling->ready_at <= state->timers.due_by);
    if (job->queue == LL_QUEUE_CHECK && immediate && immediate->order > state->batch) {
        state->batch = loop->last_order;
    }
    ll_core_unlock(loop);
}

// Only the loop's thread changes this queue.
static bool any_tick(const ll_loop *loop) {
    return !loop->interrupted && !ll_node_of(loop)->checkpoint_deferred &&
           loop->queues[LL_QUEUE_TICK].first;
}

LL_SLOW_PATH static void drain_ticks(ll_loop *loop) {
    ll_time now = ll_loop_now(loop);
    ll_track_begin(loop->track, &(ll_span){.start = now,
                                           .queued_at = now,
                                           .name = "nextTick",
                                           .kind = LL_SPAN_MICROTASKS,
                                           .queue = LL_QUEUE_TICK});
    uint32_t count = 0;
    do {
        count += count < UINT32_MAX;
        ll_track_count(loop->track, count);
        ll_core_lock(loop);
        ll_job *tick = ll_core_take(loop, LL_QUEUE_TICK);
        ll_core_unlock(loop);
        ll_core_run(loop, tick);
        ll_loop_charge(loop, TICK_COST);
    } while (any_tick(loop));
    ll_loop_end_span(loop);
}

// Returns true if a listener has queued more.
static bool report_rejections(ll_loop *loop) {
    const ll_microtask_engine *engine = &loop->engine;
    if (!engine->drained) {
        return false;
    }
    engine->drained(engine->context);
    return any_tick(loop) ||
           (!loop->interrupted && engine->pending && engine->pending(engine->context));
}

// processTicksAndRejections().
void ll_node_checkpoint(ll_loop *loop) {
    ll_node_rearm(loop);
    if (ll_node_of(loop)->microtasks_first) {
        ll_node_of(loop)->microtasks_first = false;
        ll_core_drain_microtasks(loop);
    }
    do {
        if (any_tick(loop)) {
            drain_ticks(loop);
        }
        if (ll_node_of(loop)->checkpoint_deferred && !loop->interrupted) {
            return;
        }
        ll_core_drain_microtasks(loop);
    } while (any_tick(loop) || report_rejections(loop));
    if (loop->interrupted) {
        ll_core_drop_queue(loop, LL_QUEUE_TICK);
    }
}

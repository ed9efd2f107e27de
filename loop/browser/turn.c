// One turn of a browser's event loop (HTML 8.1.7.3, "processing model").
#include "loop/core/internal.h"

static ll_span_kind span_kind(ll_queue queue) {
    switch (queue) {
    case LL_QUEUE_INPUT:
        return LL_SPAN_INPUT;
    case LL_QUEUE_RENDERING:
        return LL_SPAN_RENDERING;
    case LL_QUEUE_IDLE:
        return LL_SPAN_IDLE_CALLBACK;
    default:
        return LL_SPAN_TASK;
    }
}

static ll_time next_work(const ll_loop *loop, ll_time now) {
    const ll_browser_state *state = &loop->browser;
    if (state->input_awaits_frame && now < state->held_until) {
        return state->held_until;
    }
    return ll_time_min(ll_core_next_wake(loop), ll_browser_idle_wake(loop));
}

static ll_time take_turn(ll_loop *loop, ll_time now) {
    ll_browser_state *state = &loop->browser;

    // Choose a task queue that has a runnable task, and take its oldest. Rendering is one such
    // task, queued at vsync; idle callbacks are runnable only when nothing else is.
    ll_core_lock(loop);
    ll_core_promote(loop, now);
    ll_queue queue = loop->has_errands ? LL_QUEUE_COUNT : ll_browser_choose(loop, now);
    if (queue == LL_QUEUE_COUNT) {
        ll_time next = loop->has_errands ? 0 : next_work(loop, now);
        ll_core_unlock(loop);
        return next;
    }
    ll_job *job = queue == LL_QUEUE_INPUT ? ll_browser_take_input(loop) : ll_core_take(loop, queue);
    ll_span task = ll_core_span(job, span_kind(queue), now);
    state->nesting = queue == LL_QUEUE_TIMER || queue == LL_QUEUE_ZERO_TIMER ? job->nesting : 0;
    if (job->repeats) {
        ll_browser_repeat_timer(loop, job, now);
    }
    ll_core_unlock(loop);

    // Run it to completion, then perform a microtask checkpoint.
    if (queue == LL_QUEUE_INPUT) {
        ll_browser_run_input(loop, job, &task);
    } else {
        ll_core_run_task(loop, job, &task);
    }
    state->nesting = 0;

    // Report long tasks and long animation frames.
    if (state->document.task_ended) {
        state->document.task_ended(state->document.context, &task);
    }
    return 0;
}

static void checkpoint(ll_loop *loop) {
    ll_core_drain_microtasks(loop);
    if (loop->engine.drained) {
        loop->engine.drained(loop->engine.context);
    }
}

const ll_policy ll_browser_policy = {.turn = take_turn, .checkpoint = checkpoint};

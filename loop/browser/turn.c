// One turn of a browser's event loop (HTML 8.1.7.3, "processing model"), whose step numbers it
// carries: https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model
#include "loop/browser/state.h"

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
    const ll_browser_state *state = ll_browser_of(loop);
    if (state->input_awaits_frame && now < state->held_until) {
        return state->held_until;
    }
    return ll_time_min(ll_core_next_wake(loop), ll_browser_idle_wake(loop));
}

// Returns false if no task is runnable, with the time at which to look again.
static bool take_oldest_task(ll_loop *loop, ll_time now, ll_browser_task *task, ll_time *wake) {
    ll_core_lock(loop);
    ll_core_promote(loop, now);
    ll_queue queue = loop->has_control_jobs ? LL_QUEUE_COUNT : ll_browser_choose(loop, now);
    if (queue == LL_QUEUE_COUNT) {
        *wake = loop->has_control_jobs ? 0 : next_work(loop, now);
        ll_core_unlock(loop);
        return false;
    }
    ll_browser_take_task(loop, queue, span_kind(queue), now, task);
    if (queue == LL_QUEUE_TIMER || queue == LL_QUEUE_ZERO_TIMER) {
        ll_browser_fire_timer(loop, task->job, now);
    }
    ll_core_unlock(loop);
    return true;
}

// The timer nesting level lasts through the task's microtasks, as in Chromium.
static void leave_timer_nesting(ll_loop *loop) {
    ll_browser_of(loop)->nesting = 0;
}

static void report_long_tasks(ll_loop *loop, const ll_span *task) {
    const ll_document_hooks *document = &ll_browser_of(loop)->document;
    if (document->task_ended) {
        document->task_ended(document->context, task);
    }
}

static ll_time take_turn(ll_loop *loop, ll_time now) {
    // 2.1 to 2.3: choose a task queue with a runnable task, and take its oldest. Rendering is one
    // such task, queued at vsync. So is an idle callback, when step 5 has begun an idle period.
    ll_browser_task task;
    ll_time wake = 0;
    if (!take_oldest_task(loop, now, &task, &wake)) {
        return wake;
    }

    // 2.4: record the task's start time.
    ll_browser_record_start(loop, &task);

    // 2.5 to 2.7: perform its steps, as the currently running task.
    ll_core_run(loop, task.job);

    // 2.8: perform a microtask checkpoint.
    ll_loop_checkpoint(loop);
    leave_timer_nesting(loop);

    // 3 and 4: record its end time, and report long tasks.
    ll_browser_record_end(loop, &task);
    report_long_tasks(loop, &task.span);
    return 0;
}

// "Perform a microtask checkpoint": run them all, then notify about rejected promises.
static void checkpoint(ll_loop *loop) {
    ll_core_drain_microtasks(loop);
    if (loop->engine.drained) {
        loop->engine.drained(loop->engine.context);
    }
}

static void add_status(const ll_loop *loop, ll_status *status) {
    status->hidden = ll_browser_of(loop)->hidden;
}

const ll_policy ll_browser_policy = {.state_size = sizeof(ll_browser_state),
                                     .turn = take_turn,
                                     .checkpoint = checkpoint,
                                     .add_status = add_status};

// Idle periods and requestIdleCallback. A period serves the callbacks that were waiting when it
// began. As in Chromium, the next one begins only when it is over: after the frame, if the page is
// rendering.
#include "loop/browser/state.h"

#define LONGEST_PERIOD (50 * LL_MS)

void ll_request_idle(ll_loop *loop, ll_job *job, ll_time timeout) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    job->timed_out = false;
    ll_core_enqueue(loop, job, LL_QUEUE_IDLE, now);
    if (timeout > 0) {
        ll_core_defer(loop, job, now, ll_time_after(now, timeout));
    }
    ll_core_unlock(loop);
}

static ll_time next_frame(const ll_loop *loop) {
    return ll_browser_wants_frame(loop) ? ll_browser_of(loop)->next_vsync : LL_NEVER;
}

// A page that is waiting for a frame is idle only in what is left of an interval that had one.
static bool frame_goes_first(const ll_loop *loop) {
    return ll_browser_wants_frame(loop) && !ll_browser_of(loop)->committed;
}

bool ll_browser_idle_ready(ll_loop *loop, ll_time now) {
    ll_browser_state *state = ll_browser_of(loop);
    const ll_job *first = loop->queues[LL_QUEUE_IDLE].first;
    if (!first || frame_goes_first(loop)) {
        return false;
    }
    if (now >= state->idle_end) {
        ll_time busy_again =
            ll_browser_wants_frame(loop) ? state->next_vsync : ll_core_next_wake(loop);
        state->idle_end = ll_time_min(now + LONGEST_PERIOD, busy_again);
        state->idle_fence = loop->last_order;
    }
    return now < state->idle_end && first->order <= state->idle_fence;
}

ll_time ll_browser_idle_wake(const ll_loop *loop) {
    // A period that ends at vsync needs no timer: the frame wakes the loop.
    ll_time end = ll_browser_of(loop)->idle_end;
    bool waiting = loop->queues[LL_QUEUE_IDLE].first && !frame_goes_first(loop);
    return waiting && end < next_frame(loop) ? end : LL_NEVER;
}

ll_time ll_idle_deadline(ll_loop *loop) {
    ll_core_lock(loop);
    ll_time busy_again = ll_time_min(ll_core_next_wake(loop), next_frame(loop));
    ll_core_unlock(loop);
    return ll_time_min(ll_browser_of(loop)->idle_end, busy_again);
}

// setTimeout and setInterval (HTML 8.6, "timer initialization steps").
#include "loop/browser/state.h"

// A timer set by a task nested deeper than this waits at least CLAMP: the seventh of a chain.
enum { FREE_NESTING = 5 };
#define CLAMP (4 * LL_MS)

static ll_time nest(ll_job *job, uint8_t level, ll_time delay) {
    if (level > FREE_NESTING) {
        job->nesting = level;
        return ll_time_max(delay, CLAMP);
    }
    job->nesting = level + 1;
    return ll_time_max(delay, 0);
}

// As in Chromium, a zero delay is no wait at all, so it goes ahead of timers that fell due during
// the same task.
static void arm(ll_loop *loop, ll_job *job, ll_time now, ll_time delay) {
    if (delay == 0) {
        ll_core_enqueue(loop, job, LL_QUEUE_ZERO_TIMER, now);
    } else {
        job->queue = LL_QUEUE_TIMER;
        ll_core_defer(loop, job, now, ll_time_after(now, delay));
    }
}

static void start_timer(ll_loop *loop, ll_job *job, ll_time delay, bool repeats) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    job->repeats = repeats;
    delay = nest(job, ll_browser_of(loop)->nesting, delay);
    job->period = repeats ? delay : 0;
    arm(loop, job, now, delay);
    ll_core_unlock(loop);
}

void ll_set_timeout(ll_loop *loop, ll_job *job, ll_time delay) {
    start_timer(loop, job, delay, false);
}

void ll_set_interval(ll_loop *loop, ll_job *job, ll_time period) {
    start_timer(loop, job, period, true);
}

// HTML starts the next period after the callback. Chromium starts it before, keeps to the original
// beat, and skips the beats that were missed.
static void repeat(ll_loop *loop, ll_job *job, ll_time now) {
    job->period = nest(job, job->nesting, job->period);
    ll_time late = ll_time_max(0, now - job->ready_at);
    arm(loop, job, now, job->period ? job->period - late % job->period : 0);
}

void ll_browser_fire_timer(ll_loop *loop, ll_job *job, ll_time now) {
    ll_browser_of(loop)->nesting = job->nesting;
    if (job->repeats) {
        repeat(loop, job, now);
    } else {
        ll_job_prefetch(job->ahead);
    }
}

// A loop's life: turn, sleep, turn again. The policy chooses each task; this runs it.
#include <sched.h>
#include <stdlib.h>

#include "loop/core/internal.h"
#include "loop/memory.h"

// The least that a task lasts on the virtual clock, so that an endless chain of them moves time.
#define TASK_COST (10 * LL_US)

// Waking a thread takes tens of microseconds. So a loop that another answers sooner than this, as
// in a quick exchange with a worker, looks out for the next answer before it sleeps.
#define SOON (200 * LL_US)

static const ll_run no_job;

ll_loop *ll_loop_create(const ll_policy *policy, ll_clock *clock, ll_track *track) {
    ll_loop *loop = ll_alloc(1, sizeof *loop + policy->state_size);
    loop->policy = policy;
    loop->clock = clock;
    loop->seat = ll_seat_create(clock);
    loop->track = track;
    loop->innermost = &no_job;
    return loop;
}

void ll_loop_destroy(ll_loop *loop) {
    assert(!ll_core_current(loop));
    ll_loop_clear(loop);
    ll_track_close(loop->track);
    ll_seat_destroy(loop->seat);
    free(loop->waiting.runs.entries);
    free(loop);
}

ll_clock *ll_loop_clock(const ll_loop *loop) {
    return loop->clock;
}

ll_seat *ll_loop_seat(const ll_loop *loop) {
    return loop->seat;
}

ll_track *ll_loop_track(const ll_loop *loop) {
    return loop->track;
}

ll_time ll_loop_now(const ll_loop *loop) {
    return ll_clock_read(loop->clock);
}

ll_job *ll_loop_current(const ll_loop *loop) {
    return ll_core_current(loop);
}

void ll_loop_observe(ll_loop *loop, ll_job_observer *observer, void *context) {
    ll_core_lock(loop);
    loop->observer = observer;
    loop->observer_context = context;
    ll_core_unlock(loop);
}

void ll_job_free(ll_job *job) {
    free(job);
}

static inline void end_run(ll_loop *loop, const ll_run *run, ll_job *job) {
    ll_core_notify(loop, LL_JOB_ENDS, job);
    job->running = false;
    loop->innermost = run->outer;
    if (job->release && !ll_job_is_pending(job)) {
        job->release(job);
    }
}

void ll_core_run(ll_loop *loop, ll_job *job) {
    ll_run run = {job, loop->innermost};
    loop->innermost = &run;
    job->running = true;
    ll_core_notify(loop, LL_JOB_STARTS, job);
    job->run(loop, job);
    end_run(loop, &run, job);
}

bool ll_loop_can_abandon(const ll_loop *loop) {
    return !loop->lock.held;
}

void ll_loop_abandon(ll_loop *loop) {
    ll_loop_quit(loop);
    while (ll_core_current(loop)) {
        end_run(loop, loop->innermost, ll_core_current(loop));
    }
    ll_span open[LL_TRACK_DEPTH];
    while (ll_track_open_spans(loop->track, ll_loop_now(loop), open) > 0) {
        ll_loop_end_span(loop);
    }
}

void ll_core_end_task(ll_loop *loop, ll_span *span) {
    bool is_virtual = loop->clock->is_virtual;
    if (is_virtual) {
        ll_loop_charge(loop, ll_time_max(0, span->start + TASK_COST - ll_loop_now(loop)));
    } else if (loop->seat->rings_alarm) {
        ll_loop_charge(loop, 0); // rings it if it is due
    }
    span->end = ll_clock_read(loop->clock);
    loop->task_ended = is_virtual ? 0 : span->end;
    ll_track_end(loop->track, span->end);
}

// An interrupt ends here, under the lock that it was made with, so no task runs before its control
// job.
static void run_control_job(ll_loop *loop) {
    if (loop->interrupted) {
        ll_core_drain_microtasks(loop);
    }
    ll_core_lock(loop);
    ll_job *control_job = ll_core_take(loop, LL_QUEUE_CONTROL);
    loop->interrupted = loop->quitting;
    loop->has_control_jobs = loop->queues[LL_QUEUE_CONTROL].first || loop->quitting;
    ll_core_unlock(loop);
    if (control_job) {
        ll_core_run(loop, control_job);
    }
}

static ll_time take_turn(ll_loop *loop, ll_time now) {
    loop->task_ended = 0;
    if (!loop->has_control_jobs) {
        return loop->policy->turn(loop, now);
    }
    if (loop->quitting) {
        return LL_NEVER;
    }
    run_control_job(loop);
    return 0;
}

ll_time ll_loop_turn(ll_loop *loop) {
    return take_turn(loop, ll_loop_now(loop));
}

static void stay_awake(const ll_loop *loop, ll_time until) {
    while (!loop->woken && !loop->clock->is_virtual && ll_loop_now(loop) < until) {
        sched_yield();
    }
}

// Returns false if there is nothing left to wait for.
static bool sleep_until(ll_loop *loop, ll_time deadline) {
    bool must_wait = !loop->woken;
    ll_time soon = ll_loop_now(loop) + SOON;
    if (loop->was_woken_soon) {
        stay_awake(loop, ll_time_min(soon, deadline));
    }
    ll_core_lock(loop);
    bool alive = loop->woken || loop->holds > 0;
    if (alive && !loop->woken) {
        loop->asleep = true;
        ll_core_unlock(loop);
        ll_seat_wait(loop->seat, deadline);
        ll_core_lock(loop);
        loop->asleep = false;
    }
    if (must_wait) {
        loop->was_woken_soon = loop->woken && ll_loop_now(loop) < soon;
    }
    loop->woken = false;
    ll_core_unlock(loop);
    return alive;
}

void ll_loop_run(ll_loop *loop) {
    loop->task_ended = 0;
    while (!loop->quitting) {
        // Reading the clock is much of a turn's cost, so a task starts when the one before it
        // ended.
        ll_time next = take_turn(loop, loop->task_ended ? loop->task_ended : ll_loop_now(loop));
        if (next != 0 && !sleep_until(loop, next)) {
            return;
        }
    }
}

void ll_loop_interrupt(ll_loop *loop, ll_job *control_job) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    if (control_job) {
        ll_core_enqueue(loop, control_job, LL_QUEUE_CONTROL, now);
    }
    loop->has_control_jobs = true;
    loop->interrupted = true;
    loop->woken = true;
    ll_seat_wake(loop->seat);
    ll_core_unlock(loop);
}

void ll_loop_quit(ll_loop *loop) {
    loop->quitting = true;
    ll_loop_interrupt(loop, NULL);
}

bool ll_loop_interrupted(const ll_loop *loop) {
    return loop->interrupted;
}

bool ll_loop_is_quitting(const ll_loop *loop) {
    return loop->quitting;
}

void ll_loop_observe_charges(ll_loop *loop, ll_charge_observer *observer, void *context) {
    loop->charge_observer = observer;
    loop->charge_context = context;
}

static void tell_charge(const ll_loop *loop, ll_time cost) {
    if (loop->charge_observer) {
        loop->charge_observer(loop->charge_context, cost);
    }
}

bool ll_loop_spend(ll_loop *loop, ll_time duration) {
    tell_charge(loop, duration);
    return ll_seat_spend(loop->seat, duration, &loop->interrupted);
}

bool ll_loop_charge(ll_loop *loop, ll_time cost) {
    tell_charge(loop, cost);
    return ll_seat_charge(loop->seat, cost, &loop->interrupted);
}

void ll_loop_begin_span(ll_loop *loop, ll_span_kind kind, const char *name) {
    ll_time now = ll_loop_now(loop);
    ll_span span = {.start = now, .queued_at = now, .name = name, .kind = (uint8_t)kind};
    ll_track_begin(loop->track, &span);
}

void ll_loop_end_span(ll_loop *loop) {
    ll_track_end(loop->track, ll_loop_now(loop));
}

// The inside of a loop, shared by its core and its policies.
#pragma once

#include <assert.h>

#include "loop/core/list.h"
#include "loop/core/lock.h"
#include "loop/core/seats.h"
#include "loop/core/waiting.h"
#include "loop/loop.h"
#include "loop/slow_path.h"

struct ll_policy {
    size_t state_size; // of what it keeps in each loop, which starts as zeros
    // As ll_loop_turn(). It runs one task at most, so that the host's control jobs get in between.
    ll_time (*turn)(ll_loop *loop, ll_time now);
    // Called inside ll_loop_checkpoint(), so never nested.
    void (*checkpoint)(ll_loop *loop);
    // With the loop locked: adds what only the policy knows.
    void (*add_status)(const ll_loop *loop, ll_status *status);
};

// A running job, on the stack of the call that runs it.
typedef struct ll_run ll_run;
struct ll_run {
    ll_job *job;
    const ll_run *outer;
};

struct ll_loop {
    const ll_policy *policy;
    ll_clock *clock;
    ll_seat *seat;
    ll_track *track;

    atomic_bool interrupted;
    atomic_bool quitting;
    atomic_bool has_control_jobs; // or an interrupt to clear
    atomic_bool engine_jobs;

    // Guards this group. It may be held while the clock or the record is locked, never the reverse.
    ll_lock lock;
    ll_list queues[LL_QUEUE_COUNT];
    uint32_t filled; // a bit for each queue that is not empty
    ll_waiting waiting;
    ll_time timer_grain; // if not 0, waiting jobs wake only at its multiples
    uint64_t last_order;
    size_t backlog;
    size_t holds; // pending jobs that are not unref'd, and ll_loop_hold()s
    bool asleep;
    atomic_bool woken; // something has changed since the loop last went to sleep

    // The loop's thread alone.
    const ll_run *innermost;
    ll_time task_ended;  // on the real clock, if the last turn ran one; else 0
    bool was_woken_soon; // from its last sleep, on the real clock
    bool in_checkpoint;
    bool is_bookkeeping; // the microtask that is running
    ll_microtask_engine engine;
    ll_job_observer *observer;
    void *observer_context;
    ll_charge_observer *charge_observer;
    void *charge_context;

    max_align_t policy_state[];
};

static inline void ll_core_lock(ll_loop *loop) {
    ll_lock_take(&loop->lock);
}

static inline void ll_core_unlock(ll_loop *loop) {
    ll_lock_release(&loop->lock);
}

static inline ll_job *ll_core_current(const ll_loop *loop) {
    return loop->innermost->job;
}

static inline uint32_t ll_queue_bit(ll_queue queue) {
    return UINT32_C(1) << queue;
}

static inline void ll_core_notify(const ll_loop *loop, ll_job_event event, const ll_job *job) {
    if (loop->observer) {
        loop->observer(loop->observer_context, event, job);
    }
}

// Describes the span in which a job that was just taken will run. It is filled in place: copying
// one that was just put together stalls the processor.
static inline void ll_core_describe(ll_span *span, const ll_job *job, ll_span_kind kind,
                                    ll_time now) {
    *span = (ll_span){.start = now, .kind = (uint8_t)kind};
    span->queued_at = job->queued_at;
    span->waited = ll_time_max(0, now - job->ready_at);
    span->name = ll_job_label(job);
    span->queue = job->queue;
}

// ---- With the lock held.

// Makes a sleeping loop take another turn.
void ll_core_wake(ll_loop *loop);
// Puts a job at the end of a queue, runnable from now.
void ll_core_enqueue(ll_loop *loop, ll_job *job, ll_queue queue, ll_time now);
// Has a job join its `queue` at that time. It may be in another queue meanwhile.
void ll_core_defer(ll_loop *loop, ll_job *job, ll_time now, ll_time when);
// Moves a listed job to the end of another queue, keeping its order.
void ll_core_move(ll_loop *loop, ll_job *job, ll_queue queue);
// Takes a pending job out of its queue and of the waiting.
void ll_core_remove(ll_loop *loop, ll_job *job);
// Removes and returns the first job of a queue, or NULL.
ll_job *ll_core_take(ll_loop *loop, ll_queue queue);
// The latest due time that counts as come.
ll_time ll_core_due_by(const ll_loop *loop, ll_time now);
// Moves the jobs whose time has come into their queues.
void ll_core_promote(ll_loop *loop, ll_time now);
// When the next waiting job wakes.
ll_time ll_core_next_wake(const ll_loop *loop);

// ---- Without the lock, on the loop's thread.

// Runs a job that was taken, then releases it unless it is pending again.
void ll_core_run(ll_loop *loop, ll_job *job);
// Closes the span that ll_track_begin() opened for a task, after its checkpoint, and fills in its
// end.
void ll_core_end_task(ll_loop *loop, ll_span *span);
// Runs microtasks until none is left, or drops them after an interrupt.
void ll_core_drain_microtasks(ll_loop *loop);
// Releases a queue's jobs without running them.
void ll_core_drop_queue(ll_loop *loop, ll_queue queue);

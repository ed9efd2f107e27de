// An event loop: queues of jobs, run to completion, with a microtask checkpoint after each task.
// A policy decides what runs next; browser.h has the web's.
//
// Functions are for the loop's own thread, or for before it starts, unless they say otherwise.
#pragma once

#include <stddef.h>

#include "loop/clock.h"
#include "loop/job.h"
#include "loop/record.h"
#include "loop/status.h"

typedef struct ll_policy ll_policy;

// The loop borrows the clock and the record, and writes to `track`, which it closes when destroyed.
ll_loop *ll_loop_create(const ll_policy *policy, ll_clock *clock, ll_track *track);
// Any thread, once the loop's own has ended. Releases the jobs that are left.
void ll_loop_destroy(ll_loop *loop);

// Any thread.
ll_clock *ll_loop_clock(const ll_loop *loop);
ll_seat *ll_loop_seat(const ll_loop *loop);
ll_track *ll_loop_track(const ll_loop *loop);
ll_time ll_loop_now(const ll_loop *loop);

// The caller must sit in the loop's seat: through ll_seat_enter(), or, for a worker or any other
// loop with a thread of its own, through ll_seat_spawn().
// Runs until ll_loop_quit(), or until nothing keeps the loop alive.
void ll_loop_run(ll_loop *loop);
// Takes one turn without sleeping. Returns 0 if it did something, else when it next has work.
ll_time ll_loop_turn(ll_loop *loop);

// Any thread. Each hold keeps the loop alive, for what will arrive from elsewhere.
void ll_loop_hold(ll_loop *loop);
void ll_loop_unhold(ll_loop *loop);
bool ll_loop_is_alive(ll_loop *loop);
void ll_loop_set_unref(ll_loop *loop, ll_job *job, bool unref);

// Any thread. The job must not be pending.
void ll_loop_post(ll_loop *loop, ll_job *job, ll_queue queue);
// Any thread. The job takes its place in the queue when the time has come.
void ll_loop_post_at(ll_loop *loop, ll_job *job, ll_queue queue, ll_time when);
// Does nothing to a job that the loop does not hold. A running job is released when it returns.
void ll_loop_cancel(ll_loop *loop, ll_job *job);
// Cancels every job, for a host that must free what they refer to before the loop goes.
void ll_loop_clear(ll_loop *loop);

// The innermost job that is running, or NULL.
ll_job *ll_loop_current(const ll_loop *loop);
// How many jobs are pending.
size_t ll_loop_backlog(ll_loop *loop);

// Any thread. Cuts short what is running, drops the microtasks, and then runs `control_job`, if
// given, from the control queue.
void ll_loop_interrupt(ll_loop *loop, ll_job *control_job);
// Any thread. An interrupt after which nothing more runs.
void ll_loop_quit(ll_loop *loop);
// For a host that will never return to the running jobs, called from on top of them. Quits, ends
// their spans and releases them.
void ll_loop_abandon(ll_loop *loop);
// Whether the loop's own code is not in the middle of a change. A signal handler may ask.
bool ll_loop_can_abandon(const ll_loop *loop);
// Long jobs poll this, and return when it is true.
bool ll_loop_interrupted(const ll_loop *loop);
bool ll_loop_is_quitting(const ll_loop *loop);

// ll_seat_spend() and ll_seat_charge() for the running job. False means interrupted.
bool ll_loop_spend(ll_loop *loop, ll_time duration);
bool ll_loop_charge(ll_loop *loop, ll_time cost);

// Hears of each call of those two, before the time passes, as a sampling profiler would.
typedef void ll_charge_observer(void *context, ll_time cost);
void ll_loop_observe_charges(ll_loop *loop, ll_charge_observer *observer, void *context);

// Records a span inside the running task, such as a forced layout.
void ll_loop_begin_span(ll_loop *loop, ll_span_kind kind, const char *name);
void ll_loop_end_span(ll_loop *loop);

void ll_loop_queue_microtask(ll_loop *loop, ll_job *job);
// The loop does this after every task and frame callback. A host does it whenever its own call
// stack empties inside a task, as between the listeners of a real click. Checkpoints do not nest.
void ll_loop_checkpoint(ll_loop *loop);

// A JavaScript engine owns its job queue, so it takes the place of the loop's.
typedef struct {
    void *context;
    bool (*pending)(void *context);
    // Runs the oldest microtask.
    void (*run_one)(void *context);
    // Queues a microtask that will call ll_loop_run_queued_microtask() with this ticket.
    void (*enqueue)(void *context, uint64_t ticket);
    // After an interrupt: drops what is queued without running any of the script.
    void (*discard)(void *context);
    // At the end of every checkpoint, empty ones too: the time to report rejections.
    void (*drained)(void *context);
} ll_microtask_engine;

// NULL gives the queue back to the loop.
void ll_loop_set_engine(ll_loop *loop, const ll_microtask_engine *engine);
void ll_loop_run_queued_microtask(ll_loop *loop, uint64_t ticket);
// Inside `run_one`: what ran was only the engine's own bookkeeping, and takes no virtual time.
void ll_loop_uncharge_microtask(ll_loop *loop);
// Tells the inspector, which cannot ask the engine, whether microtasks wait there.
void ll_loop_note_engine_jobs(ll_loop *loop, bool pending);

typedef enum {
    LL_JOB_WAITS, // for its time, or for the pool
    LL_JOB_QUEUED,
    LL_JOB_STARTS,
    LL_JOB_ENDS,
    LL_JOB_CANCELLED,
} ll_job_event;

// The second level of recording, for stepping. It is called on the thread that caused the event,
// maybe with the loop locked, so it must not call the loop.
typedef void ll_job_observer(void *context, ll_job_event event, const ll_job *job);
void ll_loop_observe(ll_loop *loop, ll_job_observer *observer, void *context);

// Any thread. What is queued and running now.
void ll_loop_status(ll_loop *loop, ll_status *status);

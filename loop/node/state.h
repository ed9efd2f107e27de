// What Node's policy keeps in a loop, and what its parts ask of each other.
#pragma once

#include "loop/core/internal.h"
#include "loop/node.h"

typedef struct ll_timer_list ll_timer_list;

// Where the turn goes on: uv_run(), and Node's SpinEventLoop() around it.
typedef enum {
    LL_AT_SCRIPT,
    LL_AT_FIRST_TIMERS,
    LL_AT_PENDING,
    LL_AT_POLL_WAIT,
    LL_AT_POLL,
    LL_AT_LATE_PENDING,
    LL_AT_CHECK,
    LL_AT_CLOSE,
    LL_AT_TIMERS,
    LL_AT_BEFORE_EXIT,
    LL_AT_END,
} ll_node_step;

typedef struct {
    ll_heap by_expiry;
    ll_timer_list **by_duration; // a hash table, with chains
    size_t buckets;
    ll_time loop_time;  // the start of the timer that was set last
    ll_time due_by;     // the time that this timers phase goes by
    ll_time not_before; // no timers phase before this finds anything due
    ll_time rearm_from; // the loop time when the running interval's callback began
    ll_time rearm_set_at;
    uint64_t checked; // timers up to this order have been through a timers phase
} ll_node_timers;

typedef struct {
    uint8_t told;         // a bit for each ll_race
    ll_time off_core;     // see races.c; as the script began
    ll_time racing_after; // the script did not wait for its timers that are due after this
    ll_time stalled_at;
    ll_time stalled_until;
    uint64_t stalled_order; // the jobs up to this were queued before the stall
    ll_time polled_at;      // when the last poll phase took its events
    const char *immediate;  // the name of the last that ran
    ll_time immediate_polled_at;
    uint64_t trips; // to the pool
} ll_node_races;

// Guarded by the loop's lock, where other threads read it.
typedef struct {
    ll_node_step step;
    uint64_t batch; // the present phase serves the jobs up to this order
    uint64_t rounds;
    int late_pending_rounds;
    int late_checkpoints;
    bool started;
    bool sleeping;
    ll_time started_at;
    ll_time slept_at;
    ll_time idle;
    ll_node_timers timers;

    // The loop's thread alone.
    ll_node_hooks hooks;
    ll_job own_task; // a task of the policy's own
    ll_job *poll_last;
    bool microtasks_first;
    bool checkpoint_deferred; // a throw has put the checkpoint off
    ll_node_races races;
} ll_node_state;

static inline ll_node_state *ll_node_of(const ll_loop *loop) {
    assert(loop->policy == &ll_node_policy);
    return (ll_node_state *)loop->policy_state;
}

// Of a job that was just taken.
static inline bool ll_node_is_timer(const ll_job *job) {
    return job->queue == LL_QUEUE_TIMER || job->queue == LL_QUEUE_TIMER_LISTS;
}

// ---- timers.c. With the lock held.

void ll_node_begin_timers(ll_loop *loop, ll_time now);
// Takes the next timer of this phase, or ends the phase and returns NULL.
ll_job *ll_node_take_timer(ll_loop *loop, ll_time now);
// How long the poll phase may sleep.
ll_time ll_node_timers_wake(ll_loop *loop);

// ---- timers.c. Without the lock, on the loop's thread.

// Starts the next period of the interval whose callback has just returned, if there is one.
void ll_node_rearm(ll_loop *loop);
// The oldest timer of that duration, and the newest; NULL if there is none.
const ll_job *ll_node_oldest_timer(const ll_loop *loop, ll_time duration);
const ll_job *ll_node_newest_timer(const ll_loop *loop, ll_time duration);
// The first timer of the list at this place in the heap of lists, or NULL. The list ends before the
// first job without `run`. With the lock, any thread may ask.
const ll_job *ll_node_timer_at(const ll_loop *loop, size_t place);

// ---- races.c. On the loop's thread.

void ll_node_begin_script(ll_loop *loop);
// Returns the time before which the phases must not start.
ll_time ll_node_end_script(ll_loop *loop, ll_time now);
// Without the lock. Tells the host if the job that is about to run has won a race.
void ll_node_check_race(ll_loop *loop, const ll_job *job);
// The same for work on the pool whose completion has run, and has asked for no more.
void ll_node_check_pool_race(ll_loop *loop, const ll_job *completion, ll_time submitted_at);

// ---- The others.

void ll_node_checkpoint(ll_loop *loop);
// With the lock held.
void ll_node_copy_status(const ll_loop *loop, ll_status *status);

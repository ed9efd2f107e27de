// Node's turn: libuv's phases, with Node's timer lists, immediates and tick queue on top.
// docs/server.md describes it. A worker's loop is the same.
//
// Work arrives through the calls below and through ll_loop_post(): LL_QUEUE_PLATFORM for the main
// script, LL_QUEUE_POLL for I/O and messages, LL_QUEUE_PENDING and LL_QUEUE_CLOSE. Once the phases
// go round, the poll phase also serves the browser's queues. ll_loop_cancel() and
// ll_loop_set_unref() work on every job, timers and immediates included.
#pragma once

#include "loop/loop.h"

extern const ll_policy ll_node_policy;

// ---- Timers. A delay is cut to whole milliseconds, and is at least one.

// On a timer that waits or is running, this is refresh().
void ll_node_set_timeout(ll_loop *loop, ll_job *job, ll_time delay);
// The next period counts from the start of the callback. The timer stays pending meanwhile.
void ll_node_set_interval(ll_loop *loop, ll_job *job, ll_time period);

// ---- Immediates and ticks

void ll_node_set_immediate(ll_loop *loop, ll_job *job);
void ll_node_next_tick(ll_loop *loop, ll_job *job);
// Has the next checkpoint start with the microtasks, as the one after an ES module does: Node
// evaluates a module inside a microtask.
void ll_node_microtasks_first(ll_loop *loop);
// The running callback or tick has thrown, and the host lives on. Node then gives up the
// checkpoint, and what is left of it waits for the next callback to end, or for the check phase to
// begin. The host must have queued an immediate, as Node does, so that the check phase comes.
void ll_node_threw(ll_loop *loop);

// ---- Ports

// Queues a job for the end of a poll phase: the present one, unless the job has run in it. That is
// where libuv serves the handles that were woken, after the pool's completions. A loop has one such
// job at a time, which must last as long as the loop runs.
void ll_node_post_last(ll_loop *loop, ll_job *job);

// For an observer, of a task that has just been queued: a number that is higher the later the phase
// that will run it.
uint64_t ll_node_place_in_line(const ll_loop *loop, const ll_job *job);

// ---- The host

typedef enum {
    LL_RACE_TIMER_IMMEDIATE, // a 1 ms timer may or may not be due before the next check phase
    LL_RACE_TIMER_IO,        // I/O completes within a millisecond of when a timer is due
    LL_RACE_TIMERS,          // timers set at different times are due within a millisecond
    LL_RACE_IO_IMMEDIATE,    // short work on the pool may or may not be done by the next poll phase
    LL_RACE_STALL,           // a timer falls due during ll_node_may_stall()
} ll_race;

// Each may be NULL.
typedef struct {
    void *context;
    // Nothing keeps the loop alive. Runs as a task; if that revives the loop, it will come again.
    void (*before_exit)(void *context);
    // It did not. Runs as a task, after which Node's queues are emptied and the hooks forgotten.
    void (*exit)(void *context);
    // Real Node could run these two in either order; here `first` goes first. Called once for
    // each kind of race, with the jobs' names. It must not call the loop.
    void (*race)(void *context, ll_race race, const char *first, const char *second);
} ll_node_hooks;

void ll_node_set_hooks(ll_loop *loop, const ll_node_hooks *hooks);

// Real Node may lose up to this much time here, which looplab does not. It changes no order.
void ll_node_may_stall(ll_loop *loop, ll_time duration);

// Since the phases began to go round, so both are 0 during the main script.
typedef struct {
    ll_time idle; // asleep in the poll phase
    ll_time active;
} ll_utilization;

// Any thread.
ll_utilization ll_node_utilization(ll_loop *loop);

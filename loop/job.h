// A job is anything that waits in a loop: a task, a timer, a microtask, a frame or idle callback.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "loop/time.h"

typedef struct ll_loop ll_loop;
typedef struct ll_job ll_job;

typedef enum {
    LL_QUEUE_CONTROL, // the host's own jobs: first in line, free and unrecorded
    LL_QUEUE_INPUT,
    LL_QUEUE_RENDERING,
    LL_QUEUE_BLOCKING_CONTINUATION,
    LL_QUEUE_BLOCKING,
    LL_QUEUE_VISIBLE_CONTINUATION,
    LL_QUEUE_VISIBLE,
    LL_QUEUE_BACKGROUND_CONTINUATION,
    LL_QUEUE_BACKGROUND,
    LL_QUEUE_ZERO_TIMER, // setTimeout(0), which never waits
    LL_QUEUE_TIMER,      // timers whose delay is over
    LL_QUEUE_MESSAGE,
    LL_QUEUE_PLATFORM, // every other task source: scripts, the network, observers
    LL_QUEUE_IDLE,
    LL_QUEUE_FRAME, // requestAnimationFrame
    LL_QUEUE_MICROTASK,
    // Node's.
    LL_QUEUE_TICK,
    LL_QUEUE_PENDING,
    LL_QUEUE_POLL,
    LL_QUEUE_CHECK,
    LL_QUEUE_CLOSE,
    LL_QUEUE_TIMER_LISTS, // where its timers wait; a status shows them as due or waiting instead
    LL_QUEUE_COUNT,
} ll_queue;

// The caller owns the memory, usually as the first member of a larger struct. It zeroes the job and
// sets the first group of fields. From the call that queues it, the loop holds the job, and lets go
// of it exactly once, through `release`: after it has run, when it is cancelled, or when the loop
// is cleared. A job may queue itself again while it runs; it is then still held.
struct ll_job {
    void (*run)(ll_loop *loop, ll_job *job);
    void (*release)(ll_job *job); // may be NULL
    const char *name;             // a literal, or from ll_record_intern()
    const char *label;            // likewise, or NULL: shown and recorded in place of its name
    uint32_t line;                // of the script that queued it, or 0
    bool unref;                   // does not keep the loop alive; see ll_loop_set_unref()

    // The loop's. Read-only for the caller, and only on the loop's thread.
    bool listed;
    bool running;
    bool repeats;
    bool timed_out; // an idle callback that runs because its timeout expired
    uint8_t queue;  // an ll_queue: where it is, or will go when its delay is over
    uint8_t nesting;
    uint8_t delay_class; // while it waits for a time
    uint32_t heap_slot;  // 0 unless it waits for a time
    uint64_t order;      // when it joined its queue, among all jobs of the loop
    ll_time queued_at;   // when it was handed to the loop
    ll_time ready_at;    // when it could, or can, first run
    union {
        ll_time period;      // of an interval, and of any timer of Node's
        const ll_job *ahead; // of a browser's timeout that is due: one to prefetch; it may be gone
    };
    ll_job *previous;
    ll_job *next;
};

// The `release` of a job at the start of a block from malloc().
void ll_job_free(ll_job *job);

static inline const char *ll_job_label(const ll_job *job) {
    return job->label ? job->label : job->name;
}

// Whether the job is in a queue or waits for its time. Only on the loop's thread.
static inline bool ll_job_is_pending(const ll_job *job) {
    return job->listed || job->heap_slot != 0;
}

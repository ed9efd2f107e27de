// A copy of what a loop holds at one instant, for the inspector. It does not depend on the record's
// old entries, so it is right however much has been folded or dropped.
#pragma once

#include <stddef.h>

#include "loop/job.h"
#include "loop/track.h"

enum { LL_STATUS_LISTED = 8 };

typedef struct {
    const char *name;
    ll_time ready_at;
    uint32_t line;
} ll_status_job;

typedef struct {
    size_t count;
    size_t listed; // how many of the first are in `jobs`
    ll_status_job jobs[LL_STATUS_LISTED];
} ll_status_queue;

// Where a Node loop is. It sleeps in the poll phase.
typedef enum {
    LL_PHASE_NONE, // a browser's loop has no phases
    LL_PHASE_SCRIPT,
    LL_PHASE_TIMERS,
    LL_PHASE_PENDING,
    LL_PHASE_POLL,
    LL_PHASE_CHECK,
    LL_PHASE_CLOSE,
    LL_PHASE_EXIT, // nothing keeps it alive
} ll_phase;

typedef struct {
    ll_time now;
    // A job whose delay is over counts under its queue, though a busy loop has yet to move it.
    ll_status_queue queues[LL_QUEUE_COUNT];
    ll_status_queue waiting; // for their time, soonest first
    bool engine_jobs;        // the script's engine holds microtasks too
    bool hidden;
    ll_phase phase;
    uint64_t rounds; // of the phases
    size_t depth;    // of `open`: 0 while idle
    ll_span open[LL_TRACK_DEPTH];
} ll_status;

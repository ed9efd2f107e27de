// The figures of a whole run, computed from the record's running totals. Any thread.
#pragma once

#include "loop/record.h"

typedef struct {
    unsigned missing; // as ll_record_missing()
    uint64_t presented;
    uint64_t dropped;
    uint64_t partial; // of those, the ones that the compositor drew without the page's part
    uint64_t missed;
    uint64_t compositor_only; // of those presented, the ones with nothing new from the page
    uint64_t frozen;          // of those, the ones during a long task
    double fps; // the page's frames in the last second, or since the start if that is sooner
    ll_time longest_gap;
    uint64_t long_tasks;   // the running one too, once it is long
    ll_time blocking;      // the sum of what each long task lasted beyond LL_LONG_TASK
    uint64_t interactions; // finished and measured
    ll_time inp;           // as web-vitals picks it, rounded to 8 ms; 0 with no interaction
    ll_time worst_input_delay;
    uint64_t works;
    // Before this time, some long tasks, interactions, stacks or work are no longer listed.
    ll_time listed_from;
} ll_metrics;

ll_metrics ll_record_metrics(ll_record *record, ll_time now);
// The same for a part of the run, from what the record still lists. What overlaps the range counts,
// but blocking time only as far as it lies inside; `fps` is the mean.
ll_metrics ll_record_metrics_in(ll_record *record, ll_range range);

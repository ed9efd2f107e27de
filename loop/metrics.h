// The figures of a whole run, computed from the record's running totals. Any thread.
#pragma once

#include "loop/record.h"

typedef struct {
    uint64_t presented;
    uint64_t dropped;
    uint64_t missed;
    double fps; // frames presented in the last second, or since the start if that is sooner
    ll_time longest_gap;
    uint64_t long_tasks;   // the running one too, once it is long
    ll_time blocking;      // the sum of what each long task lasted beyond LL_LONG_TASK
    uint64_t interactions; // finished and measured
    ll_time inp;           // as web-vitals picks it, rounded to 8 ms; 0 with no interaction
    ll_time worst_input_delay;
    uint64_t works;
    // Before this time, some long tasks, interactions or work are in the totals but not the lists.
    ll_time listed_from;
} ll_metrics;

ll_metrics ll_record_metrics(ll_record *record, ll_time now);

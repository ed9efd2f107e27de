// The two things that the compare view can compare.
#pragma once

#include "app/views/compare/trial.h"

enum { MOST_TRIALS = WAY_FIRST_ENDLESS };

typedef struct {
    trial trials[MOST_TRIALS];
    size_t count;
    uint64_t key; // of what they were planned from
    ll_time amount, slice;
} trial_set;

typedef struct {
    // Changes whenever the trials would.
    uint64_t (*key)(session *session);
    void (*plan)(trial_set *set, session *session);
    // Its trials may still be under way.
    void (*draw)(const trial_set *set, session *session, painter *p, rect area);
    void (*add_stats)(const trial_set *set, json_t *rows);
    void (*summarise)(const trial_set *set, FILE *out);
    const char *const *key_bar;
} comparison_kind;

// The demo page once for each way, with the same work and clicks.
extern const comparison_kind ways_comparison;
// The two subjects of the command line, with the same actions.
extern const comparison_kind pair_comparison;

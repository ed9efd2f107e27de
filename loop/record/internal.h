// The inside of the record, shared by the files that keep its parts.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

#include "loop/calls.h"
#include "loop/metrics.h"
#include "loop/record/intern.h"
#include "loop/record/lane.h"

// INP needs no more of the worst interactions than this (web-vitals).
enum { LL_WORST_KEPT = 10 };

typedef struct {
    uint64_t gesture;
    ll_time duration;
} ll_worst_interaction;

typedef struct {
    ll_time at;
    unsigned char *jpeg; // NULL if it is in the record's file
    off_t offset;
    size_t length;
} ll_kept_screenshot;

struct ll_record {
    ll_record_kind kind;
    atomic_int owners;
    pthread_mutex_t lock; // each track has its own, which may be taken while this is held

    ll_track **tracks;
    size_t track_count, track_capacity;
    ll_track *main;

    unsigned missing;
    ll_intern_set names, functions, stacks;

    ll_ring frames;
    uint64_t frame_totals[LL_FRAME_OUTCOME_COUNT];
    uint64_t commits;
    ll_ring gaps;
    ll_time longest_gap;

    ll_ring interactions;
    uint64_t first_unpainted;
    uint64_t interaction_count;
    ll_time worst_input_delay;
    ll_worst_interaction worst[LL_WORST_KEPT]; // longest first

    ll_ring works;
    uint64_t first_unsettled;

    ll_lane measures[LL_MEASURE_LANES];
    ll_measure_use measure_use;

    ll_kept_screenshot *screenshots;
    size_t screenshot_count, screenshot_capacity;
    size_t screenshot_bytes; // in memory
    FILE *screenshot_file;

    ll_ring lines;
};

// A track's changes of stack. The record's lock guards it.
typedef struct {
    ll_ring changes; // each begins with its time
    ll_time credit_from;
} ll_stack_log;

static inline void ll_record_lock(ll_record *record) {
    pthread_mutex_lock(&record->lock);
}

static inline void ll_record_unlock(ll_record *record) {
    pthread_mutex_unlock(&record->lock);
}

static inline size_t ll_record_limit(const ll_record *record, size_t live_limit) {
    return record->kind == LL_RECORD_LIVE ? live_limit : LL_RING_UNLIMITED;
}

// The length of the text's longest prefix that fits and ends between characters.
size_t ll_record_fit_text(const char *text, size_t length, size_t room);

ll_track *ll_track_create(ll_record *record, ll_track_role role, const char *name);
void ll_track_destroy(ll_track *track);
// Takes a closed track over.
bool ll_track_reopen(ll_track *track, ll_track_role role, const char *name);
ll_stack_log *ll_track_stack_log(ll_track *track);
void ll_stack_log_init(ll_stack_log *log, const ll_record *record);
ll_spans ll_track_long_tasks(ll_track *track, ll_range range);
void ll_track_add_metrics(ll_track *track, ll_time now, ll_metrics *metrics);

// With the record locked.
void ll_interactions_init(ll_record *record);
void ll_interactions_commit(ll_record *record);
void ll_interactions_present(ll_record *record, ll_time vsync);
void ll_interactions_add_metrics(const ll_record *record, ll_metrics *metrics);
void ll_works_init(ll_record *record);
void ll_works_note_gap(ll_record *record, ll_time vsync, ll_time gap, bool presented);
void ll_works_add_metrics(const ll_record *record, ll_metrics *metrics);
void ll_frames_add_metrics(const ll_record *record, ll_time now, ll_metrics *metrics);

// With the record unlocked.
void ll_frames_add_metrics_in(ll_record *record, ll_range range, ll_metrics *metrics);
void ll_interactions_add_metrics_in(ll_record *record, ll_range range, ll_metrics *metrics);

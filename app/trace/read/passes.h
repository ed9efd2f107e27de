// The passes that turn a trace's entries into a record.
#pragma once

#include "app/trace/read/events.h"

typedef struct {
    ll_time start; // LL_NEVER if the page has no main thread
    ll_time end;   // of the last event of any process
} trace_extent;

// Keeps only the entries of the page, with their roles, in order of their start and the outer
// before the inner. `frame` is its frame's id, or NULL.
trace_extent profile_select_page(trace_entries *entries, const char *frame);

// For qsort(): in that order, and the same within each thread.
int entry_by_time(const void *left, const void *right);
int entry_by_thread_and_time(const void *left, const void *right);

static inline bool entry_same_thread(const trace_entry *a, const trace_entry *b) {
    return a->process == b->process && a->thread == b->thread;
}

// The rest take entries in that order, with the record's times.

// What one track is made from.
typedef struct {
    trace_entries work;
    cpu_sample *samples; // resolved, and in order
    size_t sample_count;
} thread_input;

// Puts a task around work that lies in none; with no work at all, around the samples. Returns
// whether that leaves the long tasks in doubt.
bool profile_infer_tasks(thread_input *thread);
// Also names them. A trace that looplab wrote has them marked already.
void profile_mark_forced_layouts(trace_entries *work, bool already_marked);
// The stacks come first: a task that its events do not name is named after its function.
void profile_add_stacks(ll_track *track, const thread_input *thread);
void profile_add_tasks(ll_track *track, const trace_entries *work, bool leave_open,
                       ll_time shortest_bare);

typedef struct {
    bool is_looplab_trace; // it has no commits, and marks the compositor's own frames itself
    bool goes_on;          // the page runs on, so the frames after the last draw count too
} frame_rules;

// After the main track. For the compositor's entries and commits of the page's layer tree. Returns
// the refresh rate.
double profile_add_frames(ll_record *record, const trace_entries *entries, frame_rules rules);

// These reorder their entries, and leave out what ends before `from`.
void profile_add_interactions(ll_record *record, trace_entries *timings, ll_time from);
void profile_add_measures(ll_record *record, trace_entries *measures, ll_time from);

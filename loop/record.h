// The record of one page: its threads' tracks, its frames, interactions, long tasks, measures,
// screenshots, injected work and console. It is bounded: old entries give way, while the totals in
// metrics.h cover the whole run.
//
// Any thread may call these. Readers return copies, oldest first, whose `items` the caller frees.
#pragma once

#include "loop/track.h"

typedef enum {
    LL_RECORD_LIVE,  // folds floods, and keeps at least the last minute
    LL_RECORD_WHOLE, // folds and drops nothing: for a trace whose size is known
} ll_record_kind;

ll_record *ll_record_create(ll_record_kind kind);
// Adds an owner, and returns the record. It is freed when each owner has destroyed it.
ll_record *ll_record_retain(ll_record *record);
void ll_record_destroy(ll_record *record);

// A copy of a name, cut to a length fit for a label, that lasts as long as the record.
const char *ll_record_intern(ll_record *record, const char *name);

// The first main track is the page's own, and gives the loop delay. Long tasks count on each.
ll_track *ll_record_open_track(ll_record *record, ll_track_role role, const char *name);
// In the order of opening; NULL past the last.
ll_track *ll_record_track(ll_record *record, size_t index);
// NULL until one is opened.
ll_track *ll_record_main_track(ll_record *record);

// ---- What is not known

// What the source of the record did not tell. A figure of 0 then means nothing.
enum {
    // Where tasks begin and end. Those on the tracks are inferred from the work that was seen, so
    // the real ones may be longer, and more of them long.
    LL_MISSING_TASKS = 1,
    LL_MISSING_FRAMES = 2,
    LL_MISSING_INTERACTIONS = 4,
    LL_MISSING_STACKS = 8,
    LL_MISSING_END = 16,  // whoever wrote it did not finish, so anything may have been lost
    LL_MISSING_MAPS = 32, // a script has changed since, so its source map no longer fits
};

// Replaces the set, which is empty at first.
void ll_record_set_missing(ll_record *record, unsigned missing);
unsigned ll_record_missing(ll_record *record);
// False for a CPU profile, which has stacks and no sign of a page.
bool ll_record_is_of_page(ll_record *record);

// ---- Frames

typedef enum {
    LL_FRAME_IDLE, // the page owed none; not kept
    LL_FRAME_PRESENTED,
    LL_FRAME_DROPPED, // the page owed one and had committed none
    LL_FRAME_MISSED,  // the compositor or the machine was late, not the page
    // In these the compositor presented a frame of its own, as it does for a CSS animation.
    LL_FRAME_COMPOSITED, // the page was free, and had nothing new
    LL_FRAME_FROZEN,     // the page was in a long task. DevTools counts it as presented
    LL_FRAME_PARTIAL,    // the page's part was late. DevTools counts it as dropped
    LL_FRAME_OUTCOME_COUNT,
} ll_frame_outcome;

// Consecutive refresh intervals that each ended in the same way.
typedef struct {
    ll_time start;
    ll_time end;
    uint64_t count;
    ll_frame_outcome outcome;
} ll_frame_run;

static inline ll_time ll_frame_interval(const ll_frame_run *run) {
    return ll_time_max(1, (run->end - run->start) / (ll_time)run->count);
}

// Whether the page kept an old frame on screen because it was busy.
static inline bool ll_frame_is_late(ll_frame_outcome outcome) {
    return outcome == LL_FRAME_DROPPED || outcome == LL_FRAME_PARTIAL || outcome == LL_FRAME_FROZEN;
}

typedef struct {
    ll_frame_run *items;
    size_t count;
} ll_frame_runs;

// The time for which one frame stayed on screen because the page dropped later ones. It runs to the
// next presented frame, and takes in the vsyncs that the compositor missed during the freeze.
typedef struct {
    ll_time start;
    ll_time end;
    ll_time interval; // between two vsyncs
    uint64_t dropped;
    uint64_t frozen;
    bool open; // it goes on
} ll_gap;

typedef struct {
    ll_gap *items;
    size_t count;
} ll_gaps;

// The main thread has handed the compositor a frame.
void ll_record_commit(ll_record *record);
void ll_record_add_frames(ll_record *record, ll_frame_run run);
ll_frame_runs ll_record_frames(ll_record *record, ll_range range);
ll_gaps ll_record_gaps(ll_record *record, ll_range range);

// ---- Interactions

// Times are LL_NEVER until they happen.
typedef struct {
    const char *name;
    uint64_t gesture; // shared by a press and its release, which count as one interaction
    ll_time at;
    ll_time started;
    ll_time handled;
    ll_time painted; // equals `handled` if it needed no frame
    bool unmeasured; // it arrived some unknown time before `at`
} ll_interaction;

typedef struct {
    ll_interaction *items;
    size_t count;
} ll_interactions;

// Takes `name`, `gesture`, `at` and `unmeasured`, and returns an id for ll_record_start_input().
uint64_t ll_record_add_input(ll_record *record, const ll_interaction *input);
void ll_record_rename_input(ll_record *record, uint64_t id, const char *name);
void ll_record_start_input(ll_record *record, uint64_t id, ll_time now);
void ll_record_finish_input(ll_record *record, uint64_t id, ll_time now, bool needs_frame);
// One for each gesture: the part that took, or is taking, the longest.
ll_interactions ll_record_interactions(ll_record *record, ll_range range);

// ---- Long tasks

#define LL_LONG_TASK (50 * LL_MS)

// Tasks of the page's main thread that last over LL_LONG_TASK, the running one included.
ll_spans ll_record_long_tasks(ll_record *record, ll_range range);
// The same of every main track, as the metrics count them. Only a trace can have several.
ll_spans ll_record_all_long_tasks(ll_record *record, ll_range range);

// ---- performance.measure()

enum { LL_MEASURE_LANES = 8 };

typedef struct {
    size_t lanes;      // that hold any. Measures that overlap lie in different lanes
    uint64_t left_out; // because no lane was free
} ll_measure_use;

// Best in the order of their starts, or of their ends. The name is copied.
void ll_record_add_measure(ll_record *record, const char *name, ll_time start, ll_time end);
ll_measure_use ll_record_measure_use(ll_record *record);
ll_spans ll_record_measures(ll_record *record, size_t lane, ll_range range);

// ---- Screenshots

typedef struct {
    ll_time at;
    unsigned char *jpeg;
    size_t length;
} ll_screenshot;

// Copies the bytes. Past 8,192 of them, or 8 MB in a live record, it thins them out.
void ll_record_add_screenshot(ll_record *record, ll_time at, const void *jpeg, size_t length);
// For a writer that learns only afterwards when its time began.
void ll_record_shift_screenshots(ll_record *record, ll_time by);
// How many were taken by that time.
size_t ll_record_screenshots_until(ll_record *record, ll_time time);
// In order of time. The caller frees `jpeg`, which is NULL past the last.
ll_screenshot ll_record_screenshot(ll_record *record, size_t index);

// ---- Injected work

typedef struct {
    const char *how; // the action's name
    ll_time amount;  // LL_NEVER if it has no end
    ll_time slice;
    ll_time done;
    ll_time start;
    ll_time end;  // LL_NEVER while it goes on
    bool started; // until then it is queued, and `start` is when it was
    bool stopped;
    uint64_t frames;     // rendered between start and end
    ll_time longest_gap; // between two presented frames
} ll_work;

// From its start to its end, or to `now`.
static inline ll_time ll_work_took(const ll_work *work, ll_time now) {
    return work->started ? ll_time_min(work->end, now) - work->start : 0;
}

typedef struct {
    ll_work *items;
    size_t count;
} ll_works;

// Takes `how`, `amount`, `slice` and `start`, and returns an id for the next three.
uint64_t ll_record_add_work(ll_record *record, const ll_work *work);
void ll_record_start_work(ll_record *record, uint64_t id, ll_time now);
void ll_record_add_progress(ll_record *record, uint64_t id, ll_time done);
void ll_record_end_work(ll_record *record, uint64_t id, ll_time now, bool stopped);
ll_works ll_record_works(ll_record *record, ll_range range);

// ---- Console

typedef enum {
    LL_LOG_OUTPUT,  // console.log and its kin
    LL_LOG_WARNING, // console.warn
    LL_LOG_ERROR,   // console.error, and uncaught errors
    LL_LOG_NOTE,    // looplab's own word: a race, a modelled answer
} ll_log_level;

enum { LL_LOG_LINE_BYTES = 240 };

typedef struct {
    ll_time at;
    ll_log_level level;
    char text[LL_LOG_LINE_BYTES]; // cut between characters
} ll_log_line;

typedef struct {
    ll_log_line *items;
    size_t count;
} ll_log_lines;

// The text may hold several lines.
void ll_record_log(ll_record *record, ll_time now, ll_log_level level, const char *text,
                   size_t length);
ll_log_lines ll_record_last_lines(ll_record *record, size_t at_most);

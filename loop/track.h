// What one thread did: nested spans of time, in a bounded ring for each depth.
// One thread writes a track; any may read it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "loop/memory.h"
#include "loop/time.h"

typedef struct ll_record ll_record;
typedef struct ll_track ll_track;

// Spans that nest deeper are not kept.
enum { LL_TRACK_DEPTH = 4 };

typedef enum {
    LL_SPAN_TASK,
    LL_SPAN_INPUT,
    LL_SPAN_IDLE_CALLBACK,
    LL_SPAN_RENDERING,
    LL_SPAN_FRAME_CALLBACK,
    LL_SPAN_MICROTASKS,
    LL_SPAN_STYLE,
    LL_SPAN_LAYOUT,
    LL_SPAN_PAINT,
    LL_SPAN_KIND_COUNT,
} ll_span_kind;

// At depth 0, a span is a task with its checkpoint.
typedef struct {
    ll_time start;
    ll_time end;
    ll_time queued_at; // when its job was scheduled; `start` if it had none
    ll_time waited;    // from when it could have run to its start
    ll_time busy;      // less than end - start where spans are folded
    const char *name;  // NULL where spans of different names are folded
    uint32_t count;    // how many spans are folded into this one, or microtasks ran in it
    uint8_t kind;      // an ll_span_kind
    uint8_t queue;     // the ll_queue that its job came from
    bool folded;
    bool open; // still running: it ends at the reader's `now`
} ll_span;

typedef enum { LL_TRACK_MAIN, LL_TRACK_WORKER, LL_TRACK_POOL } ll_track_role;

// Any thread.
ll_record *ll_track_record(const ll_track *track);
const char *ll_track_name(const ll_track *track);
ll_track_role ll_track_role_of(const ll_track *track);

// Takes `start`, `queued_at`, `waited`, `name`, `kind` and `queue` from the span.
void ll_track_begin(ll_track *track, const ll_span *span);
// Sets the count of the innermost open span.
void ll_track_count(ll_track *track, uint32_t count);
void ll_track_end(ll_track *track, ll_time end);
// Lets a later thread of the same role take the track over.
void ll_track_close(ll_track *track);

// A stretch is a time in which the loop could not have started a timer: a task in a browser, a
// round of the phases in Node. Loop delay is computed from them. Each task is a stretch, except
// between these two calls.
void ll_track_begin_stretch(ll_track *track, ll_time start);
void ll_track_end_stretch(ll_track *track, ll_time end);

// A part of the timeline as it is at `now`.
typedef struct {
    ll_time from;
    ll_time to;
    ll_time now;
    // Spans shorter than this are folded with their neighbours, so that reading costs the same
    // however many there are. 0 reads them as they were kept.
    ll_time resolution;
} ll_range;

typedef struct {
    ll_span *items; // the caller frees
    size_t count;
} ll_spans;

// Any thread. The spans of one depth that overlap the range, in order.
ll_spans ll_track_read(ll_track *track, size_t depth, ll_range range);
// Any thread. Copies the open spans, outermost first, and returns their number.
size_t ll_track_open_spans(ll_track *track, ll_time now, ll_span open[LL_TRACK_DEPTH]);
// Any thread. The time before which spans have been dropped: 0 while the track is whole.
ll_time ll_track_kept_from(ll_track *track);
// Any thread. Since the start: the time spent in tasks, and how many there were.
ll_time ll_track_busy(ll_track *track, ll_time now);
uint64_t ll_track_tasks(ll_track *track);
// Any thread. When it last worked: `now`, if it does.
ll_time ll_track_last_busy(ll_track *track, ll_time now);
// Any thread. The loop delay that this share (0 to 1) of all instants so far did not exceed.
// An instant's delay is how long a timer due then had to wait for the running stretch to end.
ll_time ll_track_delay(ll_track *track, double share, ll_time now);

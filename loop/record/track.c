// The writer leaves marks in a small ring, without a lock. Whoever takes the lock next, a reader or
// the writer with a full ring, first turns the marks into spans.
#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/record/delay.h"
#include "loop/record/internal.h"
#include "loop/slow_path.h"

enum { LONG_TASKS_KEPT = 1 << 15, MARKS = 64 };

typedef enum { MARK_BEGIN, MARK_END, MARK_BEGIN_STRETCH, MARK_END_STRETCH } mark_event;

typedef struct {
    ll_time at;
    ll_time queued_at;
    ll_time waited;
    const char *name;
    uint32_t count;
    uint8_t kind;
    uint8_t event; // a mark_event
    uint8_t queue;
} mark;

struct ll_track {
    ll_record *record;
    ll_track_role role;
    const char *_Atomic name;

    // The writer alone changes these.
    size_t writer_depth;
    _Atomic uint32_t counts[LL_TRACK_DEPTH]; // of the open spans
    _Atomic size_t marks_written;
    mark marks[MARKS];

    pthread_mutex_t lock;
    _Atomic size_t marks_applied;
    bool closed;
    size_t depth;
    ll_span open[LL_TRACK_DEPTH];
    ll_time latest;
    ll_lane lanes[LL_TRACK_DEPTH];
    ll_ring long_tasks;
    ll_time blocking;
    ll_time stretch_start; // LL_NEVER while each task is its own stretch
    ll_delays delays;

    ll_stack_log stacks;
};

ll_track *ll_track_create(ll_record *record, ll_track_role role, const char *name) {
    ll_track *track = ll_alloc(1, sizeof *track);
    track->record = record;
    track->role = role;
    track->name = name;
    pthread_mutex_init(&track->lock, NULL);
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        ll_lane_init(&track->lanes[depth], record->kind);
    }
    track->long_tasks = LL_RING(ll_span, ll_record_limit(record, LONG_TASKS_KEPT));
    track->stretch_start = LL_NEVER;
    ll_stack_log_init(&track->stacks, record);
    return track;
}

void ll_track_destroy(ll_track *track) {
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        free(track->lanes[depth].entries.bytes);
    }
    free(track->long_tasks.bytes);
    free(track->stacks.changes.bytes);
    pthread_mutex_destroy(&track->lock);
    free(track);
}

bool ll_track_reopen(ll_track *track, ll_track_role role, const char *name) {
    pthread_mutex_lock(&track->lock);
    bool is_free = track->closed && track->role == role;
    if (is_free) {
        track->closed = false;
        track->name = name;
    }
    pthread_mutex_unlock(&track->lock);
    return is_free;
}

void ll_track_close(ll_track *track) {
    pthread_mutex_lock(&track->lock);
    track->closed = true;
    pthread_mutex_unlock(&track->lock);
}

ll_record *ll_track_record(const ll_track *track) {
    return track->record;
}

const char *ll_track_name(const ll_track *track) {
    return track->name;
}

ll_track_role ll_track_role_of(const ll_track *track) {
    return track->role;
}

ll_stack_log *ll_track_stack_log(ll_track *track) {
    return &track->stacks;
}

// When the clock changes its kind, a thread may have read a time slightly ahead of it.
static ll_time not_backwards(ll_track *track, ll_time time) {
    return track->latest = ll_time_max(track->latest, time);
}

static void end_at(ll_span *span, ll_time end, uint32_t count) {
    span->end = ll_time_max(end, span->start);
    span->busy = span->end - span->start;
    span->count = count;
}

static void end_span(ll_track *track, const mark *end) {
    ll_span *span = &track->open[--track->depth];
    end_at(span, not_backwards(track, end->at), end->count);
    ll_lane_append(&track->lanes[track->depth], span);
    if (track->depth == 0 && span->busy > LL_LONG_TASK) {
        *(ll_span *)ll_ring_push(&track->long_tasks) = *span;
        track->blocking += span->busy - LL_LONG_TASK;
    }
    if (track->depth == 0 && track->stretch_start == LL_NEVER) {
        ll_delays_add(&track->delays, span->busy);
    }
}

static void apply_mark(ll_track *track, const mark *mark) {
    switch (mark->event) {
    case MARK_BEGIN:
        track->open[track->depth++] = (ll_span){.start = not_backwards(track, mark->at),
                                                .queued_at = mark->queued_at,
                                                .waited = mark->waited,
                                                .name = mark->name,
                                                .kind = mark->kind,
                                                .queue = mark->queue};
        break;
    case MARK_END:
        end_span(track, mark);
        break;
    case MARK_BEGIN_STRETCH:
        track->stretch_start = mark->at;
        break;
    default:
        ll_delays_add(&track->delays, ll_time_max(0, mark->at - track->stretch_start));
        track->stretch_start = LL_NEVER;
    }
}

static void lock_and_apply(ll_track *track) {
    pthread_mutex_lock(&track->lock);
    size_t written = atomic_load_explicit(&track->marks_written, memory_order_acquire);
    for (size_t next = track->marks_applied; next != written; next++) {
        apply_mark(track, &track->marks[next % MARKS]);
    }
    atomic_store_explicit(&track->marks_applied, written, memory_order_release);
}

// Marks are filled in place: copying one that was just put together stalls the processor.
static mark *next_mark(ll_track *track) {
    return &track->marks[track->marks_written % MARKS];
}

LL_SLOW_PATH static void make_room(ll_track *track) {
    lock_and_apply(track);
    pthread_mutex_unlock(&track->lock);
}

static inline void publish_mark(ll_track *track, mark_event event, ll_time at) {
    mark *mark = next_mark(track);
    mark->event = (uint8_t)event;
    mark->at = at;
    size_t written = track->marks_written + 1;
    atomic_store_explicit(&track->marks_written, written, memory_order_release);
    if (written - track->marks_applied == MARKS) {
        make_room(track);
    }
}

void ll_track_begin(ll_track *track, const ll_span *span) {
    if (track->writer_depth++ < LL_TRACK_DEPTH) {
        mark *mark = next_mark(track);
        mark->queued_at = span->queued_at;
        mark->waited = span->waited;
        mark->name = span->name;
        mark->kind = span->kind;
        mark->queue = span->queue;
        ll_track_count(track, 1);
        publish_mark(track, MARK_BEGIN, span->start);
    }
}

void ll_track_count(ll_track *track, uint32_t count) {
    if (track->writer_depth <= LL_TRACK_DEPTH) {
        atomic_store_explicit(&track->counts[track->writer_depth - 1], count, memory_order_relaxed);
    }
}

void ll_track_end(ll_track *track, ll_time end) {
    assert(track->writer_depth > 0);
    if (--track->writer_depth < LL_TRACK_DEPTH) {
        next_mark(track)->count = track->counts[track->writer_depth];
        publish_mark(track, MARK_END, end);
    }
}

void ll_track_begin_stretch(ll_track *track, ll_time start) {
    publish_mark(track, MARK_BEGIN_STRETCH, start);
}

void ll_track_end_stretch(ll_track *track, ll_time end) {
    publish_mark(track, MARK_END_STRETCH, end);
}

static ll_span open_span(const ll_track *track, size_t depth, ll_time now) {
    ll_span span = track->open[depth];
    end_at(&span, now, track->counts[depth]);
    span.open = true;
    return span;
}

// With no task running, the span is empty.
static ll_span running_task(const ll_track *track, ll_time now) {
    return track->depth > 0 ? open_span(track, 0, now) : (ll_span){0};
}

ll_spans ll_track_read(ll_track *track, size_t depth, ll_range range) {
    assert(depth < LL_TRACK_DEPTH);
    lock_and_apply(track);
    ll_spans spans = ll_lane_read(&track->lanes[depth], range);
    if (depth < track->depth && track->open[depth].start <= range.to && range.now >= range.from) {
        spans.items[spans.count++] = open_span(track, depth, range.now);
    }
    pthread_mutex_unlock(&track->lock);
    return spans;
}

size_t ll_track_open_spans(ll_track *track, ll_time now, ll_span open[LL_TRACK_DEPTH]) {
    lock_and_apply(track);
    size_t count = 0;
    for (; count < track->depth; count++) {
        open[count] = open_span(track, count, now);
    }
    pthread_mutex_unlock(&track->lock);
    return count;
}

ll_spans ll_track_long_tasks(ll_track *track, ll_range range) {
    const ll_ring *ring = &track->long_tasks;
    lock_and_apply(track);
    uint64_t first = ll_ring_after(ring, ring->first, offsetof(ll_span, end), range.from);
    uint64_t end = ll_ring_after(ring, first, offsetof(ll_span, start), range.to);
    ll_spans spans = {ll_alloc(end - first + 1, sizeof *spans.items), end - first};
    for (size_t i = 0; i < spans.count; i++) {
        spans.items[i] = *(ll_span *)ll_ring_at(ring, first + i);
    }
    ll_span running = running_task(track, range.now);
    if (running.busy > LL_LONG_TASK && running.start <= range.to && running.end > range.from) {
        spans.items[spans.count++] = running;
    }
    pthread_mutex_unlock(&track->lock);
    return spans;
}

void ll_track_add_metrics(ll_track *track, ll_time now, ll_metrics *metrics) {
    lock_and_apply(track);
    ll_time excess = ll_time_max(0, running_task(track, now).busy - LL_LONG_TASK);
    metrics->long_tasks += track->long_tasks.end + (excess > 0);
    metrics->blocking += track->blocking + excess;
    metrics->listed_from = ll_time_max(
        metrics->listed_from, ll_ring_kept_from(&track->long_tasks, offsetof(ll_span, start)));
    metrics->listed_from =
        ll_time_max(metrics->listed_from, ll_ring_kept_from(&track->stacks.changes, 0));
    pthread_mutex_unlock(&track->lock);
}

ll_time ll_track_kept_from(ll_track *track) {
    ll_time from = 0;
    lock_and_apply(track);
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        from = ll_time_max(from, ll_lane_kept_from(&track->lanes[depth]));
    }
    pthread_mutex_unlock(&track->lock);
    return from;
}

ll_time ll_track_busy(ll_track *track, ll_time now) {
    lock_and_apply(track);
    ll_time busy = track->lanes[0].busy + running_task(track, now).busy;
    pthread_mutex_unlock(&track->lock);
    return busy;
}

ll_time ll_track_last_busy(ll_track *track, ll_time now) {
    lock_and_apply(track);
    ll_time last = track->depth > 0 ? now : track->latest;
    pthread_mutex_unlock(&track->lock);
    return last;
}

uint64_t ll_track_tasks(ll_track *track) {
    lock_and_apply(track);
    uint64_t tasks = track->lanes[0].count;
    pthread_mutex_unlock(&track->lock);
    return tasks;
}

ll_time ll_track_delay(ll_track *track, double share, ll_time now) {
    lock_and_apply(track);
    ll_delays delays = track->delays;
    ll_time running = ll_time_max(running_task(track, now).busy, now - track->stretch_start);
    pthread_mutex_unlock(&track->lock);
    ll_delays_add(&delays, running);
    return ll_delays_percentile(&delays, share, now);
}

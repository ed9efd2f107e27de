#include <stdatomic.h>
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/record/delay.h"
#include "loop/record/internal.h"
#include "loop/record/lane.h"

enum { LONG_TASKS_KEPT = 1 << 15 };

struct ll_track {
    ll_record *record;
    ll_track_role role;
    const char *_Atomic name;
    _Atomic uint32_t
        counts[LL_TRACK_DEPTH]; // of the open spans; a checkpoint ticks without the lock

    pthread_mutex_t lock;
    bool closed;
    size_t depth; // may exceed LL_TRACK_DEPTH
    ll_span open[LL_TRACK_DEPTH];
    ll_time latest;
    ll_lane lanes[LL_TRACK_DEPTH];
    ll_ring long_tasks;
    ll_time blocking;
    ll_time stretch_start; // LL_NEVER while each task is its own stretch
    ll_delays delays;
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
    return track;
}

void ll_track_destroy(ll_track *track) {
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        free(track->lanes[depth].entries.bytes);
    }
    free(track->long_tasks.bytes);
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

// When the clock changes its kind, a thread may have read a time slightly ahead of it.
static ll_time not_backwards(ll_track *track, ll_time time) {
    return track->latest = ll_time_max(track->latest, time);
}

void ll_track_begin(ll_track *track, const ll_span *span) {
    pthread_mutex_lock(&track->lock);
    if (track->depth < LL_TRACK_DEPTH) {
        track->open[track->depth] = (ll_span){.start = not_backwards(track, span->start),
                                              .queued_at = span->queued_at,
                                              .waited = span->waited,
                                              .name = span->name,
                                              .kind = span->kind,
                                              .queue = span->queue};
    }
    track->depth++;
    ll_track_count(track, 1);
    pthread_mutex_unlock(&track->lock);
}

void ll_track_count(ll_track *track, uint32_t count) {
    if (track->depth <= LL_TRACK_DEPTH) {
        atomic_store_explicit(&track->counts[track->depth - 1], count, memory_order_relaxed);
    }
}

static ll_span span_until(const ll_track *track, size_t depth, ll_time end, bool open) {
    ll_span span = track->open[depth];
    span.end = ll_time_max(end, span.start);
    span.busy = span.end - span.start;
    span.count = atomic_load_explicit(&track->counts[depth], memory_order_relaxed);
    span.open = open;
    return span;
}

static void count_task(ll_track *track, const ll_span *task) {
    if (task->busy > LL_LONG_TASK) {
        *(ll_span *)ll_ring_push(&track->long_tasks) = *task;
        track->blocking += task->busy - LL_LONG_TASK;
    }
    if (track->stretch_start == LL_NEVER) {
        ll_delays_add(&track->delays, task->busy);
    }
}

void ll_track_end(ll_track *track, ll_time end) {
    pthread_mutex_lock(&track->lock);
    size_t depth = --track->depth;
    if (depth < LL_TRACK_DEPTH) {
        ll_span span = span_until(track, depth, not_backwards(track, end), false);
        ll_lane_append(&track->lanes[depth], &span);
        if (depth == 0) {
            count_task(track, &span);
        }
    }
    pthread_mutex_unlock(&track->lock);
}

void ll_track_begin_stretch(ll_track *track, ll_time start) {
    pthread_mutex_lock(&track->lock);
    track->stretch_start = start;
    pthread_mutex_unlock(&track->lock);
}

void ll_track_end_stretch(ll_track *track, ll_time end) {
    pthread_mutex_lock(&track->lock);
    ll_delays_add(&track->delays, ll_time_max(0, end - track->stretch_start));
    track->stretch_start = LL_NEVER;
    pthread_mutex_unlock(&track->lock);
}

// With no task running, the span is empty.
static ll_span running_task(const ll_track *track, ll_time now) {
    return track->depth > 0 ? span_until(track, 0, now, true) : (ll_span){0};
}

ll_spans ll_track_read(ll_track *track, size_t depth, ll_range range) {
    pthread_mutex_lock(&track->lock);
    ll_spans spans = ll_lane_read(&track->lanes[depth], range);
    if (depth < track->depth && track->open[depth].start <= range.to && range.now >= range.from) {
        spans.items[spans.count++] = span_until(track, depth, range.now, true);
    }
    pthread_mutex_unlock(&track->lock);
    return spans;
}

size_t ll_track_open_spans(ll_track *track, ll_time now, ll_span open[LL_TRACK_DEPTH]) {
    pthread_mutex_lock(&track->lock);
    size_t count = 0;
    for (; count < track->depth && count < LL_TRACK_DEPTH; count++) {
        open[count] = span_until(track, count, now, true);
    }
    pthread_mutex_unlock(&track->lock);
    return count;
}

ll_spans ll_track_long_tasks(ll_track *track, ll_range range) {
    const ll_ring *ring = &track->long_tasks;
    pthread_mutex_lock(&track->lock);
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
    pthread_mutex_lock(&track->lock);
    ll_time excess = ll_time_max(0, running_task(track, now).busy - LL_LONG_TASK);
    metrics->long_tasks = track->long_tasks.end + (excess > 0);
    metrics->blocking = track->blocking + excess;
    metrics->listed_from = ll_time_max(
        metrics->listed_from, ll_ring_kept_from(&track->long_tasks, offsetof(ll_span, start)));
    pthread_mutex_unlock(&track->lock);
}

ll_time ll_track_kept_from(ll_track *track) {
    ll_time from = 0;
    pthread_mutex_lock(&track->lock);
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        from = ll_time_max(from, ll_lane_kept_from(&track->lanes[depth]));
    }
    pthread_mutex_unlock(&track->lock);
    return from;
}

ll_time ll_track_busy(ll_track *track, ll_time now) {
    pthread_mutex_lock(&track->lock);
    ll_time busy = track->lanes[0].busy + running_task(track, now).busy;
    pthread_mutex_unlock(&track->lock);
    return busy;
}

ll_time ll_track_last_busy(ll_track *track, ll_time now) {
    pthread_mutex_lock(&track->lock);
    ll_time last = track->depth > 0 ? now : track->latest;
    pthread_mutex_unlock(&track->lock);
    return last;
}

uint64_t ll_track_tasks(ll_track *track) {
    pthread_mutex_lock(&track->lock);
    uint64_t tasks = track->lanes[0].count;
    pthread_mutex_unlock(&track->lock);
    return tasks;
}

ll_time ll_track_delay(ll_track *track, double share, ll_time now) {
    pthread_mutex_lock(&track->lock);
    ll_delays delays = track->delays;
    ll_time running = ll_time_max(running_task(track, now).busy, now - track->stretch_start);
    pthread_mutex_unlock(&track->lock);
    ll_delays_add(&delays, running);
    return ll_delays_percentile(&delays, share, now);
}

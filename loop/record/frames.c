// What became of each refresh interval, kept as runs, so that a long freeze is one entry; and
// the gaps that dropped frames leave.
#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

void ll_record_commit(ll_record *record) {
    ll_record_lock(record);
    record->commits++;
    ll_interactions_commit(record);
    ll_record_unlock(record);
}

// Following a real display shifts the vsyncs a little, so runs need only nearly touch.
static bool follows(const ll_frame_run *last, const ll_frame_run *run) {
    return last && run->start - last->end < ll_frame_interval(run) / 2;
}

static void append_run(ll_ring *frames, ll_frame_run run) {
    ll_frame_run *last = ll_ring_last(frames);
    if (follows(last, &run)) {
        if (last->outcome == run.outcome) {
            last->end = run.end;
            last->count += run.count;
            return;
        }
        run.start = ll_time_min(last->end, run.end);
    }
    *(ll_frame_run *)ll_ring_push(frames) = run;
}

// Since when, in that range, the thread had worked without a rest by its end.
static ll_time busy_since(ll_track *track, ll_range range) {
    ll_spans tasks = ll_track_read(track, 0, range);
    ll_time since = range.to;
    for (size_t i = tasks.count; i > 0 && tasks.items[i - 1].end + range.resolution >= since; i--) {
        since = ll_time_min(since, tasks.items[i - 1].start);
    }
    free(tasks.items);
    return ll_time_max(since, range.from);
}

// A freeze may have begun while the compositor was late. Of the vsyncs that it missed, those at
// which the page was already busy would have been dropped anyway.
static ll_time start_of_gap(const ll_record *record, const ll_frame_run *dropped) {
    const ll_frame_run *missed = ll_ring_last(&record->frames);
    if (!follows(missed, dropped) || missed->outcome != LL_FRAME_MISSED || !record->main) {
        return dropped->start;
    }
    ll_time interval = ll_frame_interval(missed);
    ll_time since = busy_since(record->main,
                               (ll_range){missed->start, missed->end, dropped->end, interval / 8});
    ll_time free_vsyncs = (since - missed->start) / interval;
    return ll_time_min(missed->start + free_vsyncs * interval, dropped->start);
}

// Returns for how long the frame on screen has stayed there, or 0 if that is not the page's doing.
static ll_time follow_gap(ll_record *record, const ll_frame_run *run) {
    ll_gap *gap = ll_ring_last(&record->gaps);
    if (!gap || !gap->open) {
        if (!ll_frame_is_late(run->outcome)) {
            return run->outcome == LL_FRAME_PRESENTED ? ll_frame_interval(run) : 0;
        }
        gap = ll_ring_push(&record->gaps);
        *gap = (ll_gap){.start = start_of_gap(record, run), .interval = ll_frame_interval(run)};
    }
    gap->open = ll_frame_is_late(run->outcome) || run->outcome == LL_FRAME_MISSED;
    if (run->outcome == LL_FRAME_IDLE || run->outcome == LL_FRAME_COMPOSITED) {
        return 0;
    }
    gap->end = gap->open ? run->end : run->start + ll_frame_interval(run);
    if (run->outcome == LL_FRAME_FROZEN) {
        gap->frozen += run->count;
    } else if (ll_frame_is_late(run->outcome)) {
        gap->dropped += run->count;
    }
    return gap->end - gap->start;
}

void ll_record_add_frames(ll_record *record, ll_frame_run run) {
    assert(run.count > 0 && run.outcome < LL_FRAME_OUTCOME_COUNT);
    bool presented = run.outcome == LL_FRAME_PRESENTED;
    ll_record_lock(record);
    record->frame_totals[run.outcome] += run.count;
    ll_time gap = follow_gap(record, &run);
    if (gap > 0) {
        record->longest_gap = ll_time_max(record->longest_gap, gap);
        ll_works_note_gap(record, run.end, gap, presented);
    }
    if (run.outcome != LL_FRAME_IDLE) {
        append_run(&record->frames, run);
    }
    if (presented) {
        ll_interactions_present(record, run.start + ll_frame_interval(&run));
    }
    ll_record_unlock(record);
}

// An open gap ends at its last vsync, which may be two intervals ago while the compositor is late.
static void bring_up_to_date(ll_gap *gap, ll_time now) {
    if (now - gap->end > 2 * gap->interval) {
        gap->open = false;
    } else if (gap->open) {
        gap->end = ll_time_max(now, gap->end);
    }
}

ll_gaps ll_record_gaps(ll_record *record, ll_range range) {
    const ll_ring *ring = &record->gaps;
    ll_record_lock(record);
    uint64_t first = ll_ring_after(ring, ring->first, offsetof(ll_gap, end), range.from);
    if (first > ring->first) {
        first--; // it may have grown into the range
    }
    uint64_t end = ll_ring_after(ring, first, offsetof(ll_gap, start), range.to);
    ll_gaps gaps = {ll_alloc(end - first, sizeof *gaps.items), 0};
    for (uint64_t i = first; i < end; i++) {
        ll_gap gap = *(ll_gap *)ll_ring_at(ring, i);
        bring_up_to_date(&gap, range.now);
        if (gap.end > range.from) {
            gaps.items[gaps.count++] = gap;
        }
    }
    ll_record_unlock(record);
    return gaps;
}

static uint64_t first_run_after(const ll_ring *frames, ll_time time) {
    return ll_ring_after(frames, frames->first, offsetof(ll_frame_run, end), time);
}

ll_frame_runs ll_record_frames(ll_record *record, ll_range range) {
    const ll_ring *frames = &record->frames;
    ll_record_lock(record);
    uint64_t first = first_run_after(frames, range.from);
    uint64_t end = ll_ring_after(frames, first, offsetof(ll_frame_run, start), range.to);
    ll_frame_runs runs = {ll_alloc(end - first, sizeof *runs.items), end - first};
    for (size_t i = 0; i < runs.count; i++) {
        runs.items[i] = *(ll_frame_run *)ll_ring_at(frames, first + i);
    }
    ll_record_unlock(record);
    return runs;
}

// The second ends at the last vsync if that was just now, so that a steady page reads its exact
// rate.
static double frames_per_second(const ll_ring *frames, ll_time now) {
    const ll_frame_run *last = ll_ring_last(frames);
    if (!last) {
        return 0;
    }
    ll_time to = now - last->end < 2 * ll_frame_interval(last) ? last->end : now;
    const ll_frame_run *oldest = ll_ring_at(frames, frames->first);
    ll_time from = ll_time_max(to - LL_SECOND, oldest->start);
    double presented = 0;
    for (uint64_t i = first_run_after(frames, from); i < frames->end; i++) {
        const ll_frame_run *run = ll_ring_at(frames, i);
        if (run->outcome == LL_FRAME_PRESENTED && run->end > run->start) {
            presented += (double)run->count * (double)(run->end - ll_time_max(run->start, from)) /
                         (double)(run->end - run->start);
        }
    }
    return to > from ? presented * (double)LL_SECOND / (double)(to - from) : 0;
}

static void add_counts(const uint64_t counts[LL_FRAME_OUTCOME_COUNT], ll_metrics *metrics) {
    metrics->frozen = counts[LL_FRAME_FROZEN];
    metrics->compositor_only = counts[LL_FRAME_COMPOSITED] + counts[LL_FRAME_FROZEN];
    metrics->presented = counts[LL_FRAME_PRESENTED] + metrics->compositor_only;
    metrics->partial = counts[LL_FRAME_PARTIAL];
    metrics->dropped = counts[LL_FRAME_DROPPED] + metrics->partial;
    metrics->missed = counts[LL_FRAME_MISSED];
}

void ll_frames_add_metrics(const ll_record *record, ll_time now, ll_metrics *metrics) {
    add_counts(record->frame_totals, metrics);
    metrics->longest_gap = record->longest_gap;
    metrics->fps = frames_per_second(&record->frames, now);
}

static uint64_t frames_in(const ll_frame_run *run, ll_range range) {
    ll_time interval = ll_frame_interval(run);
    ll_time before = ll_time_max(0, range.from - run->start) / interval;
    ll_time after = ll_time_max(0, run->end - range.to) / interval;
    return (uint64_t)ll_time_max(0, (ll_time)run->count - before - after);
}

void ll_frames_add_metrics_in(ll_record *record, ll_range range, ll_metrics *metrics) {
    uint64_t counts[LL_FRAME_OUTCOME_COUNT] = {0};
    double page_frames = 0; // with the shares of those at the edges
    ll_frame_runs runs = ll_record_frames(record, range);
    for (size_t i = 0; i < runs.count; i++) {
        const ll_frame_run *run = &runs.items[i];
        counts[run->outcome] += frames_in(run, range);
        if (run->outcome == LL_FRAME_PRESENTED) {
            ll_time inside = ll_time_min(run->end, range.to) - ll_time_max(run->start, range.from);
            page_frames += (double)inside / (double)ll_frame_interval(run);
        }
    }
    free(runs.items);
    add_counts(counts, metrics);
    ll_time length = ll_time_min(range.to, range.now) - range.from;
    metrics->fps = length > 0 ? page_frames * (double)LL_SECOND / (double)length : 0;

    ll_gaps gaps = ll_record_gaps(record, range);
    for (size_t i = 0; i < gaps.count; i++) {
        metrics->longest_gap =
            ll_time_max(metrics->longest_gap, gaps.items[i].end - gaps.items[i].start);
    }
    free(gaps.items);
}

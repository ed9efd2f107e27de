// What became of each refresh interval, kept as runs, so that a long freeze is one entry.
#include "loop/memory.h"
#include "loop/record/internal.h"

void ll_record_commit(ll_record *record) {
    ll_record_lock(record);
    record->commits++;
    ll_interactions_commit(record);
    ll_record_unlock(record);
}

static void append_run(ll_ring *frames, ll_frame_run run) {
    ll_frame_run *last = ll_ring_last(frames);
    // Following a real display shifts the vsyncs a little, so runs need only nearly touch.
    ll_time slack = (run.end - run.start) / (ll_time)run.count / 2;
    if (last && run.start - last->end < slack) {
        if (last->outcome == run.outcome) {
            last->end = run.end;
            last->count += run.count;
            return;
        }
        run.start = ll_time_min(last->end, run.end);
    }
    *(ll_frame_run *)ll_ring_push(frames) = run;
}

void ll_record_add_frames(ll_record *record, ll_frame_run run) {
    ll_time interval = (run.end - run.start) / (ll_time)run.count;
    ll_record_lock(record);
    record->frame_totals[run.outcome] += run.count;
    if (run.outcome != LL_FRAME_IDLE) {
        append_run(&record->frames, run);
    }
    bool presented = run.outcome == LL_FRAME_PRESENTED;
    // A vsync that the machine missed is not the page's fault, unless the page was frozen anyway.
    if (presented || run.outcome == LL_FRAME_DROPPED ||
        (run.outcome == LL_FRAME_MISSED && record->gap > 0)) {
        record->gap += presented ? interval : run.end - run.start;
        record->longest_gap = ll_time_max(record->longest_gap, record->gap);
        ll_works_note_gap(record, run.end, presented);
    }
    if (presented) {
        ll_interactions_present(record, run.start + interval);
    }
    if (presented || run.outcome == LL_FRAME_IDLE) {
        record->gap = 0;
    }
    ll_record_unlock(record);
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
    ll_time interval = (last->end - last->start) / (ll_time)last->count;
    ll_time to = now - last->end < 2 * interval ? last->end : now;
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

void ll_frames_add_metrics(const ll_record *record, ll_time now, ll_metrics *metrics) {
    metrics->presented = record->frame_totals[LL_FRAME_PRESENTED];
    metrics->dropped = record->frame_totals[LL_FRAME_DROPPED];
    metrics->missed = record->frame_totals[LL_FRAME_MISSED];
    metrics->longest_gap = record->longest_gap;
    metrics->fps = frames_per_second(&record->frames, now);
}

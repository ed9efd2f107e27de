// A row for each injected workload: how long it took, and how the frames fared meanwhile.
#include "loop/memory.h"
#include "loop/record/internal.h"

enum { KEPT = 1 << 12 };

typedef struct {
    ll_work work;
    uint64_t commits_before;
    bool settled; // the gap that it ended in is over
} entry;

void ll_works_init(ll_record *record) {
    record->works = LL_RING(entry, KEPT);
}

uint64_t ll_record_add_work(ll_record *record, const ll_work *work) {
    ll_record_lock(record);
    uint64_t id = record->works.end;
    *(entry *)ll_ring_push(&record->works) = (entry){.work = {.how = work->how,
                                                              .amount = work->amount,
                                                              .slice = work->slice,
                                                              .start = work->start,
                                                              .end = LL_NEVER},
                                                     .commits_before = record->commits};
    ll_record_unlock(record);
    return id;
}

void ll_record_start_work(ll_record *record, uint64_t id, ll_time now) {
    ll_record_lock(record);
    entry *row = ll_ring_find(&record->works, id);
    if (row) {
        row->work.started = true;
        row->work.start = now;
        row->work.longest_gap = 0;
        row->commits_before = record->commits;
    }
    ll_record_unlock(record);
}

void ll_record_add_progress(ll_record *record, uint64_t id, ll_time done) {
    ll_record_lock(record);
    entry *row = ll_ring_find(&record->works, id);
    if (row) {
        row->work.done += done;
    }
    ll_record_unlock(record);
}

void ll_record_end_work(ll_record *record, uint64_t id, ll_time now, bool stopped) {
    ll_record_lock(record);
    entry *row = ll_ring_find(&record->works, id);
    if (row && row->work.end == LL_NEVER) {
        row->work.end = now;
        row->work.stopped = stopped;
        row->work.frames = record->commits - row->commits_before;
    }
    ll_record_unlock(record);
}

void ll_works_note_gap(ll_record *record, ll_time vsync, ll_time gap, bool presented) {
    const ll_ring *ring = &record->works;
    uint64_t id = record->first_unsettled > ring->first ? record->first_unsettled : ring->first;
    for (record->first_unsettled = id; id < ring->end; id++) {
        entry *row = ll_ring_at(ring, id);
        if (!row->settled && vsync > row->work.start) {
            bool overlaps = vsync - gap < row->work.end;
            row->work.longest_gap = ll_time_max(row->work.longest_gap, overlaps ? gap : 0);
            row->settled = !overlaps || (presented && vsync >= row->work.end);
        }
        if (row->settled && id == record->first_unsettled) {
            record->first_unsettled++;
        }
    }
}

ll_works ll_record_works(ll_record *record, ll_range range) {
    ll_works list = {0};
    size_t capacity = 0;
    ll_record_lock(record);
    for (uint64_t id = record->works.first; id < record->works.end; id++) {
        const entry *row = ll_ring_at(&record->works, id);
        if (row->work.end >= range.from && row->work.start <= range.to) {
            list.items = ll_reserve(list.items, &capacity, list.count + 1, sizeof row->work);
            ll_work *copy = &list.items[list.count++];
            *copy = row->work;
            copy->frames =
                copy->end == LL_NEVER ? record->commits - row->commits_before : copy->frames;
        }
    }
    ll_record_unlock(record);
    return list;
}

void ll_works_add_metrics(const ll_record *record, ll_metrics *metrics) {
    metrics->works = record->works.end;
    metrics->listed_from = ll_time_max(metrics->listed_from,
                                       ll_ring_kept_from(&record->works, offsetof(ll_work, start)));
}

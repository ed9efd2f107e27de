// performance.measure(). Measures overlap freely, so each goes into the first lane that is free.
#include <assert.h>

#include "loop/record/internal.h"

void ll_record_add_measure(ll_record *record, const char *name, ll_time start, ll_time end) {
    start = ll_time_max(start, 0);
    end = ll_time_max(end, start);
    ll_span span = {.start = start,
                    .end = end,
                    .queued_at = start,
                    .busy = end - start,
                    .name = ll_record_intern(record, name),
                    .count = 1};
    ll_record_lock(record);
    size_t lane = 0;
    for (; lane < record->measure_use.lanes; lane++) {
        const ll_span *last = ll_ring_last(&record->measures[lane].entries);
        if (last->end <= start) {
            break;
        }
    }
    if (lane == LL_MEASURE_LANES) {
        record->measure_use.left_out++;
    } else {
        ll_lane_append(&record->measures[lane], &span);
        record->measure_use.lanes += lane == record->measure_use.lanes;
    }
    ll_record_unlock(record);
}

ll_measure_use ll_record_measure_use(ll_record *record) {
    ll_record_lock(record);
    ll_measure_use use = record->measure_use;
    ll_record_unlock(record);
    return use;
}

ll_spans ll_record_measures(ll_record *record, size_t lane, ll_range range) {
    assert(lane < LL_MEASURE_LANES);
    ll_record_lock(record);
    ll_spans spans = ll_lane_read(&record->measures[lane], range);
    ll_record_unlock(record);
    return spans;
}

// The finished spans of one depth of a track, in order. A flood of short spans is folded as it is
// written, and running sums let a reader fold any stretch of them without visiting each.
#pragma once

#include "loop/record.h"
#include "loop/record/ring.h"

typedef struct {
    ll_ring entries;
    bool folds;
    ll_time credit_from; // each LANE_PACE of time since then has earned one unfolded entry
    ll_time busy;
    uint64_t count;
} ll_lane;

void ll_lane_init(ll_lane *lane, ll_record_kind kind);
void ll_lane_append(ll_lane *lane, const ll_span *span);
// Leaves room in the result for one more span.
ll_spans ll_lane_read(const ll_lane *lane, ll_range range);
ll_time ll_lane_kept_from(const ll_lane *lane);

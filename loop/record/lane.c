#include "loop/record/lane.h"

#include "loop/memory.h"

// Credit pays for a thousand entries a second, and spans or pauses of NOTABLE length add at most as
// many again. So, with the burst, a lane always holds more than a minute.
enum { KEPT = 1 << 17, BURST = 1 << 13 };
#define LANE_PACE LL_MS
#define NOTABLE (2 * LL_MS)

typedef struct {
    ll_span span;
    ll_time busy_before;
    uint64_t count_before;
} entry;

void ll_lane_init(ll_lane *lane, ll_record_kind kind) {
    bool live = kind == LL_RECORD_LIVE;
    *lane = (ll_lane){.entries = LL_RING(entry, live ? KEPT : LL_RING_UNLIMITED),
                      .folds = live,
                      .credit_from = -BURST * LANE_PACE};
}

static bool must_fold(ll_lane *lane, const ll_span *last, const ll_span *span) {
    if (span->start - lane->credit_from >= LANE_PACE) {
        lane->credit_from = ll_time_max(lane->credit_from, span->start - BURST * LANE_PACE);
        lane->credit_from += LANE_PACE;
        return false;
    }
    return span->busy < NOTABLE && last->busy < NOTABLE && span->start - last->end < NOTABLE;
}

static uint32_t saturate(uint64_t count) {
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

void ll_lane_append(ll_lane *lane, const ll_span *span) {
    ll_span *last = ll_ring_last(&lane->entries);
    if (lane->folds && last && must_fold(lane, last, span)) {
        last->end = span->end;
        last->busy += span->busy;
        last->waited = ll_time_max(last->waited, span->waited);
        last->count = saturate((uint64_t)last->count + span->count);
        last->name = last->name == span->name ? last->name : NULL;
        last->folded = true;
    } else {
        *(entry *)ll_ring_push(&lane->entries) = (entry){*span, lane->busy, lane->count};
    }
    lane->busy += span->busy;
    lane->count += span->count;
}

// Takes the kind from the longest of three samples, which is right for a flood and fair otherwise.
static ll_span fold(const ll_ring *entries, uint64_t first_number, uint64_t last_number) {
    const entry *first = ll_ring_at(entries, first_number);
    const entry *middle = ll_ring_at(entries, first_number + (last_number - first_number) / 2);
    const entry *last = ll_ring_at(entries, last_number);
    const entry *longest = middle->span.busy > first->span.busy ? middle : first;
    ll_span span = (last->span.busy > longest->span.busy ? last : longest)->span;
    bool one_name = first->span.name == middle->span.name && first->span.name == last->span.name;
    span.name = one_name ? span.name : NULL;
    span.start = first->span.start;
    span.end = last->span.end;
    span.busy = last->busy_before + last->span.busy - first->busy_before;
    span.count = saturate(last->count_before + last->span.count - first->count_before);
    span.folded = true;
    return span;
}

// The last entry that folds with this one. Slots lie on a fixed grid, so that a scrolling timeline
// does not shimmer.
static uint64_t last_of_slot(const ll_ring *entries, uint64_t number, ll_time resolution) {
    const ll_span *span = ll_ring_at(entries, number);
    if (span->end - span->start >= resolution) {
        return number;
    }
    ll_time slot_end = span->start - span->start % resolution + resolution;
    uint64_t last = ll_ring_after(entries, number, offsetof(ll_span, start), slot_end - 1) - 1;
    span = ll_ring_at(entries, last);
    return span->end - span->start >= resolution ? last - 1 : last;
}

ll_spans ll_lane_read(const ll_lane *lane, ll_range range) {
    const ll_ring *entries = &lane->entries;
    size_t capacity = 0;
    ll_spans spans = {ll_reserve(NULL, &capacity, 1, sizeof(ll_span)), 0};
    uint64_t number =
        ll_ring_after(entries, entries->first, offsetof(ll_span, end), range.from - 1);
    while (number < entries->end && ((ll_span *)ll_ring_at(entries, number))->start <= range.to) {
        uint64_t last = last_of_slot(entries, number, range.resolution);
        spans.items = ll_reserve(spans.items, &capacity, spans.count + 2, sizeof(ll_span));
        spans.items[spans.count++] =
            last == number ? *(ll_span *)ll_ring_at(entries, number) : fold(entries, number, last);
        number = last + 1;
    }
    return spans;
}

ll_time ll_lane_kept_from(const ll_lane *lane) {
    return ll_ring_kept_from(&lane->entries, offsetof(ll_span, start));
}

#include "loop/record/ring.h"

#include <string.h>

#include "loop/memory.h"

void *ll_ring_push(ll_ring *ring) {
    if (ring->end - ring->first == ring->limit) {
        ring->first++;
    } else {
        // It has not wrapped yet, so doubling leaves every entry where its number says.
        ring->bytes = ll_reserve(ring->bytes, &ring->capacity, ring->end + 1, ring->entry_size);
    }
    return ll_ring_at(ring, ring->end++);
}

static ll_time time_of(const ll_ring *ring, uint64_t number, size_t offset) {
    ll_time time = 0;
    memcpy(&time, (const unsigned char *)ll_ring_at(ring, number) + offset, sizeof time);
    return time;
}

uint64_t ll_ring_after(const ll_ring *ring, uint64_t from, size_t offset, ll_time time) {
    // Gallops first, since a reader that walks the timeline mostly looks for a near neighbour.
    uint64_t high = from;
    for (uint64_t step = 1; high < ring->end && time_of(ring, high, offset) <= time; step *= 2) {
        from = high + 1;
        high += step;
    }
    for (high = high < ring->end ? high : ring->end; from < high;) {
        uint64_t middle = from + (high - from) / 2;
        if (time_of(ring, middle, offset) <= time) {
            from = middle + 1;
        } else {
            high = middle;
        }
    }
    return from;
}

ll_time ll_ring_kept_from(const ll_ring *ring, size_t offset) {
    return ring->first > 0 ? time_of(ring, ring->first, offset) : 0;
}

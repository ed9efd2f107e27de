// A bounded list that forgets its oldest entries. Entries are numbered for ever, from 0, and memory
// is taken only as it fills.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "loop/time.h"

typedef struct {
    unsigned char *bytes;
    size_t entry_size;
    size_t capacity; // a power of two, like `limit`
    size_t limit;
    uint64_t first;
    uint64_t end;
} ll_ring;

#define LL_RING(type, most) ((ll_ring){.entry_size = sizeof(type), .limit = (most)})
#define LL_RING_UNLIMITED (SIZE_MAX / 2 + 1)

static inline void *ll_ring_at(const ll_ring *ring, uint64_t number) {
    return ring->bytes + (number & (ring->capacity - 1)) * ring->entry_size;
}

// NULL if that entry has been forgotten.
static inline void *ll_ring_find(const ll_ring *ring, uint64_t number) {
    return number >= ring->first && number < ring->end ? ll_ring_at(ring, number) : NULL;
}

static inline void *ll_ring_last(const ll_ring *ring) {
    return ll_ring_find(ring, ring->end - 1);
}

// Returns a new last entry, for the caller to fill.
void *ll_ring_push(ll_ring *ring);

// The first entry from `from` on whose time, at that offset in it, is later than `time`; else the
// end. The entries must be in the order of that time.
uint64_t ll_ring_after(const ll_ring *ring, uint64_t from, size_t offset, ll_time time);

// The time, at that offset, of the oldest entry if any has been forgotten; else 0.
ll_time ll_ring_kept_from(const ll_ring *ring, size_t offset);

// A four-way heap of jobs, ordered by when they are due and then by arrival.
// The keys lie in the array, so that sifting a million timers stays in the cache.
#pragma once

#include <stddef.h>

#include "loop/job.h"

enum { LL_HEAP_WAYS = 4 };

typedef struct {
    ll_time due;
    uint64_t order;
    ll_job *job;
} ll_heap_entry;

// The children of entry i start at i * LL_HEAP_WAYS + 1. A job's `heap_slot` is its index plus one.
typedef struct {
    ll_heap_entry *entries;
    size_t count, capacity;
} ll_heap;

static inline bool ll_heap_before(const ll_heap_entry *a, const ll_heap_entry *b) {
    return a->due < b->due || (a->due == b->due && a->order < b->order);
}

static inline ll_time ll_heap_soonest(const ll_heap *heap) {
    return heap->count ? heap->entries[0].due : LL_NEVER;
}

void ll_heap_insert(ll_heap *heap, ll_heap_entry entry);
void ll_heap_remove(ll_heap *heap, ll_job *job);
// Removes the job and inserts the entry, for the cost of one of these.
void ll_heap_replace(ll_heap *heap, ll_job *job, ll_heap_entry entry);

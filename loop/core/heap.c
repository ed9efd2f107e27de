#include "loop/core/heap.h"

#include "loop/memory.h"

static void place(ll_heap *heap, size_t index, ll_heap_entry entry) {
    heap->entries[index] = entry;
    entry.job->heap_slot = (uint32_t)index + 1;
}

static void sift_up(ll_heap *heap, size_t index, ll_heap_entry entry) {
    while (index > 0) {
        size_t parent = (index - 1) / LL_HEAP_WAYS;
        if (!ll_heap_before(&entry, &heap->entries[parent])) {
            break;
        }
        place(heap, index, heap->entries[parent]);
        index = parent;
    }
    place(heap, index, entry);
}

// Moves a hole down to a leaf, and returns where it ends. The entry that fills it comes from the
// bottom and seldom rises far, so this compares less than sifting that entry down would.
static size_t sink_hole(ll_heap *heap, size_t index) {
    for (size_t first = index * LL_HEAP_WAYS + 1; first < heap->count;
         first = index * LL_HEAP_WAYS + 1) {
        size_t least = first;
        for (size_t i = first + 1; i < first + LL_HEAP_WAYS && i < heap->count; i++) {
            least = ll_heap_before(&heap->entries[i], &heap->entries[least]) ? i : least;
        }
        place(heap, index, heap->entries[least]);
        index = least;
    }
    return index;
}

void ll_heap_insert(ll_heap *heap, ll_heap_entry entry) {
    heap->entries = ll_reserve(heap->entries, &heap->capacity, heap->count + 1, sizeof entry);
    sift_up(heap, heap->count++, entry);
}

void ll_heap_replace(ll_heap *heap, ll_job *job, ll_heap_entry entry) {
    size_t index = job->heap_slot - 1;
    job->heap_slot = 0;
    if (index < heap->count) {
        sift_up(heap, sink_hole(heap, index), entry);
    }
}

void ll_heap_remove(ll_heap *heap, ll_job *job) {
    ll_heap_replace(heap, job, heap->entries[--heap->count]);
}

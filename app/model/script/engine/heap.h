// A runtime's memory. QuickJS can free a runtime only object by object, and only if nothing has
// leaked and no call is under way. This allocator knows every block, so it can drop them all.
//
// QuickJS would also collect cycles whenever it makes an object, and a thread must not be abandoned
// in the middle of that. So here the owner is asked to do it.
#pragma once

#include <quickjs/quickjs.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Each hook may be NULL.
typedef struct {
    void *context;
    bool (*allow)(void *context, size_t bytes); // whether that much more may be taken
    void (*account)(void *context, ptrdiff_t bytes);
    // It is time for heap_collect(), or much work has mounted up. Neither can be seen to from
    // inside the allocator.
    void (*wants_pause)(void *context);
} heap_owner;

// What has been allocated, for the virtual clock.
typedef struct {
    uint64_t blocks;
    uint64_t strings; // among those
    uint64_t large_bytes;
    uint64_t grown_bytes; // of very large blocks
    uint64_t properties;  // of large objects
} heap_work;

enum { HEAP_GRAIN = 16, HEAP_SIZES = 48 };

typedef struct heap_link heap_link;
typedef struct large_block large_block;

// Private, but for `size`, `pinned`, and `work`, which the owner clears.
typedef struct {
    heap_link *free[HEAP_SIZES]; // by how many grains a block takes
    heap_work work;
    atomic_bool is_condemned;
    atomic_uint changes;
    heap_link *slabs; // newest first
    size_t size;      // of all slabs
    char *end;        // of the newest
    size_t left;      // before that
    large_block *large;
    size_t large_size;   // of all those
    size_t last_resized; // the size that a large block was just given, or 0
    heap_owner owner;
    JSRuntime *runtime;
    const JSMallocState *state;
    size_t pinned;     // bytes that the owner knows to be in use, which bring no collection nearer
    size_t collect_at; // bytes besides those
    size_t leeway;
    bool wants_collection;
} heap;

// The heap must be zeroed. After a search for cycles that finds few, it may grow to `leeway` bytes.
JSRuntime *heap_create_runtime(heap *self, const heap_owner *owner, size_t leeway);
// Frees every block, whether or not the runtime has been freed.
void heap_destroy(heap *self);

bool heap_wants_collection(const heap *self);
void heap_collect(heap *self);

// The bytes in use in small blocks.
static inline size_t heap_small_size(const heap *self) {
    return self->state->malloc_size - self->large_size;
}

// Any thread. From now on, allocating calls abandon_here(), and nothing that is freed is used
// again.
void heap_condemn(heap *self);

static inline bool heap_is_condemned(const heap *self) {
    return atomic_load_explicit(&self->is_condemned, memory_order_relaxed);
}

// Any thread. It grows with each large block, after which QuickJS may spend long on refilling a
// table, and with all that a condemned heap frees. While it stands still, the heap is in order.
static inline unsigned heap_changes(const heap *self) {
    return atomic_load_explicit(&self->changes, memory_order_relaxed);
}

// Scripts make and drop small blocks at a great rate, so those are cut from slabs and kept on a
// free list for each size. Every block has its size in the word before it.
#include "app/model/script/engine/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/base/background.h"
#include "app/model/page/abandon.h"

// A small script stays within small slabs. The others are made of huge pages, where there are such.
enum { SMALL_SLAB = 64 << 10, SMALL_SLABS_UP_TO = 1 << 20 };
enum { HUGE_PAGE = 2 << 20, HUGE_PAGES_UP_TO = 32 << 20, LARGEST_SLAB = 8 * HUGE_PAGE };
// Garbage that is collected this early is still in the processor's cache, as are its blocks when
// they are used again.
enum { FIRST_COLLECTION = 2 << 20 };
enum { LARGE_OVERHEAD = 40, WORTH_RETURNING = 16 << 20 };

// The address sanitizer can only guard what comes from malloc().
#ifdef __SANITIZE_ADDRESS__
enum { POOLED = false };
#else
enum { POOLED = true };
#endif

struct heap_link {
    heap_link *next;
};

struct large_block {
    large_block *newer;
    large_block *older;
    uint64_t size;
};

static size_t usable_size(const void *block) {
    return block ? (size_t)((const uint64_t *)block)[-1] : 0;
}

enum { LARGEST_SMALL = (size_t)(HEAP_SIZES - 1) * HEAP_GRAIN - sizeof(uint64_t) };

static bool is_small(size_t size) {
    return POOLED && size <= LARGEST_SMALL;
}

// A small block counts as one even where it is not pooled.
static size_t large_part(size_t size) {
    return size > LARGEST_SMALL ? size : 0;
}

static void note_change(heap *self) {
    atomic_store_explicit(&self->changes, heap_changes(self) + 1, memory_order_relaxed);
}

static void account(const heap *self, ptrdiff_t bytes) {
    if (self->owner.account) {
        self->owner.account(self->owner.context, bytes);
    }
}

// Before any block that no free list could give. If that were only before each slab, a script that
// keeps making cycles would gain a slab with each collection.
static void watch_growth(heap *self, size_t bytes) {
    if (self->owner.wants_pause && self->state &&
        self->state->malloc_size + bytes > self->collect_at + self->pinned) {
        self->wants_collection = true;
        self->owner.wants_pause(self->owner.context);
    }
}

static bool may_grow(const heap *self, size_t bytes) {
    return !self->owner.allow || self->owner.allow(self->owner.context, bytes);
}

// ---- Small blocks

#ifdef MADV_POPULATE_WRITE
// This changes no byte, so it does no harm if the slab has been freed meanwhile.
static void populate(void *slab) {
    for (size_t at = HUGE_PAGE; at < LARGEST_SLAB; at += HUGE_PAGE) {
        madvise((char *)slab + at, HUGE_PAGE, MADV_POPULATE_WRITE);
    }
}
#endif

// A flood of objects spends a third of its time waiting for the kernel to clear pages. Another
// thread can do that ahead of it.
static void prepare_pages(void *slab, size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE) {
        madvise(slab, size, MADV_HUGEPAGE);
    }
#endif
#ifdef MADV_POPULATE_WRITE
    if (size == LARGEST_SLAB) {
        background_run(populate, slab);
    }
#endif
    (void)slab, (void)size;
}

static size_t next_slab_size(const heap *self) {
    if (self->size < SMALL_SLABS_UP_TO) {
        return SMALL_SLAB;
    }
    return self->size < HUGE_PAGES_UP_TO ? HUGE_PAGE : LARGEST_SLAB;
}

static bool add_slab(heap *self) {
    size_t size = next_slab_size(self);
    void *slab = NULL;
    if (!may_grow(self, size) ||
        posix_memalign(&slab, size >= HUGE_PAGE ? HUGE_PAGE : HEAP_GRAIN, size) != 0) {
        return false;
    }
    prepare_pages(slab, size);
    ((heap_link *)slab)->next = self->slabs;
    self->slabs = slab;
    self->size += size;
    self->end = (char *)slab + size;
    self->left = size - sizeof(uint64_t);
    account(self, (ptrdiff_t)size);
    return true;
}

static void *take_from_slab(heap *self, size_t whole) {
    watch_growth(self, whole);
    if (self->left < whole) {
        abandon_forbid();
        bool added = add_slab(self);
        abandon_allow();
        if (!added) {
            return NULL;
        }
    }
    uint64_t *header = (uint64_t *)(self->end - self->left);
    self->left -= whole;
    *header = whole - sizeof *header;
    return header + 1;
}

static size_t grains_for(size_t size) {
    return (size + sizeof(uint64_t) + HEAP_GRAIN - 1) / HEAP_GRAIN;
}

// ---- Large blocks

// Points a block's neighbours at `older` and `newer`: the block itself, or each other.
static void relink(heap *self, const large_block *block, large_block *older, large_block *newer) {
    if (block->newer) {
        block->newer->older = older;
    } else {
        self->large = older;
    }
    if (block->older) {
        block->older->newer = newer;
    }
}

static void free_large(heap *self, large_block *block) {
    abandon_forbid();
    relink(self, block, block->older, block->newer);
    self->large_size -= large_part(block->size);
    account(self, -(ptrdiff_t)(block->size + LARGE_OVERHEAD));
    free(block);
    abandon_allow();
}

// QuickJS makes room for half as many properties again in two moves: it resizes their values, and
// then allocates a shape, which holds a header, their names and a hash table. Gives the number of
// properties if these two sizes are such a pair, or else 0.
static size_t properties_in(size_t values_size, size_t shape_size) {
    enum { VALUE = 16, NAME = 8, BUCKET = 4, MOST_HEADER = 96 };
    size_t count = values_size / VALUE;
    size_t buckets = 1;
    while (buckets < count) {
        buckets *= 2;
    }
    size_t tables = count * NAME + buckets * BUCKET;
    return shape_size > tables && shape_size <= tables + MOST_HEADER ? count : 0;
}

static void count_large(heap *self, size_t had, size_t size) {
    enum { LEAST_DICTIONARY = 128, MANY_PROPERTIES = 20000, MANY_BYTES = 16 << 20 };
    // From this size on, V8 gives an array that grows new pages each time.
    enum { VERY_LARGE = 256 << 10, VALUE_BYTES = 16 };
    size_t properties = had == 0 ? properties_in(self->last_resized, size) : 0;
    self->last_resized = had > 0 ? size : 0;
    self->large_size += size - had;
    self->work.properties += properties >= LEAST_DICTIONARY ? properties / 3 : 0;
    self->work.large_bytes += size > had ? size - had : 0;
    self->work.grown_bytes +=
        had >= VERY_LARGE && size > had && size % VALUE_BYTES == 0 ? size - had : 0;
    bool is_much = self->work.properties > MANY_PROPERTIES || self->work.large_bytes > MANY_BYTES;
    if (is_much && self->owner.wants_pause) {
        self->owner.wants_pause(self->owner.context);
    }
}

// `block` may be NULL.
static void *resize_large(heap *self, void *block, size_t size) {
    size_t had = usable_size(block);
    large_block *header = NULL;
    abandon_forbid();
    if (size > had) {
        watch_growth(self, size - had);
    }
    if (size <= had || may_grow(self, size - had)) {
        header = realloc(block ? (large_block *)block - 1 : NULL, sizeof *header + size);
    }
    if (header) {
        if (!block) {
            *header = (large_block){.older = self->large};
        }
        header->size = size;
        relink(self, header, header, header);
        account(self, (ptrdiff_t)(size - had) + (block ? 0 : LARGE_OVERHEAD));
        note_change(self);
        count_large(self, large_part(had), large_part(size));
    }
    abandon_allow();
    return header ? header + 1 : NULL;
}

// ---- What QuickJS calls

// Out of line, so that the usual way through take() saves no registers.
__attribute__((noinline)) static void *take_new(JSMallocState *state, size_t size) {
    heap *self = state->opaque;
    void *block = is_small(size) ? take_from_slab(self, grains_for(size) * HEAP_GRAIN)
                                 : resize_large(self, NULL, size);
    state->malloc_size += usable_size(block);
    return block;
}

static inline void *take(JSMallocState *state, size_t size) {
    heap *self = state->opaque;
    self->work.blocks++;
    self->work.strings += size % sizeof(uint64_t) != 0; // nearly all else is made of words
    heap_link *block = is_small(size) ? self->free[grains_for(size)] : NULL;
    if (!block) {
        return take_new(state, size);
    }
    self->free[grains_for(size)] = block->next;
    state->malloc_size += usable_size(block);
    return block;
}

// Only here is a thread abandoned: to resize a block, QuickJS may have taken it out of its lists.
__attribute__((noinline)) static void *abandon_or_take(JSMallocState *state, size_t size) {
    abandon_here();
    return take_new(state, size);
}

static void *allocate(JSMallocState *state, size_t size) {
    return heap_is_condemned(state->opaque) ? abandon_or_take(state, size) : take(state, size);
}

static void release(JSMallocState *state, void *block) {
    heap *self = state->opaque;
    if (!block) {
        return;
    }
    size_t size = usable_size(block);
    state->malloc_size -= size;
    if (heap_is_condemned(self)) {
        note_change(self);
    } else if (is_small(size)) {
        heap_link **list = &self->free[(size + sizeof(uint64_t)) / HEAP_GRAIN];
        ((heap_link *)block)->next = *list;
        *list = block;
    } else {
        free_large(self, (large_block *)block - 1);
    }
}

static void *resize(JSMallocState *state, void *block, size_t size) {
    heap *self = state->opaque;
    self->state = state; // QuickJS has no other way to it
    size_t had = usable_size(block);
    // A built-in that only grows one string never allocates, but the error for this does.
    if (heap_is_condemned(self) && size > had && had > SMALL_SLAB) {
        return NULL;
    }
    if (block && !is_small(had) && !is_small(size) && size > 0) {
        void *moved = resize_large(self, block, size);
        state->malloc_size += moved ? size - had : 0;
        return moved;
    }
    void *moved = size > 0 ? take(state, size) : NULL;
    if (moved && block) {
        memcpy(moved, block, size < had ? size : had);
    }
    if (moved || size == 0) {
        release(state, block);
    }
    return moved;
}

// ---- Life

JSRuntime *heap_create_runtime(heap *self, const heap_owner *owner, size_t leeway) {
    static const JSMallocFunctions functions = {allocate, release, resize, usable_size};
    self->owner = *owner;
    self->leeway = leeway;
    self->collect_at = FIRST_COLLECTION;
    self->runtime = JS_NewRuntime2(&functions, self);
    JS_SetGCThreshold(self->runtime, SIZE_MAX);
    return self->runtime;
}

bool heap_wants_collection(const heap *self) {
    return self->wants_collection;
}

// A heap that holds little garbage is left alone for longer, while it is far from any limit.
static size_t next_collection(const heap *self, size_t before, size_t after) {
    enum { MODEST_HEAP = 128 << 20 };
    bool was_fruitless = after > before - before / 8;
    if (!was_fruitless || after >= MODEST_HEAP) {
        return after + after / 2;
    }
    size_t grown = 2 * after + after / 2;
    return grown > self->leeway ? grown : self->leeway;
}

void heap_collect(heap *self) {
    size_t before = self->state->malloc_size;
    self->wants_collection = false;
    abandon_forbid();
    JS_RunGC(self->runtime);
    abandon_allow();
    size_t size = self->state->malloc_size;
    self->collect_at = next_collection(self, before, size);
    self->collect_at -= self->pinned < size ? self->pinned : size;
}

void heap_condemn(heap *self) {
    self->is_condemned = true;
}

// glibc would keep what a large heap held for the rest of the talk.
static void return_to_system(size_t bytes) {
#ifdef __GLIBC__
    if (bytes > WORTH_RETURNING) {
        malloc_trim(0);
    }
#endif
    (void)bytes;
}

void heap_destroy(heap *self) {
    size_t freed = self->size;
    for (large_block *block = self->large, *older = NULL; block; block = older) {
        older = block->older;
        freed += block->size;
        free_large(self, block);
    }
    while (self->slabs) {
        heap_link *slab = self->slabs;
        self->slabs = slab->next;
        free(slab);
    }
    account(self, -(ptrdiff_t)self->size);
    return_to_system(freed);
}

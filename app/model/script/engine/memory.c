// The runtime's memory, counted against the page's limit.
//
// Scripts make and drop small blocks at a great rate, so those are cut from slabs and kept on a
// free list for each size. Every block has its size in the word before it.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

// A small script stays within small slabs. A large slab is one huge page, where there are such.
enum { SMALL_SLAB = 64 << 10, LARGE_SLAB = 2 << 20, SMALL_SLABS_UP_TO = 1 << 20 };
enum { LARGE_OVERHEAD = 40 };
// Cycles are first looked for at this size, which most scripts never reach.
enum { FIRST_COLLECTION = 32 << 20 };

// The address sanitizer can only guard what comes from malloc().
#ifdef __SANITIZE_ADDRESS__
enum { POOLED = false };
#else
enum { POOLED = true };
#endif

struct pool_link {
    pool_link *next;
};

struct large_block {
    large_block *newer;
    large_block *older;
    uint64_t size;
};

static void link_large(memory_pool *pool, large_block *block) {
    *(block->newer ? &block->newer->older : &pool->large) = block;
    if (block->older) {
        block->older->newer = block;
    }
}

static void free_large(engine *engine, large_block *block) {
    *(block->newer ? &block->newer->older : &engine->pool.large) = block->older;
    if (block->older) {
        block->older->newer = block->newer;
    }
    engine_account(engine, -(ptrdiff_t)(block->size + LARGE_OVERHEAD));
    free(block);
}

static size_t usable_size(const void *block) {
    return block ? (size_t)((const uint64_t *)block)[-1] : 0;
}

static bool add_slab(engine *engine) {
    memory_pool *pool = &engine->pool;
    size_t size = pool->size < SMALL_SLABS_UP_TO ? SMALL_SLAB : LARGE_SLAB;
    void *slab = NULL;
    if (!limits_allow(engine, size) ||
        posix_memalign(&slab, size == LARGE_SLAB ? size : POOL_GRAIN, size) != 0) {
        return false;
    }
#ifdef MADV_HUGEPAGE
    if (size == LARGE_SLAB) {
        madvise(slab, size, MADV_HUGEPAGE);
    }
#endif
    ((pool_link *)slab)->next = pool->slabs;
    pool->slabs = slab;
    pool->size += size;
    pool->end = (char *)slab + size;
    pool->left = size - sizeof(uint64_t);
    engine_account(engine, (ptrdiff_t)size);
    return true;
}

static void *take_from_slab(engine *engine, size_t whole) {
    memory_pool *pool = &engine->pool;
    if (pool->left < whole && !add_slab(engine)) {
        return NULL;
    }
    uint64_t *header = (uint64_t *)(pool->end - pool->left);
    pool->left -= whole;
    *header = whole - sizeof *header;
    return header + 1;
}

static void *take_small(engine *engine, size_t size) {
    size_t grains = (size + sizeof(uint64_t) + POOL_GRAIN - 1) / POOL_GRAIN;
    pool_link *block = engine->pool.free[grains];
    if (!block) {
        return take_from_slab(engine, grains * POOL_GRAIN);
    }
    engine->pool.free[grains] = block->next;
    return block;
}

// `block` may be NULL.
static void *resize_large(engine *engine, void *block, size_t size) {
    size_t had = usable_size(block);
    if (size > had && !limits_allow(engine, size - had)) {
        return NULL;
    }
    large_block *header = realloc(block ? (large_block *)block - 1 : NULL, sizeof *header + size);
    if (!header) {
        return NULL;
    }
    if (!block) {
        *header = (large_block){.older = engine->pool.large};
    }
    header->size = size;
    link_large(&engine->pool, header);
    engine_account(engine, (ptrdiff_t)(size - had) + (block ? 0 : LARGE_OVERHEAD));
    return header + 1;
}

static bool is_small(size_t size) {
    return POOLED && size <= (POOL_SIZES - 1) * POOL_GRAIN - sizeof(uint64_t);
}

static void *allocate(JSMallocState *state, size_t size) {
    void *block =
        is_small(size) ? take_small(state->opaque, size) : resize_large(state->opaque, NULL, size);
    state->malloc_count += block != NULL;
    state->malloc_size += usable_size(block);
    return block;
}

static void release(JSMallocState *state, void *block) {
    engine *engine = state->opaque;
    size_t size = usable_size(block);
    state->malloc_count -= block != NULL;
    state->malloc_size -= size;
    if (block && is_small(size)) {
        pool_link **list = &engine->pool.free[(size + sizeof(uint64_t)) / POOL_GRAIN];
        ((pool_link *)block)->next = *list;
        *list = block;
    } else if (block) {
        free_large(engine, (large_block *)block - 1);
    }
}

static void *resize(JSMallocState *state, void *block, size_t size) {
    size_t had = usable_size(block);
    if (block && !is_small(had) && !is_small(size) && size > 0) {
        void *moved = resize_large(state->opaque, block, size);
        state->malloc_size += moved ? size - had : 0;
        return moved;
    }
    void *moved = size > 0 ? allocate(state, size) : NULL;
    if (moved && block) {
        memcpy(moved, block, size < had ? size : had);
    }
    if (moved || size == 0) {
        release(state, block);
    }
    return moved;
}

// ---- Memory that threads share

typedef struct {
    atomic_int holders;
    int64_t size;
    _Atomic int64_t *count;
    max_align_t bytes[];
} shared_block;

static shared_block *block_of(void *bytes) {
    return (shared_block *)((char *)bytes - offsetof(shared_block, bytes));
}

_Atomic int64_t *engine_memory_count(const engine *engine) {
    return &engine->limits.budget->used[USE_MEMORY];
}

void engine_hold_shared(void *bytes) {
    block_of(bytes)->holders++;
}

void engine_release_shared(void *bytes) {
    shared_block *block = block_of(bytes);
    if (--block->holders == 0) {
        *block->count -= block->size;
        free(block);
    }
}

typedef struct {
    void *bytes;
    int count;
} shared_hold;

static void count_hold(engine *engine, void *bytes, int change) {
    shared_hold *hold = table_get(&engine->pool.shared, (uintptr_t)bytes);
    if (!hold) {
        hold = ll_alloc(1, sizeof *hold);
        hold->bytes = bytes;
        table_put(&engine->pool.shared, (uintptr_t)bytes, hold);
    }
    hold->count += change;
    if (hold->count == 0) {
        free(table_take(&engine->pool.shared, (uintptr_t)bytes));
    }
}

static void *allocate_shared(void *engine, size_t size) {
    shared_block *block = limits_allow(engine, size) ? malloc(sizeof *block + size) : NULL;
    if (!block) {
        JS_ThrowOutOfMemory(engine_js(engine));
        return NULL;
    }
    *block = (shared_block){1, (int64_t)size, engine_memory_count(engine)};
    engine_account(engine, (ptrdiff_t)size);
    count_hold(engine, block->bytes, 1);
    return block->bytes;
}

static void hold_shared(void *engine, void *bytes) {
    count_hold(engine, bytes, 1);
    engine_hold_shared(bytes);
}

static void release_shared(void *engine, void *bytes) {
    count_hold(engine, bytes, -1);
    engine_release_shared(bytes);
}

// ---- Life

JSRuntime *memory_create_runtime(engine *engine) {
    static const JSMallocFunctions memory = {allocate, release, resize, usable_size};
    JSRuntime *runtime = JS_NewRuntime2(&memory, engine);
    JS_SetGCThreshold(runtime, FIRST_COLLECTION);
    JS_SetSharedArrayBufferFunctions(
        runtime,
        &(JSSharedArrayBufferFunctions){allocate_shared, release_shared, hold_shared, engine});
    return runtime;
}

void memory_abandon(engine *engine) {
    for (large_block *block = engine->pool.large, *older = NULL; block; block = older) {
        older = block->older;
        engine_account(engine, -(ptrdiff_t)(block->size + LARGE_OVERHEAD));
        free(block);
    }
    for (size_t i = 0; i < engine->pool.shared.capacity; i++) {
        shared_hold *hold = engine->pool.shared.slots[i].value;
        if (hold) {
            block_of(hold->bytes)->holders -= hold->count - 1;
            engine_release_shared(hold->bytes);
        }
        free(hold);
    }
}

void memory_destroy(engine *engine) {
    table_clear(&engine->pool.shared);
    while (engine->pool.slabs) {
        pool_link *slab = engine->pool.slabs;
        engine->pool.slabs = slab->next;
        free(slab);
    }
    engine_account(engine, -(ptrdiff_t)engine->pool.size);
}

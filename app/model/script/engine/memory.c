// The runtime's memory, counted against the page's limit, and the memory that threads share.
#include <stdlib.h>

#include "app/model/script/engine/internal.h"

// Counting references frees most things, and most scripts never reach these sizes.
enum { LEEWAY_IN_A_PAGE = 32 << 20, LEEWAY_IN_NODE = 64 << 20 };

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
    shared_hold *hold = table_obtain(&engine->memory.shared_holds, (uintptr_t)bytes, sizeof *hold);
    hold->bytes = bytes;
    hold->count += change;
    if (hold->count == 0) {
        free(table_take(&engine->memory.shared_holds, (uintptr_t)bytes));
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

static bool allow(void *engine, size_t bytes) {
    return limits_allow(engine, bytes);
}

static void account(void *engine, ptrdiff_t bytes) {
    engine_account(engine, bytes);
}

static void pause_soon(void *context) {
    poller_pause(&((engine *)context)->stop.poller);
}

void engine_pin(engine *engine, ptrdiff_t bytes) {
    engine->memory.heap.pinned += (size_t)bytes;
}

size_t engine_heap_size(const engine *engine) {
    return engine->memory.heap.state->malloc_size;
}

void engine_collect_garbage(engine *engine) {
    heap_collect(&engine->memory.heap);
}

JSRuntime *memory_create_runtime(engine *engine) {
    JSRuntime *runtime =
        heap_create_runtime(&engine->memory.heap, &(heap_owner){engine, allow, account, pause_soon},
                            engine_is_web(engine) ? LEEWAY_IN_A_PAGE : LEEWAY_IN_NODE);
    JS_SetSharedArrayBufferFunctions(
        runtime,
        &(JSSharedArrayBufferFunctions){allocate_shared, release_shared, hold_shared, engine});
    return runtime;
}

static void drop_hold(void *value) {
    shared_hold *hold = value;
    block_of(hold->bytes)->holders -= hold->count - 1;
    engine_release_shared(hold->bytes);
    free(hold);
}

void memory_destroy(engine *engine) {
    // Only a runtime that was dropped whole still holds any.
    table_release(&engine->memory.shared_holds, drop_hold);
    heap_destroy(&engine->memory.heap);
}

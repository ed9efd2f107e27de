// What a page's scripts may use between them. Each thread counts by itself and shares in batches,
// so on the virtual clock a limit is met at the same point in every run.
#include <stdlib.h>
#include <time.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

#include "app/script/engine/internal.h"
#include "loop/memory.h"

#define MB ((int64_t)1 << 20)
#define MEMORY_LIMIT (512 * MB)
// Allocations succeed a while longer, so that the engine seldom has to unwind without memory.
#define MEMORY_CEILING (MEMORY_LIMIT + 96 * MB)
enum { BLOCK_OVERHEAD = 8 };

// What Date.now() starts from on the virtual clock: noon, UTC, on 1 January 2025.
#define VIRTUAL_TIME_ORIGIN 1735732800000.0

static const struct {
    int64_t limit;
    const char *cause;
} limits[USE_COUNT] = {
    [USE_MEMORY] = {MEMORY_LIMIT, "runaway memory: the script holds more than 512 MB"},
    [USE_STEPS] = {500000000, "an endless loop or regular expression? The script has taken 500 "
                              "million steps"},
    [USE_CALLBACKS] = {4000000, "an endless interval or chain of tasks? The script has run 4 "
                                "million callbacks"},
    [USE_MICROTASKS] = {12000000, "an endless chain of microtasks? The script has run 12 million"},
    [USE_OUTPUT] = {128 * MB, "a flood of logs: the script has written too much output"},
};

// A line weighs this much more than its text, which makes the limit about 2 million short ones.
enum { LINE_WEIGHT = 48 };

void limits_share(engine *engine, use what) {
    engine_limits *own = &engine->limits;
    int64_t used = own->budget->used[what] += own->unshared[what];
    own->unshared[what] = 0;
    if (what == USE_MEMORY) {
        own->out_of_memory = used > MEMORY_CEILING && engine->depth > 0;
    }
    if (used > limits[what].limit && (what == USE_MEMORY || own->budget->unattended)) {
        engine_exceed(engine, limits[what].cause);
    }
}

void engine_account(engine *engine, ptrdiff_t bytes) {
    limits_use(engine, USE_MEMORY, bytes);
}

void engine_log(engine *engine, ll_log_level level, const char *text, size_t length) {
    if (!engine->limits.cause) {
        page_log(engine->options.page, level, text, length);
        limits_use(engine, USE_OUTPUT, (int64_t)length + LINE_WEIGHT);
    }
}

// This may be called from inside the allocator, so the place is found later, from the error that
// unwinds the script.
void engine_exceed(engine *engine, const char *cause) {
    if (engine->limits.cause || !engine->limits.watched) {
        return;
    }
    engine->limits.cause = ll_strdup(cause);
    stop_choke(engine);
    if (engine->depth == 0) {
        limits_announce(engine, JS_UNDEFINED);
    }
}

void limits_announce(engine *engine, JSValueConst error) {
    engine_limits *own = &engine->limits;
    if (!own->cause || own->announced) {
        return;
    }
    own->announced = true;
    own->out_of_memory = false;
    engine_place place = engine_place_of(engine, error);
    strbuf text = {0};
    errors_add_place(&text, place.source ? place : (engine_place){engine->options.source, 0, 0});
    strbuf_printf(&text, "stopped: %s", own->cause);
    page_end(engine->options.page, STATUS_LIMIT, text.data);
    strbuf_free(&text);
    ll_loop_quit(engine->options.loop);
}

// ---- The runtime's memory

static void count_block(JSMallocState *state, void *block, int64_t sign) {
    int64_t size = sign * (int64_t)(malloc_usable_size(block) + BLOCK_OVERHEAD);
    state->malloc_count += (size_t)sign;
    state->malloc_size += (size_t)size;
    limits_use(state->opaque, USE_MEMORY, size);
}

static bool may_grow(engine *engine, size_t size) {
    if (size >= (size_t)MB &&
        (size > (size_t)MEMORY_CEILING ||
         engine->limits.budget->used[USE_MEMORY] + (int64_t)size > MEMORY_CEILING)) {
        engine_exceed(engine, limits[USE_MEMORY].cause);
        return false;
    }
    return !engine->limits.out_of_memory;
}

static void *allocate(JSMallocState *state, size_t size) {
    void *block = may_grow(state->opaque, size) ? malloc(size) : NULL;
    if (block) {
        count_block(state, block, 1);
    }
    return block;
}

static void release(JSMallocState *state, void *block) {
    if (block) {
        count_block(state, block, -1);
        free(block);
    }
}

static void *resize(JSMallocState *state, void *block, size_t size) {
    if (size == 0) {
        release(state, block);
        return NULL;
    }
    if (!block) {
        return allocate(state, size);
    }
    size_t had = malloc_usable_size(block);
    if (size > had && !may_grow(state->opaque, size - had)) {
        return NULL;
    }
    count_block(state, block, -1);
    void *moved = realloc(block, size);
    count_block(state, moved ? moved : block, 1);
    return moved;
}

static size_t usable_size(const void *block) {
    return malloc_usable_size((void *)block);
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

static void *allocate_shared(void *engine, size_t size) {
    shared_block *block = may_grow(engine, size) ? malloc(sizeof *block + size) : NULL;
    if (!block) {
        JS_ThrowOutOfMemory(engine_js(engine));
        return NULL;
    }
    *block = (shared_block){1, (int64_t)size, engine_memory_count(engine)};
    engine_account(engine, (ptrdiff_t)size);
    return block->bytes;
}

static void hold_shared(void *engine, void *bytes) {
    (void)engine;
    engine_hold_shared(bytes);
}

static void release_shared(void *engine, void *bytes) {
    (void)engine;
    engine_release_shared(bytes);
}

// ---- Life

static page_budget *create_budget(const engine_options *options) {
    page_budget *budget = ll_alloc(1, sizeof *budget);
    budget->unattended = page_is_unattended(options->page);
    budget->started = ll_wall_now();
    budget->time_origin = VIRTUAL_TIME_ORIGIN;
    if (ll_clock_kind_of(ll_loop_clock(options->loop)) == LL_CLOCK_REAL) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        budget->time_origin =
            ll_time_to_ms(now.tv_sec * LL_SECOND + now.tv_nsec - ll_loop_now(options->loop));
    }
    return budget;
}

JSRuntime *limits_create_runtime(engine *engine) {
    static const JSMallocFunctions memory = {allocate, release, resize, usable_size};
    const struct engine *parent = engine->options.parent;
    engine->limits.budget = parent ? parent->limits.budget : create_budget(&engine->options);
    JSRuntime *runtime = JS_NewRuntime2(&memory, engine);
    JS_SetSharedArrayBufferFunctions(
        runtime,
        &(JSSharedArrayBufferFunctions){allocate_shared, release_shared, hold_shared, engine});
    return runtime;
}

void limits_dismiss(engine *engine) {
    engine->limits.out_of_memory = false;
}

void limits_destroy(engine *engine) {
    for (use what = 0; what < USE_COUNT; what++) {
        limits_share(engine, what);
    }
    if (!engine->options.parent) {
        free(engine->limits.budget);
    }
    free(engine->limits.cause);
}

// What a script's work costs, and what it can learn of time and chance. All come from the page, so
// a virtual run repeats.
#include <inttypes.h>
#include <stdlib.h>

#include "app/model/dom/document.h"
#include "app/model/page/pace.h"
#include "app/model/script/engine/internal.h"

// A reading costs a share of what the task has already paid for readings. So a busy-wait ends after
// some thousands of them, and overshoots by at most 20 us, or 1/4096 of a long wait.
#define FIRST_READING 100
#define SHORT_WAIT_STEP (20 * LL_US)
#define LONGEST_STEP LL_MS

// In picoseconds. Counted work is charged once it comes to this much.
#define LEAST_CHARGE (10 * LL_US * 1000)
#define HEAP_LUMP (ALLOCATION_LUMP * 1000)

// A task that reads the clock this often is waiting for it, and so lasts as long anywhere.
enum { READINGS_OF_A_WAIT = 100 };
// What takes more than this many times its cost was no interpreting, but a dialog or the like.
enum { SLOWEST_INTERPRETING = 5000 };

// A loop that only an exception can end is taken for endless after this many steps. From then on
// they cost more than they take the interpreter, so that a cue or the end of the run soon comes.
enum { STEPS_UNTIL_ENDLESS = 10000000, ENDLESS_STEP_WEIGHT = 50 };

// ---- Charging for work

static void count_for_heap(engine_time *time, cost_kind kind, uint64_t count) {
    time->meter->counts[kind] += count;
    time->owed_for_heap += (int64_t)count * cost_picoseconds[kind];
}

static void count_allocations(engine *engine) {
    engine_time *time = &engine->time;
    heap *heap = &engine->memory.heap;
    size_t size = heap_small_size(heap);
    if (size > time->heap_peak) {
        count_for_heap(time, COST_KEPT_BYTE, size - time->heap_peak);
        time->heap_peak = size;
    }
    count_for_heap(time, COST_BLOCK, heap->work.blocks);
    count_for_heap(time, COST_STRING, heap->work.strings);
    count_for_heap(time, COST_LARGE_BYTE, heap->work.large_bytes);
    count_for_heap(time, COST_GROWN_BYTE, heap->work.grown_bytes);
    count_for_heap(time, COST_PROPERTY, heap->work.properties);
    heap->work = (heap_work){0};
    if (time->owed_for_heap >= HEAP_LUMP) {
        time->due_for_heap += time->owed_for_heap / HEAP_LUMP * ALLOCATION_LUMP;
        time->owed_for_heap %= HEAP_LUMP;
    }
}

static bool is_virtual(const engine *engine) {
    return ll_clock_kind_of(ll_loop_clock(engine->options.loop)) == LL_CLOCK_VIRTUAL;
}

// On the real clock, tells the page how much longer a long task is than it would be in V8.
static void compare_with_real_time(engine *engine, ll_time cost) {
    if (engine->options.parent || is_virtual(engine)) {
        return;
    }
    engine_time *time = &engine->time;
    ll_time now = ll_loop_now(engine->options.loop);
    if (time->charged_at == 0) {
        ll_span open[LL_TRACK_DEPTH];
        size_t depth = ll_track_open_spans(ll_loop_track(engine->options.loop), now, open);
        time->began = time->charged_at = depth > 0 ? open[0].start : now;
    }
    ll_time taken = now - time->charged_at;
    time->charged_at = now;
    if (taken <= cost * SLOWEST_INTERPRETING) {
        time->excess += taken - cost;
    }
    ll_time age = now - time->began;
    if (age > LL_LONG_TASK) {
        double slowdown = (double)age / (double)ll_time_max(1, age - time->excess);
        page_set_slowdown(engine->options.page, time->readings < READINGS_OF_A_WAIT ? slowdown : 0);
    }
}

static void charge(engine *engine, ll_time cost) {
    engine_show_microtasks(engine);
    ll_loop_charge(engine->options.loop, cost);
    compare_with_real_time(engine, cost);
}

static ll_time take_due_for_heap(engine *engine) {
    ll_time due = engine->time.due_for_heap;
    engine->time.due_for_heap = 0;
    return engine->stepper ? engine->extensions->stepping.allocation_cost(engine->stepper, due)
                           : due;
}

static void charge_for_heap(engine *engine) {
    ll_time due = take_due_for_heap(engine);
    if (due > 0) {
        charge(engine, due);
    }
}

void time_charge_work(engine *engine) {
    count_allocations(engine);
    charge(engine, take_due_for_heap(engine) + meter_take(engine->time.meter));
    progress_look(engine);
}

void time_charge_steps(engine *engine, uint64_t steps) {
    engine_time *time = &engine->time;
    bool is_marked = is_virtual(engine) && progress_take_endless_mark(engine);
    time->endless_steps += is_marked ? steps : 0;
    if (is_marked && time->endless_steps > STEPS_UNTIL_ENDLESS) {
        // The mark slows it. Counted twice, it still meets the limit on steps, which repeats
        // exactly, before that on time.
        limits_use(engine, USE_STEPS, (int64_t)steps);
        steps *= ENDLESS_STEP_WEIGHT;
    }
    meter_add(time->meter, COST_STEP, steps);
    time_charge_work(engine);
}

void time_charge_if_due(engine *engine) {
    count_allocations(engine);
    charge_for_heap(engine);
    engine_settle(engine);
}

// The step recorder's runs pause at different places, so there the charge waits.
void time_settle(engine *engine) {
    count_allocations(engine);
    if (!engine->stepper) {
        charge_for_heap(engine);
        progress_look(engine);
    }
}

void engine_settle(engine *engine) {
    if (engine->time.meter->owed >= LEAST_CHARGE) {
        time_charge_work(engine);
    }
}

void engine_count(engine *engine, cost_kind kind, uint64_t count) {
    meter_add(engine->time.meter, kind, count);
    engine_settle(engine);
}

void engine_charge(engine *engine, ll_time cost) {
    if (cost >= LL_US) {
        charge(engine, cost);
    }
}

uint64_t engine_counted(const engine *engine, cost_kind kind) {
    return engine->time.meter->counts[kind];
}

void engine_spend(engine *engine, cost_kind kind, uint64_t count) {
    meter_add(engine->time.meter, kind, count);
    ll_time cost = meter_take(engine->time.meter);
    engine_show_microtasks(engine);
    ll_loop_spend(engine->options.loop, cost);
    compare_with_real_time(engine, cost);
    progress_look(engine);
}

void time_forget_allocations(engine *engine) {
    engine->memory.heap.work = (heap_work){0};
    engine->time.heap_peak = heap_small_size(&engine->memory.heap);
    engine->time.owed_for_heap = 0;
}

void time_end_task(engine *engine) {
    engine_time *time = &engine->time;
    if (engine->stepper) {
        charge_for_heap(engine);
    }
    time_forget_allocations(engine);
    time->spun = time->charged_at = time->excess = 0;
    time->readings = 0;
    time->endless_steps = 0;
}

void time_show_counts(engine *engine) {
    if (!engine->time.shows_counts) {
        return;
    }
    time_charge_work(engine);
    strbuf line = {0};
    strbuf_printf(&line, "counts: %" PRId64, ll_loop_now(engine->options.loop));
    for (cost_kind kind = 0; kind < COST_COUNT; kind++) {
        strbuf_printf(&line, " %" PRIu64, engine->time.meter->counts[kind]);
    }
    strbuf_add(&line, "\n");
    page_log(engine->options.page, LL_LOG_OUTPUT, line.data, line.length);
    strbuf_free(&line);
}

// ---- Reading

double engine_time_origin(const engine *engine) {
    return engine->limits.budget->time_origin;
}

ll_time engine_read_clock(engine *engine) {
    ll_loop *loop = engine->options.loop;
    engine_show_microtasks(engine);
    time_charge_if_due(engine);
    engine->time.readings += engine->time.readings < READINGS_OF_A_WAIT;
    if (is_virtual(engine)) {
        ll_time step = ll_time_min(FIRST_READING + engine->time.spun / 32, SHORT_WAIT_STEP);
        step = ll_time_min(ll_time_max(step, engine->time.spun / 4096), LONGEST_STEP);
        engine->time.spun += step;
        ll_loop_charge(loop, step);
    }
    return ll_loop_now(loop);
}

// SplitMix64.
// The same on both clocks, so that the steps, a video and a stop played again agree.
#define RANDOM_SEED UINT64_C(1735732800000000)

uint64_t engine_random(engine *engine) {
    uint64_t bits = engine->time.random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

void time_start(engine *engine) {
    dom_document *document = engine->options.parent ? NULL : page_document(engine->options.page);
    engine->time.meter = document ? dom_meter(document) : &engine->time.own_meter;
    engine->time.shows_counts = getenv("LOOPLAB_SHOW_COUNTS") != NULL;
    page_budget *budget = engine->limits.budget;
    // Each thread has a sequence of its own, and the real clock's origin differs from run to run.
    engine->time.random = RANDOM_SEED ^ (budget->engines++ << 56);
}

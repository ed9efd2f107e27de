// What a script can learn of time and chance. Both come from the page, so a virtual run repeats.
#include "app/model/script/engine/internal.h"

// A reading costs a share of what the task has already paid for readings. So a busy-wait ends after
// some thousands of them, and overshoots by at most 20 us, or 1/4096 of a long wait.
#define FIRST_READING 100
#define SHORT_WAIT_STEP (20 * LL_US)
#define LONGEST_STEP LL_MS

double engine_time_origin(const engine *engine) {
    return engine->limits.budget->time_origin;
}

ll_time engine_read_clock(engine *engine) {
    ll_loop *loop = engine->options.loop;
    engine_show_microtasks(engine);
    if (ll_clock_kind_of(ll_loop_clock(loop)) == LL_CLOCK_VIRTUAL) {
        ll_time step = ll_time_min(FIRST_READING + engine->time.spun / 32, SHORT_WAIT_STEP);
        step = ll_time_min(ll_time_max(step, engine->time.spun / 4096), LONGEST_STEP);
        engine->time.spun += step;
        ll_loop_charge(loop, step);
    }
    return ll_loop_now(loop);
}

void engine_charge(engine *engine, ll_time cost) {
    if (cost >= LL_US) {
        engine_show_microtasks(engine);
        ll_loop_charge(engine->options.loop, cost);
    }
}

// SplitMix64.
uint64_t engine_random(engine *engine) {
    uint64_t bits = engine->time.random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

void time_start(engine *engine) {
    page_budget *budget = engine->limits.budget;
    // Each thread has a sequence of its own, and the real clock's origin differs from run to run.
    engine->time.random = (uint64_t)(budget->time_origin * 1000) ^ (budget->engines++ << 56);
}

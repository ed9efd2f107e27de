// Times as scripts see them, in milliseconds.
#pragma once

#include "app/model/script/engine/engine.h"

// Chromium's are to a tenth.
#define PAGE_TIME_STEP (100 * LL_US)

static inline double page_duration_ms(ll_time duration) {
    ll_time steps = duration / PAGE_TIME_STEP;
    return (double)steps / 10;
}

// A real page has been loading for a while, so no moment is 0. Scripts count on that, as in
// `if (!start) start = time`.
static inline double page_moment_ms(ll_time time) {
    return page_duration_ms(ll_time_max(time, PAGE_TIME_STEP));
}

static inline double script_moment_ms(const engine *engine, ll_time time) {
    return engine_is_web(engine) ? page_moment_ms(time) : ll_time_to_ms(time);
}

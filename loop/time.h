// The one time type. Everything is converted to it at the edges.
#pragma once

#include <stdint.h>

// Nanoseconds: since the clock started, or between two such instants.
typedef int64_t ll_time;

#define LL_US ((ll_time)1000)
#define LL_MS ((ll_time)1000000)
#define LL_SECOND ((ll_time)1000000000)
#define LL_NEVER INT64_MAX

static inline ll_time ll_time_min(ll_time a, ll_time b) {
    return a < b ? a : b;
}

static inline ll_time ll_time_max(ll_time a, ll_time b) {
    return a > b ? a : b;
}

// Saturates at LL_NEVER. The delay must not be negative.
static inline ll_time ll_time_after(ll_time start, ll_time delay) {
    return start > LL_NEVER - delay ? LL_NEVER : start + delay;
}

static inline double ll_time_to_ms(ll_time time) {
    return (double)time / (double)LL_MS;
}

// Rounds to the nearest nanosecond. The value must be finite and not negative.
static inline ll_time ll_time_from_ms(double ms) {
    double nanoseconds = ms * (double)LL_MS + 0.5;
    return nanoseconds >= (double)LL_NEVER ? LL_NEVER : (ll_time)nanoseconds;
}

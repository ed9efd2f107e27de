// Loop delay, from a histogram of the stretches in which the loop was busy.
//
// In a stretch of length d, the instants with a delay above x last d - x. Summing that over all
// stretches gives every percentile exactly, with no probe timer that would disturb the loop.
#pragma once

#include "loop/time.h"

enum { LL_DELAY_STEPS = 8, LL_DELAY_BUCKETS = 64 * LL_DELAY_STEPS }; // steps in each doubling

typedef struct {
    struct {
        uint64_t count;
        ll_time sum;
    } buckets[LL_DELAY_BUCKETS];
    ll_time longest;
} ll_delays;

void ll_delays_add(ll_delays *delays, ll_time stretch);
ll_time ll_delays_percentile(const ll_delays *delays, double share, ll_time elapsed);

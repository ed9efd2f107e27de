// Durations counted in buckets, each under 1% wide, so that memory does not grow with their number.
// A zeroed one is empty.
#pragma once

#include "render/views/server/report.h"

enum { HISTOGRAM_BUCKETS = 2400 };

typedef struct {
    uint64_t buckets[HISTOGRAM_BUCKETS];
    uint64_t count;
    double sum;
    ll_time max;
} histogram;

void histogram_add(histogram *self, ll_time duration);
server_spread histogram_spread(const histogram *self);

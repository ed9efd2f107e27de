// Loop delay against the rule of thumb for its p99: under 20 ms is healthy, over 200 ms blocked.
#pragma once

#include "render/views/widgets/paint.h"

static const float GAUGE_HEIGHT = 66, GAUGE_LEAST_HEIGHT = 46;

typedef struct {
    const char *name;
    hue hue;
    ll_time from, to; // as drawn; the first and last have no real bound
} health_band;

const health_band *health_band_of(ll_time delay);
// As label_duration(), in seconds from one second on: waits are compared at a glance.
label label_wait(ll_time duration);

void paint_delay_gauge(painter *p, rect area, ll_time p50, ll_time p99);

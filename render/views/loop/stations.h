// Where each station lies on the track, in the units of ring_marker's `along`.
#pragma once

#include "render/views/loop/ring.h"

typedef struct {
    const char *name, *brief;
    hue hue;
    float from, to;      // equal for one that is only a point
    bool has_checkpoint; // microtasks run after each of its callbacks
} station_info;

static const station_info stations[STATION_COUNT] = {
    [STATION_SLEEP] = {"Asleep", "Idle", HUE_NEUTRAL, 0.0F, 0.0F, false},
    [STATION_TASK] = {"One task", "Task", HUE_TASK, 0.32F, 0.66F, true},
    [STATION_MICROTASKS] = {"All microtasks", "Microtasks", HUE_MICROTASK, 0.8F, 0.8F, false},
    [STATION_FRAME_CALLBACKS] = {"rAF", "rAF", HUE_RENDERING, 1.22F, 1.41F, true},
    [STATION_STYLE] = {"Style", "Style", HUE_LAYOUT, 1.42F, 1.53F, false},
    [STATION_LAYOUT] = {"Layout", "Layout", HUE_LAYOUT, 1.54F, 1.65F, false},
    [STATION_PAINT] = {"Paint", "Paint", HUE_GOOD, 1.66F, 1.78F, false},
    [STATION_OUTSIDE] = {"Start and exit", "Start, exit", HUE_NEUTRAL, 0.0F, 0.0F, true},
    [STATION_TIMERS] = {"Timers", "Timers", HUE_TASK, 0.2F, 0.5F, true},
    [STATION_PENDING] = {"Pending", "Pending", HUE_TASK, 0.62F, 0.88F, true},
    [STATION_POLL] = {"Poll", "Poll", HUE_TASK, 1.1F, 1.38F, true},
    [STATION_CHECK] = {"Check", "Check", HUE_TASK, 1.46F, 1.64F, true},
    [STATION_CLOSE] = {"Close", "Close", HUE_TASK, 1.72F, 1.86F, true},
};

static inline float station_middle(loop_station station) {
    return (stations[station].from + stations[station].to) / 2;
}

// The ways to give a page work: what each is called, and the JavaScript that it stands for.
#pragma once

#include <stdbool.h>

typedef enum {
    // The same amount of work, eight ways.
    WAY_LONG,
    WAY_MICROTASKS,
    WAY_TIMEOUT,
    WAY_MESSAGE,
    WAY_YIELD,
    WAY_BACKGROUND,
    WAY_IDLE,
    WAY_WORKER,
    // These go on until they are stopped.
    WAY_HEAVY_FRAMES,
    WAY_SPIN,
    WAY_STARVE,
    WAY_COUNT,
    WAY_FIRST_ENDLESS = WAY_HEAVY_FRAMES,
} way;

typedef struct {
    const char *name; // of its action, and in the statistics
    const char *title;
    const char *lesson; // finishes the headline
    const char *code;   // `%s` stands for the milliseconds of one piece of work
    bool sliced;
    bool browser_only;
} way_info;

extern const way_info ways[WAY_COUNT];

// By the `how` of a row of the record.
way way_named(const char *name);

// A page's `performance`, and the entries that the page adds to it by itself.
#pragma once

#include "app/model/script/common/timeline/timeline.h"

void performance_install(engine *engine);

// slowness.c: long tasks, long animation frames and event timing
void slowness_note_task(engine *engine, const ll_span *task);
void slowness_note_event(engine *engine, event *event, ll_time began);

// script_timing.c: the `scripts` of a long animation frame
// A task or a script is worth naming from this length on.
#define NOTABLE_WORK (5 * LL_MS)
void script_timing_begin(engine *engine, JSValueConst function);
void script_timing_end(engine *engine);
// An array of those that have ended since the last call.
JSValue script_timing_take(engine *engine);

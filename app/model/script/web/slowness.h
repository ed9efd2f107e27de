// The entries that a window adds to its performance timeline by itself.
#pragma once

#include "app/model/script/common/timeline/timeline.h"

// slowness.c: long tasks, long animation frames and event timing
void slowness_note_task(engine *engine, const ll_span *task);
void slowness_note_event(engine *engine, event *event, ll_time began);

// script_timing.c: the `scripts` of a long animation frame
// A task or a script is worth naming from this length on.
#define NOTABLE_WORK (5 * LL_MS)
void script_timing_begin(engine *engine, JSValueConst function);
void script_timing_end(engine *engine);
// An array of those that have ended since the last call.
JSValueConst script_timing_take(scope *s);
extern const bind_class script_timing_class;

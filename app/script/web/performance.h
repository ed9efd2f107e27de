// A page's `performance`, and the entries that the page adds to it by itself.
#pragma once

#include "app/script/common/timeline/timeline.h"

void performance_install(engine *engine);

// slowness.c: long tasks, long animation frames and event timing
void slowness_note_task(engine *engine, const ll_span *task);
void slowness_note_event(engine *engine, event *event, ll_time began);

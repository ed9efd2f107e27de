// A track's spans as the events that Chromium would have recorded for them.
#pragma once

#include "app/trace/write/events.h"

// As events of the writer's thread.
void trace_write_tasks(trace_writer *writer, ll_track *track);

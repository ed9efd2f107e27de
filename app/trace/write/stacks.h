// A track's stacks as the profile that V8's sampler would have recorded for them.
#pragma once

#include "app/trace/write/events.h"

#define CATEGORY_SAMPLES "disabled-by-default-v8.cpu_profiler"

// The id of the root node, which stands for the empty stack in a profile without real stacks.
enum { TRACE_ROOT_NODE = 1 };

// For the writer's thread, before any samples.
void trace_begin_profile(trace_writer *writer);
void trace_write_stacks(trace_writer *writer, ll_track *track);

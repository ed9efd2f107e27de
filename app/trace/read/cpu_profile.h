// What V8's sampling profiler recorded for one thread: a whole .cpuprofile, or a trace's chunks.
#pragma once

#include "app/base/table.h"
#include "app/trace/read/functions.h"

typedef struct {
    ll_time at; // from `start`, until the profile is resolved
    union {
        int64_t node;
        const ll_stack *stack; // once it is resolved
    };
} cpu_sample;

// Zero it to start.
typedef struct {
    ll_time start, end; // on the trace's clock; `end` may be 0
    table nodes;        // by id
    table call_frames;  // by the hash of their text
    cpu_sample *samples;
    size_t count, timed, capacity; // how many have their node, and how many their time
} cpu_profile;

void cpu_profile_free(cpu_profile *profile);

// Takes `nodes`, `samples`, `timeDeltas`, `startTime` and `endTime`, and ignores any other member.
// Returns how many nodes and samples that added.
size_t cpu_profile_read_member(cpu_profile *profile, json_text key, json_text value);

// Once, at the end. Leaves the samples in order, with their stacks and with times that count from
// `origin`. The last one has an empty stack.
void cpu_profile_resolve(cpu_profile *profile, function_resolver *resolver, ll_record *record,
                         ll_time origin);

// A trace's time: a number of microseconds. What is negative counts as 0.
ll_time trace_read_time(json_text microseconds);

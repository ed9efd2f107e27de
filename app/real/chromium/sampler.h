// While a trace has call stacks, V8 interrupts the page every 0.1 ms to sample them, which slows a
// computation by a tenth or more. No client can change that period, and the Profiler domain, whose
// period can be set, gives nothing during a freeze. But Linux lets the wake-ups of one thread be
// late, so V8's sampling threads alone are made to sleep longer.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// For each such thread of that process: a sample every 2 ms, or else at V8's own rate.
// Elsewhere than on Linux, or without the right to, nothing changes.
void sampler_set_slow(pid_t renderer, bool is_slow);

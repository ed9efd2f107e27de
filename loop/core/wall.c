// The system's monotonic time. A flood of tasks asks for it millions of times a second, so there
// the processor's cycle counter, which is read in less than half the time, fills in between
// answers.
//
// The counter's rate is measured over one span of some 20 µs, and used for the next span alone. So
// the error is tens of nanoseconds, and below LONGEST_SPAN even if the counter jumps.
#include <time.h>

#include "loop/clock.h"
#include "loop/slow_path.h"

static ll_time system_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * LL_SECOND + now.tv_nsec;
}

#ifdef __x86_64__

enum { SPAN_TICKS = 1 << 16, READING_TICKS = 1 << 9, RATE_BITS = 24 };
#define LONGEST_SPAN (100 * LL_US)

typedef struct {
    uint64_t tick; // where the span began
    ll_time time;  // likewise; 0 if that is not known exactly
    uint64_t rate; // nanoseconds a tick, in fixed point; 0 if the system must be asked
    ll_time latest;
} counter_span;

static _Thread_local counter_span span;

static ll_time begin_span(uint64_t tick) {
    ll_time now = system_time();
    bool was_preempted = __builtin_ia32_rdtsc() - tick > READING_TICKS;
    bool measured = !was_preempted && span.time && now - span.time < LONGEST_SPAN;
    span.rate = measured ? ((uint64_t)(now - span.time) << RATE_BITS) / (tick - span.tick) : 0;
    span.tick = tick;
    span.time = was_preempted ? 0 : now;
    return now;
}

static ll_time not_backwards(ll_time now) {
    span.latest = ll_time_max(span.latest, now);
    return span.latest;
}

LL_SLOW_PATH static ll_time ask_system(uint64_t tick) {
    return not_backwards(tick - span.tick < SPAN_TICKS ? system_time() : begin_span(tick));
}

ll_time ll_wall_now(void) {
    uint64_t tick = __builtin_ia32_rdtsc();
    uint64_t ticks = tick - span.tick;
    if (ticks < SPAN_TICKS && span.rate) {
        return not_backwards(span.time + (ll_time)(ticks * span.rate >> RATE_BITS));
    }
    return ask_system(tick);
}

#else

ll_time ll_wall_now(void) {
    return system_time();
}

#endif

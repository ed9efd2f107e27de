// A sampling profiler. It looks whenever the script is charged for time, which on the virtual clock
// is the only way that time passes, and on the real one happens every 10,000 steps. It takes no
// step and charges nothing, so a run is the same with it as without.
#include "app/model/script/stacks/sampler.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/extensions.h"
#include "app/model/script/stacks/origins.h"

// Between two samples: a share of the running job's age, within these bounds.
#define SHORTEST_INTERVAL (250 * LL_US)
#define STEADY_INTERVAL LL_MS // the shortest, while the stack stays the same
#define LONGEST_REAL_INTERVAL (5 * LL_MS)
// A minute of busy-waiting takes the virtual clock some milliseconds, which samples would double.
#define LONGEST_VIRTUAL_INTERVAL (200 * LL_MS)
enum { SAMPLES_A_JOB = 64 };
// Each call on the stack adds this much, so that a deep one is not sampled all the time.
#define INTERVAL_PER_CALL (10 * LL_US)
// On the real clock, longer than this with no charge is one long built-in, whose caller may be
// gone.
#define LONGEST_SILENCE (5 * LL_MS)

typedef struct {
    engine *engine;
    ll_time interval, least_interval;
    ll_time unsampled; // that the script has spent since the last sample
    ll_time charged_until;
    ll_time sampled_until;
    const ll_stack *last;
} sampler;

static const ll_stack *read_stack(const sampler *self, ll_record *record, size_t *calls) {
    char *trace = engine_backtrace(self->engine);
    const ll_stack *stack = NULL;
    for (const char *line = trace ? trace + strlen(trace) : NULL; line != trace; ++*calls) {
        do {
            line--;
        } while (line > trace && line[-1] != '\n');
        const ll_function *function = origin_function(self->engine, line);
        // The host's own functions under the script's, and nameless ones anywhere, say nothing.
        if (function && (function->kind != LL_CODE_BUILT_IN || (stack && *function->name))) {
            stack = ll_record_stack(record, stack, function);
        }
    }
    free(trace);
    return stack;
}

static const ll_stack *common_caller(const ll_stack *a, const ll_stack *b) {
    while (a && b && a != b) {
        if (a->depth > b->depth) {
            a = a->caller;
        } else {
            b = b->caller;
        }
    }
    return a == b ? a : NULL;
}

static bool is_virtual(ll_loop *loop) {
    return ll_clock_kind_of(ll_loop_clock(loop)) == LL_CLOCK_VIRTUAL;
}

static void take_sample(sampler *self, ll_loop *loop, ll_time end, bool was_silent) {
    ll_track *track = ll_loop_track(loop);
    ll_record *record = ll_track_record(track);
    ll_span spans[LL_TRACK_DEPTH];
    size_t depth = ll_track_open_spans(track, ll_loop_now(loop), spans);
    bool forced = depth > 0 && ll_span_is_forced(&spans[depth - 1]);
    depth -= forced;
    ll_time job_start = depth > 0 ? spans[depth - 1].start : end;
    ll_time start = ll_time_max(end - self->unsampled, job_start);

    size_t calls = 0;
    const ll_stack *stack = read_stack(self, record, &calls);
    const ll_stack *before = self->sampled_until >= job_start ? self->last : NULL;
    if (forced) {
        const ll_function layout = {.name = LL_FORCED_LAYOUT, .kind = LL_CODE_LAYOUT};
        if (stack && stack->function->kind == LL_CODE_BUILT_IN) {
            stack = stack->caller;
        }
        stack = ll_record_stack(record, stack, ll_record_function(record, &layout));
    }
    ll_track_set_stack(track, start, was_silent ? common_caller(before, stack) : stack);
    ll_track_set_stack(track, end, NULL);

    self->least_interval = stack == self->last
                               ? ll_time_min(2 * self->least_interval, STEADY_INTERVAL)
                               : SHORTEST_INTERVAL;
    self->last = stack;
    self->sampled_until = end;
    self->unsampled = 0;
    self->interval =
        ll_time_min((end - job_start) / SAMPLES_A_JOB,
                    is_virtual(loop) ? LONGEST_VIRTUAL_INTERVAL : LONGEST_REAL_INTERVAL);
    self->interval =
        ll_time_max(self->interval, self->least_interval) + (ll_time)calls * INTERVAL_PER_CALL;
}

static void on_charge(void *context, ll_time cost) {
    sampler *self = context;
    if (engine_depth(self->engine) == 0) {
        self->interval = self->least_interval;
        return;
    }
    ll_loop *loop = engine_setup(self->engine)->loop;
    ll_time end = ll_loop_now(loop);
    ll_time spent = end - self->charged_until;
    if (is_virtual(loop)) {
        if (spent > 0) { // time has passed outside the script, so this is another job
            self->interval = self->least_interval;
        }
        spent = cost;
        end += cost;
    }
    self->charged_until = end;
    self->unsampled += spent;
    if (self->unsampled >= self->interval && !engine_is_stopping(self->engine)) {
        // A large charge is for the work that has just been done, so that has its caller.
        take_sample(self, loop, end, spent > LONGEST_SILENCE && cost < spent / 100);
    }
}

static void release(engine *engine, void *state) {
    (void)state;
    ll_loop_observe_charges(engine_setup(engine)->loop, NULL, NULL);
}

void sampler_attach(engine *engine) {
    static const char key;
    sampler *self = engine_state(engine, &key, sizeof *self, release);
    *self = (sampler){
        .engine = engine, .interval = SHORTEST_INTERVAL, .least_interval = SHORTEST_INTERVAL};
    ll_loop_observe_charges(engine_setup(engine)->loop, on_charge, self);
}

// Random programs, from fixed seeds, against what must hold for every one of them.
#include <stdlib.h>
#include <string.h>

#include "tests/loop/fixture.h"

enum { SEEDS = 150, MOST_JOBS = 400 };

// A job's side of the checks runs on the loop's thread, so it only notes what is broken.
static struct {
    uint64_t random;
    probe *jobs[MOST_JOBS];
    size_t count;
    bool cancelled[MOST_JOBS];
    uint64_t last_order[LL_QUEUE_COUNT];
    uint64_t history; // a hash of what ran, and when
    const char *broken;
} program;

static void act(probe *self);

static void add_job(fixture *w, bool from_outside) {
    static const double costs[] = {0, 0, 0.2, 1, 6, 30, 70};
    if (program.count == MOST_JOBS) {
        return;
    }
    probe *made = program.jobs[program.count++] =
        fixture_probe(w, "", costs[random_below(&program.random, 7)], act);
    ll_time delay = (ll_time)random_below(&program.random, 4) * 7 * LL_MS;
    ll_priority priority = (ll_priority)random_below(&program.random, 3);
    switch (from_outside ? 7 + random_below(&program.random, 2)
                         : random_below(&program.random, 8)) {
    case 0:
    case 1:
        ll_loop_queue_microtask(w->loop, &made->job);
        break;
    case 2:
        ll_set_timeout(w->loop, &made->job, delay);
        break;
    case 3:
        ll_post_task(w->loop, &made->job, priority, delay);
        break;
    case 4:
        ll_post_continuation(w->loop, &made->job, priority);
        break;
    case 5:
        ll_request_animation_frame(w->loop, &made->job);
        break;
    case 6:
        ll_request_idle(w->loop, &made->job, delay);
        break;
    case 7:
        ll_loop_post(w->loop, &made->job, LL_QUEUE_MESSAGE);
        break;
    default:
        made->input.at = ll_loop_now(w->loop);
        made->input.gesture = program.count;
        ll_post_input(w->loop, &made->input);
    }
}

static void act(probe *self) {
    program.history = program.history * 31 + (uint64_t)self->ran_at + self->job.order;
    for (size_t more = random_below(&program.random, 3); more > 0; more--) {
        add_job(self->fixture, false);
    }
    size_t victim = random_below(&program.random, program.count * 4);
    if (victim < program.count && ll_job_is_pending(&program.jobs[victim]->job)) {
        ll_loop_cancel(self->fixture->loop, &program.jobs[victim]->job);
        program.cancelled[victim] = true;
    }
}

static void check_start(void *context, ll_job_event event, const ll_job *job) {
    fixture *w = context;
    if (event != LL_JOB_STARTS) {
        return;
    }
    ll_status status;
    ll_loop_status(w->loop, &status);
    if (job->queue != LL_QUEUE_MICROTASK && status.queues[LL_QUEUE_MICROTASK].count > 0) {
        program.broken = "a task started before the microtasks were drained";
    }
    if (status.depth == 1 && job->queue != LL_QUEUE_INPUT &&
        status.queues[LL_QUEUE_INPUT].count > 0) {
        program.broken = "a task went ahead of input";
    }
    if (job->order < program.last_order[job->queue] || status.now < job->ready_at) {
        program.broken = "a job ran out of turn, or early";
    }
    program.last_order[job->queue] = job->order;
}

static void check_record(fixture *w) {
    ll_time now = ll_loop_now(w->loop);
    ll_spans tasks = ll_track_read(ll_record_main_track(w->record), 0, (ll_range){0, now, now, 0});
    ll_time blocking = 0;
    for (size_t i = 0; i < tasks.count; i++) {
        assert_true(i == 0 || tasks.items[i].start >= tasks.items[i - 1].end);
        blocking += ll_time_max(0, tasks.items[i].busy - LL_LONG_TASK);
    }
    assert_int_equal(fixture_metrics(w).blocking, blocking);
    assert_int_equal(fixture_metrics(w).missed, 0);
    free(tasks.items);
}

// The test lets time pass in steps of `stride`, as slow motion does.
static uint64_t run_program(uint64_t seed, int stride_ms) {
    memset(&program, 0, sizeof program);
    program.random = seed;
    fixture *w = fixture_create(seed % 2 ? 60 : 144);
    ll_loop_observe(w->loop, check_start, w);
    for (int ms = 0; ms < 600; ms += stride_ms) {
        fixture_run_to(w, ms);
        if (ms % 30 == 0) {
            add_job(w, true);
        }
    }
    assert_true(ll_clock_advance(w->clock, LL_NEVER, LL_NEVER));
    if (program.broken) {
        fail_msg("seed %d: %s", (int)seed, program.broken);
    }
    for (size_t i = 0; i < program.count; i++) {
        assert_int_equal(program.jobs[i]->runs, !program.cancelled[i]);
        assert_int_equal(program.jobs[i]->releases, 1);
    }
    check_record(w);
    fixture_destroy(w);
    return program.history;
}

static void every_program_keeps_the_rules_and_repeats_at_any_pace(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        assert_int_equal(run_program(seed, 30), run_program(seed, 3));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_program_keeps_the_rules_and_repeats_at_any_pace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

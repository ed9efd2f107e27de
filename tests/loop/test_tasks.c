// Tasks, microtasks, timers and interrupts.
#include "tests/loop/fixture.h"

static void queue_microtask(probe *self, const char *name, void (*then)(probe *)) {
    ll_loop_queue_microtask(self->fixture->loop, &fixture_probe(self->fixture, name, 0, then)->job);
}

static probe *set_timeout(fixture *w, const char *name, double ms, void (*then)(probe *)) {
    probe *timer = fixture_probe(w, name, 0, then);
    ll_set_timeout(w->loop, &timer->job, ll_time_from_ms(ms));
    return timer;
}

static void queue_nested(probe *self) {
    queue_microtask(self, "nested", NULL);
}

static void queue_two(probe *self) {
    queue_microtask(self, "m1", queue_nested);
    queue_microtask(self, "m2", NULL);
    fixture_note(self->fixture, "end");
}

static void a_checkpoint_drains_between_tasks(void **state) {
    fixture *w = *state;
    fixture_post(w, "a", 1, queue_two);
    fixture_post(w, "b", 0, NULL);
    fixture_run_to(w, 10);
    assert_string_equal(w->log, "a end m1 m2 nested b");
}

static void queue_and_check(probe *self) {
    queue_microtask(self, "inner", NULL);
    ll_loop_checkpoint(self->fixture->loop);
    fixture_note(self->fixture, "after");
}

static void queue_checker(probe *self) {
    queue_microtask(self, "outer", queue_and_check);
}

static void checkpoints_do_not_nest(void **state) {
    fixture *w = *state;
    fixture_post(w, "task", 0, queue_checker);
    fixture_run_to(w, 10);
    assert_string_equal(w->log, "task outer after inner");
}

static void timers_fire_by_time_then_by_age(void **state) {
    fixture *w = *state;
    set_timeout(w, "late", 30, NULL);
    probe *first = set_timeout(w, "first", 10, NULL);
    set_timeout(w, "second", 10, NULL);
    set_timeout(w, "zero", 0, NULL);
    ll_set_timeout(w->loop, &fixture_probe(w, "never", 0, NULL)->job, LL_NEVER);
    fixture_run_to(w, 1e9);
    assert_string_equal(w->log, "zero first second late");
    assert_int_equal(first->ran_at, 10 * LL_MS);
}

static void cancel_other(probe *self) {
    ll_loop_cancel(self->fixture->loop, &self->other->job);
}

static void a_timer_can_be_cancelled_until_it_runs(void **state) {
    fixture *w = *state;
    probe *first = set_timeout(w, "first", 5, cancel_other);
    first->other = set_timeout(w, "twin", 5, NULL);
    fixture_run_to(w, 50);
    assert_string_equal(w->log, "first");
    assert_int_equal(first->other->releases, 1);
}

static void chain_seven(probe *self) {
    if (self->runs < 7) {
        ll_set_timeout(self->fixture->loop, &self->job, 0);
    }
}

static void the_seventh_nested_timer_is_clamped(void **state) {
    fixture *w = *state;
    probe *timer = set_timeout(w, "", 0, chain_seven);
    fixture_run_to(w, 3.9);
    assert_int_equal(timer->runs, 6);
    fixture_run_to(w, 4.2);
    assert_int_equal(timer->runs, 7);
    assert_int_equal(timer->releases, 1);
}

static void an_interval_keeps_its_beat_and_skips_what_it_missed(void **state) {
    fixture *w = *state;
    probe *interval = fixture_probe(w, "", 0, NULL);
    ll_set_interval(w->loop, &interval->job, 10 * LL_MS);
    fixture_post(w, "", 47, NULL);
    fixture_run_to(w, 49);
    assert_int_equal(interval->runs, 1);
    fixture_run_to(w, 51);
    assert_int_equal(interval->runs, 2);
    assert_int_equal(interval->ran_at, 50 * LL_MS);
}

static void an_interval_can_clear_itself(void **state) {
    fixture *w = *state;
    probe *interval = fixture_probe(w, "tick", 0, cancel_other);
    interval->other = interval;
    ll_set_interval(w->loop, &interval->job, LL_MS);
    fixture_run_to(w, 50);
    assert_string_equal(w->log, "tick");
    assert_int_equal(interval->releases, 1);
}

static void set_zero_timer(probe *self) {
    set_timeout(self->fixture, "z", 0, NULL);
}

// The orders of these two were recorded in Chromium 156.
static void a_zero_timer_overtakes_one_that_fell_due_in_the_same_task(void **state) {
    fixture *w = *state;
    set_timeout(w, "ten", 10, NULL);
    fixture_post(w, "", 30, set_zero_timer);
    fixture_run_to(w, 50);
    assert_string_equal(w->log, "z ten");
}

static void due_timers_let_another_task_in_after_three(void **state) {
    fixture *w = *state;
    for (int i = 0; i < 8; i++) {
        set_timeout(w, "t", 10, set_zero_timer);
    }
    fixture_post(w, "", 30, NULL);
    fixture_run_to(w, 50);
    assert_string_equal(w->log, "t t t t z t t t z t z z z z z z");
}

static void starve(probe *self) {
    ll_loop_queue_microtask(self->fixture->loop, &self->job);
}

static void an_interrupt_ends_starvation_and_runs_its_control_job_first(void **state) {
    fixture *w = *state;
    probe *endless = fixture_post(w, "", 0.01, starve);
    set_timeout(w, "timer", 1, NULL);
    fixture_run_to(w, 200);
    assert_string_equal(w->log, "");
    ll_loop_interrupt(w->loop, &fixture_probe(w, "control", 0, NULL)->job);
    fixture_run_to(w, 300);
    assert_string_equal(w->log, "control timer");
    assert_int_equal(endless->releases, 1);
    assert_ms(fixture_metrics(w).blocking, 150, 0.02);
}

static void the_status_tells_a_waiting_timer_from_a_due_one(void **state) {
    fixture *w = *state;
    set_timeout(w, "later", 500, NULL);
    set_timeout(w, "due", 5, NULL);
    fixture_post(w, "busy", 100, NULL);
    fixture_run_to(w, 50);
    ll_status status;
    ll_loop_status(w->loop, &status);
    assert_int_equal(status.depth, 1);
    assert_string_equal(status.open[0].name, "busy");
    assert_int_equal(status.open[0].busy, 50 * LL_MS);
    assert_int_equal(status.queues[LL_QUEUE_TIMER].count, 1);
    assert_string_equal(status.queues[LL_QUEUE_TIMER].jobs[0].name, "due");
    assert_int_equal(status.waiting.count, 1);
    assert_string_equal(status.waiting.jobs[0].name, "later");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_checkpoint_drains_between_tasks),
        FIXTURE_TEST(checkpoints_do_not_nest),
        FIXTURE_TEST(timers_fire_by_time_then_by_age),
        FIXTURE_TEST(a_timer_can_be_cancelled_until_it_runs),
        FIXTURE_TEST(the_seventh_nested_timer_is_clamped),
        FIXTURE_TEST(an_interval_keeps_its_beat_and_skips_what_it_missed),
        FIXTURE_TEST(an_interval_can_clear_itself),
        FIXTURE_TEST(a_zero_timer_overtakes_one_that_fell_due_in_the_same_task),
        FIXTURE_TEST(due_timers_let_another_task_in_after_three),
        FIXTURE_TEST(an_interrupt_ends_starvation_and_runs_its_control_job_first),
        FIXTURE_TEST(the_status_tells_a_waiting_timer_from_a_due_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

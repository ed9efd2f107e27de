// Priorities, continuations, idle periods and workers.
#include "tests/loop/fixture.h"

static probe *post(fixture *w, const char *name, ll_priority priority) {
    probe *task = fixture_probe(w, name, 0, NULL);
    ll_post_task(w->loop, &task->job, priority, 0);
    return task;
}

static void a_continuation_ranks_just_above_its_priority(void **state) {
    fixture *w = *state;
    post(w, "background", LL_BACKGROUND);
    post(w, "visible", LL_USER_VISIBLE);
    ll_set_timeout(w->loop, &fixture_probe(w, "timer", 0, NULL)->job, 0);
    post(w, "blocking", LL_USER_BLOCKING);
    ll_post_continuation(w->loop, &fixture_probe(w, "background+", 0, NULL)->job, LL_BACKGROUND);
    ll_post_continuation(w->loop, &fixture_probe(w, "visible+", 0, NULL)->job, LL_USER_VISIBLE);
    ll_post_continuation(w->loop, &fixture_probe(w, "blocking+", 0, NULL)->job, LL_USER_BLOCKING);
    fixture_run_to(w, 10);
    assert_string_equal(w->log, "blocking+ blocking visible+ visible timer background+ background");
}

static void a_task_keeps_its_age_when_its_priority_changes(void **state) {
    fixture *w = *state;
    probe *a = post(w, "a", LL_BACKGROUND);
    post(w, "b", LL_USER_VISIBLE);
    probe *c = post(w, "c", LL_BACKGROUND);
    post(w, "d", LL_USER_VISIBLE);
    probe *delayed = fixture_probe(w, "delayed", 0, NULL);
    ll_post_task(w->loop, &delayed->job, LL_BACKGROUND, 5 * LL_MS);
    ll_post_task(w->loop, &fixture_probe(w, "e", 0, NULL)->job, LL_USER_VISIBLE, 5 * LL_MS);
    ll_set_priority(w->loop, &c->job, LL_USER_VISIBLE);
    ll_set_priority(w->loop, &a->job, LL_USER_VISIBLE);
    ll_set_priority(w->loop, &delayed->job, LL_USER_BLOCKING);
    fixture_run_to(w, 10);
    assert_string_equal(w->log, "a b c d delayed e");
}

static void yield_again(probe *self) {
    ll_post_continuation(self->fixture->loop, &self->job, LL_USER_VISIBLE);
}

static void continuations_hold_frames_back_for_100_ms_but_not_input(void **state) {
    fixture *w = *state;
    probe *animation = fixture_animate(w);
    fixture_run_to(w, 1);
    fixture_post(w, "", 5, yield_again);
    fixture_run_to(w, 100);
    assert_int_equal(animation->runs, 1);
    fixture_run_to(w, 152);
    assert_int_equal(animation->runs, 2);
    probe *click = fixture_input(w, "click", 0, NULL);
    fixture_run_to(w, 160);
    assert_in_range(click->ran_at, 152 * LL_MS, 157 * LL_MS);
    assert_int_equal(animation->runs, 3);
}

static void idle_again(probe *self) {
    self->ran_at = ll_idle_deadline(self->fixture->loop);
    ll_request_idle(self->fixture->loop, &self->job, 0);
}

static void an_idle_period_lasts_50_ms_or_until_the_next_timer(void **state) {
    fixture *w = *state;
    probe *idle = fixture_probe(w, "idle", 0, idle_again);
    ll_request_idle(w->loop, &idle->job, 0);
    post(w, "background", LL_BACKGROUND);
    ll_set_timeout(w->loop, &fixture_probe(w, "timer", 0, NULL)->job, 70 * LL_MS);
    fixture_run_to(w, 40);
    assert_ms(idle->ran_at, 50, 0.02);
    fixture_run_to(w, 60);
    assert_int_equal(idle->ran_at, 70 * LL_MS);
    fixture_run_to(w, 80);
    assert_string_equal(w->log, "background idle idle timer idle");
}

static void an_animating_page_has_one_idle_period_a_frame(void **state) {
    fixture *w = *state;
    probe *animation = fixture_animate(w);
    probe *idle = fixture_probe(w, "", 1, idle_again);
    ll_request_idle(w->loop, &idle->job, 0);
    fixture_run_to(w, 995);
    assert_int_equal(idle->runs, animation->runs);
    assert_int_equal(idle->ran_at, LL_SECOND);
}

static void post_again(probe *self) {
    ll_loop_post(self->fixture->loop, &self->job, LL_QUEUE_MESSAGE);
}

static void a_timeout_forces_an_idle_callback_on_a_busy_loop(void **state) {
    fixture *w = *state;
    fixture_post(w, "", 4, post_again);
    probe *patient = fixture_probe(w, "patient", 0, NULL);
    probe *pressed = fixture_probe(w, "pressed", 0, NULL);
    ll_request_idle(w->loop, &patient->job, 0);
    ll_request_idle(w->loop, &pressed->job, 30 * LL_MS);
    fixture_run_to(w, 200);
    assert_string_equal(w->log, "pressed");
    assert_true(pressed->job.timed_out);
    assert_in_range(pressed->ran_at, 30 * LL_MS, 38 * LL_MS);
}

static void run_worker(void *loop) {
    ll_loop_run(loop);
}

static void work_and_answer(ll_loop *worker, ll_job *job) {
    probe *self = (probe *)job;
    ll_loop_spend(worker, 300 * LL_MS);
    ll_loop_post(self->fixture->loop, &self->other->job, LL_QUEUE_MESSAGE);
}

static void a_worker_runs_beside_the_page_in_virtual_time(void **state) {
    fixture *w = *state;
    fixture_animate(w);
    ll_loop *worker = ll_loop_create(&ll_browser_policy, w->clock,
                                     ll_record_open_track(w->record, LL_TRACK_WORKER, "worker"));
    probe *task = fixture_probe(w, "", 0, NULL);
    task->job.run = work_and_answer;
    task->other = fixture_probe(w, "answer", 0, NULL);
    ll_loop_post_at(worker, &task->job, LL_QUEUE_MESSAGE, 5 * LL_MS);
    assert_true(ll_seat_spawn(ll_loop_seat(worker), run_worker, worker));
    fixture_run_to(w, 500);
    ll_seat_join(ll_loop_seat(worker), NULL);
    ll_loop_destroy(worker);
    assert_int_equal(task->other->ran_at, 305 * LL_MS);
    assert_int_equal(fixture_metrics(w).dropped, 0);
    assert_int_equal(fixture_metrics(w).long_tasks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_continuation_ranks_just_above_its_priority),
        FIXTURE_TEST(a_task_keeps_its_age_when_its_priority_changes),
        FIXTURE_TEST(continuations_hold_frames_back_for_100_ms_but_not_input),
        FIXTURE_TEST(an_idle_period_lasts_50_ms_or_until_the_next_timer),
        FIXTURE_TEST(an_animating_page_has_one_idle_period_a_frame),
        FIXTURE_TEST(a_timeout_forces_an_idle_callback_on_a_busy_loop),
        FIXTURE_TEST(a_worker_runs_beside_the_page_in_virtual_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

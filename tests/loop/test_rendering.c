// Vsync, update-the-rendering, input, and the hidden page.
#include <stdlib.h>

#include "tests/loop/fixture.h"

static probe *request_frame(fixture *w, const char *name, double cost_ms, void (*then)(probe *)) {
    probe *callback = fixture_probe(w, name, cost_ms, then);
    ll_request_animation_frame(w->loop, &callback->job);
    return callback;
}

static bool note_step(void *context, ll_render_step step) {
    static const char *const names[] = {"resize", "scroll", "media",     "animations",
                                        "style",  "layout", "observers", "paint"};
    fixture_note(context, names[step]);
    return false;
}

static void queue_microtask(probe *self) {
    ll_loop_queue_microtask(self->fixture->loop,
                            &fixture_probe(self->fixture, "microtask", 0, NULL)->job);
}

static void the_steps_come_in_the_standards_order_and_only_at_vsync(void **state) {
    fixture *w = *state;
    ll_set_document(w->loop, &(ll_document_hooks){w, note_step, NULL});
    fixture_run_to(w, 1);
    request_frame(w, "a", 0, queue_microtask);
    request_frame(w, "b", 0, NULL);
    fixture_run_to(w, 16.6);
    assert_string_equal(w->log, "");
    fixture_run_to(w, 100);
    assert_string_equal(
        w->log, "resize scroll media animations a microtask b style layout observers paint");
}

static void keep_frame_time(probe *self) {
    self->ran_at = ll_frame_time(self->fixture->loop);
}

static void request_nested(probe *self) {
    keep_frame_time(self);
    self->other = request_frame(self->fixture, "nested", 0, keep_frame_time);
}

static void callbacks_share_a_timestamp_and_nested_ones_wait(void **state) {
    fixture *w = *state;
    fixture_run_to(w, 1);
    probe *first = request_frame(w, "a", 5, request_nested);
    probe *second = request_frame(w, "b", 0, keep_frame_time);
    fixture_run_to(w, 100);
    assert_ms(first->ran_at, 16.667, 0.001);
    assert_int_equal(second->ran_at, first->ran_at);
    assert_ms(first->other->ran_at, 33.333, 0.001);
}

static void missed_frames_are_dropped_and_not_replayed(void **state) {
    fixture *w = *state;
    probe *animation = fixture_animate(w);
    fixture_run_to(w, 500);
    fixture_post(w, "", 250, NULL);
    fixture_run_to(w, 2000.001);
    ll_metrics metrics = fixture_metrics(w);
    assert_int_equal(metrics.dropped, 15);
    assert_int_equal(metrics.presented, 105);
    assert_int_equal(metrics.missed, 0);
    assert_int_equal(metrics.long_tasks, 1);
    assert_int_equal(metrics.blocking, 200 * LL_MS);
    assert_ms(metrics.longest_gap, 266.667, 0.01);
    // The late frame, and the one of the interval that it ends in.
    assert_int_equal(animation->runs, 107);
}

static void a_waiting_task_goes_before_the_frame_that_catches_up(void **state) {
    fixture *w = *state;
    probe *animation = fixture_animate(w);
    fixture_run_to(w, 90);
    int before = animation->runs;
    for (int i = 0; i < 4; i++) {
        ll_post_task(w->loop, &fixture_probe(w, "", 50, NULL)->job, LL_BACKGROUND, 0);
    }
    fixture_run_to(w, 280);
    assert_int_equal(animation->runs - before, 3);
}

static void an_idle_page_drops_nothing_and_lets_the_clock_rest(void **state) {
    fixture *w = *state;
    request_frame(w, "", 0, NULL);
    fixture_run_to(w, 100);
    fixture_post(w, "", 400, NULL);
    assert_true(ll_clock_advance(w->clock, LL_NEVER, LL_NEVER));
    assert_int_equal(ll_loop_now(w->loop), 500 * LL_MS);
    assert_int_equal(fixture_metrics(w).dropped, 0);
    assert_int_equal(fixture_metrics(w).presented, 1);
}

static void input_goes_first_and_is_timed_to_its_paint(void **state) {
    fixture *w = *state;
    fixture_animate(w);
    fixture_run_to(w, 500);
    fixture_post(w, "busy", 250, NULL);
    ll_post_task(w->loop, &fixture_probe(w, "urgent", 0, NULL)->job, LL_USER_BLOCKING, LL_MS);
    fixture_run_to(w, 600);
    fixture_input(w, "click", 2, NULL);
    fixture_input(w, "key", 0, NULL);
    fixture_run_to(w, 1000);
    assert_string_equal(w->log, "busy click key urgent");
    ll_interactions list = ll_record_interactions(w->record, (ll_range){0, LL_NEVER, LL_SECOND, 0});
    assert_int_equal(list.count, 2);
    assert_ms(list.items[0].started, 750, 0.001);
    assert_ms(list.items[0].handled, 752, 0.001);
    assert_ms(list.items[0].painted, 766.667, 0.001);
    assert_int_equal(fixture_metrics(w).inp, 168 * LL_MS);
    free(list.items);
}

static void change_the_page(probe *self) {
    ll_request_rendering(self->fixture->loop);
    self->other = fixture_probe(self->fixture, "urgent", 0, NULL);
    ll_post_task(self->fixture->loop, &self->other->job, LL_USER_BLOCKING, 0);
}

static void tasks_are_held_for_the_frame_that_answers_a_click(void **state) {
    fixture *w = *state;
    fixture_run_to(w, 2);
    probe *click = fixture_input(w, "click", 0, change_the_page);
    fixture_run_to(w, 100);
    assert_in_range(click->other->ran_at, 16667 * LL_US, 18 * LL_MS);
}

static bool take_in(ll_input *input, const ll_input *next) {
    input->job.name = next->job.name;
    return true;
}

static probe *move_pointer(fixture *w, const char *name) {
    probe *move = fixture_probe(w, name, 0, NULL);
    move->input.at = ll_loop_now(w->loop);
    move->input.continuous = true;
    move->input.absorb = take_in;
    ll_post_input(w->loop, &move->input);
    return move;
}

static void pointer_moves_coalesce_and_wait_for_the_frame(void **state) {
    fixture *w = *state;
    fixture_run_to(w, 1);
    probe *first = move_pointer(w, "move1");
    fixture_run_to(w, 5);
    assert_int_equal(move_pointer(w, "move2")->releases, 1);
    fixture_run_to(w, 20);
    assert_ms(first->ran_at, 16.667, 0.001);
    move_pointer(w, "move3");
    fixture_input(w, "click", 0, NULL);
    move_pointer(w, "move4");
    fixture_run_to(w, 21);
    assert_string_equal(w->log, "move2 move3 click");
    assert_int_equal(fixture_metrics(w).interactions, 0);
    fixture_run_to(w, 100);
    assert_string_equal(w->log, "move2 move3 click move4");
    assert_int_equal(fixture_metrics(w).interactions, 1);
}

static void a_hidden_page_gets_no_frames_and_slow_timers(void **state) {
    fixture *w = *state;
    probe *animation = fixture_animate(w);
    probe *interval = fixture_probe(w, "", 0, NULL);
    fixture_run_to(w, 90);
    ll_set_hidden(w->loop, true);
    ll_set_interval(w->loop, &interval->job, 10 * LL_MS);
    int frames = animation->runs;
    fixture_run_to(w, 3500);
    assert_int_equal(animation->runs, frames);
    assert_int_equal(interval->runs, 3);
    assert_int_equal(interval->ran_at, 3 * LL_SECOND);
    ll_set_hidden(w->loop, false);
    fixture_run_to(w, 3600);
    assert_int_equal(animation->runs, frames + 6);
    assert_int_equal(fixture_metrics(w).dropped, 0);
}

static void vsync_follows_a_real_display(void **state) {
    fixture *w = *state;
    ll_display_align(w->display, 20 * LL_MS, 5 * LL_MS);
    assert_int_equal(ll_display_next_vsync(w->display, 10 * LL_MS), 20 * LL_MS);
    ll_display_align(w->display, 28 * LL_MS, 5 * LL_MS); // the other refresh of a faster display
    assert_int_equal(ll_display_next_vsync(w->display, 10 * LL_MS), 20 * LL_MS);
}

static void a_compositor_that_sleeps_misses_frames_and_the_page_drops_none(void **state) {
    fixture *w = *state;
    fixture_animate(w);
    fixture_run_to(w, 105);
    ll_clock_release(w->clock, LL_CLOCK_REAL);
    while (ll_loop_now(w->loop) < 300 * LL_MS) {
    }
    ll_clock_advance(w->clock, ll_loop_now(w->loop), LL_NEVER);
    assert_true(fixture_metrics(w).missed >= 10);
    assert_int_equal(fixture_metrics(w).dropped, 0);
}

// The compositor looks only when the frame is done, at vsyncs from before that.
static void a_late_compositor_shows_no_frame_before_its_commit(void **state) {
    (void)state;
    fixture *w = fixture_create(10);
    probe *frame = fixture_probe(w, "", 120, NULL);
    ll_request_animation_frame(w->loop, &frame->job);
    fixture_run_to(w, 1);
    ll_clock_release(w->clock, LL_CLOCK_REAL);
    ll_track *track = ll_record_main_track(w->record);
    while (ll_track_tasks(track) == 0) {
    }
    ll_clock_advance(w->clock, LL_NEVER, LL_NEVER);
    ll_time now = ll_loop_now(w->loop);
    ll_frame_runs runs = ll_record_frames(w->record, (ll_range){0, now, now, 0});
    assert_int_equal(runs.items[runs.count - 1].outcome, LL_FRAME_PRESENTED);
    assert_true(runs.items[runs.count - 1].end >= 120 * LL_MS);
    free(runs.items);
    fixture_destroy(w);
}

static void quit(probe *self) {
    ll_loop_quit(self->fixture->loop);
}

static void vsync_stops_with_a_loop_that_quit_owing_a_frame(void **state) {
    fixture *w = *state;
    fixture_animate(w);
    fixture_post(w, "", 100, quit);
    assert_true(ll_clock_advance(w->clock, 3600 * LL_SECOND, LL_NEVER));
    assert_in_range(fixture_metrics(w).dropped, 5, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_steps_come_in_the_standards_order_and_only_at_vsync),
        FIXTURE_TEST(callbacks_share_a_timestamp_and_nested_ones_wait),
        FIXTURE_TEST(missed_frames_are_dropped_and_not_replayed),
        FIXTURE_TEST(a_waiting_task_goes_before_the_frame_that_catches_up),
        FIXTURE_TEST(an_idle_page_drops_nothing_and_lets_the_clock_rest),
        FIXTURE_TEST(input_goes_first_and_is_timed_to_its_paint),
        FIXTURE_TEST(tasks_are_held_for_the_frame_that_answers_a_click),
        FIXTURE_TEST(pointer_moves_coalesce_and_wait_for_the_frame),
        FIXTURE_TEST(a_hidden_page_gets_no_frames_and_slow_timers),
        FIXTURE_TEST(vsync_follows_a_real_display),
        cmocka_unit_test(a_late_compositor_shows_no_frame_before_its_commit),
        FIXTURE_TEST(vsync_stops_with_a_loop_that_quit_owing_a_frame),
        FIXTURE_TEST(a_compositor_that_sleeps_misses_frames_and_the_page_drops_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

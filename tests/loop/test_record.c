// The record under floods, and the figures that come from it.
#include <stdlib.h>
#include <string.h>

#include "tests/loop/fixture.h"

static ll_track *main_track(const fixture *w) {
    return ll_record_main_track(w->record);
}

static void add_task(ll_track *track, const char *name, ll_time start, ll_time length) {
    ll_track_begin(track, &(ll_span){.start = start, .name = name});
    ll_track_end(track, start + length);
}

static void a_flood_does_not_push_out_the_last_minute(void **state) {
    ll_track *track = main_track(*state);
    add_task(track, "landmark", 0, 80 * LL_MS);
    ll_time end = 60 * LL_SECOND;
    uint64_t tasks = 1;
    for (ll_time at = 80 * LL_MS; at < end; at += 20 * LL_US, tasks++) {
        add_task(track, "flood", at, 10 * LL_US);
    }
    assert_int_equal(ll_track_kept_from(track), 0);
    ll_spans spans = ll_track_read(track, 0, (ll_range){0, end, end, end / 1000});
    assert_in_range(spans.count, 900, 2000);
    assert_string_equal(spans.items[0].name, "landmark");
    uint64_t counted = 0;
    ll_time busy = 0;
    for (size_t i = 0; i < spans.count; i++) {
        counted += spans.items[i].count;
        busy += spans.items[i].busy;
    }
    assert_int_equal(counted, tasks);
    assert_int_equal(busy, ll_track_busy(track, end));
    assert_int_equal(ll_record_metrics(ll_track_record(track), end).long_tasks, 1);
    free(spans.items);
}

static void totals_outlast_the_entries(void **state) {
    ll_track *track = main_track(*state);
    enum { TASKS = 200000 };
    for (ll_time i = 0; i < TASKS; i++) {
        add_task(track, "long", i * 100 * LL_MS, 60 * LL_MS);
    }
    ll_metrics metrics = ll_record_metrics(ll_track_record(track), 100 * LL_MS * TASKS);
    assert_int_equal(metrics.long_tasks, TASKS);
    assert_int_equal(metrics.blocking, 10 * LL_MS * TASKS);
    assert_true(metrics.listed_from > 0 && ll_track_kept_from(track) > 0);
}

static void a_task_of_exactly_50_ms_is_not_long(void **state) {
    fixture *w = *state;
    fixture_post(w, "", 50, NULL);
    fixture_run_to(w, 100);
    assert_int_equal(fixture_metrics(w).long_tasks, 0);
    fixture_post(w, "", 500, NULL);
    fixture_run_to(w, 151);
    assert_int_equal(fixture_metrics(w).long_tasks, 1);
    assert_int_equal(fixture_metrics(w).blocking, LL_MS);
}

static void loop_delay_is_what_a_timer_would_have_waited(void **state) {
    ll_track *track = main_track(*state);
    add_task(track, "a", 0, 250 * LL_MS);
    add_task(track, "b", 500 * LL_MS, 100 * LL_MS);
    // Of 2 s, the worst 20 ms lie in the first task; the worst 200 ms in both, above 75 ms.
    assert_ms(ll_track_delay(track, 0.99, 2 * LL_SECOND), 230, 0.01);
    assert_ms(ll_track_delay(track, 0.9, 2 * LL_SECOND), 75, 0.01);
    assert_int_equal(ll_track_delay(track, 0.5, 2 * LL_SECOND), 0);
    assert_int_equal(ll_track_delay(track, 1, 2 * LL_SECOND), 250 * LL_MS);
}

static void add_interaction(ll_record *record, uint64_t gesture, ll_time length) {
    uint64_t id =
        ll_record_add_input(record, &(ll_interaction){.name = "click", .gesture = gesture});
    ll_record_start_input(record, id, 0);
    ll_record_finish_input(record, id, length, false);
}

static void inp_takes_each_gestures_worst_and_forgives_one_in_fifty(void **state) {
    fixture *w = *state;
    add_interaction(w->record, 1, 300 * LL_MS);
    add_interaction(w->record, 1, 405 * LL_MS);
    add_interaction(w->record, 2, 99 * LL_MS);
    assert_int_equal(fixture_metrics(w).interactions, 2);
    assert_int_equal(fixture_metrics(w).inp, 408 * LL_MS);
    for (uint64_t gesture = 3; gesture <= 50; gesture++) {
        add_interaction(w->record, gesture, 10 * LL_MS);
    }
    assert_int_equal(fixture_metrics(w).inp, 96 * LL_MS);
}

static void a_missed_vsync_does_not_shorten_a_freeze(void **state) {
    fixture *w = *state;
    const ll_frame_outcome outcomes[] = {LL_FRAME_MISSED, LL_FRAME_DROPPED, LL_FRAME_MISSED,
                                         LL_FRAME_DROPPED, LL_FRAME_PRESENTED};
    for (ll_time i = 0; i < 5; i++) {
        ll_record_add_frames(w->record,
                             (ll_frame_run){i * 10 * LL_MS, (i + 1) * 10 * LL_MS, 1, outcomes[i]});
    }
    assert_int_equal(fixture_metrics(w).longest_gap, 40 * LL_MS);
}

// Ten vsyncs are missed, 10 ms apart. The page is busy from 45 ms on, and was for a moment before.
static void a_freeze_counts_from_its_start_though_the_compositor_missed_that(void **state) {
    fixture *w = *state;
    ll_track *track = ll_record_main_track(w->record);
    ll_track_begin(track, &(ll_span){.start = 5 * LL_MS});
    ll_track_end(track, 15 * LL_MS);
    ll_track_begin(track, &(ll_span){.start = 45 * LL_MS});
    ll_track_end(track, 70 * LL_MS);
    ll_track_begin(track, &(ll_span){.start = 70 * LL_MS});
    ll_record_add_frames(w->record, (ll_frame_run){0, 100 * LL_MS, 10, LL_FRAME_MISSED});
    ll_record_add_frames(w->record, (ll_frame_run){100 * LL_MS, 120 * LL_MS, 2, LL_FRAME_DROPPED});
    ll_gaps gaps = ll_record_gaps(w->record, (ll_range){121 * LL_MS, LL_NEVER, 123 * LL_MS, 0});
    assert_true(gaps.count == 1 && gaps.items[0].open && gaps.items[0].end == 123 * LL_MS);
    free(gaps.items);

    ll_track_end(track, 125 * LL_MS);
    ll_record_add_frames(w->record,
                         (ll_frame_run){120 * LL_MS, 130 * LL_MS, 1, LL_FRAME_PRESENTED});
    gaps = ll_record_gaps(w->record, (ll_range){0, LL_NEVER, 135 * LL_MS, 0});
    assert_true(gaps.count == 1 && !gaps.items[0].open && gaps.items[0].dropped == 2);
    assert_int_equal(gaps.items[0].start, 40 * LL_MS);
    assert_int_equal(fixture_metrics(w).longest_gap, 90 * LL_MS);
    free(gaps.items);
}

static void console_lines_are_cut_between_characters(void **state) {
    fixture *w = *state;
    char text[2 * LL_LOG_LINE_BYTES + 4] = "a\n";
    for (size_t i = 0; i < LL_LOG_LINE_BYTES; i++) {
        memcpy(text + 2 + 2 * i, "é", sizeof "é");
    }
    ll_record_log(w->record, 0, LL_LOG_OUTPUT, text, strlen(text));
    ll_log_lines lines = ll_record_last_lines(w->record, 10);
    assert_int_equal(lines.count, 2);
    assert_int_equal(strlen(lines.items[1].text), LL_LOG_LINE_BYTES - 2);
    free(lines.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_flood_does_not_push_out_the_last_minute),
        FIXTURE_TEST(totals_outlast_the_entries),
        FIXTURE_TEST(a_task_of_exactly_50_ms_is_not_long),
        FIXTURE_TEST(loop_delay_is_what_a_timer_would_have_waited),
        FIXTURE_TEST(inp_takes_each_gestures_worst_and_forgives_one_in_fifty),
        FIXTURE_TEST(a_missed_vsync_does_not_shorten_a_freeze),
        FIXTURE_TEST(a_freeze_counts_from_its_start_though_the_compositor_missed_that),
        FIXTURE_TEST(console_lines_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

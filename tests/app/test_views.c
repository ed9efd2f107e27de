// The live and compare views, read back from their display lists.
#include <stdlib.h>
#include <string.h>

#include "app/session/slow_motion.h"
#include "app/views/live/range.h"
#include "loop/memory.h"
#include "tests/app/stage.h"

static void check_picture(session *session) {
    draw_list list = {0};
    stage_await_view(session);
    session_draw(session, &list, true);
    for (const draw_item *item = list.items; item < list.items + list.count; item++) {
        if (item->kind == DRAW_TEXT) {
            stage_check_text(&list, item, session_settings(session)->text_size > 1);
        }
    }
    draw_list_free(&list);
}

static void check_each_way(session *session) {
    for (way way = 0; way < WAY_COUNT; way++) {
        session_do(session, ways[way].name, way < WAY_SPIN ? "300ms" : NULL);
        for (int i = 0; i < 3; i++) {
            stage_wait(session, 70);
            session_do(session, "click", NULL);
            check_picture(session);
        }
        session_do(session, "stop", NULL);
        stage_wait(session, 200);
        check_picture(session);
    }
}

static void no_text_is_small_cut_or_in_anothers_way(void **state) {
    (void)state;
    static const extent sizes[] = {
        {1280, 720}, {960, 540}, {1024, 768}, {3440, 1440}, {3840, 2160}};
    static const char *const text_sizes[] = {"1", "1.25", "1.5"};
    for (size_t i = 0; i < LL_COUNT(sizes) * LL_COUNT(text_sizes); i++) {
        session *session = stage_open(sizes[i % LL_COUNT(sizes)]);
        session_do(session, "text-size", text_sizes[i / LL_COUNT(sizes)]);
        stage_wait(session, 50);
        check_each_way(session);
        do {
            session_do(session, "panel", NULL);
            stage_wait(session, 50);
            check_picture(session);
        } while (session_settings(session)->panel != 0);
        session_do(session, "view", "compare");
        check_picture(session);
        session_do(session, "help", NULL);
        check_picture(session);
        session_destroy(session);
    }
}

static void assert_shows(session *session, const char *text) {
    draw_list list = {0};
    session_draw(session, &list, false);
    if (!stage_find_text(&list, text)) {
        fail_msg("the picture does not say \"%s\"", text);
    }
    draw_list_free(&list);
}

static void a_freeze_keeps_every_click_and_key_in_order(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    stage_wait(session, 100);
    session_do(session, "spin", NULL);
    stage_wait(session, 1);
    session_do(session, "click", NULL);
    session_do(session, "click", NULL);
    stage_wait(session, 200);
    assert_shows(session, "Main thread blocked");
    assert_shows(session, "2 clicks not handled yet");
    assert_shows(session, "Click me");
    session_do(session, "click", "field");
    assert_true(session_is_typing(session));
    const char *const keys[] = {"ế", "x", "Backspace", "4", "Escape"};
    for (size_t i = 0; i < LL_COUNT(keys); i++) {
        session_do(session, "key", keys[i]);
    }
    assert_false(session_is_typing(session));
    session_do(session, "stop", NULL);
    stage_wait(session, 50);
    assert_shows(session, "Clicked 2 times");
    assert_shows(session, "ế4");
    session_destroy(session);
}

static void zoomed_out_the_worst_frame_stays_and_zoomed_in_a_frames_parts_show(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    stage_wait(session, 1015);
    session_do(session, "long", "40ms");
    stage_wait(session, 300000);
    session_do(session, "pause", NULL);
    for (int i = 0; i < 12; i++) {
        session_do(session, "zoom", "out");
    }
    assert_int_equal(live_range(session).from, 0);
    assert_shows(session, "50 ms · 2 dropped");

    session_do(session, "span", "241s..241.0008s");
    const char *const parts[] = {"rendering", "animate (rAF)", "style", "layout", "paint"};
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        assert_shows(session, parts[i]);
    }
    draw_list list = {0};
    session_draw(session, &list, false);
    rect paint = stage_find_text(&list, "paint")->rect;
    session_window(session)->pointer = (point){paint.x, paint.y - 4};
    assert_shows(session, "Ran for 0.16 ms");
    draw_list_free(&list);
    session_destroy(session);
}

static void a_late_machine_is_not_called_smooth(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    stage_wait(session, 500);
    assert_shows(session, "Running smoothly");
    session_do(session, "hide", NULL);
    stage_wait(session, 300);
    ll_record_add_frames(session_record(session),
                         (ll_frame_run){600 * LL_MS, 800 * LL_MS, 12, LL_FRAME_MISSED});
    session_do(session, "hide", NULL);
    stage_wait(session, 100);
    assert_shows(session, "Missing vsyncs");
    stage_wait(session, 1000);
    assert_shows(session, "Running smoothly");
    session_destroy(session);
}

static void nothing_empty_takes_up_room(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    session_do(session, "worker", "100ms");
    stage_wait(session, 200);
    assert_shows(session, "Worker");
    stage_wait(session, 3000);
    draw_list list = {0};
    stage_await_view(session);
    session_draw(session, &list, true);
    assert_null(stage_find_text(&list, "Worker"));
    draw_list_free(&list);
    static const char *const titles[] = {"Timeline", "Page", "Event loop", "A worker",
                                         "Running smoothly"};
    for (size_t i = 0; i < LL_COUNT(titles); i++) {
        session_do(session, "panel", NULL);
        assert_shows(session, titles[i]);
    }
    session_destroy(session);
}

static size_t count_boxes(const draw_list *list, float y, color fill, float least_width) {
    size_t count = 0;
    float right = 0;
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        bool crosses = item->rect.y <= y && y < rect_bottom(item->rect);
        if (item->kind == DRAW_BOX && crosses && item->rect.w >= least_width &&
            memcmp(&item->color, &fill, sizeof fill) == 0 && item->rect.x >= right + 2) {
            right = rect_right(item->rect);
            count++;
        }
    }
    return count;
}

static void the_comparison_shows_each_slice_and_the_frames_between(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    session_do(session, "view", "compare");
    draw_list list = {0};
    stage_await_view(session);
    session_draw(session, &list, true);
    color task = theme_dark.hues[HUE_TASK].fill;
    color rendering = theme_dark.hues[HUE_RENDERING].fill;
    float sliced = stage_find_text(&list, "MessageChannel")->rect.y;
    assert_true(count_boxes(&list, sliced, task, 10) >= 20);
    assert_true(count_boxes(&list, sliced, rendering, 4) >= 6);
    assert_int_equal(count_boxes(&list, stage_find_text(&list, "One task")->rect.y, task, 10), 1);
    draw_list_free(&list);
    session_destroy(session);
}

// Returns for how many frames of the screen the headline was `title`.
static size_t watch_slowly(session *session, ll_time until, const char *title) {
    slow_motion motion = {0};
    draw_list list = {0};
    size_t frames = 0;
    while (session_run_time(session) < until) {
        slow_motion_pass(&motion, session, LL_SECOND / 60, until, LL_NEVER);
        stage_await_view(session);
        session_draw(session, &list, true);
        const draw_item *words = stage_find_text(&list, title);
        frames += words && words->font.size == TEXT_TITLE;
    }
    draw_list_free(&list);
    return frames;
}

static void slow_motion_waits_at_each_phase_and_changes_no_time(void **state) {
    (void)state;
    static const char *const titles[] = {"Running a task", "Animation frame", "Style", "Layout",
                                         "Paint"};
    session *plain = stage_open((extent){1280, 720});
    session *slow = stage_open((extent){1280, 720});
    stage_wait(slow, 10);
    session_do(slow, "speed", "0.01");
    for (size_t i = 0; i < LL_COUNT(titles); i++) {
        ll_time until = session_run_time(slow) + LL_SECOND / 60;
        assert_in_range(watch_slowly(slow, until, titles[i]), 36, 42);
    }
    check_picture(slow);
    ll_time now = session_run_time(slow);
    session_advance(plain, now, LL_NEVER);
    ll_range all = {0, now, now, 0};
    ll_spans expected = ll_track_read(ll_record_main_track(session_record(plain)), 0, all);
    ll_spans seen = ll_track_read(ll_record_main_track(session_record(slow)), 0, all);
    assert_true(seen.count == expected.count && seen.count > 10);
    for (size_t i = 0; i < seen.count; i++) {
        assert_true(seen.items[i].start == expected.items[i].start &&
                    seen.items[i].end == expected.items[i].end);
    }
    free(seen.items);
    free(expected.items);
    session_destroy(plain);
    session_destroy(slow);
}

static void a_flood_of_tasks_does_not_stop_slow_motion(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    stage_wait(session, 2);
    session_do(session, "slice", "0.1ms");
    session_do(session, "message", "100ms");
    session_do(session, "speed", "0.01");
    // 10 ms is 60 frames, and then there are three waits of 36.
    assert_in_range(watch_slowly(session, 12 * LL_MS, "Running a task"), 140, 180);
    session_destroy(session);
}

static bool has_dark_ground(session *session) {
    draw_list list = {0};
    session_draw(session, &list, false);
    bool found = false;
    for (const draw_item *item = list.items; item < list.items + list.count; item++) {
        found |= item->kind == DRAW_BOX && item->rect.h > 200 &&
                 memcmp(&item->color, &theme_dark.panel, sizeof(color)) == 0;
    }
    draw_list_free(&list);
    return found;
}

static void a_frozen_page_keeps_its_ground_when_the_theme_changes(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    stage_wait(session, 100);
    session_do(session, "long", "500ms");
    stage_wait(session, 100);
    session_do(session, "theme", "light");
    stage_wait(session, 100);
    assert_true(has_dark_ground(session));
    stage_wait(session, 500);
    assert_false(has_dark_ground(session));
    session_destroy(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_is_small_cut_or_in_anothers_way),
        cmocka_unit_test(a_freeze_keeps_every_click_and_key_in_order),
        cmocka_unit_test(zoomed_out_the_worst_frame_stays_and_zoomed_in_a_frames_parts_show),
        cmocka_unit_test(a_late_machine_is_not_called_smooth),
        cmocka_unit_test(a_frozen_page_keeps_its_ground_when_the_theme_changes),
        cmocka_unit_test(nothing_empty_takes_up_room),
        cmocka_unit_test(the_comparison_shows_each_slice_and_the_frames_between),
        cmocka_unit_test(slow_motion_waits_at_each_phase_and_changes_no_time),
        cmocka_unit_test(a_flood_of_tasks_does_not_stop_slow_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The step view in a session: its actions, and what it draws.
#include <string.h>

#include "app/views/steps/player.h"
#include "loop/memory.h"
#include "tests/app/stage.h"

static const char LISTENER[] = "// Bấm nút, rồi xem thứ tự\n"
                               "button.onclick = function clicked() {\n"
                               "  Promise.resolve().then(() => console.log('Xin chào'));\n"
                               "};\n"
                               "setTimeout(function later() {}, 500);\n";

static session *open_steps(const char *example) {
    session *session = stage_open_headless((extent){1280, 720});
    if (example) {
        session_do(session, "script", example);
    } else {
        session_open_text(session, "main.js", LISTENER);
    }
    session_do(session, "view", "steps");
    assert_non_null(player_journal(player_of(session), session));
    return session;
}

static bool shows(session *session, const char *start) {
    draw_list list = {0};
    session_draw(session, &list, true);
    bool found = stage_find_text(&list, start) != NULL;
    draw_list_free(&list);
    return found;
}

static void keys_move_through_the_steps(void **state) {
    (void)state;
    session *session = open_steps(NULL);
    player *player = player_of(session);
    size_t last = player->journal->step_count - 1;
    session_do(session, "back", NULL);
    session_do(session, "next", NULL);
    session_do(session, "next", NULL);
    session_do(session, "back", NULL);
    assert_true(player->step == 1 && shows(session, "step 2 of"));
    session_do(session, "jump", "next");
    assert_string_equal(player->journal->steps[player->step].name, "later");
    session_do(session, "jump", "back");
    assert_int_equal(player->step, 1);
    session_do(session, "step", "end");
    session_do(session, "next", NULL);
    assert_int_equal(player->step, last);

    session_do(session, "restart", NULL);
    session_do(session, "pace", "10");
    session_do(session, "pause", NULL);
    stage_wait(session, 250);
    assert_true(shows(session, "step 4 of") && !session_is_paused(session) &&
                !session_is_at_rest(session));
    stage_wait(session, 5000);
    draw_list list = {0};
    session_draw(session, &list, false);
    assert_true(player->step == last && session_is_at_rest(session));
    draw_list_free(&list);
    session_destroy(session);
}

static void predict_mode_asks_before_it_tells(void **state) {
    (void)state;
    session *session = open_steps(NULL);
    session_do(session, "step", "2");
    assert_true(shows(session, "step 2 of") && shows(session, "later"));
    session_do(session, "predict", NULL);
    assert_false(shows(session, "step 2 of"));
    session_do(session, "jump", "next");
    assert_true(shows(session, "What runs next?"));
    session_do(session, "next", NULL);
    assert_true(shows(session, "Next task"));
    session_destroy(session);
}

static void press(session *session, point at) {
    const view *view = &steps_view;
    view->pointer(player_of(session), session, &(pointer_event){POINTER_PRESS, .at = at});
    view->pointer(player_of(session), session, &(pointer_event){POINTER_RELEASE, .at = at});
}

static void the_mouse_scrubs_and_adds_a_click(void **state) {
    (void)state;
    session *session = open_steps(NULL);
    player *player = player_of(session);
    draw_list list = {0};
    session_draw(session, &list, true);
    rect bar = player->layout.bar;
    press(session, (point){rect_right(bar) - 1, rect_center(bar).y});
    assert_true(shows(session, "Done"));

    rect page = player->layout.viewport;
    press(session, (point){page.x + 30, page.y + 16});
    stage_wait(session, 1000);
    assert_true(shows(session, "Input") && !shows(session, "Xin chào"));
    session_do(session, "step", "end");
    assert_true(shows(session, "Xin chào") && shows(session, "// Bấm nút, rồi xem thứ tự"));

    // A click that the page itself gets is part of the run too.
    session_do(session, "click", NULL);
    assert_int_equal(player_journal(player, session)->line_count, 2);
    session_do(session, "reset", NULL);
    assert_int_equal(player_journal(player, session)->line_count, 0);
    draw_list_free(&list);
    session_destroy(session);
}

static void an_error_stays_in_sight_in_a_small_console(void **state) {
    (void)state;
    session *session = open_steps(NULL);
    session_open_text(session, "a.js",
                      "button.onclick = () => { const some = 1, more = 2, words = 3; }; null.x;");
    session_do(session, "text-size", "1.5");
    session_do(session, "step", "end");
    assert_true(shows(session, "a.js:1"));
    session_destroy(session);
}

static size_t count_texts(session *session, const char *text, color *ink) {
    draw_list list = {0};
    session_draw(session, &list, true);
    size_t count = 0;
    for (const draw_item *item = list.items; item < list.items + list.count; item++) {
        if (item->kind == DRAW_TEXT &&
            strncmp(draw_item_text(&list, item), text, strlen(text)) == 0) {
            *ink = item->color;
            count++;
        }
    }
    draw_list_free(&list);
    return count;
}

static void an_overflowing_stack_fills_its_panel(void **state) {
    (void)state;
    session *session = open_steps("stack-overflow");
    color ink;
    session_do(session, "step", "6");
    size_t shallow = count_texts(session, "dive", &ink);
    session_do(session, "step", "7");
    assert_true(count_texts(session, "dive", &ink) > shallow);
    assert_int_equal(count_texts(session, "line 8", &ink), 1); // the bottom frame
    session_do(session, "step", "9");
    assert_int_equal(count_texts(session, "caught ", &ink), 1);
    assert_memory_equal(&ink, &theme_dark.text, sizeof ink);
    session_destroy(session);
}

static void a_backtick_in_a_regular_expression_opens_no_template(void **state) {
    (void)state;
    indexed_source source = source_index("text.split(/[`']/);\nconst half = size / 2, t = `/\n`;");
    assert_int_equal(source.kinds[source.lines[1].start], SYNTAX_KEYWORD);
    assert_int_equal(source.kinds[source.lines[2].start], SYNTAX_STRING);
    source_free(&source);
}

// A name may be shortened, but no sentence, and no line of these scripts.
static void check_picture(session *session, draw_list *list) {
    const steps_layout *layout = &player_of(session)->layout;
    session_draw(session, list, true);
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        point at = {item->rect.x, item->rect.y};
        if (item->kind == DRAW_TEXT && !rect_contains(layout->viewport, at)) {
            stage_check_text(list, item,
                             !rect_contains(layout->header, at) &&
                                 !rect_contains(layout->source, at));
        }
    }
}

static void no_text_is_small_cut_or_in_anothers_way(void **state) {
    (void)state;
    static const char *const examples[] = {
        "order",          "await",     "queues",       "listeners", "priorities", "before-paint",
        "stack-overflow", "rejection", "idle-timeout", "phases",    "ticks"};
    static const char *const sizes[] = {"1", "1.25", "1.5"};
    draw_list list = {0};
    for (size_t i = 0; i < LL_COUNT(examples) * LL_COUNT(sizes); i++) {
        session *session = open_steps(examples[i / LL_COUNT(sizes)]);
        player *player = player_of(session);
        session_do(session, "text-size", sizes[i % LL_COUNT(sizes)]);
        session_do(session, "caption", i % 2 ? "A caption takes some of the room." : NULL);
        for (size_t step = 0; step < player->journal->step_count; step++) {
            player->step = player->shown_from = step;
            session_settings(session)->panel = 0;
            check_picture(session, &list);
            session_settings(session)->panel = step % STEPS_TIMELINE + 1;
            check_picture(session, &list);
        }
        session_destroy(session);
    }
    draw_list_free(&list);
}

static void the_live_view_has_the_source_until_the_page_is_drawn_on(void **state) {
    (void)state;
    static const char *const examples[] = {"frames", "nested-timers", "idle-timeout", "race",
                                           "pool",   "blockers",      "loop-delay"};
    session *session = stage_open((extent){1280, 720});
    draw_list list = {0};
    session_do(session, "speed", "0.01"); // whose label shares a row with Node's round
    for (size_t i = 0; i < LL_COUNT(examples); i++) {
        session_do(session, "script", examples[i]);
        stage_wait(session, 1500);
        session_draw(session, &list, true);
        assert_non_null(stage_find_text(&list, "// "));
        for (const draw_item *item = list.items; item < list.items + list.count; item++) {
            if (item->kind == DRAW_TEXT && item->rect.x > 170) { // beside the script's own page
                stage_check_text(&list, item, false);
            }
        }
    }
    session_do(session, "script", "animation");
    stage_wait(session, 100);
    assert_false(shows(session, "// "));
    session_do(session, "panel", "source");
    assert_true(shows(session, "// "));
    draw_list_free(&list);
    session_destroy(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_move_through_the_steps),
        cmocka_unit_test(predict_mode_asks_before_it_tells),
        cmocka_unit_test(the_mouse_scrubs_and_adds_a_click),
        cmocka_unit_test(an_error_stays_in_sight_in_a_small_console),
        cmocka_unit_test(an_overflowing_stack_fills_its_panel),
        cmocka_unit_test(a_backtick_in_a_regular_expression_opens_no_template),
        cmocka_unit_test(no_text_is_small_cut_or_in_anothers_way),
        cmocka_unit_test(the_live_view_has_the_source_until_the_page_is_drawn_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

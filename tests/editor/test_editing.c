// The editor in a session, under a seeded monkey: nothing crashes, and no edit is lost.
#include <stdlib.h>
#include <string.h>

#include "app/base/input.h"
#include "app/session/editing.h"
#include "app/window/keyboard.h"
#include "loop/memory.h"
#include "tests/app/stage.h"
#include "tests/export/folder.h"

static size_t step_count = 1000;

static char *text_of(session *session) {
    editing_key(session, "a", MODIFIER_CONTROL);
    return editing_copy(session, false);
}

static void an_input_method_shows_its_text_until_it_commits(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    draw_list list = {0};
    session_do(session, "new", NULL);
    editing_key(session, "a", MODIFIER_CONTROL);
    editing_compose(session, "にほ");
    assert_true(editing_key(session, "Backspace", 0));
    session_draw(session, &list, false);
    assert_non_null(stage_find_text(&list, "にほ"));
    assert_false(rect_is_empty(editing_caret(session)));
    editing_type(session, "日本");
    session_draw(session, &list, false);
    assert_null(stage_find_text(&list, "にほ"));
    char *text = text_of(session);
    assert_string_equal(text, "日本");
    free(text);
    draw_list_free(&list);
    session_destroy(session);
}

static void what_is_composed_stands_in_the_text_and_the_candidates_at_its_start(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    keyboard keyboard = {.session = session};
    draw_list list = {0};
    session_do(session, "new", NULL);
    editing_key(session, "a", MODIFIER_CONTROL);
    editing_paste(session, "a + 17");
    editing_key(session, "Home", 0);
    session_draw(session, &list, false);
    rect caret = editing_caret(session);
    float before = stage_find_text(&list, "17")->rect.x;

    keyboard_handle(&keyboard, &(SDL_Event){.edit = {.type = SDL_TEXTEDITING, .text = "ni"}});
    session_draw(session, &list, false);
    assert_non_null(stage_find_text(&list, "nia"));
    assert_true(stage_find_text(&list, "17")->rect.x > before + 10);
    assert_near(editing_caret(session).x, caret.x, 0.01);

    keyboard_handle(&keyboard, &(SDL_Event){.edit = {.type = SDL_TEXTEDITING}});
    session_draw(session, &list, false);
    assert_near(stage_find_text(&list, "17")->rect.x, before, 0.01);
    draw_list_free(&list);
    session_destroy(session);
}

static void opening_the_editor_brings_a_blank_screen_back(void **state) {
    (void)state;
    session *session = stage_open((extent){1280, 720});
    session_do(session, "blank", NULL);
    session_do(session, "edit", "yield");
    assert_true(editing_has_keys(session));
    session_destroy(session);
}

static void at_any_text_size_the_editor_covers_nothing(void **state) {
    (void)state;
    static const char *const sizes[] = {"1", "1.25", "1.5"};
    for (size_t i = 0; i < LL_COUNT(sizes); i++) {
        session *session = stage_open((extent){1024, 768});
        draw_list list = {0};
        session_do(session, "text-size", sizes[i]);
        session_do(session, "edit", "yield");
        stage_wait(session, 50);
        session_draw(session, &list, false);
        float editor = stage_find_text(&list, "yield.js")->rect.x;
        assert_true(rect_right(stage_find_text(&list, "Drag")->rect) < editor);
        rect paint = stage_find_text(&list, "Paint")->rect;
        assert_true(rect_right(paint) < editor);
        session_window(session)->pointer = (point){paint.x, paint.y};
        session_point(session, (pointer_event){.kind = POINTER_PRESS});
        assert_string_equal(session_settings(session)->view->name, "loop");
        draw_list_free(&list);
        session_destroy(session);
    }
}

// In every row of a text with wrapped lines, tabs and wide characters, which has to scroll.
static void a_click_on_the_caret_leaves_it_there(void **state) {
    (void)state;
    session *session = stage_open((extent){1024, 768});
    draw_list list = {0};
    session_do(session, "new", NULL);
    for (int i = 0; i < 12; i++) {
        editing_paste(session, "\n\tlet é = '日本👩‍💻';\n\n");
        editing_paste(session, "// a b c d e f g h i j k l m n o p q r s t u v w x y z "
                               "0 1 2 3 4 5 6 7 8 9 and some more words than fit in any row\n");
    }
    for (int i = 0; i < 700; i += 7) {
        for (int k = 0; k < 7; k++) {
            editing_key(session, "ArrowLeft", 0);
        }
        session_draw(session, &list, false);
        rect caret = editing_caret(session);
        assert_false(rect_is_empty(caret));
        session_window(session)->pointer = (point){caret.x + caret.w, rect_center(caret).y};
        assert_true(editing_point(session, (pointer_event){.kind = POINTER_PRESS}, 1));
        editing_point(session, (pointer_event){.kind = POINTER_RELEASE}, 1);
        rect after = editing_caret(session);
        assert_memory_equal(&caret, &after, sizeof caret);
    }
    draw_list_free(&list);
    session_destroy(session);
}

static const char *pick(unsigned *seed, const char *const *names, size_t count) {
    return names[(size_t)rand_r(seed) % count];
}

static void act(session *session, draw_list *list, unsigned *seed) {
    static const char *const keys[] = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home",
                                       "End",       "Enter",      "Tab",     "Backspace", "Delete",
                                       "Escape",    "z",          "y",       "a",         "/"};
    static const char *const texts[] = {
        "a", ";", " ", "}", "{", "é", "👩‍💻", "\t", "console.log(1);\n", "throw 1;", ""};
    static const char *const actions[] = {"edit", "edit", "edit", "run-edit", "run-edit",
                                          "open", "new",  "view", "panel",    "reset",
                                          "stop", "next", "demo", "save-edit"};
    static const char *const scripts[] = {"order", "animation", "pool", "own.js"};
    int choice = rand_r(seed) % 100;
    if (choice < 25) {
        unsigned modifiers = (unsigned)rand_r(seed) % 4;
        editing_key(session, pick(seed, keys, LL_COUNT(keys)), modifiers);
    } else if (choice < 42) {
        editing_type(session, pick(seed, texts, LL_COUNT(texts)));
    } else if (choice < 45) {
        free(editing_copy(session, choice == 44));
    } else if (choice < 60) {
        extent size = session_logical_size(session);
        session_window(session)->pointer =
            (point){(float)(rand_r(seed) % (int)size.w), (float)(rand_r(seed) % (int)size.h)};
        pointer_event event = {.kind = (unsigned)rand_r(seed) % 4, .wheel = (float)(choice - 52)};
        editing_point(session, event, 1 + choice % 3);
    } else if (choice < 72) {
        session_do(session, pick(seed, actions, LL_COUNT(actions)), NULL);
    } else if (choice < 74) {
        session_do(session, "script", pick(seed, scripts, LL_COUNT(scripts)));
    } else if (choice < 75) {
        write_text("own.js", pick(seed, texts, LL_COUNT(texts)));
    } else if (choice < 77) {
        session_window(session)->size =
            (extent){(float)(90 + rand_r(seed) % 2000), (float)(90 + rand_r(seed) % 1200)};
        session_sync(session);
    } else if (choice < 95) {
        session_draw(session, list, false);
    } else {
        stage_wait(session, 20);
    }
}

static void nothing_crashes_and_no_edit_is_lost(void **state) {
    (void)state;
    char *here = realpath(".", NULL);
    setenv("XDG_STATE_HOME", here, 1);
    write_text("own.js", "");
    write_text("precious.js", "1;\n");
    session *session = stage_open((extent){1280, 720});
    draw_list list = {0};
    unsigned seed = 1;
    for (size_t i = 0; i < step_count; i++) {
        act(session, &list, &seed);
    }
    session_do(session, "demo", NULL);
    session_do(session, "script", "precious.js");
    stage_wait(session, 200);
    session_do(session, "edit", NULL);
    editing_paste(session, "// precious\n");
    for (int i = 0; i < 20; i++) {
        session_do(session, i % 2 ? "new" : "demo", NULL);
        editing_type(session, "x");
    }
    FILE *messages = fopen("messages", "w");
    editing_keep_unsaved(session, messages);
    fclose(messages);
    assert_file_holds("looplab/browser/precious-001.js", "// precious\n1;\n");
    assert_file_holds("precious.js", "1;\n");
    draw_list_free(&list);
    session_destroy(session);
    free(here);
}

int main(int count, char **arguments) {
    step_count = count > 1 ? strtoul(arguments[1], NULL, 10) : step_count;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_input_method_shows_its_text_until_it_commits),
        FOLDER_TEST(what_is_composed_stands_in_the_text_and_the_candidates_at_its_start),
        FOLDER_TEST(opening_the_editor_brings_a_blank_screen_back),
        FOLDER_TEST(at_any_text_size_the_editor_covers_nothing),
        FOLDER_TEST(a_click_on_the_caret_leaves_it_there),
        FOLDER_TEST(nothing_crashes_and_no_edit_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

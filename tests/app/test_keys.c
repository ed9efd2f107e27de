// A talk under the speaker's keys.
#include <stdio.h>

#include "tests/app/stage.h"
#include "tests/export/folder.h"

static const char TALK[] = "chapter=First\nname=Hello\nnote=Welcome them.\n"
                           "next: caption=A freeze\n100ms: long=100ms\n300ms: pause\n"
                           "next: chapter=Second\ncaption=Eight ways\nview=compare\n";

static void write_talk(const char *text) {
    FILE *file = fopen("a.cues", "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static session *open_talk(talk *talk) {
    write_talk(TALK);
    assert_null(talk_load(talk, "a.cues"));
    session_setup setup = {.clock = LL_CLOCK_VIRTUAL,
                           .hz = 60,
                           .in_window = true,
                           .is_seen = true,
                           .size = {1280, 720},
                           .pixels = {320, 180},
                           .talk = talk,
                           .watches_talk = true};
    char *error = NULL;
    session *session = session_create(&setup, &error);
    assert_non_null(session);
    session_start_clock(session);
    return session;
}

static void press(session *session, const char *key) {
    assert_true(session_press_key(session, key, false));
    session_continue_replay(session, LL_NEVER);
    stage_wait(session, 500);
}

static bool shows(session *session, const char *text, bool in_notes) {
    draw_list list = {0};
    if (in_notes) {
        session_draw_notes(session, &list, (extent){960, 600});
    } else {
        session_draw(session, &list, true);
    }
    bool found = stage_find_text(&list, text) != NULL;
    draw_list_free(&list);
    return found;
}

static void a_stray_key_leaves_the_view_and_work_ends_a_pause(void **state) {
    (void)state;
    talk talk = {0};
    session *session = open_talk(&talk);
    press(session, "v");
    assert_string_equal(session_settings(session)->view->name, "live");
    press(session, "PageDown");
    assert_true(session_is_paused(session));
    press(session, "4");
    assert_true(shows(session, "Main thread blocked", false));
    press(session, "PageDown");
    press(session, "4");
    assert_string_equal(session_settings(session)->view->name, "compare");
    session_destroy(session);
    talk_free(&talk);
}

static void the_overview_jumps_and_the_notes_follow(void **state) {
    (void)state;
    talk talk = {0};
    session *session = open_talk(&talk);
    assert_true(shows(session, "Welcome them.", true) && shows(session, "A freeze", true));
    assert_false(shows(session, "Welcome them.", false));
    press(session, "Shift+o");
    press(session, "ArrowRight");
    press(session, "Enter");
    assert_int_equal(session_stop(session), 2);
    assert_true(shows(session, "3 / 3 · Second", true) && shows(session, "The end", true));
    session_destroy(session);
    talk_free(&talk);
}

static void a_slide_has_no_earlier_caption_however_it_is_reached(void **state) {
    (void)state;
    talk talk = {0};
    session *session = open_talk(&talk);
    write_talk("caption=Earlier\nnext: title=A slide\n");
    session_reload_talk(session);
    stage_wait(session, 100);
    press(session, "]");
    press(session, "PageDown");
    assert_true(shows(session, "A slide", false) && !shows(session, "Earlier", false));
    session_do(session, "goto", "2");
    stage_wait(session, 100);
    assert_true(shows(session, "A slide", false) && !shows(session, "Earlier", false));
    session_destroy(session);
    talk_free(&talk);
}

static void saving_the_file_keeps_the_place(void **state) {
    (void)state;
    talk talk = {0};
    session *session = open_talk(&talk);
    press(session, "PageDown");
    write_talk("next: title=New\nnext: caption=A freeze\nfact=Changed\n");
    session_reload_talk(session);
    stage_wait(session, 100);
    assert_true(session_stop(session) == 2 && shows(session, "Changed", false));
    write_talk("next: lung=1s\n");
    session_reload_talk(session);
    stage_wait(session, 0);
    assert_true(shows(session, "a.cues:1:7", false) && shows(session, "Changed", false));
    session_destroy(session);
    talk_free(&talk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_stray_key_leaves_the_view_and_work_ends_a_pause),
        FOLDER_TEST(the_overview_jumps_and_the_notes_follow),
        FOLDER_TEST(a_slide_has_no_earlier_caption_however_it_is_reached),
        FOLDER_TEST(saving_the_file_keeps_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The window's thread never waits. The linker sends each call that could block, or that reads a
// large file, through a function here, which counts those that this thread makes.
#include <png.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "app/base/background.h"
#include "app/model/script/script.h"
#include "app/session/saving.h"
#include "loop/core/lock.h"
#include "tests/app/stage.h"
#include "tests/export/folder.h"

// Last, since it defines FAR.
#include <zlib.h>

static _Thread_local bool is_watched, may_pace;
static const char *blocked_in;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WATCH(type, name, parameters, arguments, blocks) \
    type __real_##name parameters;                       \
    type __wrap_##name parameters;                       \
    type __wrap_##name parameters {                      \
        if (is_watched && (blocks)) {                    \
            blocked_in = #name;                          \
        }                                                \
        return __real_##name arguments;                  \
    }

// The compare view gives its own runs 2 ms of each frame.
static bool is_pacing(const struct timespec *until) {
    return may_pace && until->tv_sec * LL_SECOND + until->tv_nsec - ll_wall_now() <= 2 * LL_MS;
}

WATCH(int, pthread_join, (pthread_t thread, void **result), (thread, result), true)
WATCH(int, pthread_cond_wait, (pthread_cond_t * c, pthread_mutex_t *m), (c, m), true)
WATCH(int, pthread_cond_timedwait,
      (pthread_cond_t * c, pthread_mutex_t *m, const struct timespec *until), (c, m, until),
      !is_pacing(until))
WATCH(int, nanosleep, (const struct timespec *span, struct timespec *left), (span, left), true)
WATCH(int, poll, (struct pollfd * files, nfds_t count, int ms), (files, count, ms), ms != 0)
WATCH(pid_t, waitpid, (pid_t id, int *status, int flags), (id, status, flags), !(flags & WNOHANG))
WATCH(int, gzread, (gzFile file, voidp bytes, unsigned count), (file, bytes, count), true)
WATCH(int, png_image_begin_read_from_memory,
      (png_imagep image, png_const_voidp bytes, size_t count), (image, bytes, count), true)

// The loop's lock is held for a few instructions. It naps, as a mutex would, when its holder has
// lost the processor, and that is no wait for work.
void __real_ll_lock_contend(ll_lock *lock);
void __wrap_ll_lock_contend(ll_lock *lock);
void __wrap_ll_lock_contend(ll_lock *lock) {
    bool was_watched = is_watched;
    is_watched = false;
    __real_ll_lock_contend(lock);
    is_watched = was_watched;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static const char TRACE[] =
    "[{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":1,\"args\":{\"name\":"
    "\"CrRendererMain\"}},"
    "{\"name\":\"RunTask\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1000,\"dur\":80000}]";

static void write_picture(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 1, .height = 1};
    assert_true(png_image_write_to_file(&image, path, 0, "x", 0, NULL));
}

static void stop_watching(const char *doing) {
    is_watched = false;
    const char *call = blocked_in;
    blocked_in = NULL;
    if (call) {
        fail_msg("%s made the window's thread call %s()", doing, call);
    }
}

static void take_frame(session *session, const char *doing) {
    draw_list list = {0};
    may_pace = session_settings(session)->view == view_named("compare");
    is_watched = true;
    if (session_is_replaying(session)) {
        session_continue_replay(session, 0);
    } else {
        session_advance(session, session_run_time(session) + LL_MS, 0);
    }
    saving_poll(session);
    session_sync(session);
    session_draw(session, &list, false);
    stop_watching(doing);
    draw_list_free(&list);
}

static void begin(session *session, const char *name, const char *argument) {
    is_watched = true;
    session_do(session, name, argument);
    stop_watching(name);
}

static void see_through(session *session, const char *doing) {
    do {
        take_frame(session, doing);
        doze(BACKGROUND_POLL_INTERVAL, LL_NEVER);
    } while (session_is_pending(session) || session_is_replaying(session));
}

static void perform(session *session, const char *name, const char *argument) {
    begin(session, name, argument);
    see_through(session, name);
}

static session *open_window(ll_clock_kind clock, const talk *talk) {
    char *error = NULL;
    session *session = session_create(&(session_setup){.clock = clock,
                                                       .hz = 60,
                                                       .in_window = true,
                                                       .is_seen = true,
                                                       .allows_real = true,
                                                       .size = {1280, 720},
                                                       .pixels = {160, 90},
                                                       .talk = talk},
                                      &error);
    assert_non_null(session);
    session_start_clock(session);
    return session;
}

static void assert_saved(session *session, const char *path) {
    saving_finish(session);
    assert_int_equal(remove(path), 0);
}

static void scripts_are_opened_stepped_and_saved(void **state) {
    (void)state;
    if (!script_content(SCRIPT_BROWSER)) {
        skip();
    }
    write_text("a.js", "console.log(1); setTimeout(() => console.log(2), 5);");
    write_text("bad.js", "1 +;");
    write_text("stuck.js", "const a = []; a[4e9] = 1; a.forEach(() => {});");
    assert_int_equal(mkfifo("pipe.js", 0600), 0);
    for (ll_clock_kind clock = LL_CLOCK_REAL; clock <= LL_CLOCK_VIRTUAL; clock++) {
        session *session = open_window(clock, NULL);
        perform(session, "script", "a.js");
        perform(session, "script", "bad.js");
        perform(session, "script", "pipe.js");
        assert_string_equal(session_subject_name(session), "a.js");
        perform(session, "reset", NULL);
        // These come before there is a journal.
        begin(session, "jump", "next");
        begin(session, "shot", "steps.png");
        see_through(session, "the step view");
        assert_saved(session, "steps.png");
        perform(session, "view", "live");
        perform(session, "script", "stuck.js");
        perform(session, "view", "steps");
        begin(session, "next", NULL);
        begin(session, "reset", NULL);
        perform(session, "demo", NULL);
        session_destroy(session);
    }
}

static void a_talk_loads_its_files_and_itself_again(void **state) {
    (void)state;
    write_text("a.json", TRACE);
    write_picture("a.png");
    write_text("a.cues",
               "caption=First\nnext: picture=a.png\nshot=slide.svg\nnext: script=a.json\n");
    talk talk = {0};
    assert_null(talk_load(&talk, "a.cues"));
    session *session = open_window(LL_CLOCK_REAL, &talk);
    perform(session, "next", NULL);
    see_through(session, "the cue after a picture");
    while (session_next_cue(session) != LL_NEVER || session_is_pending(session)) {
        take_frame(session, "a slide");
    }
    assert_saved(session, "slide.svg");
    perform(session, "next", NULL);
    while (session_can(session, SUBJECT_RUNS) || session_is_pending(session)) {
        take_frame(session, "a stop with a trace");
    }
    assert_true(session_state(session).now >= 80 * LL_MS);
    perform(session, "back", NULL);

    write_text("b.json", TRACE);
    write_text("a.cues", "script=b.json\n");
    is_watched = true;
    session_reload_talk(session);
    see_through(session, "a saved talk");
    assert_int_equal(session_stop_count(session), 1);
    session_destroy(session);
    talk_free(&talk);
}

static void a_trace_is_opened_while_another_is_being_saved(void **state) {
    (void)state;
    write_text("c.json", TRACE);
    write_text("bad.json", "{");
    session *session = open_window(LL_CLOCK_REAL, NULL);
    perform(session, "script", "bad.json");
    assert_null(session_subject_name(session));
    begin(session, "save-trace", NULL);
    begin(session, "reset", NULL);
    perform(session, "script", "c.json");
    assert_string_equal(session_subject_name(session), "c.json");
    assert_saved(session, "looplab-001.trace.json");
    session_destroy(session);
}

static void every_view_is_shown_and_saved(void **state) {
    (void)state;
    session *session = open_window(LL_CLOCK_REAL, NULL);
    session_do(session, "work", "20ms");
    for (const view *const *view = views; *view; view++) {
        may_pace = *view == view_named("compare");
        begin(session, "view", (*view)->name);
        begin(session, "shot", "view.svg");
        perform(session, "save-trace", NULL);
        assert_saved(session, "view.svg");
    }
    session_destroy(session);
}

// Whether or not the engines are installed.
static void real_engines_are_started_and_ended(void **state) {
    (void)state;
    write_text("real.js", "setInterval(() => {}, 100);");
    session *session = open_window(LL_CLOCK_REAL, NULL);
    perform(session, "engine", "real");
    perform(session, "script", "real.js");
    perform(session, "rules", "node");
    perform(session, "script", "real.js");
    perform(session, "reset", NULL);
    perform(session, "engine", "model");
    perform(session, "demo", NULL);
    session_destroy(session);
    assert_true(background_wait_for_all(LL_NEVER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(scripts_are_opened_stepped_and_saved),
        FOLDER_TEST(a_talk_loads_its_files_and_itself_again),
        FOLDER_TEST(a_trace_is_opened_while_another_is_being_saved),
        FOLDER_TEST(every_view_is_shown_and_saved),
        FOLDER_TEST(real_engines_are_started_and_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

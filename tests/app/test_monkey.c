// A seeded monkey at the keys and the mouse, on the virtual clock. Usage: test_monkey [ACTIONS
// [SEED]]
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "tests/app/stage.h"
#include "tests/export/folder.h"

enum { AUDIT_EVERY = 250 };

static size_t action_count = 1500;
static uint64_t seed = 1;

static const action_row *random_row(void) {
    // Each group in turn takes the place of the choice so far, with a fair chance.
    const action_group *group = action_group_at(0);
    for (size_t i = 1; action_group_at(i); i++) {
        group = random_below(&seed, i + 1) == 0 ? action_group_at(i) : group;
    }
    return &group->rows[random_below(&seed, group->count)];
}

static void press_key(session *session) {
    const action_row *row = random_row();
    const char *key = row->keys[random_below(&seed, ACTION_KEYS)].key;
    bool saves = strncmp(row->name, "save", 4) == 0 || strcmp(row->name, "shot") == 0;
    action action;
    if (!row->keys[0].key || (saves && random_below(&seed, 50) > 0) ||
        !action_for_key(key ? key : row->keys[0].key, &action)) {
        return;
    }
    // Now and then the key is held down.
    for (size_t times = random_below(&seed, 40) == 0 ? 12 : 1; times > 0; times--) {
        session_perform(session, &action);
    }
    session_window(session)->quit = false;
}

static void use_mouse(session *session) {
    extent size = session_logical_size(session);
    session_window(session)->pointer =
        (point){(float)random_below(&seed, (size_t)size.w + 40) - 20,
                (float)random_below(&seed, (size_t)size.h + 40) - 20};
    session_point(session, (pointer_event){.kind = random_below(&seed, 4),
                                           .wheel = (float)random_below(&seed, 7) - 3});
}

static void write_subjects(void) {
    write_text("page.html",
               "<style>@keyframes a { to { transform: rotate(1turn) } }"
               "p { animation: a 1s infinite }</style><input><p>p</p>"
               "<button onclick=\"this.before(confirm('?'), document.createElement('p'))\">b");
    write_text(
        "a.cpuprofile",
        "{\"nodes\": [{\"id\": 1, \"callFrame\": {\"functionName\": \"f\", \"url\": \"a.js\"}}],"
        "\"startTime\": 0, \"endTime\": 90000, \"samples\": [1, 1], \"timeDeltas\": [1, 80000]}");
}

static void open_something(session *session) {
    static const char *const names[] = {NULL,        NULL,         "animation",   "worker",
                                        "listeners", "starvation", "pool",        "phases",
                                        "absent.js", "page.html",  "a.cpuprofile"};
    const char *name = names[random_below(&seed, LL_COUNT(names))];
    session_do(session, name ? "script" : "demo", name);
}

static void act(session *session, draw_list *list) {
    size_t choice = random_below(&seed, 100);
    if (choice < 50) {
        press_key(session);
    } else if (choice < 75) {
        use_mouse(session);
    } else if (choice < 77) {
        open_something(session);
    } else if (choice < 80) {
        session_window(session)->size = (extent){(float)(90 + random_below(&seed, 4000)),
                                                 (float)(90 + random_below(&seed, 2200))};
        session_sync(session);
    } else if (choice < 90) {
        session_draw(session, list, false);
    } else {
        stage_wait(session, (double)random_below(&seed, 120));
    }
}

// Whatever state the monkey has left, clicks made in the thick of work must all arrive.
static void audit_clicks(session *session, draw_list *list) {
    session_set_paused(session, false);
    session_window(session)->blank = session_window(session)->shows_help = false;
    session_do(session, "view", "live");
    session_do(session, "panel", "all");
    session_do(session, "demo", NULL);
    size_t clicks = 2 + random_below(&seed, 20);
    for (size_t i = 0; i < clicks; i++) {
        way way = random_below(&seed, WAY_COUNT);
        session_do(session, ways[way].name, way < WAY_SPIN ? "30ms" : NULL);
        session_do(session, "click", NULL);
        stage_wait(session, (double)random_below(&seed, 30));
        session_do(session, random_below(&seed, 3) ? "theme" : "stop", NULL);
    }
    session_do(session, "stop", NULL);
    stage_wait(session, 100);
    session_draw(session, list, false);
    assert_non_null(stage_find_text(list, label_of("Clicked %zu ", clicks).text));
}

static void nothing_crashes_hangs_or_loses_a_click(void **state) {
    (void)state;
    write_subjects();
    session *session = stage_open((extent){1280, 720});
    draw_list list = {0};
    for (size_t done = 1; done <= action_count; done++) {
        act(session, &list);
        if (done % AUDIT_EVERY == 0) {
            audit_clicks(session, &list);
        }
    }
    draw_list_free(&list);
    session_destroy(session);
}

int main(int count, char **arguments) {
    action_count = count > 1 ? strtoul(arguments[1], NULL, 10) : action_count;
    seed = count > 2 ? strtoull(arguments[2], NULL, 10) << 32 : seed;
    const struct CMUnitTest tests[] = {FOLDER_TEST(nothing_crashes_hangs_or_loses_a_click)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The picture of the loop: it agrees with the loop, moves as it should, and can be read.
#include <stdlib.h>
#include <string.h>

#include "app/session/slow_motion.h"
#include "app/views/live/scene.h"
#include "loop/memory.h"
#include "render/draw/hash.h"
#include "render/views/loop/picture.h"
#include "render/views/timeline/names.h"
#include "render/views/widgets/paths.h"
#include "tests/app/stage.h"

static bool has_scripts;

static session *open_loop(extent size, const char *example) {
    session *session = stage_open_headless(size);
    if (example) {
        session_do(session, "script", example);
    }
    session_do(session, "view", "loop");
    return session;
}

static const loop_state *state_of(session *session) {
    static loop_state state;
    live_scene scene;
    work_card card;
    live_describe(session, &scene, &card);
    scene_describe_loop(&scene, ALL_LANES, &state);
    return &state;
}

static void a_long_task_holds_the_marker_while_clicks_line_up(void **unused) {
    (void)unused;
    session *session = open_loop((extent){1280, 720}, NULL);
    stage_wait(session, 500);
    session_do(session, "long", "1s");
    for (int i = 0; i < 3; i++) {
        stage_wait(session, 100);
        session_do(session, "click", NULL);
    }
    stage_wait(session, 200);
    const loop_state *state = state_of(session);
    assert_true(state->ring.is_stuck && state->ring.frame_is_due && !state->ring.circles);
    assert_int_equal(state->ring.place.station, STATION_TASK);
    assert_int_equal(state->lanes[LANE_OF_INPUT].count, 3);
    assert_string_equal(state->stack[0].text.text, "busy(1000)");
    assert_int_equal(state->frames_missed,
                     ll_record_metrics(session_record(session), state->now).dropped);

    stage_wait(session, 1000);
    session_do(session, "starve", NULL);
    stage_wait(session, 200);
    state = state_of(session);
    assert_true(state->ring.circles);
    assert_int_equal(state->ring.place.station, STATION_MICROTASKS);
    session_destroy(session);
}

static void at_full_speed_nothing_flickers(void **unused) {
    (void)unused;
    session *session = open_loop((extent){1280, 720}, NULL);
    session_do(session, "yield", "3s");
    stage_wait(session, 1100);
    for (int i = 0; i < 100; i++) {
        stage_wait(session, 3.7);
        const loop_state *state = state_of(session);
        assert_true(state->ring.is_blurred && state->ring.frame_is_due);
        assert_int_equal(state->ring.place.station, STATION_TASK);
        assert_int_equal(state->lanes[LANE_OF_FRAME_CALLBACKS].count, 0);
        float sum = state->asleep;
        for (loop_station station = 0; station < STATION_COUNT; station++) {
            assert_true(state->ring.shares[station] > -0.001F);
            sum += state->ring.shares[station];
        }
        assert_near(sum, 1, 0.01);
    }
    session_destroy(session);
}

static void nor_does_it_just_after_a_freeze(void **unused) {
    (void)unused;
    session *session = open_loop((extent){1280, 720}, NULL);
    session_do(session, "long", "300ms");
    stage_wait(session, 302);
    for (int i = 0; i < 1000; i++) {
        stage_wait(session, 0.1);
        assert_true(state_of(session)->ring.is_blurred);
    }
    session_destroy(session);
}

// The stations that the marker is at, in order and without repeats. A checkpoint is a +.
static void assert_visits(session *session, double ms, const char *expected) {
    static const char letters[STATION_COUNT + 1] = "_TMRSLPotpicx";
    char visits[200] = "";
    size_t count = 0;
    session_do(session, "speed", "0.1");
    for (int i = 0; i < ms * 1000 && count + 1 < sizeof visits; i++) {
        stage_wait(session, 0.001);
        loop_place place = state_of(session)->ring.place;
        char letter = (char)(place.in_checkpoint ? '+' : letters[place.station]);
        if (count == 0 || visits[count - 1] != letter) {
            visits[count++] = letter;
        }
    }
    if (!strstr(visits, expected)) {
        fail_msg("%s is not in %s", expected, visits);
    }
    session_destroy(session);
}

static session *open_text(const char *rules, const char *text) {
    session *session = open_loop((extent){1280, 720}, NULL);
    session_settings(session)->rules = strcmp(rules, "node") == 0 ? SCRIPT_NODE : SCRIPT_BROWSER;
    session_open_text(session, "main.js", text);
    return session;
}

#define BUSY \
    "function busy() { for (const end = performance.now() + 0.1; performance.now() < end;); }"

static void in_slow_motion_it_is_where_the_loop_is(void **unused) {
    (void)unused;
    if (!has_scripts) {
        return;
    }
    assert_visits(open_text("browser", BUSY "busy(); queueMicrotask(busy);"
                                            "setTimeout(() => requestAnimationFrame(() => {"
                                            "  busy(); queueMicrotask(busy); }), 2);"),
                  20, "_R+SLP_");
    assert_visits(open_text("browser", BUSY "busy(); queueMicrotask(busy);"), 1, "TM");
    assert_visits(open_text("node", BUSY "setTimeout(() => { busy(); process.nextTick(busy);"
                                         "  setImmediate(busy); }, 2);"),
                  5, "it+c");
}

static void a_card_says_what_will_run(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"function poll() {}", "poll in 90 ms"},
        {"() => console.log('a')", "log('a') in 90 ms"},
        {"function () {\n  count++;\n}", "count++ in 90 ms"},
        {"() => rows[key]", "rows[key] in 90 ms"},
        {"Promise.withResolvers().resolve", "resolve in 90 ms"},
        {"new Proxy(() => {}, new Proxy({}, {get() { throw 1; }}))", "setTimeout in 90 ms"},
        {"Object.defineProperty(() => {}, 'name', {get() { throw 1; }})", "setTimeout in 90 ms"}};
    for (size_t i = 0; has_scripts && i < 2 * LL_COUNT(cases); i++) {
        label text = label_of("setTimeout(%s, 100)", cases[i / 2][0]);
        session *session = open_text(i % 2 ? "node" : "browser", text.text);
        stage_wait(session, 10.9);
        session_do(session, "pause", NULL);
        assert_string_equal(state_of(session)->lanes[LANE_OF_WAITING].cards[0].text.text,
                            cases[i / 2][1]);
        session_destroy(session);
    }
}

// A hash of where the panels and the names of the lanes are.
static uint64_t places_in(session *session) {
    static const char *const names[] = {"Page",      "Event loop", "Timeline", "Input",
                                        "Timers",    "Messages",   "postTask", "Other tasks",
                                        "When idle", "Task"};
    draw_list list = {0};
    session_draw(session, &list, true);
    uint64_t hash = 0;
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        const draw_item *name = stage_find_text(&list, names[i]);
        hash = name ? hash_bytes(hash, &name->rect, sizeof name->rect) : hash + 1;
    }
    draw_list_free(&list);
    return hash;
}

static void nothing_moves_within_a_run(void **unused) {
    (void)unused;
    static const char *const scripts[] = {
        NULL,
        "button.onclick = () => { for (let i = 0; i < 1e6; i++); performance.measure('a'); }",
        "setTimeout(() => { box.style.cssText = 'width: 400px; height: 9px; background: red'; }, "
        "150)",
        "setTimeout(() => { self['b' + 'ox']['text' + 'Content'] = 'wide '.repeat(20); }, 150)",
        "setTimeout(() => self['con' + 'sole'].log(1), 150)",
        "setTimeout(() => missing(), 150)",
        "setTimeout(() => { postMessage(1); self['sched' + 'uler']['post' + 'Task'](Date); }, "
        "150)"};
    static const extent sizes[] = {{1280, 720}, {1024, 768}};
    static const char *const work[] = {"click", "message", "yield", "idle"};
    for (size_t i = 0; i < 4 * (has_scripts ? LL_COUNT(scripts) : 1); i++) {
        session *session = open_loop(sizes[i % 2], NULL);
        if (scripts[i / 4]) {
            session_open_text(session, "main.js", scripts[i / 4]);
        }
        session_do(session, "view", i / 2 % 2 ? "live" : "loop");
        session_do(session, "work", "30ms");
        uint64_t at_first = places_in(session);
        for (size_t moment = 0; moment < LL_COUNT(work); moment++) {
            session_do(session, work[moment], NULL);
            stage_wait(session, 20);
            assert_int_equal(places_in(session), at_first);
            stage_wait(session, 150);
            assert_int_equal(places_in(session), at_first);
        }
        session_destroy(session);
    }
}

static loop_place random_place(uint64_t *seed, bool is_node, int64_t turn) {
    loop_station first = is_node ? STATION_OUTSIDE : STATION_SLEEP;
    loop_station station = first + random_below(seed, is_node ? 6 : 7);
    bool has_checkpoint = is_node || station == STATION_TASK || station == STATION_FRAME_CALLBACKS;
    return (loop_place){station, has_checkpoint && random_below(seed, 3) == 0,
                        station == STATION_SLEEP ? 0 : turn};
}

static void the_marker_only_goes_forwards_and_always_arrives(void **unused) {
    (void)unused;
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        ring_motion motion = {0};
        ring_state state = {.is_node = round % 2};
        state.place = random_place(&seed, state.is_node, 1);
        ring_marker last = ring_follow(&motion, &state, 0);
        for (int frame = 0; frame < 300; frame++) {
            if (frame < 150 && random_below(&seed, 8) == 0) {
                state.place = random_place(&seed, state.is_node, frame + 2);
            }
            ring_marker now = ring_follow(&motion, &state, 1 / 60.0F);
            assert_true(fmodf(now.along - last.along + 2.001F, 2) < 0.7F);
            bool is_right_of_top = now.along > 1.02F && last.along > 1.02F;
            assert_true(!is_right_of_top || now.takes_long_way == last.takes_long_way);
            last = now;
        }
        assert_true(ring_has_arrived(&motion));
        ring_marker rest = ring_between(state.place, state.place, 1);
        assert_true(fmodf(last.along - rest.along + 2.01F, 2) < 0.02F);
        assert_true(fmodf(last.curl - rest.curl + 1.01F, 1) < 0.02F);
        assert_true(rest.along < 1.02F || last.takes_long_way == rest.takes_long_way);
    }
}

static void check_picture(session *session) {
    draw_list list = {0};
    for (int i = 0; i < 40; i++) { // until the cards have landed
        session_draw(session, &list, true);
    }
    for (const draw_item *item = list.items; item < list.items + list.count; item++) {
        if (item->kind == DRAW_TEXT) {
            stage_check_text(&list, item, true);
        }
    }
    draw_list_free(&list);
}

static void it_can_be_read_in_every_state(void **unused) {
    (void)unused;
    static const extent sizes[] = {{1280, 720}, {1024, 768}};
    static const char *const work[] = {"long", "starve", "timeout", "yield", "idle", "worker"};
    static const char *const examples[] = {"priorities", "animation", "phases", "ticks", "pool"};
    for (size_t i = 0; i < LL_COUNT(work) + (has_scripts ? LL_COUNT(examples) : 0); i++) {
        bool is_demo = i < LL_COUNT(work);
        session *session = open_loop(sizes[i % 2], is_demo ? NULL : examples[i - LL_COUNT(work)]);
        if (is_demo) {
            session_do(session, work[i], NULL);
            session_do(session, "click", NULL);
        }
        for (int moment = 0; moment < 3; moment++) {
            stage_wait(session, is_demo ? 130 : 0.04 * pow(30, moment));
            session_do(session, "view", moment == 1 ? "live" : "loop");
            check_picture(session);
        }
        session_destroy(session);
    }
}

static void the_steps_have_the_loop_at_any_text_size(void **unused) {
    (void)unused;
    if (!has_scripts) {
        return;
    }
    session *session =
        open_text("browser", "new Promise(setTimeout).then(() => box.remove());"
                             "requestIdleCallback(Date); requestAnimationFrame(Date);");
    session_do(session, "view", "steps");
    session_do(session, "text-size", "1.5");
    draw_list list = {0};
    session_draw(session, &list, true);
    size_t stations = 0;
    for (const draw_item *item = list.items; item < list.items + list.count; item++) {
        stations += item->kind == DRAW_POLYGON;
    }
    assert_true(stations >= 5);
    draw_list_free(&list);
    session_destroy(session);
}

static void slow_motion_waits_for_each_function_of_a_frame(void **unused) {
    (void)unused;
    if (!has_scripts) {
        return;
    }
    session *session = open_text("browser", BUSY "for (let i = 0; i < 9; i++) setTimeout(busy);"
                                                 "setTimeout(function last() { busy(); });");
    session_do(session, "speed", "0.01");
    slow_motion motion = {0};
    size_t frames = 0;
    while (session_run_time(session) < 3 * LL_MS) {
        slow_motion_pass(&motion, session, LL_SECOND / 60, 3 * LL_MS, LL_NEVER);
        frames += strcmp(state_of(session)->stack[0].text.text, "last") == 0;
    }
    assert_true(frames >= 36);
    session_destroy(session);
}

static void names_are_shortened_by_meaning(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"crypto.pbkdf2", "pbkdf2"}, {"busy(250)", "busy"},
        {"draw (rAF)", "draw"},      {"microtasks ×2", "microtasks"},
        {"microtasks", "micro"},     {"lib/app.js", "app.js"},
        {"app.js", "app.js"},        {"click", "click"}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        assert_string_equal(label_shortened(cases[i][0]).text, cases[i][1]);
    }
    assert_string_equal(call_in_outline("save({a: ['}']}, [], '[', [1])").text,
                        "save({…}, [], '[', […])");
}

static void a_path_is_cut_to_its_file_and_a_route_is_not(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {{"at f (/tmp/a.js:3:1)", "at f (a.js:3:1)"},
                                           {"file:///tmp/my talk.cues: no", "my talk.cues: no"},
                                           {"GET /api/app.js", "GET /api/app.js"},
                                           {"/tmp/data.txt", "/tmp/data.txt"},
                                           {"1 / 2, a/tmp/b.js", "1 / 2, a/tmp/b.js"}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        char *text = paths_shortened(cases[i][0]);
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

int main(int argc, char **argv) {
    has_scripts = strcmp(argv[argc - 1], "scripts") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_task_holds_the_marker_while_clicks_line_up),
        cmocka_unit_test(at_full_speed_nothing_flickers),
        cmocka_unit_test(nor_does_it_just_after_a_freeze),
        cmocka_unit_test(in_slow_motion_it_is_where_the_loop_is),
        cmocka_unit_test(a_card_says_what_will_run),
        cmocka_unit_test(nothing_moves_within_a_run),
        cmocka_unit_test(the_marker_only_goes_forwards_and_always_arrives),
        cmocka_unit_test(it_can_be_read_in_every_state),
        cmocka_unit_test(a_path_is_cut_to_its_file_and_a_route_is_not),
        cmocka_unit_test(the_steps_have_the_loop_at_any_text_size),
        cmocka_unit_test(slow_motion_waits_for_each_function_of_a_frame),
        cmocka_unit_test(names_are_shortened_by_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

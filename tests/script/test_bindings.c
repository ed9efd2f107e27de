// The bindings under a seeded monkey, which is of most use with the sanitizers; and their table.
//
//   test_bindings MONKEY.JS [SEEDS]
#include <stdlib.h>
#include <string.h>

#include "app/base/table.h"
#include "app/model/dom/document.h"
#include "loop/memory.h"
#include "tests/script/trial.h"

typedef struct {
    const char *text;
    long seeds;
    ll_time duration;
    const char *output;
} monkey;

static void the_monkey_breaks_nothing(void **state) {
    const monkey *plan = *state;
    void *fixture = NULL;
    assert_int_equal(trial_set_up(&fixture), 0);
    trial *t = fixture;
    for (long seed = 1; seed <= plan->seeds; seed++) {
        char *text = ll_format("const SEED = %ld, CALLS = 4000;%s", seed, plan->text);
        trial_start(t, text, false);
        free(text);
        ll_clock_advance(page_clock(t->page), plan->duration, LL_NEVER);
        trial_end(t);
        assert_string_equal(t->out, plan->output);
    }
    assert_int_equal(trial_tear_down(&fixture), 0);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++) {
        count++;
    }
    return count;
}

static void what_is_unmodelled_is_absent_and_named_once(void **state) {
    trial *t = *state;
    trial_run(t, "const test = () => { const { memory } = performance;\n"
                 "  console.log(typeof new Blob().stream, 'error' in Response, memory,\n"
                 "    navigator.vibrate?.(), typeof WebSocket, new Blob().nothing); };\n"
                 "test(); setTimeout(test);");
    assert_int_equal(count_of(t->out, "undefined false undefined undefined undefined undefined\n"),
                     2);
    assert_contains(t->err,
                    "Performance.memory, Blob.stream, Response.error, Navigator.vibrate and "
                    "WebSocket are not modelled");
    assert_int_equal(count_of(t->err, "\n"), 1);
    assert_int_equal(t->status, 0);
}

static void what_is_inherited_or_supplied_is_not_named(void **state) {
    trial *t = *state;
    trial_run(t, "class Streaming extends Blob { stream() { return 1; } }\n"
                 "const fallback = { WebSocket: 2 }; var history = 3;\n"
                 "console.log(new Streaming().stream(), fallback.WebSocket, history,\n"
                 "  new Event('x').isTrusted, typeof performance.mark('a').toJSON);");
    assert_string_equal(t->out, "1 2 3 false function\n");
    assert_string_equal(t->err, "");
}

static void an_error_names_the_absent_member_that_caused_it(void **state) {
    static const char *const rows[][2] = {
        {"new Blob().stream();", "Blob.stream is not modelled"},
        {"performance\n.timing\n.loadEventEnd;", "Performance.timing is not modelled"},
        {"const { error } = Response; error();", "Response.error is not modelled"},
        {"for (const each of performance.eventCounts);", "Performance.eventCounts is not modelled"},
        {"class Socket extends window.WebSocket {}", "WebSocket is not modelled"},
        {"new Blob().stream; new Blob().nothing();", "not a function"},
    };
    trial *t = *state;
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        trial_run(t, rows[i][0]);
        char *expected = ll_format("Uncaught TypeError: %s", rows[i][1]);
        assert_contains(t->err, expected);
        free(expected);
    }
}

// Where the box of that much red is on screen.
static float presented_x(trial *t, ll_time time, uint8_t red) {
    ll_clock_advance(page_clock(t->page), time, LL_NEVER);
    page_picture picture = {0};
    page_present(t->page, dom_theme(page_document(t->page)), &picture);
    float x = NAN;
    for (size_t i = 0; i < picture.list.count; i++) {
        x = picture.list.items[i].color.r == red ? picture.list.items[i].rect.x : x;
    }
    draw_list_free(&picture.list);
    return x;
}

static void a_dialog_freezes_a_margin_but_not_a_transform(void **state) {
    trial *t = *state;
    trial_start(t,
                "box.innerHTML = `<style>p { width: 20px; height: 20px }\n"
                "  @keyframes a { to { transform: translateX(100px) } }\n"
                "  @keyframes b { to { margin-left: 100px } }</style>\n"
                "  <p style='background: rgb(1, 0, 0); animation: a 1s linear'></p>\n"
                "  <p style='background: rgb(2, 0, 0); animation: b 1s linear'></p>`;\n"
                "setTimeout(() => console.log(prompt('Who?', 'Ada')), 100);",
                false);
    float moved = presented_x(t, 150 * LL_MS, 1);
    float frozen = presented_x(t, 150 * LL_MS, 2);
    assert_float_equal(presented_x(t, 350 * LL_MS, 1) - moved, 20, 0.5);
    assert_float_equal(presented_x(t, 350 * LL_MS, 2), frozen, 0);
    assert_true(presented_x(t, 500 * LL_MS, 2) > frozen + 30);
    trial_end(t);
    assert_string_equal(t->out, "Ada\n");
}

static void a_table_agrees_with_an_array(void **state) {
    (void)state;
    enum { KEYS = 300 };
    char *expected[KEYS] = {0};
    char values[7];
    table table = {0};
    uint32_t random = 1;
    for (int round = 0; round < 100000; round++) {
        random = random * 1664525 + 1013904223;
        size_t index = (random >> 16) % KEYS;
        uint64_t key = index % 2 ? index : index << 33;
        assert_ptr_equal(table_get(&table, key), expected[index]);
        if (random >> 31) {
            table_put(&table, key, expected[index] = &values[round % 7]);
        } else {
            assert_ptr_equal(table_take(&table, key), expected[index]);
            expected[index] = NULL;
        }
    }
    table_clear(&table);
}

int main(int argc, char **argv) {
    char *error = NULL;
    script_source *source = argc > 1 ? script_load(argv[1], &error) : NULL;
    if (!source) {
        fprintf(stderr, "%s\n", error ? error : "usage: test_bindings MONKEY.JS [SEEDS]");
        free(error);
        return EXIT_FAILURE;
    }
    monkey plan = {source->text, argc > 2 ? strtol(argv[2], NULL, 10) : 10, 400 * LL_MS,
                   "true true\n"};
    // The other monkey lies beside it.
    char *path = ll_format("%s/animation-monkey.js", source->folder);
    script_source *other = script_load(path, &error);
    free(path);
    assert_non_null(other);
    monkey animating = {other->text, plan.seeds, 5000 * LL_MS, "survived\n"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_monkey_breaks_nothing, &plan),
        cmocka_unit_test_prestate(the_monkey_breaks_nothing, &animating),
        TRIAL_TEST(what_is_unmodelled_is_absent_and_named_once),
        TRIAL_TEST(what_is_inherited_or_supplied_is_not_named),
        TRIAL_TEST(an_error_names_the_absent_member_that_caused_it),
        TRIAL_TEST(a_dialog_freezes_a_margin_but_not_a_transform),
        cmocka_unit_test(a_table_agrees_with_an_array),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    script_free(other);
    script_free(source);
    return failed;
}

// What the steps of particular scripts are.
#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "app/views/steps/markdown.h"
#include "app/views/steps/narration.h"
#include "tests/steps/fixture.h"

static void assert_history(const journal *journal, steps_place place, const char *expected) {
    char *history = fixture_history(journal, place);
    assert_string_equal(history, expected);
    free(history);
}

static void assert_says(const journal *journal, size_t step, const char *words) {
    headline said = narrate_step(journal, step);
    if (!strstr(said.detail.text, words)) {
        fail_msg("\"%s\" lacks \"%s\"", said.detail.text, words);
    }
}

static void plain_calls_push_and_pop(void **state) {
    (void)state;
    journal *journal = fixture_journal("const multiply = (a, b) => a * b;\n"
                                       "function square(n) { return multiply(n, n); }\n"
                                       "console.log(square(5));",
                                       SCRIPT_BROWSER);
    assert_history(journal, PLACE_STACK,
                   "main.js | main.js > square | main.js > square > multiply | main.js > square | "
                   "main.js | main.js > console.log | -");
    assert_says(journal, fixture_find(journal, 0, STEP_RETURN, "multiply"), "returns 25");
    assert_int_equal(journal->steps[fixture_find(journal, 0, STEP_CALL, "square")].line, 2);
    journal_destroy(journal);
}

// What the first step on that line says.
static void assert_line_says(const char *script, uint32_t line, const char *words) {
    journal *journal = fixture_journal(script, SCRIPT_BROWSER);
    size_t step = fixture_find(journal, 0, STEP_LINE, NULL);
    while (journal->steps[step].line != line) {
        step = fixture_find(journal, step + 1, STEP_LINE, NULL);
    }
    assert_says(journal, step, words);
    journal_destroy(journal);
}

static void a_rejection_is_told_as_one(void **state) {
    (void)state;
#define PROMISES \
    "let a, b; const p = new Promise((...f) => a = f), q = new Promise((...f) => b = f);"
#define HANDLERS PROMISES "p.then(() => {}, () => {}); q.catch(() => {});\n"
#define AWAITS PROMISES "(async () => { try { await p; } catch {} })();\n"
    assert_line_says(HANDLERS "a[0]();", 2, "is resolved");
    assert_line_says(HANDLERS "a[1]();", 2, "is rejected");
    assert_line_says(HANDLERS "a[0](), b[1]();", 2, "is settled");
    assert_line_says(HANDLERS "a[0](q);", 2, "is resolved");
    assert_line_says(AWAITS "a[0]();", 2, "is resolved");
    assert_line_says(AWAITS "a[1]();", 2, "is rejected");
    assert_line_says(PROMISES "(async () => { await p; })().catch(() => {});\na[1]();", 2,
                     "is rejected");
    assert_line_says(PROMISES "\na[1]();", 2, "no handler yet");
}

static void a_rejection_that_ends_node_has_its_steps(void **state) {
    (void)state;
    journal *journal = fixture_journal("async function main() { await 0; throw new Error('no'); }\n"
                                       "main(); setTimeout(() => {}, 5);",
                                       SCRIPT_NODE);
    assert_says(journal, fixture_find(journal, 0, STEP_THROW, "main"), "no handler yet");
    assert_says(journal, fixture_find(journal, 0, STEP_OUTPUT, NULL), "ends the process");
    assert_says(journal, journal->step_count - 1, "status 1");
    journal_destroy(journal);
}

static void calls_show_their_arguments_and_run_no_getter(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1, 'a'", "f(1, 'a')"},
        {"undefined, null", "f(undefined, null)"},
        {"[1, [2], {}, 4], 5n", "f([1, […], {…}, …], 5n)"},
        {"{get a() { ran(); }, b: f}", "f({a: (getter), b: f})"},
        {"new Proxy({}, {get: ran, ownKeys: ran, getPrototypeOf: ran})", "f(Proxy)"},
        {"Object.create(new Proxy({}, {getOwnPropertyDescriptor: ran}))", "f({})"},
        {"new (class Cup { toString() { ran(); } }), new TypeError('no')", "f(Cup, TypeError: no)"},
        {"Object.defineProperty([], 0, {get: ran}), Symbol()", "f([(getter)], Symbol)"},
        {"'x\\ny', 'é'.repeat(1e5)", "f('x…', 'éééééééééééééééééé…)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        strbuf text = {0};
        strbuf_printf(
            &text,
            "function ran() { console.log('ran'); }\nfunction f(a, b, c) { return a; }\nf(%s);",
            cases[i][0]);
        journal *journal = fixture_journal(text.data, SCRIPT_BROWSER);
        const journal_step *call = &journal->steps[fixture_find(journal, 0, STEP_CALL, "f")];
        assert_string_equal(place_call(&journal->frames[call->frame]).text, cases[i][1]);
        assert_int_equal(journal->line_count, 0);
        journal_destroy(journal);
        strbuf_free(&text);
    }
}

// "name: state [reactions]" for each promise of the step.
static void assert_promises(const journal *journal, size_t step, const char *expected) {
    promise_list list = place_promises(journal, step);
    place_contents waiting = place_list(journal, PLACE_WAITING, step, PLACE_MOST_LISTED);
    strbuf text = {0};
    for (size_t i = 0; i < list.listed; i++) {
        const journal_promise *promise = journal_promise_of(journal, list.numbers[i]);
        strbuf_printf(&text, "%s%s %s", i ? "; " : "", promise->name,
                      place_promise_state(promise, step, false).text);
        for (size_t at = 0; at < waiting.listed; at++) {
            if (waiting.stays[at]->item.promise == list.numbers[i]) {
                strbuf_printf(&text, " [%s]", waiting.stays[at]->item.name);
            }
        }
    }
    assert_string_equal(strbuf_text(&text), expected);
    strbuf_free(&text);
}

static void promises_show_their_state_and_who_waits(void **state) {
    (void)state;
    journal *journal =
        fixture_journal("const sleep = (ms) => new Promise((done) => setTimeout(done, ms, 'up'));\n"
                        "async function order() { await sleep(10); throw new Error('sold out'); }\n"
                        "const ticket = order();\n"
                        "ticket.catch(function sorry() {}); ticket.catch(function again() {});\n"
                        "setTimeout(function later() {}, 50);",
                        SCRIPT_BROWSER);
    assert_promises(journal, fixture_find(journal, 0, STEP_IDLE, NULL),
                    "sleep(10) pending [order]; ticket pending [sorry] [again]");
    assert_promises(journal, fixture_find(journal, 0, STEP_START, "order"),
                    "sleep(10) fulfilled: 'up'; ticket pending [sorry] [again]");
    assert_promises(journal, fixture_find(journal, 0, STEP_START, "sorry"),
                    "ticket rejected: Error: sold out");
    assert_promises(journal, fixture_find(journal, 0, STEP_START, "later"), "");
    journal_destroy(journal);
}

static void exceptions_and_generators_leave_the_stack(void **state) {
    (void)state;
    journal *journal = fixture_journal("function inner() { throw 1; }\n"
                                       "function outer() { inner(); }\n"
                                       "function* items() { yield 1; }\n"
                                       "try { outer(); } catch {}\n"
                                       "for (const item of items());",
                                       SCRIPT_BROWSER);
    assert_history(journal, PLACE_STACK,
                   "main.js | main.js > outer | main.js > outer > inner | main.js | "
                   "main.js > items | main.js | main.js > items | main.js | -");
    assert_int_equal(journal->steps[fixture_find(journal, 0, STEP_THROW, "inner")].count, 2);
    journal_destroy(journal);
}

static void a_loop_that_awaits_is_not_left_under_the_next_call(void **state) {
    (void)state;
    journal *journal = fixture_journal("async function read() { for await (const x of [1]); }\n"
                                       "function other() {}\n"
                                       "read(), other();",
                                       SCRIPT_BROWSER);
    size_t call = fixture_find(journal, 0, STEP_CALL, "other");
    assert_string_equal(fixture_stack(journal, call).text, "main.js > other");
    journal_destroy(journal);
}

static void a_reaction_is_queued_when_its_promise_settles(void **state) {
    (void)state;
    journal *journal =
        fixture_journal("function tidy() {}\n"
                        "const a = Promise.withResolvers(), b = Promise.withResolvers();\n"
                        "a.promise.then(tidy);\n"
                        "b.promise\n"
                        "  .catch(function oops() {})\n"
                        "  .then(tidy);\n"
                        "b.resolve();\n"
                        "a.resolve();",
                        SCRIPT_BROWSER);
    assert_history(
        journal, PLACE_WAITING,
        "tidy:3 | tidy:3, oops:5 | tidy:3, oops:5, tidy:6 | tidy:3, tidy:6 | tidy:6 | -");
    assert_history(journal, PLACE_MICROTASKS,
                   "oops:5 | oops:5, tidy:3 | tidy:3, tidy:6 | tidy:6 | -");
    for (size_t i = 0; i < journal->stay_count; i++) {
        const journal_stay *stay = &journal->stays[i];
        if (stay->lane == LL_QUEUE_MICROTASK && stay->item.line != 6) {
            assert_int_equal(journal->steps[stay->from].line, stay->item.line == 5 ? 7 : 8);
        }
    }
    assert_says(journal, fixture_find(journal, 0, STEP_START, "oops"), "skipped");
    journal_destroy(journal);
}

static void an_await_waits_and_then_is_queued(void **state) {
    (void)state;
    journal *journal = fixture_journal("async function save() {\n"
                                       "  await null;\n"
                                       "  await new Promise((done) => setTimeout(done, 100));\n"
                                       "  await Promise.reject();\n"
                                       "}\n"
                                       "save().catch(function failed() {});",
                                       SCRIPT_BROWSER);
    assert_history(journal, PLACE_MICROTASKS,
                   "save:2 | - | save:3 | - | save:4 | - | failed:6 | -");
    assert_history(journal, PLACE_WAITING,
                   "failed:6 | resolve:3, failed:6 | resolve:3, failed:6, save:3 | "
                   "failed:6, save:3 | failed:6 | -");
    assert_history(journal, PLACE_TASKS, "main.js:0 | - | resolve:3 | -");
    assert_says(journal, fixture_find(journal, 0, STEP_IDLE, NULL), "100 ms");
    journal_destroy(journal);
}

static void the_jobs_that_promises_make_have_names(void **state) {
    (void)state;
    journal *journal = fixture_journal("Promise.all([1]).finally(function done() {});\n"
                                       "new Promise((resolve) => resolve(Promise.resolve()));",
                                       SCRIPT_BROWSER);
    assert_history(journal, PLACE_MICROTASKS,
                   "Promise.all:1 | Promise.all:1, adopt a promise:2 | "
                   "adopt a promise:2, done:1 | done:1, resolve:2 | resolve:2 | "
                   "resolve:2, promise job:1, adopt a promise:1 | promise job:1, adopt a promise:1 "
                   "| adopt a promise:1 | resolve:1 | -");
    journal_destroy(journal);
}

static void a_click_has_a_checkpoint_between_its_listeners(void **state) {
    (void)state;
    script_source *source =
        fixture_source("function soon() {}\n"
                       "button.addEventListener('click', function a() { queueMicrotask(soon); });\n"
                       "button.addEventListener('click', function b() {});",
                       SCRIPT_BROWSER);
    recording_setup setup = fixture_setup(source, SCRIPT_BROWSER);
    setup.inputs =
        &(timed_input){50 * LL_MS, {INPUT_BUTTON, INPUT_PRESS | INPUT_RELEASE, .target = "button"}};
    setup.input_count = 1;
    journal *journal = fixture_record(&setup);
    size_t click = fixture_find(journal, 0, STEP_START, "click");
    size_t microtask = fixture_find(journal, click, STEP_START, "soon");
    size_t second = fixture_find(journal, microtask, STEP_CALL, "b");
    assert_int_equal(journal->steps[second].item, journal->steps[click].item);
    assert_string_equal(fixture_place(journal, PLACE_TASKS, click - 1).text, "click:0");
    assert_true(journal->has_page && journal->steps[0].picture == 1);
    journal_destroy(journal);
    script_free(source);
}

static void node_has_ticks_phases_and_a_pool(void **state) {
    (void)state;
    journal *journal =
        fixture_journal("require('crypto').pbkdf2('a', 'b', 1, 8, 'sha1', function done() {\n"
                        "  setTimeout(function timer() {}, 5);\n"
                        "  setImmediate(function immediate() {});\n"
                        "  queueMicrotask(function micro() {});\n"
                        "  process.nextTick(function tick() {});\n"
                        "});",
                        SCRIPT_NODE);
    size_t tick = fixture_find(journal, 0, STEP_START, "tick");
    size_t immediate = fixture_find(journal, tick, STEP_START, "immediate");
    assert_string_equal(fixture_place(journal, PLACE_TICKS, tick - 1).text, "tick:5");
    assert_string_equal(fixture_place(journal, PLACE_WAITING, tick).text, "timer:2");
    assert_says(journal, tick, "ahead of the microtasks");
    assert_int_equal(journal->steps[tick].phase, LL_PHASE_POLL);
    assert_int_equal(journal->steps[immediate].phase, LL_PHASE_CHECK);
    assert_int_equal(journal->steps[fixture_find(journal, immediate, STEP_START, "timer")].phase,
                     LL_PHASE_TIMERS);
    assert_int_equal(journal_peak(journal, LANE_WORK), 1);
    journal_destroy(journal);
}

static void nodes_exit_has_steps_only_if_it_is_heard(void **state) {
    (void)state;
    journal *journal = fixture_journal("process.on('exit', function bye() {});\n"
                                       "setImmediate(function last() {});",
                                       SCRIPT_NODE);
    size_t exit = fixture_find(journal, 0, STEP_RETURN, "last") + 1;
    assert_says(journal, exit, "emits 'exit'");
    assert_string_equal(fixture_stack(journal, exit).text, "bye");
    assert_int_equal(journal->steps[exit + 1].line, 1);
    assert_int_equal(journal->steps[exit + 2].kind, STEP_END);
    journal_destroy(journal);
}

static void a_frame_that_falls_due_between_microtasks_takes_no_turn(void **state) {
    (void)state;
    journal *journal = fixture_journal("box.textContent = 'x';\n"
                                       "queueMicrotask(function a() {});\n"
                                       "queueMicrotask(function b() {});",
                                       SCRIPT_BROWSER);
    size_t arrival = fixture_find(journal, 0, STEP_ARRIVAL, NULL);
    assert_int_not_equal(journal->steps[arrival].item, 0);
    for (size_t i = 0; i < journal->turn_count; i++) {
        assert_int_not_equal(journal->turns[i].first, arrival);
    }
    journal_destroy(journal);
}

static void a_stack_overflow_folds(void **state) {
    (void)state;
    journal *journal = fixture_journal(
        "setTimeout(function later() {});\nfunction f() { f(); }\nf();", SCRIPT_BROWSER);
    size_t fold = fixture_find(journal, 0, STEP_REPEAT, NULL);
    uint32_t depth = journal->frames[journal->steps[fold].frame].depth;
    assert_true(depth > 1000 && journal->step_count < 20);
    assert_int_equal(journal->steps[fold + 1].kind, STEP_THROW);
    assert_int_equal(journal->steps[fold + 1].count, depth);
    fixture_find(journal, fold, STEP_START, "later");
    journal_destroy(journal);
}

static journal *preview_of(const char *text) {
    script_source *source = fixture_source(text, SCRIPT_BROWSER);
    recording_setup setup = fixture_setup(source, SCRIPT_BROWSER);
    setup.is_preview = true;
    journal *journal = fixture_record(&setup);
    script_free(source);
    assert_true(journal->sees_calls && journal->step_count < 60);
    return journal;
}

static void endless_scripts_end_at_a_stated_limit(void **state) {
    (void)state;
    journal *journal = preview_of("setTimeout(function starved() {});\n"
                                  "(function again() { Promise.resolve().then(again); })();");
    assert_says(journal, fixture_find(journal, 0, STEP_REPEAT, NULL), "no task gets its turn");
    assert_string_equal(journal_end(journal)->detail, "1.5 million microtasks");
    // A preview's limit is 15,000. A tenth of their time is done again, before allocation is
    // charged.
    assert_in_range(journal->steps[fixture_find(journal, 0, STEP_REPEAT, NULL)].count, 1500, 2500);
    assert_string_equal(fixture_place(journal, PLACE_TASKS, journal->step_count - 1).text,
                        "starved:1");
    journal_destroy(journal);

    // What never gets to run is named all the same.
    journal =
        preview_of("Promise.resolve().then(function a() {});\n"
                   "(async function b() { await 0; })();\n"
                   "const never = new Promise(() => {}); never.then(function c() {});\nfor (;;);");
    assert_string_equal(fixture_place(journal, PLACE_WAITING, journal->step_count - 1).text, "c:3");
    assert_string_equal(fixture_place(journal, PLACE_MICROTASKS, journal->step_count - 1).text,
                        "a:1, b:2");
    assert_string_equal(fixture_stack(journal, journal->step_count - 1).text, "main.js");
    journal_destroy(journal);

    journal = preview_of("setInterval(() => console.log('tick'), 1000);");
    assert_string_equal(journal_end(journal)->detail, "a minute and 100 tasks");
    assert_int_equal(journal_end(journal)->logged, 99);
    journal_destroy(journal);
}

static void computing_folds_until_something_happens(void **state) {
    (void)state;
    journal *journal =
        fixture_journal("function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                        "console.log(fib(20));",
                        SCRIPT_BROWSER);
    size_t log = fixture_find(journal, fixture_find(journal, 0, STEP_BUSY, NULL), STEP_API, NULL);
    assert_true(journal->step_count < 200 && journal->steps[log].logged == 1);
    assert_string_equal(fixture_stack(journal, log).text, "main.js > console.log");
    assert_true(journal->worst_skew == 0 && journal_end(journal)->time > 0);
    journal_destroy(journal);
}

static void stand_ins_for_then_take_no_time(void **state) {
    (void)state;
    journal *journal = fixture_journal(
        "let p = Promise.resolve();\n"
        "for (let i = 0; i < 9000; i++) {\n"
        "  p = p.catch(() => {}).then(() => i % 97 || console.log(performance.now()));\n"
        "}",
        SCRIPT_BROWSER);
    assert_true(journal->worst_skew == 0 && journal_end(journal)->time > LL_MS);
    journal_destroy(journal);
}

static void a_script_that_sees_its_probes_goes_without(void **state) {
    (void)state;
    script_source *source =
        fixture_source("function count() { console.log(typeof $looplab_probe !== 'undefined'); }\n"
                       "setTimeout(function later() { count(); });",
                       SCRIPT_BROWSER);
    recording_setup setup = fixture_setup(source, SCRIPT_BROWSER);
    journal *journal = fixture_record(&setup);
    assert_true(!journal->sees_calls && journal->is_checked);
    assert_string_equal(journal_line_text(journal, 0), "false");
    assert_history(journal, PLACE_STACK,
                   "main.js > setTimeout | - | later > count > console.log | -");
    assert_history(journal, PLACE_TASKS, "main.js:0 | - | later:2 | -");
    journal_destroy(journal);
    script_free(source);
}

// The index is held against a search of every stay.
static void any_of_100000_steps_is_found_by_its_index(void **state) {
    (void)state;
    strbuf text = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 14000; i++) {
        strbuf_printf(&text,
                      "setTimeout(() => { console.log(1); queueMicrotask(() => {}); }, %u);\n",
                      random_below(&seed, 5000));
    }
    journal *journal = fixture_journal(text.data, SCRIPT_BROWSER);
    assert_true(journal->step_count > 100000 && journal_end(journal)->logged == 14000);
    for (int round = 0; round < 100; round++) {
        size_t step = random_below(&seed, journal->step_count);
        const journal_stay *first = NULL;
        size_t count = 0;
        for (size_t i = journal->stay_count; i-- > 0;) {
            const journal_stay *stay = &journal->stays[i];
            bool is_there = stay->lane == LANE_TIME && stay->from <= step && step < stay->to;
            first = is_there && (!first || stay->order <= first->order) ? stay : first;
            count += is_there;
        }
        place_contents waiting = place_list(journal, PLACE_WAITING, step, 1);
        assert_int_equal(waiting.count, count);
        assert_ptr_equal(waiting.stays[0], first);
    }
    journal_destroy(journal);
    strbuf_free(&text);
}

static void text_stays_text_in_the_table(void **state) {
    (void)state;
    journal *journal = fixture_journal(
        "setTimeout(() => 1 | 2);\nconsole.log('<b>*a*|`b`\\\\\\n  [c](d) &lt; \\x1b Việt');",
        SCRIPT_BROWSER);
    char *table = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&table, &length);
    markdown_write_steps(journal, file);
    fclose(file);
    assert_non_null(strstr(
        table, "| \\<b\\>\\*a\\*\\|\\`b\\`\\\\<br>&nbsp; \\[c\\](d) \\&lt; &#9243; Việt |\n"));
    size_t rows = 0;
    for (char *rest = table, *row = strsep(&rest, "\n"); *row; row = strsep(&rest, "\n"), rows++) {
        size_t bars = 0;
        for (const char *at = row; *at; at += *at == '\\' ? 2 : 1) {
            bars += *at == '|';
        }
        assert_int_equal(bars, 10);
    }
    assert_int_equal(rows, journal->step_count + 2);
    free(table);
    journal_destroy(journal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_calls_push_and_pop),
        cmocka_unit_test(a_rejection_is_told_as_one),
        cmocka_unit_test(a_rejection_that_ends_node_has_its_steps),
        cmocka_unit_test(calls_show_their_arguments_and_run_no_getter),
        cmocka_unit_test(promises_show_their_state_and_who_waits),
        cmocka_unit_test(exceptions_and_generators_leave_the_stack),
        cmocka_unit_test(a_loop_that_awaits_is_not_left_under_the_next_call),
        cmocka_unit_test(a_reaction_is_queued_when_its_promise_settles),
        cmocka_unit_test(an_await_waits_and_then_is_queued),
        cmocka_unit_test(the_jobs_that_promises_make_have_names),
        cmocka_unit_test(a_click_has_a_checkpoint_between_its_listeners),
        cmocka_unit_test(node_has_ticks_phases_and_a_pool),
        cmocka_unit_test(nodes_exit_has_steps_only_if_it_is_heard),
        cmocka_unit_test(a_frame_that_falls_due_between_microtasks_takes_no_turn),
        cmocka_unit_test(a_stack_overflow_folds),
        cmocka_unit_test(endless_scripts_end_at_a_stated_limit),
        cmocka_unit_test(computing_folds_until_something_happens),
        cmocka_unit_test(stand_ins_for_then_take_no_time),
        cmocka_unit_test(a_script_that_sees_its_probes_goes_without),
        cmocka_unit_test(any_of_100000_steps_is_found_by_its_index),
        cmocka_unit_test(text_stays_text_in_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

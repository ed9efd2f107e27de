// Virtual time as a script sees it, and stopping a script on either clock.
#include <stdlib.h>
#include <string.h>

#include "app/base/costs.h"
#include "loop/memory.h"
#include "tests/script/trial.h"

static void a_run_repeats(void **state) {
    trial *t = *state;
    const char *text =
        "const say = () => console.log(new Date(), Math.random(), crypto.randomUUID());"
        "setTimeout(say, 1500); new Worker(`data:,(${say})()`);";
    trial_run(t, text);
    char *first = ll_strdup(t->out);
    trial_run(t, text);
    assert_string_equal(t->out, first);
    assert_contains(first, "\n2025-01-01T12:00:01.500Z 0.");
    free(first);
}

static void a_busy_wait_ends_on_time(void **state) {
    trial *t = *state;
    trial_run(t, "for (const ms of [1, 5, 250, 3000]) {"
                 "  const start = performance.now();"
                 "  while (performance.now() < start + ms);"
                 "  console.log(Math.round(performance.now() - start) - ms < 2 + ms / 4096);"
                 "}"
                 "const end = Date.now() + 100; while (new Date() < end) await null;"
                 "console.log(Date.now() - end < 2);");
    assert_string_equal(t->out, "true\ntrue\ntrue\ntrue\ntrue\n");
}

#define TIME                                                            \
    "const time = (work) => { const start = performance.now(); work();" \
    "                         console.log(performance.now() - start); };"

// The work takes at least what its largest part costs, and at most half as much again.
static void assert_costs(trial *t, const char *setup, const char *work, cost_kind kind,
                         double count) {
    char *text = ll_format(TIME "%s; time(() => { %s });", setup, work);
    trial_run(t, text);
    free(text);
    double ms = count * (double)cost_picoseconds[kind] / 1e9;
    double taken = strtod(t->out, NULL);
    if (taken < 0.95 * ms || taken > 1.5 * ms) {
        fail_msg("%s took %s ms, and not %.1f", work, t->out, ms);
    }
}

static void computing_costs_the_stated_rate(void **state) {
    trial *t = *state;
    assert_costs(t, "let n = 0", "for (let i = 0; i < 3e6; i++) n++", COST_STEP, 6e6);
    assert_costs(t, "", "for (let i = 0; i < 1e9; i++) {}", COST_EMPTY_ROUND, 1e9);
}

// These end after all, and no sooner than a loop that cannot is charged more.
static void only_a_loop_without_an_exit_is_hurried(void **state) {
    trial *t = *state;
    const char *setup = "let n = 0, on = true; const next = () => { on = ++n < 8e6 }";
    assert_costs(t, setup, "while (on) next()", COST_STEP, 3 * 8e6);
    assert_costs(t, setup, "while (on) on = ++n < 12e6", COST_STEP, 2 * 12e6);
    assert_costs(t, "let n = 0", "while (n < 12e6) n += 1", COST_STEP, 2 * 12e6);
    assert_costs(t, "const o = { n: 0 }, p = o", "while (o.n <= 12e6) ++p['n']", COST_STEP,
                 2 * 12e6);
    assert_costs(t, setup, "for (;;) if (++n > 12e6) break", COST_STEP, 2 * 12e6);
}

static void built_ins_cost_the_size_of_their_work(void **state) {
    trial *t = *state;
    const char *text = "const text = 'a'.repeat(4e6) + 'b'.repeat(4e6)";
    assert_costs(t, text, "text.includes('b')", COST_CHARACTER, 4e6);
    assert_costs(t, text, "text.indexOf('c', 2e6)", COST_CHARACTER, 6e6);
    assert_costs(t, "const a = new Int32Array(2 ** 17)", "a.sort()", COST_TYPED_COMPARISON,
                 17 << 17);
    assert_costs(t, "const text = `\"${'a'.repeat(2e6)}\"`", "JSON.stringify(JSON.parse(text))",
                 COST_JSON_CHARACTER, 4e6);
    assert_costs(t, "const o = {a: 1}, key = 'a'", "for (let i = 0; i < 1e5; i++) o[key]++",
                 COST_COMPUTED_KEY, 1e5);
    assert_costs(t, "const o = {}; for (let i = 0; i < 1e4; i++) o['k' + i] = i",
                 "for (let i = 0; i < 10; i++) ({...o})", COST_PROPERTY, 1e5);
}

static void sorting_what_is_in_order_is_cheap(void **state) {
    trial *t = *state;
    trial_run(t, TIME "const a = Array.from({length: 2e4}, Math.random);"
                      "for (const _ of 'ab') time(() => a.sort((x, y) => x - y));");
    char *second = NULL;
    double first = strtod(t->out, &second);
    assert_true(first > 3 * strtod(second, NULL));
}

static void metered_built_ins_keep_their_meaning(void **state) {
    trial *t = *state;
    trial_run(t, "console.log([NaN].includes(NaN), [,].includes(undefined), [1, 2].includes(1, 1),"
                 "  'a'.includes('', 9), Float32Array.of(0).includes(-0), [3, 4].find(n => n > 3),"
                 "  [].includes.call({length: 1, 0: 'x'}, 'x'), [].map.name, [].map.length);");
    assert_string_equal(t->out, "true true false true true 4 true map 1\n");
}

static void layout_costs_the_nodes_that_it_touches(void **state) {
    trial *t = *state;
    trial_run(t, TIME "for (const rows of [200, 2000]) {"
                      "  box.innerHTML = '<p>Row</p>'.repeat(rows); time(() => box.offsetHeight);"
                      "}");
    char *second = NULL;
    double few = strtod(t->out, &second);
    assert_true(few >= 0.5);
    assert_in_range(strtod(second, NULL) / few, 8, 12);
}

static void counted_loops_keep_their_meaning(void **state) {
    trial *t = *state;
    trial_run(t, "function count(n) { for (var i = 0; i <= n; ++i); return i; }"
                 "let big = 0n; while (big < 1e4) big++;"
                 "console.log(count(2e9), count(20000.5), count('3'), big, String(count));");
    assert_string_equal(t->out, "2000000001 20001 4 10000n "
                                "function count(n) { for (var i = 0; i <= n; ++i); return i; }\n");
}

static void large_values_cost_time_unless_transferred(void **state) {
    trial *t = *state;
    trial_run(t, "const time = (work) => { const start = performance.now(); work();"
                 "                         console.log(Math.round(performance.now() - start)); };"
                 "const buffer = new ArrayBuffer(4e6);"
                 "time(() => structuredClone(buffer));"
                 "time(() => structuredClone(buffer, {transfer: [buffer]}));");
    assert_string_equal(t->out, "8\n0\n");
}

// Each logs a line when it is about to hang.
#define HANG "const say = console.log, hang = () => { say('hung'); for (;;); };"
static const char *const endless[] = {
    "for (;;) try { hang(); } catch {} finally { say('caught'); }",
    "say('hung'); (function again() { Promise.resolve().then(again); })();",
    "say('hung'); (function twice() { queueMicrotask(twice); queueMicrotask(twice); })();",
    "(async () => { for (;;) await (async () => hang())().catch(say); })();",
    "(async () => { await null; hang(); })().catch(say);",
    "for (;;) new Promise(hang).catch(say);",
    "say('hung'); /(a+)+$/.test('a'.repeat(60) + 'b');",
    "for await (const _ of (function* () { try { yield; } finally { say('x'); } })()) hang();",
    "self.hang = hang; import('data:text/javascript,hang()').catch(say);",
    "self.hang = hang; import('data:text/javascript,queueMicrotask(hang)').then(say, say);",
    "setInterval(hang);",
    "scheduler.postTask(hang).catch(say);",
    "onclick = box.onclick = hang; box.click();",
    "new Worker(`data:,console.log('hung'); for (;;);`);",
    // Its 10,000 steps between two questions would take minutes.
    "const many = Array(2e6).fill(0); say('hung'); for (;;) many.indexOf(1);",
};

static void start_hung(trial *t, const char *script, ll_clock_kind kind) {
    char *text = ll_format(HANG "onerror = onunhandledrejection = say;"
                                "onmessage = async ({data}) => say(await data.get(1));"
                                "onkeyup = () => postMessage(new Map([[1, 'alive']]));\n%s",
                           script);
    trial_start(t, text, false);
    free(text);
    ll_clock *clock = page_clock(t->page);
    if (kind == LL_CLOCK_REAL) {
        ll_clock_release(clock, kind);
    }
    for (ll_log_lines lines = {0}; lines.count == 0; free(lines.items)) {
        ll_clock_advance(clock, ll_clock_now(clock) + 10 * LL_MS, LL_NEVER);
        lines = ll_record_last_lines(page_record(t->page), 1);
    }
}

// Nothing of the stop reaches the script, and its other tasks go on.
static void stop_each(trial *t, ll_clock_kind kind, size_t count) {
    for (size_t i = 0; i < count; i++) {
        start_hung(t, endless[i], kind);
        page_stop(t->page);
        page_input key = {.kind = INPUT_KEY, .parts = INPUT_PRESS | INPUT_RELEASE, .key = "a"};
        page_post_input(t->page, &key, ll_clock_now(page_clock(t->page)), false);
        trial_finish(t);
        assert_string_equal(t->err, "");
        assert_string_equal(t->out, "hung\nalive\n");
    }
}

static void a_stop_ends_what_is_endless_on_the_virtual_clock(void **state) {
    stop_each(*state, LL_CLOCK_VIRTUAL, LL_COUNT(endless) - 1);
}

static void a_stop_ends_what_is_endless_on_the_real_clock(void **state) {
    stop_each(*state, LL_CLOCK_REAL, LL_COUNT(endless));
}

static void a_page_can_be_closed_in_the_middle_of_anything(void **state) {
    trial *t = *state;
    for (size_t i = 0; i < LL_COUNT(endless); i++) {
        start_hung(t, endless[i], LL_CLOCK_REAL);
        trial_end(t);
        assert_string_equal(t->out, "hung\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(a_run_repeats),
        TRIAL_TEST(a_busy_wait_ends_on_time),
        TRIAL_TEST(computing_costs_the_stated_rate),
        TRIAL_TEST(only_a_loop_without_an_exit_is_hurried),
        TRIAL_TEST(built_ins_cost_the_size_of_their_work),
        TRIAL_TEST(sorting_what_is_in_order_is_cheap),
        TRIAL_TEST(metered_built_ins_keep_their_meaning),
        TRIAL_TEST(layout_costs_the_nodes_that_it_touches),
        TRIAL_TEST(counted_loops_keep_their_meaning),
        TRIAL_TEST(large_values_cost_time_unless_transferred),
        TRIAL_TEST(a_stop_ends_what_is_endless_on_the_virtual_clock),
        TRIAL_TEST(a_stop_ends_what_is_endless_on_the_real_clock),
        TRIAL_TEST(a_page_can_be_closed_in_the_middle_of_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Virtual time as a script sees it, and stopping a script on either clock.
#include <stdlib.h>
#include <string.h>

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
                 "  console.log(Math.round(performance.now() - start) - ms < 2);"
                 "}"
                 "const end = Date.now() + 100; while (new Date() < end) await null;"
                 "console.log(Date.now() - end < 2);");
    assert_string_equal(t->out, "true\ntrue\ntrue\ntrue\ntrue\n");
}

static void computing_costs_the_stated_rate(void **state) {
    trial *t = *state;
    trial_run(t, "for (let i = 0; i < 5e6; i++); console.log(Math.round(performance.now()));");
    assert_string_equal(t->out, "100\n"); // two steps a round, of 10 ns
}

static void large_values_cost_time_unless_transferred(void **state) {
    trial *t = *state;
    trial_run(t, "const time = (work) => { const start = performance.now(); work();"
                 "                         console.log(Math.round(performance.now() - start)); };"
                 "const text = `\"${'a'.repeat(2e6)}\"`, buffer = new ArrayBuffer(4e6);"
                 "time(() => JSON.stringify(JSON.parse(text)));"
                 "time(() => structuredClone(buffer));"
                 "time(() => structuredClone(buffer, {transfer: [buffer]}));");
    assert_string_equal(t->out, "20\n8\n0\n");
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
        TRIAL_TEST(large_values_cost_time_unless_transferred),
        TRIAL_TEST(a_stop_ends_what_is_endless_on_the_virtual_clock),
        TRIAL_TEST(a_stop_ends_what_is_endless_on_the_real_clock),
        TRIAL_TEST(a_page_can_be_closed_in_the_middle_of_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Whatever a script is doing, a stop ends it or gives it up, and no caller waits for that.
//
//   test_stop builtins.js                   a sample of the language's functions
//   test_stop FILE page|worker|node [N]     all of builtins.js or slow-rounds.js, or every Nth,
//   with
//                                           the processor time that each took to stop
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "app/base/background.h"
#include "loop/memory.h"
#include "tests/script/trial.h"

enum { SAMPLE_SIZE = 12, SAMPLE_STRIDE = 7919 };

#define SPARSE "Object.assign([], {[2 ** 32 - 2]: 1})"

static char *builtins;
static const char *place; // of a whole sweep; else NULL
static int stride = 1;

static void start(trial *t, const char *script, ll_clock_kind kind) {
    trial_start(t, script, false);
    if (kind == LL_CLOCK_REAL) {
        ll_clock_release(page_clock(t->page), kind);
    }
}

static void let_time_pass(trial *t, ll_time span) {
    page_advance(t->page, ll_clock_now(page_clock(t->page)) + span, LL_MS);
}

// Nearly all of it is the script's.
static ll_time process_time(void) {
    return (ll_time)clock() * (LL_SECOND / (ll_time)CLOCKS_PER_SEC);
}

static void await_first_line(trial *t) {
    for (ll_log_lines lines = {0}; lines.count == 0; free(lines.items)) {
        let_time_pass(t, LL_MS);
        lines = ll_record_last_lines(page_record(t->page), 1);
    }
    // A stop between the line and the call after it would find nothing to give up.
    for (ll_time until = process_time() + 3 * LL_MS; process_time() < until;) {
        let_time_pass(t, LL_MS);
    }
}

// Returns the processor time until it had stopped or been given up.
static ll_time stop(trial *t) {
    ll_time began = process_time();
    page_stop(t->page);
    do {
        let_time_pass(t, LL_MS);
    } while (page_is_stopping(t->page));
    return process_time() - began;
}

// The page's thread has left, and has freed all that the script held.
static void await_end(trial *t) {
    while (!page_is_over(t->page)) {
        let_time_pass(t, LL_MS);
    }
}

// By malloc(), once every page has gone; 0 where that cannot be told.
static size_t bytes_held(void) {
    background_wait_for_all(LL_NEVER);
#ifdef __GLIBC__
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
    return 0;
#endif
}

static void a_loop_of_slow_operators_is_stopped_and_the_page_goes_on(void **state) {
    static const char *const rounds[] = {"7n ** 30000n", "a === b",          "a < b",
                                         "+digits",      "({...wide})",      "[...list]",
                                         "wide[a]",      "console.log(wide)"};
    trial *t = *state;
    for (size_t i = 0; i < LL_COUNT(rounds); i++) {
        char *script = ll_format("const a = 'a'.repeat(3e6), b = 'a'.repeat(3e6);"
                                 "const digits = ' '.repeat(1e6), list = Array(1e4).fill(0);"
                                 "const wide = {...list.slice(0, 2000)};"
                                 "setTimeout(() => console.log('alive')); console.log('go');"
                                 "for (let x;;) try { x = %s; } catch {}",
                                 rounds[i]);
        start(t, script, LL_CLOCK_REAL);
        free(script);
        await_first_line(t);
        stop(t);
        assert_null(page_trouble(t->page));
        trial_finish(t);
        assert_contains(t->out, "alive\n");
    }
}

static void one_long_call_is_given_up_and_its_thread_ends(void **state) {
    static const char *const calls[] = {
        // It allocates nothing, inside a listener, inside a microtask, after an interval's task.
        "let kept = {}; setTimeout(() => kept, 1e6);"
        "const abort = new AbortController(); abort.signal.onabort = () => " SPARSE
        ".forEach(Date, go());"
        "setInterval(() => queueMicrotask(() => abort.abort()));",
        // The host holds a script's text meanwhile, which must not leak.
        "const script = document.createElement('script');"
        "script.text = `" SPARSE ".forEach(Date, go())`; box.append(script);",
        // It allocates all the time.
        "Array.prototype.reverse.call({length: 2 ** 53 - 1}, go())",
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // they replace memcmp()
        "Array(1e6).fill('b'.padStart(2e7)).includes('c'.padStart(2e7), go())",
#endif
    };
    trial *t = *state;
    for (size_t i = 0; i < LL_COUNT(calls); i++) {
        char *script = ll_format("const go = () => console.log('go'); %s", calls[i]);
        start(t, script, LL_CLOCK_REAL);
        free(script);
        await_first_line(t);
        stop(t);
        assert_non_null(page_trouble(t->page));
        await_end(t);
        trial_end(t);
        assert_int_equal(t->status, STATUS_LIMIT);
        assert_contains(t->err, "given up");
    }
}

static void a_call_that_is_given_up_still_frees_its_large_buffer(void **state) {
    trial *t = *state;
    size_t before = bytes_held();
    start(t,
          "const bytes = new Uint8Array(4e7).fill(200);"
          "new TextDecoder().decode(bytes, console.log('go'));",
          LL_CLOCK_REAL);
    await_first_line(t);
    trial_end(t);
    assert_true(bytes_held() < before + (8 << 20));
}

static void a_stuck_worker_is_given_up_alone(void **state) {
    trial *t = *state;
    trial_write("worker.js", "const list = " SPARSE "; list.forEach(Date, console.log('go'));");
    start(t, "new Worker('worker.js'); onkeyup = () => console.log('alive');", LL_CLOCK_REAL);
    await_first_line(t);
    stop(t);
    page_input key = {.kind = INPUT_KEY, .parts = INPUT_PRESS | INPUT_RELEASE, .key = "a"};
    page_post_input(t->page, &key, ll_clock_now(page_clock(t->page)), false);
    trial_finish(t);
    assert_string_equal(t->out, "go\nalive\n");
    assert_contains(t->err, "A worker");
}

static void virtual_time_passes_though_nothing_is_charged(void **state) {
    trial *t = *state;
    start(t, "const a = []; a[4e9] = 1; a.forEach(() => {});", LL_CLOCK_VIRTUAL);
    assert_true(page_advance(t->page, 200 * LL_MS, LL_NEVER));
    assert_int_equal(ll_clock_now(page_clock(t->page)), 200 * LL_MS);
    trial_end(t);
    assert_contains(t->err, "will not repeat exactly");
}

// Each declaration is looked for among all before it.
static char *slow_source(int declarations, const char *ending) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (int i = 0; i < declarations; i++) {
        fprintf(stream, "let v%d;\n", i);
    }
    fputs(ending, stream);
    fclose(stream);
    return text;
}

static void a_source_that_is_slow_to_compile_is_left_to_its_page(void **state) {
    trial *t = *state;
    char *text = slow_source(1000000, "");
    start(t, text, LL_CLOCK_REAL);
    free(text);
    assert_true(t->source->unchecked);
    stop(t);
    await_end(t);
    trial_end(t);
    assert_contains(t->err, "still being compiled");

    char *error = NULL;
    script_source *source = script_from_text("late.js", "1 +;", 4, &error);
    source->unchecked = true;
    trial_start_checked(t, source, true);
    trial_finish(t);
    assert_int_equal(t->status, STATUS_FAILED);
    assert_contains(t->err, "late.js:1:4: SyntaxError");
}

static void deep_json_is_a_range_error(void **state) {
    trial *t = *state;
    trial_run(t, "const nest = depth => Array(depth).fill().reduce(next => ({next}), null);"
                 "console.log(JSON.stringify(nest(3000)).length);"
                 "try { JSON.stringify(nest(1e5)); } catch (error) { console.log(error.name); }");
    assert_string_equal(t->out, "27004\nRangeError\n");
}

static void every_function_of_the_language_stops(void **state) {
    trial *t = *state;
    bool in_worker = place && strcmp(place, "worker") == 0;
    t->rules = place && strcmp(place, "node") == 0 ? SCRIPT_NODE : SCRIPT_BROWSER;
    for (int i = 0, count = place ? 1 : SAMPLE_SIZE; i < count; i += stride) {
        char *script = ll_format("%s\ncallForEver(%d);", builtins, place ? i : i * SAMPLE_STRIDE);
        trial_write("worker.js", script);
        start(t, in_worker ? "new Worker('worker.js')" : script, LL_CLOCK_REAL);
        free(script);
        await_first_line(t);
        ll_time took = stop(t);
        bool was_given_up = page_trouble(t->page);
        ll_time stopped_at = process_time();
        if (was_given_up && !in_worker) {
            await_end(t);
        }
        trial_finish(t);
        ll_time lingered = process_time() - stopped_at;
        assert_contains(t->out, ", of ");
        assert_true(t->status == STATUS_DONE || t->status == STATUS_LIMIT);
        assert_true(t->status == STATUS_DONE || was_given_up || strstr(t->err, ": stopped"));
        if (place) {
            count = (int)strtol(strstr(t->out, ", of ") + strlen(", of "), NULL, 10);
            printf("%4zu MB held; %4.0f ms %s, and %4.0f more: %.*s\n", bytes_held() >> 20,
                   ll_time_to_ms(took), was_given_up ? "given up" : "stopped ",
                   ll_time_to_ms(lingered), (int)strcspn(t->out, "\n"), t->out);
        }
    }
}

int main(int count, char **arguments) {
    FILE *file = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (!file) {
        return EXIT_FAILURE;
    }
    builtins = source_read_all(file, SCRIPT_MAX_BYTES, &(size_t){0});
    fclose(file);
    if (count > 2) {
        place = arguments[2];
        stride = count > 3 ? (int)strtol(arguments[3], NULL, 10) : 1;
        cmocka_set_test_filter("every_function*");
    }
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(a_loop_of_slow_operators_is_stopped_and_the_page_goes_on),
        TRIAL_TEST(one_long_call_is_given_up_and_its_thread_ends),
        TRIAL_TEST(a_call_that_is_given_up_still_frees_its_large_buffer),
        TRIAL_TEST(a_stuck_worker_is_given_up_alone),
        TRIAL_TEST(virtual_time_passes_though_nothing_is_charged),
        TRIAL_TEST(a_source_that_is_slow_to_compile_is_left_to_its_page),
        TRIAL_TEST(deep_json_is_a_range_error),
        TRIAL_TEST(every_function_of_the_language_stops),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(builtins);
    return failed;
}

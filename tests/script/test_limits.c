// Scripts that would never end, or would take the machine, are ended with the cause.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/heap.h"
#include "loop/memory.h"
#include "tests/script/trial.h"

// A sanitizer's build is too slow to run a million tasks within the limit on real time.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MANY_TASKS "1e4"
#else
#define MANY_TASKS "1e6"
#endif

static void assert_limited(trial *t, const char *script, bool unattended, const char *cause) {
    char *text = ll_format("console.log('so far');\n%s", script);
    trial_start(t, text, unattended);
    free(text);
    trial_finish(t);
    assert_int_equal(t->status, STATUS_LIMIT);
    assert_memory_equal(t->out, "so far\n", 7);
    assert_contains(t->err, cause);
}

static void an_endless_loop(void **state) {
    assert_limited(*state, "for (;;) try { for (;;); } catch {}", true, "endless loop");
    assert_contains(((trial *)*state)->err, "main.js:2:");
}

static void an_endless_microtask_chain(void **state) {
    assert_limited(*state, "(function f() { queueMicrotask(f); })();", true, "chain of microtasks");
}

static void an_endless_interval(void **state) {
    assert_limited(*state, "setInterval(() => {}, 1000);", true, "endless interval");
}

static void a_flood_of_logs(void **state) {
    assert_limited(*state, "for (;;) console.log('x'.repeat(1e4));", true, "flood of logs");
}

// These hold in the window too.
static void runaway_memory(void **state) {
    assert_limited(*state,
                   "for (const all = [];;) try { all.push(new ArrayBuffer(1e7)); } catch {}", false,
                   "runaway memory");
    assert_limited(
        *state,
        "for (const {port1} = c = new MessageChannel();;) port1.postMessage(new ArrayBuffer(1e6));",
        false, "runaway memory");
}

static void a_large_heap_is_dropped_whole(void **state) {
    assert_limited(
        *state,
        "const kept = [new SharedArrayBuffer(8), new MessageChannel(), new URL('a:'), box];"
        "kept[1].port1.onmessage = box.onclick = () => kept;"
        "kept[1].port2.postMessage(kept[0]); queueMicrotask(Date); new ArrayBuffer(1e9);",
        false, "runaway memory");
}

static void ignore_pause(void *context) {
    (void)context;
}

static void collected_cycles_leave_no_growth(void **state) {
    (void)state;
    enum { LEEWAY = 8 << 20, COLLECTIONS = 12 };
    heap heap = {0};
    JSContext *js = JS_NewContext(
        heap_create_runtime(&heap, &(heap_owner){.wants_pause = ignore_pause}, LEEWAY));
    for (int i = 0; i < COLLECTIONS; i++) {
        while (!heap_wants_collection(&heap)) {
            JSValue object = JS_NewObject(js);
            JS_SetPropertyStr(js, object, "self", object);
        }
        heap_collect(&heap);
    }
    assert_in_range(heap.size, 0, LEEWAY);
    heap_destroy(&heap);
}

static void a_runaway_backlog(void **state) {
    assert_limited(*state, "for (;;) setTimeout(Date);", false, "runaway backlog");
    assert_limited(*state, "for (;;) new Worker('data:,');", false, "too many workers");
}

static void long_work_that_ends_meets_no_limit(void **state) {
    trial *t = *state;
    trial_run(t, "for (let i = 0; i < 1e7; i++);"
                 "let left = " MANY_TASKS ";"
                 "(function next() { left-- ? setTimeout(next) : console.log('done'); })();");
    assert_string_equal(t->out, "done\n");
    assert_int_equal(t->status, STATUS_DONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(an_endless_loop),
        TRIAL_TEST(an_endless_microtask_chain),
        TRIAL_TEST(an_endless_interval),
        TRIAL_TEST(a_flood_of_logs),
        cmocka_unit_test(collected_cycles_leave_no_growth),
        TRIAL_TEST(runaway_memory),
        TRIAL_TEST(a_large_heap_is_dropped_whole),
        TRIAL_TEST(a_runaway_backlog),
        TRIAL_TEST(long_work_that_ends_meets_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

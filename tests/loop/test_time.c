// Time itself: the wall clock against the system's, and the order in which waiting jobs fall due.
#include <stdlib.h>
#include <time.h>

#include "tests/loop/fixture.h"

static ll_time system_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * LL_SECOND + now.tv_nsec;
}

// Each reading lies between two of the system's, so a busy machine cannot fail this.
static void the_wall_clock_keeps_to_the_system_s(void **state) {
    (void)state;
    const ll_time tolerance = 100 * LL_US;
    ll_time last = 0;
    for (int i = 1; i <= 500000; i++) {
        ll_time before = system_time();
        ll_time now = ll_wall_now();
        assert_in_range(now, ll_time_max(last, before - tolerance), system_time() + tolerance);
        last = now;
        if (i % 50000 == 0) {
            nanosleep(&(struct timespec){.tv_nsec = LL_MS}, NULL);
        }
    }
}

enum { TIMERS = 120 };

// The timers that should be waiting, soonest first.
typedef struct {
    struct {
        probe *timer;
        ll_time due;
    } items[TIMERS];
    size_t count;
} schedule;

static void add_timer(fixture *w, schedule *expected, uint32_t line, ll_time due) {
    probe *timer = fixture_probe(w, "", 0, NULL);
    timer->job.line = line;
    ll_loop_post_at(w->loop, &timer->job, LL_QUEUE_TIMER, due);
    size_t at = expected->count++;
    for (; at > 0 && expected->items[at - 1].due > due; at--) {
        expected->items[at] = expected->items[at - 1];
    }
    expected->items[at].timer = timer;
    expected->items[at].due = due;
}

static void cancel_timer(fixture *w, schedule *expected, size_t at) {
    ll_loop_cancel(w->loop, &expected->items[at].timer->job);
    for (expected->count--; at < expected->count; at++) {
        expected->items[at] = expected->items[at + 1];
    }
}

static void check_status(fixture *w, const schedule *expected) {
    ll_status status;
    ll_loop_status(w->loop, &status);
    assert_int_equal(status.waiting.count, expected->count);
    assert_int_equal(status.waiting.listed,
                     expected->count < LL_STATUS_LISTED ? expected->count : LL_STATUS_LISTED);
    for (size_t i = 0; i < expected->count && i < LL_STATUS_LISTED; i++) {
        assert_int_equal(status.waiting.jobs[i].line, expected->items[i].timer->job.line);
    }
}

// Delays mostly stay or grow, so that runs of every length form and are cut.
static void timers_wait_and_fire_by_time_and_then_by_arrival(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        uint64_t random = seed;
        fixture *w = fixture_create(60);
        schedule expected = {0};
        size_t ms = 1;
        for (uint32_t line = 1; line <= TIMERS; line++) {
            ms = random_below(&random, 1 + seed % 12) ? ms + random_below(&random, 2)
                                                      : 1 + random_below(&random, 20);
            add_timer(w, &expected, line, (ll_time)ms * 10 * LL_MS);
            while (expected.count > 0 && random_below(&random, 4) == 0) {
                cancel_timer(w, &expected, random_below(&random, expected.count));
            }
            check_status(w, &expected);
        }
        assert_true(ll_clock_advance(w->clock, LL_NEVER, LL_NEVER));
        for (size_t i = 0; i < expected.count; i++) {
            const probe *timer = expected.items[i].timer;
            assert_int_equal(timer->runs, 1);
            assert_in_range(timer->ran_at, expected.items[i].due,
                            expected.items[i].due + 5 * LL_MS);
            assert_true(i == 0 || expected.items[i - 1].timer->ran_at < timer->ran_at);
        }
        fixture_destroy(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wall_clock_keeps_to_the_system_s),
        cmocka_unit_test(timers_wait_and_fire_by_time_and_then_by_arrival)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The pacer against modelled displays: one that waits for vsync, one that returns at once, one that
// is slow.
#include "app/window/pacer.h"
#include "tests/testing.h"

enum { FRAMES = 600 };

#define REFRESH (16667 * LL_US)
#define DRAWING (2 * LL_MS)

typedef struct {
    int believed;  // frames that were taken to end at a refresh
    ll_time ended; // when the last frame was presented
} outcome;

// As the window does it: a frame starts on the clock's beat, which a believed refresh moves.
static outcome run(ll_time (*present)(ll_time began)) {
    pacer pacer = {.refresh = REFRESH};
    outcome result = {0};
    ll_time beat = LL_SECOND;
    for (int frame = 0; frame < FRAMES; frame++) {
        ll_time began = ll_time_max(beat, result.ended) + DRAWING;
        result.ended = present(began);
        bool believed = pacer_saw_refresh(&pacer, began, result.ended);
        result.believed += believed;
        beat = believed ? result.ended : beat + REFRESH;
    }
    return result;
}

// A little slower than it claims, as 59.94 Hz is.
static ll_time wait_for_vsync(ll_time began) {
    ll_time interval = 16683 * LL_US;
    return (began / interval + 1) * interval;
}

static ll_time return_at_once(ll_time began) {
    return began + 50 * LL_US;
}

static ll_time be_slow(ll_time began) {
    return began + 11 * LL_MS;
}

static void a_real_vsync_sets_the_pace(void **state) {
    (void)state;
    assert_in_range(run(wait_for_vsync).believed, FRAMES - 20, FRAMES);
}

static void a_false_one_does_not(void **state) {
    (void)state;
    assert_int_equal(run(return_at_once).believed, 0);
    outcome slow = run(be_slow);
    assert_in_range(slow.believed, 0, 3);
    assert_in_range(slow.ended - LL_SECOND, (FRAMES - 2) * REFRESH, FRAMES * REFRESH);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_real_vsync_sets_the_pace),
                                       cmocka_unit_test(a_false_one_does_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

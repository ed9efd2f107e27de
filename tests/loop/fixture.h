// A browser loop on the virtual clock, on its own thread, with the test as its compositor.
// Jobs write their names into a log, so a test compares orders as strings.
#pragma once

#include "loop/browser.h"
#include "loop/display.h"
#include "loop/metrics.h"
#include "tests/testing.h"

typedef struct fixture fixture;
typedef struct probe probe;

// A job that logs its name, works for a while, and then does what the test says.
struct probe {
    union {
        ll_job job;
        ll_input input;
    };
    fixture *fixture;
    ll_time cost;
    void (*then)(probe *self);
    probe *other; // for `then` to use
    ll_time ran_at;
    int runs, releases;
    probe *next_made;
};

struct fixture {
    ll_clock *clock;
    ll_record *record;
    ll_loop *loop;
    ll_display *display;
    probe *probes;
    char log[2048];
};

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

fixture *fixture_create(double hz);
// Fails the test unless every probe that was queued has been let go of.
void fixture_destroy(fixture *w);

probe *fixture_probe(fixture *w, const char *name, double cost_ms, void (*then)(probe *));
void fixture_note(fixture *w, const char *word);
// Runs everything that is due before that time.
void fixture_run_to(fixture *w, double ms);
probe *fixture_post(fixture *w, const char *name, double cost_ms, void (*then)(probe *));
probe *fixture_input(fixture *w, const char *name, double cost_ms, void (*then)(probe *));
// A frame callback that asks for the next frame, as an animation does.
probe *fixture_animate(fixture *w);
ll_metrics fixture_metrics(fixture *w);

#define assert_ms(time, expected, tolerance) \
    assert_float_equal(ll_time_to_ms(time), expected, tolerance)

// A browser loop on the virtual clock, on its own thread, with the test as its compositor.
// Jobs write their names into a log, so a test compares orders as strings.
#pragma once

#include "loop/browser.h"
#include "loop/display.h"
#include "loop/metrics.h"
#include "tests/testing.h"

typedef struct world world;
typedef struct probe probe;

// A job that logs its name, works for a while, and then does what the test says.
struct probe {
    union {
        ll_job job;
        ll_input input;
    };
    world *world;
    ll_time cost;
    void (*then)(probe *self);
    probe *other; // for `then` to use
    ll_time ran_at;
    int runs, releases;
    probe *next_made;
};

struct world {
    ll_clock *clock;
    ll_record *record;
    ll_loop *loop;
    ll_display *display;
    probe *probes;
    char log[2048];
};

int world_set_up(void **state);
int world_tear_down(void **state);
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, world_set_up, world_tear_down)

world *world_create(double hz);
// Fails the test unless every probe that was queued has been let go of.
void world_destroy(world *w);

probe *world_probe(world *w, const char *name, double cost_ms, void (*then)(probe *));
void world_note(world *w, const char *word);
// Runs everything that is due before that time.
void world_run_to(world *w, double ms);
probe *world_post(world *w, const char *name, double cost_ms, void (*then)(probe *));
probe *world_input(world *w, const char *name, double cost_ms, void (*then)(probe *));
// A frame callback that asks for the next frame, as an animation does.
probe *world_animate(world *w);
ll_metrics world_metrics(world *w);

#define assert_ms(time, expected, tolerance) \
    assert_float_equal(ll_time_to_ms(time), expected, tolerance)

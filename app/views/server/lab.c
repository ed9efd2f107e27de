#include "app/views/server/lab.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/model/server/run.h"
#include "app/session/cues/action.h"
#include "loop/clock.h"
#include "loop/memory.h"

// Exports that are rare enough for one instance to cope with them.
enum { RARE_RATE = 5, LADDER = SERVER_MOST_RUNS - 1 };

static const double pool_sizes[LADDER] = {4, 16, 64, 256};
static const double instance_counts[LADDER] = {1, 2, 4, 8};

// The runs of one comparison.
typedef struct {
    server_topic topic;
    server_setup setups[SERVER_MOST_RUNS];
    size_t count;
    server_run *runs[SERVER_MOST_RUNS];
    background *background;
    atomic_bool stop;
} comparison;

struct server_lab {
    server_setup setup;
    server_topic topic;
    unsigned last_rate;
    comparison *shown;
    size_t chosen;
    comparison *coming;
};

static void run_comparison(void *argument) {
    comparison *comparison = argument;
    for (size_t i = 0; i < comparison->count && !comparison->stop; i++) {
        comparison->runs[i] = server_run_create(&comparison->setups[i], &comparison->stop);
    }
}

static void free_comparison(void *argument) {
    comparison *comparison = argument;
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->runs[i]) {
            server_run_destroy(comparison->runs[i]);
        }
    }
    free(comparison);
}

static void destroy_comparison(comparison *comparison) {
    if (comparison) {
        comparison->stop = true;
        background_release(comparison->background);
    }
}

server_lab *server_lab_create(void) {
    server_lab *lab = ll_alloc(1, sizeof *lab);
    server_lab_reset(lab);
    return lab;
}

void server_lab_destroy(server_lab *lab) {
    destroy_comparison(lab->coming);
    destroy_comparison(lab->shown);
    free(lab);
}

void server_lab_reset(server_lab *lab) {
    lab->setup = server_default_setup;
    lab->topic = SERVER_BY_HANDLER;
    lab->last_rate = RARE_RATE;
}

void server_lab_set_handler(server_lab *lab, server_handler handler) {
    lab->setup.handler = handler;
    lab->topic = SERVER_BY_HANDLER;
}

void server_lab_set_pool_size(server_lab *lab, unsigned size) {
    lab->setup.pool_size = size;
    lab->topic = SERVER_BY_POOL_SIZE;
}

void server_lab_set_instances(server_lab *lab, unsigned count) {
    lab->setup.instances = count;
    lab->topic = SERVER_BY_INSTANCES;
}

void server_lab_set_clients(server_lab *lab, unsigned count) {
    lab->setup.clients = count;
    lab->setup.rate = 0;
}

void server_lab_set_rate(server_lab *lab, unsigned per_second) {
    lab->setup.rate = lab->last_rate = per_second;
}

void server_lab_set_seed(server_lab *lab, unsigned seed) {
    lab->setup.seed = seed;
}

// A false cure is over when the speaker turns to something else.
static void turn_to(server_lab *lab, server_topic topic) {
    if (lab->topic != topic && lab->topic == SERVER_BY_POOL_SIZE) {
        lab->setup.pool_size = server_default_setup.pool_size;
    } else if (lab->topic != topic && lab->topic == SERVER_BY_INSTANCES) {
        lab->setup.instances = server_default_setup.instances;
    }
}

void server_lab_step_handler(server_lab *lab, bool forward) {
    turn_to(lab, SERVER_BY_HANDLER);
    unsigned step = forward ? 1 : SERVER_HANDLER_COUNT - 1;
    server_lab_set_handler(lab, (lab->setup.handler + step) % SERVER_HANDLER_COUNT);
}

// After the last rung comes the first.
static unsigned next_rung(const double *rungs, unsigned value) {
    double next = action_step(rungs, LADDER, value, true);
    return (unsigned)(next > value ? next : rungs[0]);
}

void server_lab_try_pool(server_lab *lab) {
    turn_to(lab, SERVER_BY_POOL_SIZE);
    lab->setup.handler = SERVER_BLOCKING;
    server_lab_set_pool_size(lab, next_rung(pool_sizes, lab->setup.pool_size));
}

void server_lab_try_instances(server_lab *lab) {
    turn_to(lab, SERVER_BY_INSTANCES);
    lab->setup.handler = SERVER_BLOCKING;
    server_lab_set_rate(lab, lab->setup.rate ? lab->setup.rate : RARE_RATE);
    server_lab_set_instances(lab, next_rung(instance_counts, lab->setup.instances));
}

unsigned server_next_load(unsigned from, bool up, unsigned most) {
    static const double loads[] = {1,   2,   5,   10,  20,  50,  100, 200,
                                   500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5};
    return (unsigned)fmin(action_step(loads, LL_COUNT(loads), from, up), most);
}

void server_lab_step_load(server_lab *lab, bool up) {
    if (lab->setup.rate) {
        server_lab_set_rate(lab, server_next_load(lab->setup.rate, up, SERVER_MOST_RATE));
    } else {
        server_lab_set_clients(lab, server_next_load(lab->setup.clients, up, SERVER_MOST_CLIENTS));
    }
}

void server_lab_switch_load(server_lab *lab) {
    lab->setup.rate = lab->setup.rate ? 0 : lab->last_rate;
}

static void add_setup(comparison *plan, server_setup setup, unsigned value) {
    if (plan->topic == SERVER_BY_POOL_SIZE) {
        setup.pool_size = value;
    } else {
        setup.instances = value;
    }
    plan->setups[plan->count++] = setup;
}

// Fills in the setups, and returns the place of the chosen one among them.
static size_t plan_comparison(const server_lab *lab, comparison *plan) {
    plan->topic = lab->topic;
    if (lab->topic == SERVER_BY_HANDLER) {
        for (; plan->count < SERVER_HANDLER_COUNT; plan->count++) {
            plan->setups[plan->count] = lab->setup;
            plan->setups[plan->count].handler = (server_handler)plan->count;
        }
        return lab->setup.handler;
    }
    bool by_pool = lab->topic == SERVER_BY_POOL_SIZE;
    const double *rungs = by_pool ? pool_sizes : instance_counts;
    unsigned value = by_pool ? lab->setup.pool_size : lab->setup.instances;
    size_t chosen = 0;
    for (; chosen < LADDER && rungs[chosen] < value; chosen++) {
        add_setup(plan, lab->setup, (unsigned)rungs[chosen]);
    }
    add_setup(plan, lab->setup, value);
    for (size_t i = chosen; i < LADDER; i++) {
        if (rungs[i] > value) {
            add_setup(plan, lab->setup, (unsigned)rungs[i]);
        }
    }
    return chosen;
}

static bool follows_plan(const comparison *made, const comparison *plan) {
    return made && made->topic == plan->topic &&
           memcmp(made->setups, plan->setups, sizeof plan->setups) == 0;
}

static void start_comparison(server_lab *lab, const comparison *plan) {
    comparison *comparison = lab->coming = ll_alloc(1, sizeof *comparison);
    comparison->topic = plan->topic;
    comparison->count = plan->count;
    memcpy(comparison->setups, plan->setups, sizeof plan->setups);
    comparison->background = background_start(run_comparison, free_comparison, comparison);
}

static bool is_whole(const comparison *comparison) {
    for (size_t i = 0; i < comparison->count; i++) {
        if (!comparison->runs[i]) {
            return false;
        }
    }
    return true;
}

// A comparison that is no longer wanted is told to stop, and cleared away once it has.
static void catch_up(server_lab *lab, const comparison *plan, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    if (lab->coming && !follows_plan(lab->coming, plan)) {
        lab->coming->stop = true;
    }
    if (lab->coming && lab->coming->stop && background_wait(lab->coming->background, patience)) {
        destroy_comparison(lab->coming);
        lab->coming = NULL;
    }
    if (!lab->coming && !follows_plan(lab->shown, plan)) {
        start_comparison(lab, plan);
    }
    if (lab->coming && !lab->coming->stop &&
        background_wait(lab->coming->background, give_up - ll_wall_now()) &&
        is_whole(lab->coming)) {
        destroy_comparison(lab->shown);
        lab->shown = lab->coming;
        lab->coming = NULL;
    }
}

server_scene server_lab_scene(server_lab *lab, ll_time patience) {
    comparison plan = {0};
    size_t chosen = plan_comparison(lab, &plan);
    catch_up(lab, &plan, patience);
    server_scene scene = {.outdated = !follows_plan(lab->shown, &plan)};
    if (!scene.outdated) {
        lab->chosen = chosen;
    }
    if (lab->shown) {
        scene.topic = lab->shown->topic;
        scene.count = lab->shown->count;
        scene.chosen = lab->chosen;
        memcpy(scene.runs, lab->shown->runs, sizeof scene.runs);
    }
    return scene;
}

#include "app/server/lab.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "app/server/run.h"
#include "loop/memory.h"

// Exports that are rare enough for one instance to cope with them.
enum { RARE_RATE = 5, LADDER = SERVER_MOST_RUNS - 1 };

static const unsigned pool_sizes[LADDER] = {4, 16, 64, 256};
static const unsigned instance_counts[LADDER] = {1, 2, 4, 8};
static const unsigned loads[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000};

// The runs of one comparison.
typedef struct {
    server_topic topic;
    server_setup setups[SERVER_MOST_RUNS];
    size_t count;
    server_run *runs[SERVER_MOST_RUNS];
    pthread_t thread;
    bool has_thread;
    atomic_bool stop;
    atomic_bool done;
} study;

struct server_lab {
    server_setup setup;
    server_topic topic;
    unsigned last_rate;
    study *shown;
    size_t chosen;
    study *coming;
};

static void *run_study(void *argument) {
    study *study = argument;
    for (size_t i = 0; i < study->count && !study->stop; i++) {
        study->runs[i] = server_run_create(&study->setups[i], &study->stop);
    }
    study->done = true;
    return NULL;
}

static void await_study(study *study) {
    if (study->has_thread) {
        pthread_join(study->thread, NULL);
        study->has_thread = false;
    }
}

static void destroy_study(study *study) {
    if (!study) {
        return;
    }
    study->stop = true;
    await_study(study);
    for (size_t i = 0; i < study->count; i++) {
        if (study->runs[i]) {
            server_run_destroy(study->runs[i]);
        }
    }
    free(study);
}

server_lab *server_lab_create(void) {
    server_lab *lab = ll_alloc(1, sizeof *lab);
    server_lab_reset(lab);
    return lab;
}

void server_lab_destroy(server_lab *lab) {
    destroy_study(lab->coming);
    destroy_study(lab->shown);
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

// The first rung above the value, or `otherwise`.
static unsigned rung_above(const unsigned *rungs, size_t count, unsigned value,
                           unsigned otherwise) {
    for (size_t i = 0; i < count; i++) {
        if (rungs[i] > value) {
            return rungs[i];
        }
    }
    return otherwise;
}

void server_lab_try_pool(server_lab *lab) {
    lab->setup.handler = SERVER_BLOCKING;
    server_lab_set_pool_size(lab,
                             rung_above(pool_sizes, LADDER, lab->setup.pool_size, pool_sizes[0]));
}

void server_lab_try_instances(server_lab *lab) {
    lab->setup.handler = SERVER_BLOCKING;
    server_lab_set_rate(lab, lab->setup.rate ? lab->setup.rate : RARE_RATE);
    server_lab_set_instances(lab, rung_above(instance_counts, LADDER, lab->setup.instances, 1));
}

void server_lab_step_load(server_lab *lab, bool up) {
    unsigned load = lab->setup.rate ? lab->setup.rate : lab->setup.clients;
    unsigned next = up ? rung_above(loads, LL_COUNT(loads), load, load) : loads[0];
    for (size_t i = 0; !up && loads[i] < load; i++) {
        next = loads[i];
    }
    if (lab->setup.rate) {
        server_lab_set_rate(lab, next <= SERVER_MOST_RATE ? next : load);
    } else {
        server_lab_set_clients(lab, next);
    }
}

void server_lab_switch_load(server_lab *lab) {
    lab->setup.rate = lab->setup.rate ? 0 : lab->last_rate;
}

static void add_setup(study *plan, server_setup setup, unsigned value) {
    *(plan->topic == SERVER_BY_POOL_SIZE ? &setup.pool_size : &setup.instances) = value;
    plan->setups[plan->count++] = setup;
}

// Fills in the setups, and returns the place of the chosen one among them.
static size_t plan_study(const server_lab *lab, study *plan) {
    plan->topic = lab->topic;
    if (lab->topic == SERVER_BY_HANDLER) {
        for (; plan->count < SERVER_HANDLER_COUNT; plan->count++) {
            plan->setups[plan->count] = lab->setup;
            plan->setups[plan->count].handler = (server_handler)plan->count;
        }
        return lab->setup.handler;
    }
    bool by_pool = lab->topic == SERVER_BY_POOL_SIZE;
    const unsigned *rungs = by_pool ? pool_sizes : instance_counts;
    unsigned value = by_pool ? lab->setup.pool_size : lab->setup.instances;
    size_t chosen = 0;
    for (; chosen < LADDER && rungs[chosen] < value; chosen++) {
        add_setup(plan, lab->setup, rungs[chosen]);
    }
    add_setup(plan, lab->setup, value);
    for (size_t i = chosen; i < LADDER; i++) {
        if (rungs[i] > value) {
            add_setup(plan, lab->setup, rungs[i]);
        }
    }
    return chosen;
}

static bool follows_plan(const study *made, const study *plan) {
    return made && made->topic == plan->topic &&
           memcmp(made->setups, plan->setups, sizeof plan->setups) == 0;
}

static void start_study(server_lab *lab, const study *plan) {
    study *study = lab->coming = ll_alloc(1, sizeof *study);
    study->topic = plan->topic;
    study->count = plan->count;
    memcpy(study->setups, plan->setups, sizeof plan->setups);
    study->has_thread = pthread_create(&study->thread, NULL, run_study, study) == 0;
    if (!study->has_thread) {
        run_study(study);
    }
}

static bool is_whole(const study *study) {
    for (size_t i = 0; i < study->count; i++) {
        if (!study->runs[i]) {
            return false;
        }
    }
    return true;
}

// A study that is no longer wanted is told to stop, and cleared away once it has.
static void catch_up(server_lab *lab, const study *plan, bool wait) {
    if (lab->coming && !follows_plan(lab->coming, plan)) {
        lab->coming->stop = true;
    }
    if (lab->coming && lab->coming->stop && (wait || lab->coming->done)) {
        destroy_study(lab->coming);
        lab->coming = NULL;
    }
    if (!lab->coming && !follows_plan(lab->shown, plan)) {
        start_study(lab, plan);
    }
    if (lab->coming && !lab->coming->stop && (wait || lab->coming->done)) {
        await_study(lab->coming);
        if (is_whole(lab->coming)) {
            destroy_study(lab->shown);
            lab->shown = lab->coming;
            lab->coming = NULL;
        }
    }
}

server_scene server_lab_scene(server_lab *lab, bool wait) {
    study plan = {0};
    size_t chosen = plan_study(lab, &plan);
    catch_up(lab, &plan, wait);
    server_scene scene = {.outdated = !follows_plan(lab->shown, &plan)};
    lab->chosen = scene.outdated ? lab->chosen : chosen;
    if (lab->shown) {
        scene.topic = lab->shown->topic;
        scene.count = lab->shown->count;
        scene.chosen = lab->chosen;
        memcpy(scene.runs, lab->shown->runs, sizeof scene.runs);
    }
    return scene;
}

// The modelled server: against real Node, against arithmetic, and through its lab.
#include <math.h>

#include "app/model/server/run.h"
#include "app/views/server/lab.h"
#include "app/views/server/stats.h"
#include "loop/memory.h"
#include "tests/server/fixture.h"

static int create_lab(void **state) {
    *state = server_lab_create();
    return 0;
}

static int destroy_lab(void **state) {
    server_lab_destroy(*state);
    return 0;
}

static void assert_near(ll_time time, double ms, double tolerance) {
    assert_in_range(time, ll_time_from_ms(ms * (1 - tolerance)),
                    ll_time_from_ms(ms * (1 + tolerance)));
}

// The figures are Node 24.16's, from tests/peers/server.mjs.
static void agrees_with_a_real_server(void **state) {
    static const double node[][4] = {
        [SERVER_BLOCKING] = {8028, 8095, 4218, 7957}, [SERVER_SLICES] = {8022, 8072, 596, 1858}};
    server_scene scene = server_lab_scene(*state, LL_NEVER);
    for (size_t i = 0; i < LL_COUNT(node); i++) {
        assert_near(scene.runs[i]->exports.latency.p50, node[i][0], 0.1);
        assert_near(scene.runs[i]->exports.latency.p99, node[i][1], 0.1);
        assert_near(scene.runs[i]->checks.latency.p50, node[i][2], 0.1);
        assert_near(scene.runs[i]->checks.latency.p99, node[i][3], 0.1);
    }
}

static void only_more_threads_raise_the_throughput(void **state) {
    server_scene scene = server_lab_scene(*state, LL_NEVER);
    for (server_handler handler = 0; handler < SERVER_HANDLER_COUNT; handler++) {
        const server_run *run = scene.runs[handler];
        bool off_loop = handler == SERVER_POOL || handler == SERVER_WORKERS;
        assert_true(fabs(run->exports.per_second / (off_loop ? 100 : 25) - 1) < 0.05);
        assert_int_equal(run->loop_delay.p99 < 20 * LL_MS, off_loop);
    }
    const server_endpoint *streamed = &scene.runs[SERVER_STREAMING]->exports;
    assert_true(streamed->first_byte.p50 < streamed->latency.p50 / 5);
}

static void a_larger_pool_changes_nothing(void **state) {
    server_lab_try_pool(*state);
    server_scene scene = server_lab_scene(*state, LL_NEVER);
    assert_int_equal(scene.runs[scene.chosen]->setup.pool_size, 16);
    assert_int_equal(scene.runs[scene.chosen]->pool_threads, 0);
    assert_memory_equal(&scene.runs[scene.chosen]->checks.latency, &scene.runs[0]->checks.latency,
                        sizeof(server_spread));
}

static void more_instances_help_the_mean_and_not_the_tail(void **state) {
    server_lab_try_instances(*state);
    server_lab_try_instances(*state);
    server_scene scene = server_lab_scene(*state, LL_NEVER);
    const server_endpoint *one = &scene.runs[0]->checks;
    const server_endpoint *four = &scene.runs[scene.chosen]->checks;
    assert_int_equal(four->count, one->count);
    assert_true(four->latency.mean < one->latency.mean / 3);
    assert_true(four->latency.p99 > SERVER_WORK / 2);
    assert_near(four->held_wait, 20, 0.2);
}

static void every_request_is_whole_at_the_limits(void **state) {
    (void)state;
    static const server_setup setups[] = {
        {SERVER_SLICES, SERVER_MOST_CLIENTS, 0, 4, 1, 1},
        {SERVER_STREAMING, 1, SERVER_MOST_RATE, 4, 3, 2},
        {SERVER_POOL, 50, 0, 32, 1, 3},
        {SERVER_WORKERS, 1, 0, 1, SERVER_MOST_INSTANCES, 4},
    };
    const atomic_bool stop = false;
    for (size_t i = 0; i < LL_COUNT(setups); i++) {
        server_run *run = server_run_create(&setups[i], &stop);
        assert_in_range(run->exports.count, 1, SERVER_MOST_EXPORTS);
        for (size_t k = 0; k < run->exports.count; k++) {
            const server_request *request = &run->exports.items[k];
            assert_true(request->sent < request->read);
            assert_true(request->read + SERVER_QUERY <= request->pieces[0]);
            assert_true(request->pieces[0] + SERVER_WORK < request->answered);
            assert_true(request->answered <= run->duration);
        }
        server_run_destroy(run);
    }
}

static void repeats_for_a_seed_and_differs_for_another(void **state) {
    server_lab_set_rate(*state, 10);
    json_t *stats[3];
    for (unsigned i = 0; i < 3; i++) {
        server_lab_set_seed(*state, i % 2);
        server_scene scene = server_lab_scene(*state, LL_NEVER);
        stats[i] = server_stats(&scene);
    }
    assert_true(json_equal(stats[0], stats[2]));
    assert_false(
        json_equal(json_object_get(stats[0], "health"), json_object_get(stats[1], "health")));
    assert_int_equal(json_array_size(json_object_get(stats[0], "compared")), SERVER_HANDLER_COUNT);
    for (size_t i = 0; i < 3; i++) {
        json_decref(stats[i]);
    }
}

static void shows_the_last_choice_of_a_burst(void **state) {
    for (int i = 0; i < 30; i++) {
        server_lab_step_load(*state, i % 3 == 0);
        server_lab_scene(*state, 0);
    }
    server_lab_set_instances(*state, 3);
    server_scene scene = server_lab_scene(*state, LL_NEVER);
    assert_false(scene.outdated);
    assert_int_equal(scene.count, 5);
    assert_int_equal(scene.runs[scene.chosen]->setup.instances, 3);
    assert_int_equal(scene.runs[scene.chosen]->setup.clients, 1);
}

#define WITH_LAB(test) cmocka_unit_test_setup_teardown(test, create_lab, destroy_lab)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_LAB(agrees_with_a_real_server),
        WITH_LAB(only_more_threads_raise_the_throughput),
        WITH_LAB(a_larger_pool_changes_nothing),
        WITH_LAB(more_instances_help_the_mean_and_not_the_tail),
        cmocka_unit_test(every_request_is_whole_at_the_limits),
        WITH_LAB(repeats_for_a_seed_and_differs_for_another),
        WITH_LAB(shows_the_last_choice_of_a_burst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

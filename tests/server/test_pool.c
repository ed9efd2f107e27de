// The thread pool, on both clocks.
#include <pthread.h>
#include <sched.h>

#include "tests/server/fixture.h"

static void reads_its_size_as_libuv_does(void **state) {
    (void)state;
    assert_int_equal(ll_pool_size_from(NULL), 4);
    assert_int_equal(ll_pool_size_from("16"), 16);
    assert_int_equal(ll_pool_size_from("0"), 1);
    assert_int_equal(ll_pool_size_from("many"), 1);
    assert_int_equal(ll_pool_size_from("5000"), 1024);
    assert_int_equal(ll_pool_size_from("-1"), 1024);
}

static void makes_the_fifth_job_wait(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    assert_string_equal(fixture_run(f, "pool 40 a pool 30 b pool 50 c pool 60 d pool 1 e"),
                        "beacd");
    assert_int_equal(f->callbacks['e'].ran_at, 31 * LL_MS);
    assert_int_equal(ll_track_tasks(ll_record_track(f->record, 2)), 2);
    assert_null(ll_record_track(f->record, 5));
    fixture_destroy(f);
}

static void starts_threads_only_as_needed(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    assert_null(ll_record_track(f->record, 1));
    assert_string_equal(fixture_run(f, "pool 5 a { timeout 1 t immediate i pool 5 b }"), "aitb");
    assert_string_equal(ll_track_name(ll_record_track(f->record, 1)), "pool 1");
    assert_null(ll_record_track(f->record, 2));
    fixture_destroy(f);
}

static void works_while_the_loop_is_blocked(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_run(f, "pool 40 a work 50");
    assert_int_equal(f->callbacks['a'].ran_at, 50 * LL_MS);
    fixture_destroy(f);
}

static void stops_endless_work_when_withdrawn(void **state) {
    (void)state;
    for (ll_clock_kind kind = LL_CLOCK_REAL; kind <= LL_CLOCK_VIRTUAL; kind++) {
        fixture *f = fixture_create(kind);
        fixture_do(f, "pool 1e9 a pool 1e9 b pool 1e9 c pool 1e9 d pool 1e9 e work 1");
        assert_true(ll_loop_is_alive(f->loop));
        ll_pool_withdraw(f->pool, f->loop, kind == LL_CLOCK_REAL ? NULL : ll_loop_seat(f->loop));
        assert_false(ll_loop_is_alive(f->loop));
        assert_string_equal(fixture_run(f, "pool 0 z"), "z");
        fixture_destroy(f);
    }
}

enum { ERRANDS = 16, TRIPS = 200 };

typedef struct {
    ll_pool_work work;
    fixture *fixture;
    int performed, completed, released;
} errand;

static void perform(ll_pool_work *work, const atomic_bool *stop) {
    ((errand *)work)->performed += !*stop;
}

static void go_again(ll_loop *loop, ll_job *job) {
    errand *self = (errand *)job;
    assert_int_equal(self->performed, ++self->completed);
    if (self->completed < TRIPS) {
        ll_pool_submit(self->fixture->pool, loop, &self->work);
        fixture_do(self->fixture, "timeout 50 a");
    }
}

static void count_release(ll_job *job) {
    ((errand *)job)->released++;
}

static void *inspect(void *argument) {
    ll_loop *loop = argument;
    ll_status status;
    while (!ll_loop_is_quitting(loop)) {
        ll_loop_status(loop, &status);
        ll_node_utilization(loop);
        sched_yield();
    }
    return NULL;
}

static void takes_many_trips_on_real_threads_while_watched(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_REAL);
    pthread_t inspector;
    assert_int_equal(pthread_create(&inspector, NULL, inspect, f->loop), 0);
    errand errands[ERRANDS];
    for (size_t i = 0; i < ERRANDS; i++) {
        errands[i] = (errand){
            .work = {.done = {.run = go_again, .release = count_release}, .perform = perform},
            .fixture = f};
        ll_pool_submit(f->pool, f->loop, &errands[i].work);
    }
    ll_loop_run(f->loop);
    ll_loop_quit(f->loop);
    pthread_join(inspector, NULL);
    for (size_t i = 0; i < ERRANDS; i++) {
        assert_int_equal(errands[i].completed, TRIPS);
        assert_int_equal(errands[i].released, 1);
    }
    fixture_destroy(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_its_size_as_libuv_does),
        cmocka_unit_test(makes_the_fifth_job_wait),
        cmocka_unit_test(starts_threads_only_as_needed),
        cmocka_unit_test(works_while_the_loop_is_blocked),
        cmocka_unit_test(stops_endless_work_when_withdrawn),
        cmocka_unit_test(takes_many_trips_on_real_threads_while_watched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The order of Node's phases and of what runs between their callbacks, and the loop's life.
#include <string.h>
#include <time.h>

#include "loop/memory.h"
#include "tests/server/fixture.h"

// As Node 24 orders the same programs.
static void orders_callbacks_as_node_does(void **state) {
    (void)state;
    static const ordering orderings[] = {
        {"ticks come before microtasks", "micro a tick b", "ba"},
        {"a microtask's tick waits for the other microtasks", "micro a { tick b } micro c", "acb"},
        {"a tick's microtask waits for the other ticks", "tick a { micro b tick c } tick d",
         "adcb"},
        {"both drain between immediates", "immediate a { micro b tick c } immediate d", "acbd"},
        {"both drain between timers", "timeout 1 a { micro b tick c } timeout 1 d", "acbd"},
        {"timers run once before the first round", "immediate a timeout 1 b work 5", "ba"},
        {"a timer's immediate beats its timer", "timeout 1 a { timeout 1 b immediate c work 5 }",
         "acb"},
        {"an immediate's immediate waits a round",
         "immediate a { immediate b timeout 1 c work 5 } immediate d", "adcb"},
        {"a cleared immediate does not run", "immediate a { clear b } immediate b immediate c",
         "ac"},
        {"an unref'd immediate alone does not run", "immediate a unref a", ""},
        {"an unref'd immediate waits out the poll phase",
         "immediate z { immediate a { timeout 20 b } unref a } timeout 50 c", "zacb"},
        {"but not the first one", "immediate a { timeout 20 b } unref a timeout 50 c", "abc"},
        {"one round follows the first timers", "timeout 1 a immediate b unref b work 5", "ab"},
    };
    check_orderings(orderings, LL_COUNT(orderings));
}

// As uv_run() has them.
static void goes_round_libuvs_phases(void **state) {
    (void)state;
    static const ordering orderings[] = {
        {"one round", "immediate z { timeout 1 t close x immediate c io 0 o pending p work 2 }",
         "zxtpoc"},
        {"I/O's immediate beats its timer", "io 3 a { timeout 1 b immediate c work 5 }", "acb"},
        {"poll takes one batch", "io 0 a { io 0 b immediate c } io 0 d", "adcb"},
        {"pending comes again after poll", "io 0 a { immediate b pending c { pending d } }",
         "acdb"},
        {"but only eight times", "io 0 a { immediate b { clear p } pending p { pending p } }",
         "appppppppb"},
        {"a close's close waits a round", "close a { close b immediate c }", "acb"},
        {"an interrupt drops ticks and microtasks, and no more",
         "immediate a tick b { tick c micro d interrupt }", "ba"},
    };
    check_orderings(orderings, LL_COUNT(orderings));
}

static void starts_a_module_with_its_microtasks(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    ll_node_microtasks_first(f->loop);
    assert_string_equal(fixture_run(f, "tick a micro b immediate c { micro d tick e }"), "baced");
    fixture_destroy(f);
}

static void report_rejection(void *context) {
    fixture *f = context;
    fixture_log(f, '!');
    fixture_do(f, strchr(f->log, 'z') ? "" : "tick z");
}

static void reports_rejections_last_and_goes_round_again(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    ll_loop_set_engine(f->loop, &(ll_microtask_engine){.context = f, .drained = report_rejection});
    assert_string_equal(fixture_run(f, "micro a { tick b } immediate c"), "ab!z!c!");
    fixture_destroy(f);
}

static void before_exit(void *context) {
    fixture *f = context;
    fixture_do(f, strchr(f->log, 'B') ? "tick t" : "timeout 5 r");
    fixture_log(f, 'B');
}

static void on_exit_event(void *context) {
    fixture_log(context, 'E');
    fixture_do(context, "timeout 1 x immediate y");
}

static void ends_through_before_exit_and_exit(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    ll_node_set_hooks(f->loop, &(ll_node_hooks){f, before_exit, on_exit_event, NULL});
    assert_string_equal(fixture_run(f, "immediate a timeout 99 u unref u"), "aBrBtE");
    assert_int_equal(ll_loop_backlog(f->loop), 0);
    fixture_destroy(f);
}

static void note_race(void *context, ll_race race, const char *first, const char *second) {
    fixture_log(context, (char)('0' + race));
    fixture_log(context, first[0]);
    fixture_log(context, second[0]);
    fixture_log(context, ' ');
}

static void tells_of_races_and_of_nothing_else(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"timeout 0 t immediate i immediate j", "0ti tij"},
        {"timeout 1 t work 2 timeout 1 u immediate i", "t0ui ui"},
        {"timeout 1 t pool 0.5 p", "1tp tp"},
        {"pool 0.1 p immediate i", "ip3ip "},
        {"pool 0.1 p immediate i work 0.5", "p3pi i"},
        {"pool 0.1 p immediate i work 5", "pi"},
        {"pool 0.1 p { pool 0.1 q } immediate i", "ipq"},
        {"io 1 a { pool 0.1 p immediate i }", "aip"},
        {"timeout 3 t immediate i stall 5", "4it it"},
        {"timeout 3 t stall 5 timeout 1 u", "4ut ut"},
        {"stall 5 timeout 3 t immediate i", "it"},
        {"timeout 3 t timeout 1 u stall 5", "ut"},
        {"timeout 3 t immediate i { stall 5 } immediate j", "ijt"},
        {"timeout 9 t immediate i stall 5", "it"},
        {"timeout 1 t pool 5 p", "tp"},
        {"timeout 1 t { immediate i } timeout 1 u", "tui"},
        {"immediate a { timeout 1 t immediate i }", "a0it it"},
        {"timeout 5 t io 4.5 o", "1ot ot"},
        {"timeout 10 a timeout 5 b { timeout 4 c }", "b2ca ca"},
        {"timeout 5 a { timeout 1 t immediate i }", "ait"},
        {"io 1 a { timeout 1 t immediate i }", "ait"},
        {"timeout 1 t immediate i work 2", "ti"},
        {"timeout 2 a timeout 1 b timeout 9 c io 5 o", "baoc"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
        ll_node_set_hooks(f->loop, &(ll_node_hooks){.context = f, .race = note_race});
        assert_string_equal(fixture_run(f, cases[i][0]), cases[i][1]);
        fixture_destroy(f);
    }
}

static void lose_the_core(ll_loop *loop, ll_job *job) {
    (void)loop;
    fixture_do(((callback *)job)->fixture, "timeout 0 t immediate i");
    nanosleep(&(struct timespec){.tv_nsec = 30 * LL_MS}, NULL);
}

static void tells_of_the_race_on_a_busy_machine(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_REAL);
    callback script = {.work.done = {.run = lose_the_core, .name = "script"}, .fixture = f};
    ll_node_set_hooks(f->loop, &(ll_node_hooks){.context = f, .race = note_race});
    ll_loop_post(f->loop, &script.work.done, LL_QUEUE_PLATFORM);
    ll_loop_run(f->loop);
    assert_string_equal(f->log, "0ti ti");
    fixture_destroy(f);
}

static void counts_idle_time_from_the_first_phase(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_post(f, "work 7 timeout 30 a { work 10 }");
    ll_loop_turn(f->loop);
    assert_int_equal(ll_node_utilization(f->loop).active, 0);
    ll_loop_run(f->loop);
    assert_int_equal(ll_node_utilization(f->loop).idle, 30 * LL_MS);
    assert_int_equal(ll_node_utilization(f->loop).active, 10 * LL_MS);
    fixture_destroy(f);
}

static void delays_a_timer_by_the_whole_round(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_run(f, "io 50 a { work 10 immediate c { work 10 immediate d { work 25 } } } "
                   "io 50 b { work 10 }");
    assert_int_equal(ll_track_delay(ll_loop_track(f->loop), 1, ll_loop_now(f->loop)), 30 * LL_MS);
    fixture_destroy(f);
}

static void shows_its_phase_and_queues(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_post(f, "timeout 50 w timeout 2 a timeout 1 b timeout 1 c immediate i work 3");
    ll_loop_turn(f->loop);
    ll_loop_turn(f->loop);
    ll_status status;
    ll_loop_status(f->loop, &status);
    assert_int_equal(status.phase, LL_PHASE_TIMERS);
    assert_int_equal(status.queues[LL_QUEUE_TIMER].count, 2);
    assert_string_equal(status.queues[LL_QUEUE_TIMER].jobs[0].name, "c");
    assert_int_equal(status.queues[LL_QUEUE_CHECK].count, 1);
    assert_int_equal(status.waiting.count, 1);
    assert_string_equal(status.waiting.jobs[0].name, "w");
    while (ll_loop_turn(f->loop) == 0) {
    }
    ll_loop_status(f->loop, &status);
    assert_int_equal(status.phase, LL_PHASE_POLL);
    assert_int_equal(status.rounds, 2);
    fixture_destroy(f);
}

static void note_event(void *context, ll_job_event event, const ll_job *job) {
    if (job->name[0] == 'a') {
        fixture_log(context, "WQSEC"[event]);
    }
}

static void lets_an_observer_follow_an_interval(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    ll_loop_observe(f->loop, note_event, f);
    assert_string_equal(fixture_run(f, "interval 10 a timeout 15 b { clear a }"), "WQSaEWbC");
    fixture_destroy(f);
}

static void serves_the_ticks_of_an_errand(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    callback *errand = &f->callbacks['e'];
    errand->body = "tick t";
    errand->held = true;
    ll_loop_post_at(f->loop, &errand->work.done, LL_QUEUE_CONTROL, 5 * LL_MS);
    assert_string_equal(fixture_run(f, "timeout 10 a"), "eta");
    fixture_destroy(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_callbacks_as_node_does),
        cmocka_unit_test(goes_round_libuvs_phases),
        cmocka_unit_test(starts_a_module_with_its_microtasks),
        cmocka_unit_test(reports_rejections_last_and_goes_round_again),
        cmocka_unit_test(ends_through_before_exit_and_exit),
        cmocka_unit_test(tells_of_races_and_of_nothing_else),
        cmocka_unit_test(tells_of_the_race_on_a_busy_machine),
        cmocka_unit_test(counts_idle_time_from_the_first_phase),
        cmocka_unit_test(delays_a_timer_by_the_whole_round),
        cmocka_unit_test(shows_its_phase_and_queues),
        cmocka_unit_test(lets_an_observer_follow_an_interval),
        cmocka_unit_test(serves_the_ticks_of_an_errand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

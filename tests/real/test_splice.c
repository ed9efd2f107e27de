// Joining a live record and an exact one.
#include <stdlib.h>

#include "app/real/splice.h"
#include "loop/calls.h"
#include "loop/metrics.h"
#include "tests/testing.h"

#define MS(count) ((count)*LL_MS)

static ll_record *make_record(ll_record_kind kind) {
    ll_record *record = ll_record_create(kind);
    ll_record_open_track(record, LL_TRACK_MAIN, "Main thread");
    return record;
}

static void begin(ll_record *record, const char *name, ll_time start) {
    ll_track_begin(ll_record_main_track(record),
                   &(ll_span){.start = start, .name = ll_record_intern(record, name)});
}

static void add_task(ll_record *record, const char *name, ll_time start, ll_time end) {
    begin(record, name, start);
    ll_track_end(ll_record_main_track(record), end);
}

// At 100 Hz.
static void add_frames(ll_record *record, ll_time start, ll_time end, ll_frame_outcome outcome) {
    ll_record_add_frames(record,
                         (ll_frame_run){start, end, (uint64_t)((end - start) / MS(10)), outcome});
}

// Nothing of the two may be needed afterwards.
static ll_record *join(ll_record *live, ll_record *exact, ll_time from, ll_time to) {
    uint64_t dropped = 1;
    ll_record *record = splice_records(live, exact, from, to, &dropped);
    assert_int_equal(dropped, 0);
    ll_record_destroy(live);
    ll_record_destroy(exact);
    return record;
}

static void replaces_only_the_traced_time(void **state) {
    (void)state;
    ll_record *live = make_record(LL_RECORD_LIVE);
    add_task(live, "early", MS(100), MS(200));
    add_task(live, "guessed", MS(1090), MS(1310));
    add_frames(live, 0, MS(2000), LL_FRAME_PRESENTED);
    ll_record_log(live, MS(1500), LL_LOG_ERROR, "said\n", 5);
    uint64_t work = ll_record_add_work(live, &(ll_work){.how = "long", .amount = MS(200)});
    ll_record_start_work(live, work, MS(1105));
    ll_record_end_work(live, work, MS(1305), false);

    ll_record *exact = make_record(LL_RECORD_WHOLE);
    begin(exact, "traced", MS(1100));
    add_task(exact, "inner", MS(1150), MS(1160));
    ll_track_end(ll_record_main_track(exact), MS(1305));
    const ll_function *crunch = ll_record_function(exact, &(ll_function){.name = "crunch"});
    ll_track_set_stack(ll_record_main_track(exact), MS(1100), ll_record_stack(exact, NULL, crunch));
    ll_track_set_stack(ll_record_main_track(exact), MS(1300), NULL);
    add_frames(exact, MS(1000), MS(1110), LL_FRAME_PRESENTED);
    add_frames(exact, MS(1110), MS(1300), LL_FRAME_DROPPED);
    add_frames(exact, MS(1300), MS(2000), LL_FRAME_PRESENTED);
    begin(exact, "stuck", MS(1900));

    ll_record *record = join(live, exact, MS(1000), MS(2000));
    ll_range all = {0, MS(2000), MS(2000), 0};
    ll_spans tasks = ll_record_long_tasks(record, all);
    assert_int_equal(tasks.count, 3);
    assert_string_equal(tasks.items[0].name, "early");
    assert_string_equal(tasks.items[1].name, "traced");
    assert_true(tasks.items[2].open);
    ll_spans inner = ll_track_read(ll_record_main_track(record), 1, all);
    assert_int_equal(inner.count, 1);
    ll_cost cost = ll_track_costliest(ll_record_main_track(record), all);
    assert_string_equal(cost.function->name, "crunch");
    assert_int_equal(cost.time, MS(200));

    ll_metrics metrics = ll_record_metrics(record, all.now);
    assert_int_equal(metrics.presented, 181);
    assert_int_equal(metrics.dropped, 19);
    ll_works works = ll_record_works(record, all);
    assert_int_equal(ll_work_took(works.items, all.now), MS(200));
    assert_int_equal(works.items->frames, 0);
    assert_int_equal(works.items->longest_gap, MS(200));
    ll_log_lines lines = ll_record_last_lines(record, 9);
    assert_int_equal(lines.count, 1);
    assert_string_equal(lines.items->text, "said");
    free(lines.items);
    free(works.items);
    free(inner.items);
    free(tasks.items);
    ll_record_destroy(record);
}

static void keeps_a_folded_flood_short_and_as_busy(void **state) {
    (void)state;
    ll_record *live = make_record(LL_RECORD_LIVE);
    for (ll_time at = 0; at < MS(2000); at += 10 * LL_US) {
        add_task(live, "message", at, at + 9 * LL_US);
    }
    ll_record *record = join(live, make_record(LL_RECORD_WHOLE), MS(2000), MS(2100));
    assert_int_equal(ll_record_metrics(record, MS(2100)).long_tasks, 0);
    assert_in_range(ll_track_busy(ll_record_main_track(record), MS(2100)), MS(1790), MS(1800));
    ll_record_destroy(record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replaces_only_the_traced_time),
        cmocka_unit_test(keeps_a_folded_flood_short_and_as_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Traces of records built here, read back by jansson and by app/trace/read. What DevTools itself
// makes of them is checked by tests/peers/traces.mjs.
#include <jansson.h>
#include <stdlib.h>

#include "app/session/trace_file.h"
#include "app/trace/read/profile.h"
#include "loop/job.h"
#include "loop/metrics.h"
#include "tests/export/folder.h"

#define AWKWARD "</script>\"\\ \u1ec7"

static ll_track *new_page(void) {
    return ll_record_open_track(ll_record_create(LL_RECORD_LIVE), LL_TRACK_MAIN, "Main thread");
}

static void add_timer(ll_track *track, const char *name, ll_time queued, ll_time start,
                      ll_time end) {
    ll_track_begin(
        track,
        &(ll_span){.start = start, .queued_at = queued, .name = name, .queue = LL_QUEUE_TIMER});
    ll_track_end(track, end);
}

// Destroys the record.
static profile round_trip(ll_record *record, const char *path, ll_time end) {
    assert_succeeds(trace_save(path, &(trace_source){record, end, "it's \"\xff\n.js"}));
    ll_record_destroy(record);
    profile loaded;
    assert_succeeds(profile_load(path, &loaded));
    return loaded;
}

static json_t *find_event(json_t *trace, const char *key, const char *value) {
    json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strcmp(json_string_value(json_object_get(event, key)), value) == 0) {
            return event;
        }
    }
    return NULL;
}

static json_int_t integer(json_t *event, const char *key) {
    assert_true(json_is_number(json_object_get(event, key)));
    return (json_int_t)json_number_value(json_object_get(event, key));
}

static void a_callback_is_linked_to_its_scheduling(void **state) {
    (void)state;
    ll_track *track = new_page();
    add_timer(track, "first", 0, 10 * LL_MS, 20 * LL_MS);
    add_timer(track, AWKWARD, 15 * LL_MS, 100 * LL_MS, 110 * LL_MS);
    profile loaded = round_trip(ll_track_record(track), "a.json", LL_SECOND);

    json_t *trace = json_load_file("a.json", 0, NULL);
    assert_int_equal(integer(find_event(trace, "name", "TimerInstall"), "ts"), 1015000);
    assert_int_equal(integer(find_event(trace, "ph", "s"), "ts"), 1015000);
    assert_int_equal(integer(find_event(trace, "ph", "f"), "ts"), 1100000);
    assert_int_equal(integer(find_event(trace, "ph", "s"), "id"),
                     integer(find_event(trace, "ph", "f"), "id"));
    json_decref(trace);

    ll_spans tasks =
        ll_track_read(ll_record_main_track(loaded.record), 0, (ll_range){.to = LL_SECOND});
    assert_int_equal(tasks.count, 2);
    assert_string_equal(tasks.items[1].name, AWKWARD);
    assert_int_equal(tasks.items[1].start, 100 * LL_MS);
    assert_int_equal(loaded.duration, LL_SECOND);
    free(tasks.items);
    ll_record_destroy(loaded.record);
}

// Returns when it ends.
static ll_time add_random_run(ll_track *track, uint64_t *seed, ll_time interval) {
    ll_record *record = ll_track_record(track);
    ll_track *worker = ll_record_open_track(record, LL_TRACK_WORKER, "Worker");
    ll_time now = 0;
    for (uint64_t i = 0; i < 40; i++) {
        // Some are within a microsecond of being long.
        ll_time length =
            i % 2 ? LL_LONG_TASK - 500 + random_below(seed, 1000) : random_below(seed, 90 * LL_MS);
        ll_time start = now + random_below(seed, 900);
        add_timer(track, "task", 0, start, start + length);
        add_timer(worker, "work", 0, start, start + 60 * LL_MS);
        uint64_t id = ll_record_add_input(
            record, &(ll_interaction){.name = "click", .gesture = i + 1, .at = now});
        ll_record_start_input(record, id, start);
        ll_record_finish_input(record, id, i % 3 ? start + length : start, false);
        ll_frame_run run = {now, now + interval * 12, 12, random_below(seed, 3)};
        ll_record_add_frames(record, run);
        now = run.end;
    }
    ll_track_begin(track, &(ll_span){.start = now, .name = "endless"});
    return now + 70 * LL_MS;
}

static void figures_survive_the_round_trip(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 20; round++) {
        uint64_t seed = round << 16;
        int hz = round % 2 ? 60 : 120;
        ll_track *track = new_page();
        ll_time end = add_random_run(track, &seed, LL_SECOND / hz);
        ll_metrics written = ll_record_metrics(ll_track_record(track), end);
        profile loaded =
            round_trip(ll_track_record(track), round % 3 ? "a.json" : "a.json.gz", end);
        ll_metrics read = ll_record_metrics(loaded.record, loaded.duration);
        assert_true(written.long_tasks > 0 && written.dropped > 0);
        assert_int_equal(read.long_tasks, written.long_tasks);
        assert_int_equal(read.dropped, written.dropped);
        assert_int_equal(read.presented, written.presented);
        assert_int_equal(read.interactions, written.interactions);
        assert_int_equal(read.inp, written.inp);
        assert_int_equal(loaded.hz, hz);
        assert_int_equal(ll_track_tasks(ll_record_track(loaded.record, 1)), 40);
        ll_record_destroy(loaded.record);
    }
}

static void missed_vsyncs_do_not_split_a_freeze(void **state) {
    (void)state;
    static const ll_frame_outcome outcomes[] = {LL_FRAME_PRESENTED, LL_FRAME_DROPPED,
                                                LL_FRAME_MISSED, LL_FRAME_DROPPED,
                                                LL_FRAME_PRESENTED};
    ll_track *track = new_page();
    add_timer(track, "freeze", 0, 100 * LL_MS, 400 * LL_MS);
    ll_time now = 0;
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++, now += 100 * LL_MS) {
        ll_record_add_frames(ll_track_record(track),
                             (ll_frame_run){now, now + 100 * LL_MS, 5, outcomes[i]});
    }
    profile loaded = round_trip(ll_track_record(track), "a.json", now);
    ll_metrics read = ll_record_metrics(loaded.record, loaded.duration);
    assert_int_equal(read.dropped, 10);
    assert_int_equal(read.missed, 5);
    assert_int_equal(read.longest_gap, 320 * LL_MS);
    ll_record_destroy(loaded.record);
}

static void a_flood_makes_no_long_task(void **state) {
    (void)state;
    ll_track *track = new_page();
    for (ll_time now = 0; now < 2 * LL_SECOND; now += 10 * LL_US) {
        add_timer(track, "tick", now, now, now + 9 * LL_US);
    }
    profile loaded = round_trip(ll_track_record(track), "a.json", 2 * LL_SECOND);
    ll_track *main = ll_record_main_track(loaded.record);
    assert_int_equal(ll_record_metrics(loaded.record, loaded.duration).long_tasks, 0);
    assert_in_range(ll_track_tasks(main), 1000, 20000);
    assert_in_range(ll_track_busy(main, loaded.duration), 1790 * LL_MS, 1810 * LL_MS);
    ll_record_destroy(loaded.record);
}

static void a_long_run_says_what_it_covers(void **state) {
    (void)state;
    ll_track *track = new_page();
    ll_record *record = ll_track_record(track);
    ll_time now = 0;
    for (; now == 0 || ll_track_kept_from(track) < LL_SECOND; now += 10 * LL_MS) {
        ll_track_begin(track, &(ll_span){.start = now, .kind = LL_SPAN_PAINT});
        ll_track_end(track, now + LL_MS);
    }
    assert_int_equal(trace_start(record), LL_SECOND);
    saver *saver = saver_create();
    assert_true(trace_save_later(saver, NULL, &(trace_source){record, 2 * LL_SECOND, "demo"}));
    saver_destroy(saver);
    ll_record_destroy(record);

    json_t *trace = json_load_file("looplab-001.trace.json", 0, NULL);
    json_t *metadata = json_object_get(trace, "metadata");
    assert_true(json_is_false(json_object_get(metadata, "coversWholeRun")));
    assert_int_equal(json_number_value(json_object_get(metadata, "coversFromMs")), 1000);
    assert_int_equal(integer(find_event(trace, "name", "RunTask"), "ts"), 2000000);
    json_decref(trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_callback_is_linked_to_its_scheduling),
        FOLDER_TEST(figures_survive_the_round_trip),
        FOLDER_TEST(missed_vsyncs_do_not_split_a_freeze),
        FOLDER_TEST(a_flood_makes_no_long_task),
        FOLDER_TEST(a_long_run_says_what_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

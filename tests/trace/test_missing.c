// What a trace does not tell is known to be missing, and what it does tell is recovered.
#include "loop/metrics.h"
#include "tests/trace/events.h"

#define FRAME(name, at, number, more)                                                  \
    "{'name':'" name "','cat':'disabled-by-default-devtools.timeline.frame','ph':'I'," \
    "'pid':1,'tid':2,'ts':" #at "000,'args':{'layerTreeId':3,'frameSeqId':" #number more "}},"
#define DRAWN(at, number) FRAME("BeginFrame", at, number, "") FRAME("DrawFrame", at, number, "")

static ll_metrics metrics_of(const char *text) {
    profile loaded = load_text(text);
    ll_metrics metrics = ll_record_metrics(loaded.record, loaded.duration);
    ll_record_destroy(loaded.record);
    return metrics;
}

static void tasks_are_inferred_from_work(void **state) {
    (void)state;
    ll_metrics metrics =
        metrics_of("[" PAGE WORK("EvaluateScript", 1000, 260) WORK("FunctionCall", 1010, 100)
                       WORK("TimerFire", 2000, 30) WORK("RunMicrotasks", 2030, 30)
                           WORK("TimerFire", 2060, 30) "{}]");
    assert_true(metrics.missing & LL_MISSING_TASKS);
    assert_int_equal(metrics.long_tasks, 2);
    assert_int_equal(metrics.blocking, (210 + 10) * LL_MS);

    // Nor does the thread need a name.
    assert_int_equal(metrics_of("[" WORK("EvaluateScript", 1000, 260) "{}]").long_tasks, 1);
    assert_true(metrics_of("[" PAGE WORK("Layout", 1000, 2) "{}]").missing & LL_MISSING_TASKS);
}

static void older_names_for_a_task_serve(void **state) {
    (void)state;
    ll_metrics metrics = metrics_of("[" PAGE WORK("ThreadControllerImpl::RunTask", 1000, 70)
                                        WORK("EvaluateScript", 1000, 40) "{}]");
    assert_false(metrics.missing & LL_MISSING_TASKS);
    assert_int_equal(metrics.blocking, 20 * LL_MS);

    // Some writers quote their numbers.
    metrics =
        metrics_of("[" PAGE "{'name':'RunTask','ph':'X','pid':'1','ts':'9','dur':'70000.0'}]");
    assert_int_equal(metrics.blocking, 20 * LL_MS);

    // Beside RunTask they do not count, as in DevTools.
    metrics = metrics_of("[" PAGE WORK("ThreadControllerImpl::RunTask", 1000, 70)
                             WORK("RunTask", 1001, 60) "{}]");
    assert_int_equal(metrics.blocking, 10 * LL_MS);
}

static void absent_events_are_not_taken_for_calm(void **state) {
    (void)state;
    assert_true(metrics_of("[" PAGE "{'name':'RunTask','ph':'X','pid':1,'ts':1}," WORK(
                               "Paint", 1000, 1) "{}]")
                    .missing &
                LL_MISSING_TASKS);
    assert_int_equal(
        metrics_of("[" PAGE "{'name':'RunTask','ph':'X','pid':1,'ts':1,'dur':1}]").missing,
        LL_MISSING_FRAMES | LL_MISSING_INTERACTIONS | LL_MISSING_STACKS);
    assert_int_equal(metrics_of("[" PAGE WORK("RunTask", 1000, 9) DRAWN(1000, 1) "{}]").missing,
                     LL_MISSING_STACKS);
    // A key was pressed, but not timed; and the page painted, but its frames have no numbers.
    ll_metrics metrics = metrics_of(
        "[" PAGE WORK("RunTask", 1000, 9) WORK("Paint", 1005, 1)
            WORK_WITH("EventDispatch", 1000, 1, "'data':{'type':'keydown'}") DRAWN(1000, 0) "{}]");
    assert_int_equal(metrics.missing,
                     LL_MISSING_FRAMES | LL_MISSING_INTERACTIONS | LL_MISSING_STACKS);
}

static void an_array_may_end_after_any_event(void **state) {
    (void)state;
    ll_metrics metrics = metrics_of("[" PAGE WORK("RunTask", 1000, 60) "\n");
    assert_true(metrics.missing & LL_MISSING_END);
    assert_int_equal(metrics.long_tasks, 1);
    assert_true(metrics_of("[" PAGE WORK("RunTask", 1000, 60) "{}").missing & LL_MISSING_END);
    assert_false(metrics_of("[" PAGE WORK("RunTask", 1000, 60) "{}]").missing & LL_MISSING_END);

    profile loaded;
    write_text("a.json", "[{}, {\"name\": \"Run");
    assert_fails(profile_load("a.json", &loaded), "cut short");
    write_bytes("a.json", "\xff\xfe[\0]\0", 6);
    assert_fails(profile_load("a.json", &loaded), "UTF-16");
}

#define BEGUN(name, at) "{'name':'" name "','ph':'B','pid':1,'ts':" #at "000},"
#define FREEZE \
    "[" PAGE BEGUN("RunTask", 1000) BEGUN("FunctionCall", 1001) WORK("TimeStamp", 1400, 0)

static void a_freeze_that_outlasts_the_recording_is_shown(void **state) {
    (void)state;
    assert_int_equal(metrics_of(FREEZE "{}]").blocking, 350 * LL_MS);
    // The task that stops the recording never ends either.
    assert_int_equal(
        metrics_of("[" PAGE BEGUN("RunTask", 1000) WORK("TimeStamp", 1400, 0) "{}]").long_tasks, 0);
}

static void a_running_page_s_freeze_stays_open(void **state) {
    (void)state;
    profile_reader *reader = profile_reader_create(&(profile_options){
        .has_origin = true, .origin = 900 * LL_MS, .from = 150 * LL_MS, .to = 600 * LL_MS});
    char *message = with_quotes("{'method':'Tracing.dataCollected','params':{'value':" FREEZE
                                "{}]},'sessionId':'1'}");
    assert_succeeds(profile_reader_add(reader, message, strlen(message)));
    free(message);
    profile loaded;
    assert_succeeds(profile_reader_finish(reader, &loaded));
    ll_span open[LL_TRACK_DEPTH];
    assert_int_equal(ll_track_open_spans(ll_record_main_track(loaded.record), LL_SECOND, open), 1);
    assert_int_equal(open[0].start, 150 * LL_MS);
    ll_record_destroy(loaded.record);
}

static void a_spinner_does_not_hide_a_freeze(void **state) {
    (void)state;
    profile loaded = load_text(
        "[" PAGE WORK("RunTask", 1000, 1) WORK_WITH("Commit", 1000, 1, "'layerTreeId':3")
            WORK("RunTask", 1035, 70) DRAWN(1002, 1) DRAWN(1022, 2) DRAWN(1042, 3) DRAWN(1062, 4)
                DRAWN(1082, 5) FRAME("DroppedFrame", 1102, 6, ",'hasPartialUpdate':true")
                    DRAWN(1122, 7) DRAWN(1142, 8) "{}]");
    ll_metrics metrics = ll_record_metrics(loaded.record, loaded.duration);
    assert_int_equal(metrics.presented, 6);
    assert_int_equal(metrics.compositor_only, 5);
    assert_int_equal(metrics.frozen, 3);
    assert_int_equal(metrics.dropped, 1);
    assert_int_equal(metrics.longest_gap, 80 * LL_MS);

    // The figures of a part.
    metrics = ll_record_metrics_in(loaded.record, (ll_range){0, 90 * LL_MS, loaded.duration, 0});
    assert_int_equal(metrics.frozen, 3);
    assert_int_equal(metrics.dropped, 0);
    assert_int_equal(metrics.blocking, 5 * LL_MS);
    metrics = ll_record_metrics_in(loaded.record, (ll_range){0, 30 * LL_MS, loaded.duration, 0});
    assert_int_equal(metrics.long_tasks + metrics.frozen, 0);
    ll_record_destroy(loaded.record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(tasks_are_inferred_from_work),
        FOLDER_TEST(older_names_for_a_task_serve),
        FOLDER_TEST(absent_events_are_not_taken_for_calm),
        FOLDER_TEST(an_array_may_end_after_any_event),
        FOLDER_TEST(a_freeze_that_outlasts_the_recording_is_shown),
        FOLDER_TEST(a_running_page_s_freeze_stays_open),
        FOLDER_TEST(a_spinner_does_not_hide_a_freeze),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

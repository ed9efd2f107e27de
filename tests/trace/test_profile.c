// Reading traces. chromium-trace.json is 400 ms cut from a recording in Chromium 156: a timer that
// takes 270 ms with its microtask, a click meanwhile whose handler takes 70 ms, and a busy worker.
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "app/base/strbuf.h"
#include "app/trace/read/profile.h"
#include "app/trace/read/splitter.h"
#include "loop/memory.h"
#include "loop/metrics.h"
#include "tests/export/folder.h"

static char *recorded;
static size_t recorded_length;

static const ll_range all = {.to = LL_NEVER, .now = LL_NEVER};

static profile load(const char *path) {
    profile loaded;
    assert_succeeds(profile_load(path, &loaded));
    return loaded;
}

static char *try_bytes(const char *bytes, size_t length) {
    write_bytes("t.json", bytes, length);
    profile loaded;
    char *error = profile_load("t.json", &loaded);
    if (!error) {
        ll_metrics metrics = ll_record_metrics(loaded.record, loaded.duration);
        assert_true(loaded.duration > 0 && loaded.hz >= 1 && metrics.blocking <= loaded.duration);
        ll_record_destroy(loaded.record);
    }
    return error;
}

static char *try_text(const char *text) {
    return try_bytes(text, strlen(text));
}

static void write_gzipped(const char *path, const char *mode, const char *bytes, size_t length) {
    gzFile file = gzopen(path, mode);
    gzwrite(file, bytes, (unsigned)length);
    assert_int_equal(gzclose(file), Z_OK);
}

// The counts are those that DevTools' parser gives for the file.
static void assert_is_the_recording(const char *path) {
    profile loaded = load(path);
    ll_metrics metrics = ll_record_metrics(loaded.record, loaded.duration);
    assert_int_equal(metrics.long_tasks, 2);
    assert_int_equal(metrics.dropped, 19);
    assert_int_equal(metrics.interactions, 1);
    assert_int_equal(metrics.inp, 232 * LL_MS); // 233.865, to a multiple of 8
    assert_int_equal(loaded.hz, 60);
    ll_record_destroy(loaded.record);
}

static void every_form_of_the_file_reads_alike(void **state) {
    (void)state;
    write_text("object.json", recorded);
    assert_is_the_recording("object.json");
    write_gzipped("a.json.gz", "w", recorded, recorded_length);
    assert_is_the_recording("a.json.gz");

    const char *array = strchr(recorded, '[');
    int length = (int)(strrchr(recorded, ']') + 1 - array);
    char *text = ll_format("\xef\xbb\xbf\r\n%.*s\r\n\r\n", length, array);
    write_text("array.json", text);
    assert_is_the_recording("array.json");
    free(text);

    // Larger than what is read at a time, with the events straddling its end.
    text = ll_format("{ \"metadata\" : {\"traceEvents\": [\"]}\\\"\\\\\", \"%*s\"]}, \"n\": 1,\n"
                     "\"traceEvents\" : %.*s, \"last\": null}",
                     500000, "", length, array);
    write_text("saved.json", text);
    assert_is_the_recording("saved.json");
    free(text);
}

static void tasks_get_kinds_names_and_children(void **state) {
    (void)state;
    write_text("a.json", recorded);
    profile loaded = load("a.json");
    ll_track *main = ll_record_main_track(loaded.record);
    ll_spans tasks = ll_record_long_tasks(loaded.record, all);
    assert_string_equal(tasks.items[0].name, "crunch");
    assert_int_equal(tasks.items[1].kind, LL_SPAN_INPUT);
    assert_string_equal(tasks.items[1].name, "click");

    ll_spans inside =
        ll_track_read(main, 1, (ll_range){.from = tasks.items[0].start, .to = tasks.items[0].end});
    assert_int_equal(inside.count, 1);
    assert_int_equal(inside.items[0].kind, LL_SPAN_MICROTASKS);
    assert_in_range(inside.items[0].busy, 19 * LL_MS, 25 * LL_MS);

    ll_track *worker = ll_record_track(loaded.record, 1);
    assert_int_equal(ll_track_role_of(worker), LL_TRACK_WORKER);
    assert_in_range(ll_track_busy(worker, loaded.duration), 195 * LL_MS, 210 * LL_MS);

    ll_interactions clicks = ll_record_interactions(loaded.record, all);
    assert_string_equal(clicks.items[0].name, "click");
    assert_in_range(clicks.items[0].started, tasks.items[1].start,
                    tasks.items[1].start + 5 * LL_MS);
    assert_in_range(clicks.items[0].handled - clicks.items[0].started, 69 * LL_MS, 76 * LL_MS);
    assert_int_equal(clicks.items[0].painted - clicks.items[0].at, 233865 * LL_US);
    free(tasks.items);
    free(inside.items);
    free(clicks.items);
    ll_record_destroy(loaded.record);
}

#define MAIN_THREAD(pid) \
    "{'name':'thread_name','ph':'M','pid':" #pid ",'args':{'name':'CrRendererMain'}},"
#define TASK(pid, ts, dur) "{'name':'RunTask','ph':'X','pid':" #pid ",'ts':" #ts ",'dur':" #dur "},"

// The text has ' for ".
static ll_metrics metrics_of(const char *events) {
    char *text = ll_format("[%s{}]", events);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    write_text("a.json", text);
    free(text);
    profile loaded = load("a.json");
    ll_metrics metrics = ll_record_metrics(loaded.record, loaded.duration);
    ll_record_destroy(loaded.record);
    return metrics;
}

static void the_page_is_followed_to_another_process(void **state) {
    (void)state;
    const char *events = MAIN_THREAD(1) MAIN_THREAD(2) MAIN_THREAD(
        3) "{'name':'TracingStartedInBrowser','ph':'I','ts':1,'args':{'data':{'frames':["
           "{'frame':'ad','parent':'top','processId':3},{'frame':'top','processId':1}]}}},"
           "{'name':'CommitLoad','ph':'X','pid':2,'ts':210000,'args':{'data':{'frame':'top'}}}"
           "," TASK(1, 1000, 51000) TASK(2, 200000, 52000) TASK(2, 300000, 54000)
               TASK(1, 310000, 58000) TASK(1, 190000, 66000) TASK(2, 2000, 82000)
                   TASK(3, 1000, 900000);
    // Both of its processes count at all times, as in DevTools, even where their tasks overlap.
    assert_int_equal(metrics_of(events).blocking, (1 + 2 + 4 + 8 + 16 + 32) * LL_MS);
}

static void without_devtools_the_busiest_page_is_taken(void **state) {
    (void)state;
    const char *events = MAIN_THREAD(1) MAIN_THREAD(2)
        TASK(1, 1000, 51000) "{'name':'RunTask','ph':'B','pid':2,'ts':1000},{'name':'RunTask','ph':"
                             "'E','pid':2,'ts':81000},";
    assert_int_equal(metrics_of(events).blocking, 30 * LL_MS);
}

// Each frame is drawn with the commit of the frame before, whether or not the next has begun. The
// last but two has none.
static void a_frame_shows_the_commit_that_was_activated(void **state) {
    (void)state;
    static const char *const names[] = {
        ['B'] = "BeginFrame", ['C'] = "Commit", ['A'] = "ActivateLayerTree", ['D'] = "DrawFrame"};
    const char *steps = "BCADBCABDCABCDABDCABDABDCABDCABD";
    strbuf events = {0};
    strbuf_add(&events, MAIN_THREAD(1) TASK(1, 1000, 10));
    for (int i = 0, frame = 0; steps[i]; i++) {
        frame += steps[i] == 'B';
        strbuf_printf(
            &events,
            "{'name':'%s','ph':'I','pid':1,'ts':%d,'args':{'layerTreeId':1,'frameSeqId':%d}},",
            names[(int)steps[i]], frame * 16667 + i, frame);
    }
    ll_metrics metrics = metrics_of(events.data);
    assert_int_equal(metrics.presented, 7);
    assert_int_equal(metrics.compositor_only, 1);
    strbuf_free(&events);
}

static void what_is_no_trace_is_refused(void **state) {
    (void)state;
    profile loaded;
    assert_fails(profile_load("missing.json", &loaded), "missing.json: No such file");
    assert_fails(profile_load(".", &loaded), "Is a directory");
    assert_fails(try_text(" \n"), "empty");
    assert_fails(try_text("\n  console.log(1)"), "t.json:2:3: not a trace");
    assert_fails(try_text("[1, 2]"), "t.json:1:2: not a trace");
    assert_fails(try_text("{\"name\": \"a package\"}"), "no traceEvents");
    assert_fails(try_text("{\"traceEvents\": []}"), "no page's main thread");
    assert_fails(try_text("[]]"), "more after the end");
    assert_fails(try_text("[{},\n{\"name\": \"RunTask\", \"ts\": x}]"),
                 "t.json:2:1: this RunTask is not JSON");
    for (size_t length = 1; length < recorded_length - 1; length += 1 + length / 8) {
        assert_fails(try_bytes(recorded, length), "cut short");
    }
    write_gzipped("a.gz", "w", recorded, recorded_length);
    size_t length = 0;
    char *zipped = read_bytes("a.gz", &length);
    assert_fails(try_bytes(zipped, length - 2), "cut short");
    zipped[length - 6] ^= 1;
    assert_fails(try_bytes(zipped, length), "damaged");
    free(zipped);
}

static void what_is_too_large_is_refused(void **state) {
    (void)state;
    write_text("large.json", "[");
    assert_int_equal(truncate("large.json", ((off_t)PROFILE_MOST_MEGABYTES << 20) + 1), 0);
    profile loaded;
    assert_fails(profile_load("large.json", &loaded), "over the limit of 1024 MB");

    char *deep = memset(ll_alloc(1, 200001), '[', 100000);
    memset(deep + 100000, ']', 100000);
    char *text = ll_format("[{\"name\":\"RunTask\",\"args\":%s}]", deep);
    assert_fails(try_text(text), "depth");
    free(text);
    free(deep);
}

static void mutate(char *text, uint64_t *seed) {
    char *at = text + random_below(seed, recorded_length - 16);
    if (random_below(seed, 8) == 0) {
        *at = (char)random_below(seed, 256);
    }
    // Most changes keep the JSON valid, and so reach the passes.
    const char *numbers[] = {"0", "-1", "1e99", "9", "{}", "null"};
    const char *phases = "XBEbeIM";
    for (; at < text + recorded_length - 16; at++) {
        size_t digits = at[0] == '"' && at[1] == ':' ? strspn(at + 2, "0123456789") : 0;
        const char *number = numbers[random_below(seed, LL_COUNT(numbers))];
        if (strncmp(at, "\"ph\":\"", 6) == 0) {
            at[6] = phases[random_below(seed, strlen(phases))];
            return;
        }
        if (digits >= strlen(number)) {
            memmove(memset(at + 2, ' ', digits), number, strlen(number));
            return;
        }
    }
}

static void a_damaged_trace_is_read_or_refused(void **state) {
    (void)state;
    uint64_t seed = 3;
    int read = 0;
    for (int round = 0; round < 300; round++) {
        char *text = ll_strdup(recorded);
        for (uint32_t changes = 1 + random_below(&seed, 30); changes > 0; changes--) {
            mutate(text, &seed);
        }
        char *error = try_bytes(text, recorded_length);
        read += !error;
        if (error) {
            assert_fails(error, "t.json:");
        }
        free(text);
    }
    assert_in_range(read, 30, 290);
}

int main(int argc, char **argv) {
    recorded = read_bytes(argv[argc - 1], &recorded_length);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_form_of_the_file_reads_alike),
        FOLDER_TEST(tasks_get_kinds_names_and_children),
        FOLDER_TEST(the_page_is_followed_to_another_process),
        FOLDER_TEST(without_devtools_the_busiest_page_is_taken),
        FOLDER_TEST(a_frame_shows_the_commit_that_was_activated),
        FOLDER_TEST(what_is_no_trace_is_refused),
        FOLDER_TEST(what_is_too_large_is_refused),
        FOLDER_TEST(a_damaged_trace_is_read_or_refused),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(recorded);
    return failed;
}

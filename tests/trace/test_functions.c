// From samples to the user's functions. The scripts in maps/ are one small source, shop.js, as
// esbuild and terser minified it.
#include <sys/stat.h>

#include "app/base/source_map.h"
#include "app/session/trace_file.h"
#include "app/trace/read/libraries.h"
#include "loop/metrics.h"
#include "tests/trace/events.h"

static const char *maps;

// clang-format off
#define SHOP_NODES                                                   \
    NODE(1, 0, "(root)", NATIVE) ","                                 \
    NODE(2, 1, "(program)", NATIVE) ","                              \
    NODE(3, 1, "dispatch", IN("http://h/node_modules/view/a.js")) "," \
    NODE(4, 3, "save", IN("http://h/shop.js?v=2")) ","               \
    NODE(5, 4, "stringify", NATIVE) ","                              \
    NODE(6, 3, "draw", IN("http://h/shop.js")) ","                   \
    NODE(7, 1, "(garbage collector)", NATIVE)

// save, stringify, a failed sample, stringify, the collector, and draw, 20 ms apart.
static const char SHOP[] = "[" PAGE
    WORK("RunTask", 1000, 200) WORK("FunctionCall", 1000, 150)
    WORK("Layout", 1110, 30) WORK("Layout", 1160, 30)
    SAMPLES(SHOP_NODES, "4,5,2,5,7,6,2", "0,20000,20000,20000,20000,20000,300000")
    "{'name':'save','cat':'blink.user_timing','ph':'b','pid':1,'id2':{'local':'1'},'ts':1000000},"
    "{'name':'save','cat':'blink.user_timing','ph':'e','pid':1,'id2':{'local':'1'},'ts':1090000},"
    "{'name':'Screenshot','ph':'O','ts':1030000,'args':{'snapshot':'\\/9j\\/4A=='}}]";

// The page moves to a process without a profile, and the one that it left goes on to draw.
static const char LEFT_PAGE[] = "[" PAGE
    WORK("RunTask", 1000, 40) WORK("RunTask", 1100, 200)
    SAMPLES(SHOP_NODES, "4,2,6,6,2", "0,39000,61000,100000,100000")
    "{'name':'thread_name','ph':'M','pid':2,'args':{'name':'CrRendererMain'}},"
    "{'name':'TracingStartedInBrowser','ph':'I','pid':9,'ts':1000000,"
    "'args':{'data':{'frames':[{'frame':'top','processId':1}]}}},"
    "{'name':'FrameCommittedInBrowser','ph':'I','pid':9,'ts':1050000,"
    "'args':{'data':{'frame':'top','processId':2}}},"
    "{'name':'RunTask','ph':'X','pid':2,'ts':1060000,'dur':1000}]";
// clang-format on

static const ll_stack *stack_at(ll_track *track, int ms) {
    ll_samples samples = ll_track_samples(track, (ll_range){ms * LL_MS, ms * LL_MS + 1, LL_SECOND});
    const ll_stack *stack = samples.items[0].stack;
    free(samples.items);
    return stack;
}

static void assert_is_the_shop(ll_record *record) {
    ll_track *main = ll_record_main_track(record);
    ll_costs costs = ll_track_costs(main, WHOLE);
    assert_int_equal(costs.count, 2);
    assert_string_equal(costs.items[0].function->name, "save");
    assert_string_equal(ll_function_file(costs.items[0].function), "shop.js");
    assert_int_equal(costs.items[0].function->line, 12);
    assert_int_equal(costs.items[0].time, 100 * LL_MS);
    assert_int_equal(costs.items[1].time,
                     50 * LL_MS); // to the end of the call, not the next sample
    free(costs.items);

    assert_string_equal(ll_stack_outermost(stack_at(main, 0))->library, "view");
    assert_string_equal(stack_at(main, 120)->function->name, LL_FORCED_LAYOUT);
    assert_string_equal(stack_at(main, 120)->caller->function->name, "draw");
    assert_null(stack_at(main, 170));
    ll_spans layouts = ll_track_read(main, 1, WHOLE);
    assert_true(ll_span_is_forced(&layouts.items[0]) && !ll_span_is_forced(&layouts.items[1]));
    free(layouts.items);

    ll_spans measures = ll_record_measures(record, 0, WHOLE);
    assert_string_equal(measures.items[0].name, "save");
    assert_int_equal(measures.items[0].busy, 90 * LL_MS);
    free(measures.items);
    ll_screenshot shot = ll_record_screenshot(record, 0);
    assert_int_equal(shot.at, 30 * LL_MS);
    assert_int_equal(shot.length, 4);
    assert_memory_equal(shot.jpeg, "\xff\xd8\xff\xe0", 4);
    free(shot.jpeg);
}

static void samples_and_events_make_stacks_that_survive_saving(void **state) {
    (void)state;
    profile loaded = load_text(SHOP);
    assert_is_the_shop(loaded.record);
    assert_succeeds(trace_save("b.json.gz", &(trace_source){loaded.record, loaded.duration, "a"}));
    profile again;
    assert_succeeds(profile_load("b.json.gz", &again));
    assert_is_the_shop(again.record);
    assert_int_equal(ll_record_missing(again.record), ll_record_missing(loaded.record));
    ll_record_destroy(loaded.record);
    ll_record_destroy(again.record);
}

static const char CPU_PROFILE[] =
    "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'," NATIVE "},'children':[2,3]},"
    "{'id':2,'callFrame':{'functionName':'(idle)'," NATIVE "}},"
    "{'id':3,'callFrame':{'functionName':'emit'," IN(
        "node:events") "},'children':[4]},"
                       "{'id':4,'callFrame':{'functionName':'toCsv'," IN(
                           "server.js") "}}],"
                                        "'startTime':5000000,'endTime':5200000,'samples':[4,2,4,2,"
                                        "3],"
                                        "'timeDeltas':[0,80000,20000,30000,-10000]}";

static void a_cpu_profile_has_stacks_and_no_page(void **state) {
    (void)state;
    assert_true(profile_is_named("a.CPUPROFILE"));
    profile loaded = load_text(CPU_PROFILE);
    assert_int_equal(loaded.duration, 200 * LL_MS);
    assert_false(ll_record_is_of_page(loaded.record));
    ll_cost cost = ll_track_costliest(ll_record_main_track(loaded.record), WHOLE);
    assert_string_equal(cost.function->name, "toCsv");
    assert_int_equal(cost.time, (80 + 20) * LL_MS); // its last sample was reported late
    assert_int_equal(ll_record_metrics(loaded.record, loaded.duration).blocking, 30 * LL_MS);
    ll_record_destroy(loaded.record);

    write_text("a.json", "{\"nodes\": [{\"id\": 1, \"hitCount\": 9}]}");
    assert_fails(profile_load("a.json", &loaded), "no samples");
}

// V8 places a function at its parameters, which `after` ends just before.
static ll_function resolve(ll_record *record, const char *script, const char *name,
                           const char *after) {
    char *path = ll_format("%s/%s", maps, script);
    char *text = read_bytes(path, NULL);
    char *frame = ll_format("{\"functionName\":\"%s\",\"url\":\"file://%s\",\"lineNumber\":0,"
                            "\"columnNumber\":%d}",
                            name, path, (int)(strstr(text, after) + strlen(after) - text));
    function_resolver *resolver = function_resolver_create(NULL, NULL);
    ll_function function = *function_resolve(resolver, record, (json_text){frame, strlen(frame)});
    function_resolver_destroy(resolver);
    free(frame);
    free(text);
    free(path);
    return function;
}

static void source_maps_give_the_original_names(void **state) {
    (void)state;
    static const struct {
        const char *script, *name, *after, *original;
        uint32_t line;
    } cases[] = {{"esbuild.js", "i", "function i", "saveToDatabase", 2},
                 {"esbuild.js", "u", "var u=", "measureRows", 3},
                 {"esbuild.js", "", "o.map(", "", 3},
                 {"esbuild.js", "a", "a=function", "sortRows", 4},
                 {"terser.js", "n", "function n", "saveToDatabase", 2},
                 {"terser.js", "o", "const o=", "measureRows", 3},
                 {"terser.js", "s", "s=function", "sortRows", 4}};
    ll_record *record = ll_record_create(LL_RECORD_WHOLE);
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_function function = resolve(record, cases[i].script, cases[i].name, cases[i].after);
        assert_string_equal(function.name, cases[i].original);
        assert_string_equal(function.url, "shop.js");
        assert_int_equal(function.line, cases[i].line);
        assert_int_equal(function.kind, LL_CODE_OWN);
    }
    assert_string_equal(resolve(record, "esbuild.js", "r", "function r").library, "@acme/view");
    ll_record_destroy(record);
}

#define MAP(more) "{'sources':['mine.ts']," more "'names':['first'],'mappings':';;;;;;;;;;;AAIA'}"
#define CALL_IN(url) PAGE WORK("RunTask", 1000, 9) SAMPLES(NODE(1, 0, "f", IN(url)), "1,1", "0,900")

static void assert_is_mapped(const char *text, const char *file, ll_code_kind kind) {
    profile loaded = load_text(text);
    const ll_function *function = stack_at(ll_record_main_track(loaded.record), 0)->function;
    assert_string_equal(ll_function_file(function), file);
    assert_int_equal(function->kind, kind);
    ll_record_destroy(loaded.record);
}

static void maps_come_from_the_trace_or_from_beside_it(void **state) {
    (void)state;
    assert_is_mapped("[" CALL_IN("https://h/js/app.js") "{}]", "app.js", LL_CODE_OWN);
    assert_is_mapped("{'traceEvents':[" CALL_IN(
                         "https://h/js/app.js") "{}],'metadata':{'sourceMaps':"
                                                "[{'url':'https://h/js/app.js','sourceMap':" MAP(
                                                    "'ignoreList':[0],") "}]}}",
                     "mine.ts", LL_CODE_LIBRARY);
    char *map = with_quotes("{'sections':[{'offset':{'line':0,'column':0},'map':" MAP("") "}]}");
    write_text("app.js.map", map);
    free(map);
    assert_is_mapped("[" CALL_IN("https://h/js/app.js?v=1") "{}]", "mine.ts", LL_CODE_OWN);

    // Opening it would wait for a writer.
    assert_int_equal(mkfifo("pipe.js", 0600), 0);
    assert_is_mapped("[" CALL_IN("https://h/pipe.js") "{}]", "pipe.js", LL_CODE_OWN);
}

static void a_map_fits_only_the_functions_of_its_script(void **state) {
    (void)state;
    static const struct {
        uint32_t line, column;
        const char *name;
        bool fits;
    } cases[] = {{0, 0, "", true},    {0, 15, "a", true}, {0, 15, "b", false},
                 {0, 16, "a", false}, {1, 2, "f", true},  {1, 3, "f", false},
                 {1, 9, "f", false},  {2, 8, "C", true},  {2, 15, "get g", true},
                 {2, 99, "a", false}, {9, 0, "a", false}};
    char *json = with_quotes(MAP(""));
    source_map *map = source_map_parse(json, strlen(json));
    assert_true(source_map_fits(map, 9, 9, "a"));
    source_map_set_script(map,
                          "\xef\xbb\xbf'😀';function a(){}\r\nf=x => ab(x)\nclass C{x;get g(){}}");
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        assert_int_equal(source_map_fits(map, cases[i].line, cases[i].column, cases[i].name),
                         cases[i].fits);
    }
    source_map_free(map);

    write_text("app.js.map", json);
    write_text("app.js", "\n\n\n\n\n\n\n\n\n\n\n() => {}");
    assert_is_mapped("[" CALL_IN("https://h/app.js") "{}]", "mine.ts", LL_CODE_OWN);
    write_text("app.js", "\n\n\n\n\n\n\n\n\n\n\nvar builtAgain = () => {}");
    assert_is_mapped("[" CALL_IN("https://h/app.js") "{}]", "app.js", LL_CODE_OWN);
    profile loaded = load_text("[" CALL_IN("https://h/app.js") "{}]");
    assert_true(ll_record_metrics(loaded.record, loaded.duration).missing & LL_MISSING_MAPS);
    ll_record_destroy(loaded.record);
    free(json);
}

static void libraries_are_told_by_where_they_lie(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"file:///a/node_modules/.pnpm/express@5/node_modules/express/lib/a.js", "express"},
        {"http://localhost:5173/node_modules/.vite/deps/react-dom_client.js?v=1", "react-dom"},
        {"https://unpkg.com/@scope/name@1.2/dist/a.js", "@scope/name"},
        {"node:internal/timers", "Node"},
        {"http://h/react-dom.production.min.js", "react-dom"},
        {"http://h/jquery-3.7.1.js", "jquery"},
        {"http://h/assets/vendor-Bx3k.js", "vendor"},
        {"http://h/react-list.js", NULL},
        {"http://h/scheduler.js", NULL},
        {"http://h/app.min.js", NULL}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        char name[LIBRARY_NAME_BYTES];
        bool found = library_of_url(cases[i][0], name) || library_by_file_name(cases[i][0], name);
        assert_string_equal(found ? name : "", cases[i][1] ? cases[i][1] : "");
    }
}

static void damage(char *text, uint64_t *seed) {
    static const char bytes[] = "0123456789-e\"{}[],:;\\gA/";
    size_t length = strlen(text);
    for (uint32_t changes = 1 + random_below(seed, 3); changes > 0; changes--) {
        char *at = text + random_below(seed, length);
        char *digit = strpbrk(at, "0123456789"); // this keeps most of the texts valid
        if (digit && random_below(seed, 4) > 0) {
            *digit = bytes[random_below(seed, 11)];
        } else {
            *at = bytes[random_below(seed, sizeof bytes - 1)];
        }
    }
}

static void damaged_profiles_and_maps_are_read_or_refused(void **state) {
    (void)state;
    char *path = ll_format("%s/esbuild.js.map", maps);
    char *good_map = read_bytes(path, NULL);
    uint64_t seed = 5;
    int read = 0;
    int mapped = 0;
    for (int round = 0; round < 3000; round++) {
        char *text = with_quotes(round % 2 ? SHOP : CPU_PROFILE);
        damage(text, &seed);
        profile_reader *reader = profile_reader_create(&(profile_options){0});
        free(profile_reader_add(reader, text, strlen(text)));
        profile loaded;
        free(profile_reader_finish(reader, &loaded));
        if (loaded.record) {
            ll_cost cost = ll_track_costliest(ll_record_main_track(loaded.record), WHOLE);
            read += cost.time > 0;
            ll_record_destroy(loaded.record);
        }
        free(text);

        text = ll_strdup(good_map);
        damage(text, &seed);
        source_map *map = source_map_parse(text, random_below(&seed, 8) ? strlen(text) : 100);
        source_place place;
        if (map && source_map_find(map, 0, random_below(&seed, 500), &place)) {
            mapped += *source_map_function_name(map, 0, random_below(&seed, 500), "a") != '\0';
        }
        source_map_free(map);
        free(text);
    }
    assert_in_range(read, 1000, 2990);
    assert_in_range(mapped, 500, 2990);
    free(good_map);
    free(path);
}

static void a_page_that_was_left_adds_no_functions(void **state) {
    (void)state;
    profile loaded = load_text(LEFT_PAGE);
    ll_costs costs = ll_track_costs(ll_record_main_track(loaded.record), WHOLE);
    assert_int_equal(costs.count, 1);
    assert_string_equal(costs.items[0].function->name, "save");
    assert_int_equal(costs.items[0].time, 40 * LL_MS);
    free(costs.items);
    ll_record_destroy(loaded.record);
}

int main(int argc, char **argv) {
    maps = argv[argc - 1];
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(samples_and_events_make_stacks_that_survive_saving),
        FOLDER_TEST(a_page_that_was_left_adds_no_functions),
        FOLDER_TEST(a_cpu_profile_has_stacks_and_no_page),
        FOLDER_TEST(source_maps_give_the_original_names),
        FOLDER_TEST(maps_come_from_the_trace_or_from_beside_it),
        FOLDER_TEST(a_map_fits_only_the_functions_of_its_script),
        FOLDER_TEST(libraries_are_told_by_where_they_lie),
        FOLDER_TEST(damaged_profiles_and_maps_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

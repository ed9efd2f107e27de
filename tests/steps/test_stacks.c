// The call stacks that the model samples for its flame chart.
#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "loop/calls.h"
#include "loop/memory.h"
#include "render/backend/fonts.h"
#include "tests/steps/fixture.h"

static const char HANDLER[] =
    "function spin(ms) { for (const end = performance.now() + ms; performance.now() < end;); }\n"
    "function validate() { spin(10); }\n"
    "const total = () => { for (const end = Date.now() + 20; Date.now() < end;); };\n"
    "function measure() { for (let i = 0; i < 200; i++) { box.style.width = i + 'px'; "
    "box.offsetWidth; } }\n"
    "function save() { spin(5); }\n"
    "function notify() { spin(3); }\n"
    "setTimeout(function handle() {\n"
    "  validate(); total(); measure(); save(); notify();\n"
    "  console.log(performance.now());\n"
    "}, 100);\n"
    "setTimeout(() => spin(4), 1000);\n"
    "setTimeout(() => spin(4), 2900);\n"
    "setTimeout(() => spin(900), 2000);\n";

typedef struct {
    fonts *fonts;
    page *page;
    ll_track *track;
} fixture;

static const ll_range ALL = {.to = 3 * LL_SECOND, .now = 3 * LL_SECOND};

static int set_up(void **state) {
    fixture *f = *state = ll_alloc(1, sizeof *f);
    script_source *source = fixture_source(HANDLER, SCRIPT_BROWSER);
    f->fonts = fonts_create();
    f->page = page_create(&(page_setup){.content = script_content(SCRIPT_BROWSER),
                                        .config = source,
                                        .hz = 60,
                                        .viewport = {500, 300},
                                        .theme = &theme_dark,
                                        .ruler = fonts_ruler(f->fonts)});
    script_free(source);
    ll_clock_advance(page_clock(f->page), ALL.to, LL_NEVER);
    f->track = ll_record_main_track(page_record(f->page));
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    page_destroy(f->page);
    fonts_destroy(f->fonts);
    free(f);
    return 0;
}

// The functions at that depth, in order, each with its line and how long it lasted.
static void assert_bars(const fixture *f, size_t depth, const char *expected, const double *ms) {
    ll_samples samples = ll_track_samples(f->track, ALL);
    strbuf names = {0};
    ll_time lengths[16] = {0};
    size_t count = 0;
    const ll_function *last = NULL;
    for (const ll_sample *sample = samples.items; sample < samples.items + samples.count;
         sample++) {
        const ll_stack *stack = sample->stack;
        while (stack && stack->depth > depth) {
            stack = stack->caller;
        }
        if (!stack || stack->depth != depth) {
            continue;
        }
        if (stack->function != last) {
            last = stack->function;
            assert_true(++count < LL_COUNT(lengths));
            strbuf_printf(&names, "%s:%u ", last->name, last->line);
        }
        lengths[count - 1] += sample->end - sample->start;
    }
    assert_string_equal(strbuf_text(&names), expected);
    for (size_t i = 0; i < count; i++) {
        if (ms[i] > 0) {
            assert_near(ll_time_to_ms(lengths[i]), ms[i], 1.5);
        }
    }
    strbuf_free(&names);
    free(samples.items);
}

static void five_functions_are_five_bars(void **state) {
    assert_bars(*state, 2, "validate:2 total:3 measure:4 save:5 notify:6 spin:1 ",
                (double[]){10, 20, 0, 5, 3, 0});
}

// The last one comes right after a long one, which was sampled seldom.
static void nameless_functions_differ_by_line(void **state) {
    assert_bars(*state, 1, "handle:7 :11 :13 :12 ", (double[]){0, 4, 0, 4});
}

static void a_forced_layout_is_under_its_caller(void **state) {
    ll_samples samples = ll_track_samples(((fixture *)*state)->track, ALL);
    size_t count = 0;
    for (size_t i = 0; i < samples.count; i++) {
        const ll_stack *stack = samples.items[i].stack;
        if (stack && stack->function->kind == LL_CODE_LAYOUT) {
            assert_string_equal(stack->caller->function->name, "measure");
            count++;
        }
    }
    assert_true(count > 0);
    free(samples.items);
}

// A run whose steps are recorded is not sampled.
static void sampling_takes_no_virtual_time(void **state) {
    journal *journal = fixture_journal(HANDLER, SCRIPT_BROWSER);
    ll_log_lines lines = ll_record_last_lines(page_record(((fixture *)*state)->page), 1);
    assert_string_equal(lines.items[0].text, journal_line_text(journal, 0));
    free(lines.items);
    journal_destroy(journal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_functions_are_five_bars),
        cmocka_unit_test(nameless_functions_differ_by_line),
        cmocka_unit_test(a_forced_layout_is_under_its_caller),
        cmocka_unit_test(sampling_takes_no_virtual_time),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

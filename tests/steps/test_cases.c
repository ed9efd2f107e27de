// For every script in the folders that are given: its steps have the output of a plain run, and of
// real engines where that is on file; each item leaves its queue in the order shown; and recording
// has taken none of the script's time.
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "app/views/steps/narration.h"
#include "loop/memory.h"
#include "render/backend/fonts.h"
#include "tests/steps/fixture.h"

enum { MOST_INPUTS = 32 };

typedef struct {
    char *text;
    size_t length;
} captured;

// From lines such as "// @click button 200", which are in order of time.
static size_t read_inputs(const char *text, timed_input *inputs) {
    size_t count = 0;
    for (const char *at = strstr(text, "// @"); at; at = strstr(at + 1, "// @")) {
        bool is_key = strncmp(at, "// @key ", 8) == 0;
        if (!is_key && strncmp(at, "// @click ", 10) != 0) {
            continue;
        }
        assert_true(count < MOST_INPUTS);
        const char *name = strchr(at + 4, ' ') + 1;
        int length = (int)strcspn(name, " ");
        page_input input = {is_key ? INPUT_KEY : INPUT_BUTTON,
                            .parts = INPUT_PRESS | INPUT_RELEASE};
        snprintf(is_key ? input.key : input.target, sizeof input.key, "%.*s", length, name);
        if (strcmp(input.key, "Space") == 0) {
            memcpy(input.key, " ", 2);
        }
        inputs[count++] = (timed_input){strtol(name + length, NULL, 10) * LL_MS, input};
    }
    return count;
}

static captured run_plainly(const recording_setup *setup) {
    captured output = {0};
    FILE *stream = open_memstream(&output.text, &output.length);
    fonts *fonts = fonts_create();
    page *page = page_create(&(page_setup){.content = script_content(setup->rules),
                                           .config = setup->source,
                                           .hz = setup->hz,
                                           .viewport = setup->viewport,
                                           .theme = setup->theme,
                                           .ruler = fonts_ruler(fonts),
                                           .out = stream,
                                           .err = stream});
    for (const timed_input *input = setup->inputs; input < setup->inputs + setup->input_count;
         input++) {
        ll_clock_advance(page_clock(page), input->at, LL_NEVER);
        page_post_input(page, &input->input, input->at, false);
    }
    ll_clock_advance(page_clock(page), LL_NEVER, LL_NEVER);
    page_destroy(page);
    fonts_destroy(fonts);
    fclose(stream);
    return output;
}

// A journal has lines, so both sides are compared as if the last had its newline.
static void check_output(const journal *journal, const char *expected, bool only_stdout) {
    size_t lines = journal->steps[journal->step_count - 1].logged;
    for (size_t i = 0; i < lines; i++) {
        const char *line = journal_line_text(journal, i);
        if (only_stdout && journal->lines[i].level != LL_LOG_OUTPUT) {
            continue;
        }
        bool is_note = journal->lines[i].level == LL_LOG_NOTE;
        expected += is_note && strncmp(expected, "looplab: ", 9) == 0 ? 9 : 0;
        if (strncmp(expected, line, strlen(line)) != 0) {
            fail_msg("the steps have \"%s\" for \"%.80s\"", line, expected);
        }
        expected += strlen(line);
        expected += *expected == '\n';
    }
    assert_string_equal(expected, "");
}

static void check_against_real_engines(const journal *journal, const char *path) {
    char *name = ll_format("%.*s.out", (int)(strrchr(path, '.') - path), path);
    char *error = NULL;
    script_source *expected = script_load(name, &error);
    if (expected) {
        check_output(journal, expected->text, true);
    }
    script_free(expected);
    free(error);
    free(name);
}

// What starts was first in its queue the step before. So it was in its panel, unless the step's
// sentence gives the reason why it overtakes.
static void check_order(const journal *journal, size_t index) {
    const journal_step *step = &journal->steps[index];
    const journal_stay *leaving = NULL;
    if (step->kind != STEP_START) {
        return;
    }
    if (journal_departures(journal, step->lane, index, &leaving) == 0) {
        // Only the host's own chores, such as Node's `exit`, are in no queue.
        assert_true(journal->is_node && step->lane == LL_QUEUE_PLATFORM);
        return;
    }
    const journal_stay *first = NULL;
    assert_true(journal_list(journal, step->lane, index - 1, &first, 1) > 0);
    assert_int_equal(first->item.id, step->item);
    assert_true(first->item.name[0] && first->to == index);
    const journal_stay *shown = place_list(journal, place_of(step->lane), index - 1, 1).stays[0];
    if (shown != first && !strstr(narrate_step(journal, index).detail.text, "which is older")) {
        fail_msg("at step %zu, %s runs though %s is shown first", index + 1, first->item.name,
                 shown->item.name);
    }
}

// Markers say when each microtask was queued, and the engine in what order they ran.
static void check_microtasks_keep_their_order(const journal *journal) {
    const journal_stay *last = NULL;
    for (const journal_stay *stay = journal->stays; stay < journal->stays + journal->stay_count;
         stay++) {
        if (stay->lane == LL_QUEUE_MICROTASK) {
            assert_true(!last || (last->from <= stay->from && last->to <= stay->to));
            last = stay;
        }
    }
}

static void check_steps(const journal *journal) {
    for (size_t i = 0; i < journal->step_count; i++) {
        const journal_step *step = &journal->steps[i];
        headline words = narrate_step(journal, i);
        size_t length = strlen(words.detail.text);
        assert_true(words.title.text[0] && length > 0 && words.detail.text[length - 1] == '.');
        assert_true(i == 0 || (step->time >= step[-1].time && step->logged >= step[-1].logged));
        // Nothing starts on top of anything else.
        assert_true(step->kind != STEP_START || step[-1].frame == 0 ||
                    step[-1].kind == STEP_REPEAT);
        check_order(journal, i);
    }
    check_microtasks_keep_their_order(journal);
}

static void check_script(void **state) {
    const char *path = *state;
    script_rules rules = strstr(path, "/node/") ? SCRIPT_NODE : SCRIPT_BROWSER;
    char *error = NULL;
    script_source *source = script_load(path, &error);
    assert_non_null(source);
    assert_null(script_check(source, rules));
    timed_input inputs[MOST_INPUTS];
    recording_setup setup = fixture_setup(source, rules);
    setup.inputs = inputs;
    setup.input_count = read_inputs(source->text, inputs);
    captured plain = run_plainly(&setup);

    for (int way = 0; way < 2; way++) {
        setup.without_probes = way;
        journal *journal = fixture_record(&setup);
        // Hundreds of seeded scenarios in one script may outlast the steps. Those that there are
        // must still agree with the reference run.
        bool is_cut = strstr(path, "-generated.") && *journal_limit(journal);
        assert_string_equal(journal_limit(journal), is_cut ? "250,000 steps" : "");
        assert_true(journal->is_checked);
        assert_int_equal(journal->sees_calls, !setup.without_probes);
        assert_int_equal(journal->worst_skew, 0);
        if (!is_cut) {
            check_output(journal, plain.text, false);
            check_against_real_engines(journal, path);
        }
        check_steps(journal);
        journal_destroy(journal);
    }
    free(plain.text);
    script_free(source);
}

int main(int count, char **folders) {
    glob_t found = {0};
    for (int i = 1; i < count; i++) {
        char *pattern = ll_format("%s/*js", folders[i]);
        glob(pattern, i > 1 ? GLOB_APPEND : 0, NULL, &found);
        free(pattern);
    }
    struct CMUnitTest *tests = ll_alloc(found.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        tests[i] = (struct CMUnitTest){.name = strrchr(found.gl_pathv[i], '/') + 1,
                                       .test_func = check_script,
                                       .initial_state = found.gl_pathv[i]};
    }
    int failed = _cmocka_run_group_tests("cases", tests, found.gl_pathc, NULL, NULL);
    failed += found.gl_pathc == 0;
    free(tests);
    globfree(&found);
    return failed != 0;
}

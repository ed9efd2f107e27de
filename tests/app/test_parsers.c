// Actions, cue files and options: what they accept, and that no text can break them.
#include <stdlib.h>
#include <string.h>

#include "app/cli/options.h"
#include "loop/memory.h"
#include "tests/testing.h"

enum { ROUNDS = 20000, LONGEST = 400 };

static void times_have_units(void **state) {
    (void)state;
    static const struct {
        const char *text;
        ll_time time; // -1 if it is refused
    } cases[] = {{"250ms", 250 * LL_MS},
                 {"1.5S", 1500 * LL_MS},
                 {"2m", 120 * LL_SECOND},
                 {".5 ms", 500 * LL_US},
                 {"0", 0},
                 {"5", -1},
                 {"-1s", -1},
                 {"1e3ms", -1},
                 {"nanms", -1},
                 {"1.2.3s", -1},
                 {"ms", -1},
                 {"25h", -1},
                 {"", -1}};
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        ll_time time = -1;
        const char *wrong = time_parse(cases[i].text, strlen(cases[i].text), &time);
        assert_int_equal(time, cases[i].time);
        assert_int_equal(wrong != NULL, cases[i].time < 0);
    }
}

static void check_keys(const action_row *row) {
    for (size_t k = 0; k < ACTION_KEYS && row->keys[k].key; k++) {
        action found;
        assert_true(row->claims_keys ? action_of_row_for_key(row, row->keys[k].key, &found)
                                     : action_for_key(row->keys[k].key, &found));
        assert_ptr_equal(found.row, row);
    }
}

static void each_key_and_each_name_has_one_meaning(void **state) {
    (void)state;
    const action_row *row = NULL;
    for (size_t i = 0; (row = action_row_at(i)); i++) {
        assert_ptr_equal(action_named(row->name), row);
        check_keys(row);
    }
}

static void make_text(uint64_t *seed, char text[LONGEST]) {
    static const char *const pieces[] = {"long",
                                         "click",
                                         "key",
                                         "caption",
                                         "span",
                                         "view",
                                         "speed",
                                         "move",
                                         "next",
                                         "on next",
                                         "at",
                                         "rules",
                                         "looplab-cues",
                                         "=",
                                         "=",
                                         ":",
                                         ": ",
                                         " ",
                                         "\t",
                                         "\n",
                                         "\n",
                                         "#",
                                         " # ",
                                         "..",
                                         ".",
                                         "%",
                                         "%,",
                                         "%s%n",
                                         "0",
                                         "1",
                                         "250ms",
                                         "1.5s",
                                         "99999999999999999999",
                                         "-",
                                         "é",
                                         "\xff",
                                         "x"};
    text[0] = '\0';
    for (size_t count = random_below(seed, 14); count > 0; count--) {
        size_t length = strlen(text);
        snprintf(text + length, LONGEST - length, "%s",
                 pieces[random_below(seed, LL_COUNT(pieces))]);
    }
}

static char *written(const cue_list *cues) {
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    talk_write(memory, cues, false);
    fclose(memory);
    return text;
}

static void a_cue_file_is_refused_by_line_or_survives_saving(void **state) {
    (void)state;
    size_t cues = 0;
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        char text[LONGEST];
        make_text(&seed, text);
        talk first = {0};
        char *error = talk_parse(&first, "a.cues", NULL, text);
        if (error) {
            assert_memory_equal(error, "a.cues:", 7);
            free(error);
            continue;
        }
        cues += first.stops[0].count;
        char *saved = written(&first.stops[0]);
        talk second = {0};
        assert_null(talk_parse(&second, "b.cues", NULL, saved));
        assert_int_equal(second.count, 1);
        assert_int_equal(second.stops[0].count, first.stops[0].count);
        free(saved);
        talk_free(&first);
        talk_free(&second);
    }
    assert_true(cues > 100);
}

static void any_command_line_is_read_or_refused(void **state) {
    (void)state;
    size_t rows = 0;
    size_t accepted = 0;
    while (option_rows[rows].name) {
        rows++;
    }
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        char words[5][LONGEST] = {"looplab"};
        char *arguments[6] = {words[0]};
        int count = 1 + (int)random_below(&seed, 5);
        for (int i = 1; i < count; i++) {
            arguments[i] = words[i];
            make_text(&seed, words[i]);
            if (i % 2 == 1) {
                snprintf(words[i], LONGEST, "--%s", option_rows[random_below(&seed, rows)].name);
            }
        }
        options read;
        char *error = options_parse(&read, count, arguments);
        accepted += !error;
        assert_true(error || (read.width > 0 && read.scale > 0 && read.duration >= 0));
        free(error);
        options_free(&read);
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_have_units),
        cmocka_unit_test(each_key_and_each_name_has_one_meaning),
        cmocka_unit_test(a_cue_file_is_refused_by_line_or_survives_saving),
        cmocka_unit_test(any_command_line_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

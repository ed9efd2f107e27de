// Each parser on its examples, and on seeded damage to them. The argument is the folder of seeds.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "tests/export/folder.h"
#include "tests/fuzz/targets.h"

enum { ROUNDS = 300, MOST_CHANGES = 4, LONGEST_CUT = 12 };

static const char *seeds_folder;

// Takes the text over, and replaces a few bytes with a piece of itself or an awkward value.
static char *damage(char *text, uint64_t *seed) {
    static const char *const values[] = {"",   "0", "-1", "1e39", "4294967296", "\"",
                                         "\\", "(", "{",  "[",    "}",          "]",
                                         "<",  "%", "*",  "\n",   "é",          "\xff"};
    size_t length = strlen(text);
    size_t from = random_below(seed, length);
    size_t to = from + strnlen(text + from, random_below(seed, LONGEST_CUT));
    const char *piece = random_below(seed, 2) ? values[random_below(seed, LL_COUNT(values))]
                                              : text + random_below(seed, length);
    char *damaged = ll_format("%.*s%.*s%s", (int)from, text, 2 * LONGEST_CUT, piece, text + to);
    free(text);
    return damaged;
}

// Gives how many of the damaged texts were accepted.
static size_t try_example(const fuzz_target *target, const char *path) {
    size_t length = 0;
    char *example = read_bytes(path, &length);
    if (!target->read(example, length)) {
        fail_msg("%s is refused", path);
    }
    size_t accepted = 0;
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        char *text = ll_strdup(example);
        for (uint32_t left = 1 + random_below(&seed, MOST_CHANGES); left > 0; left--) {
            text = damage(text, &seed);
        }
        accepted += target->read(text, strlen(text));
        free(text);
    }
    free(example);
    return accepted;
}

static void every_parser_survives_damage(void **state) {
    (void)state;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        char *pattern = ll_format("%s/%s/*", seeds_folder, target->name);
        glob_t examples;
        assert_int_equal(glob(pattern, 0, NULL, &examples), 0);
        size_t accepted = 0;
        for (size_t i = 0; i < examples.gl_pathc; i++) {
            accepted += try_example(target, examples.gl_pathv[i]);
        }
        // Otherwise only the first checks would have been reached.
        assert_in_range(accepted, ROUNDS / 20, SIZE_MAX);
        globfree(&examples);
        free(pattern);
    }
}

int main(int argc, char **argv) {
    seeds_folder = argv[argc - 1];
    const struct CMUnitTest tests[] = {FOLDER_TEST(every_parser_survives_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

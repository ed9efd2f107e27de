// The colours of code.
#include <stdlib.h>

#include "render/syntax/highlight.h"
#include "tests/testing.h"

// A letter for each byte: keyword, function, string, number or comment; else a space.
static void assert_kinds(const char *code, const char *expected) {
    uint8_t *kinds = syntax_highlight(code);
    for (size_t i = 0; code[i]; i++) {
        kinds[i] = (uint8_t) " kfsnc"[kinds[i]];
    }
    assert_string_equal((char *)kinds, expected);
    free(kinds);
}

static void tokens_have_their_kinds(void **state) {
    (void)state;
    assert_kinds("await p.catch(f, 1.5) // 'x'", //
                 "kkkkk   fffff    nnn  cccccc");
    assert_kinds("a / b / c; return /['/]/g", //
                 "           kkkkkk sssssss");
    assert_kinds("`a${f({b: `${1}`})}c` + d", //
                 "ssssf     sssnss  sss    ");
    assert_kinds("x = <a b={c} />, <i>d</i>; 'e\n1", //
                 "                           sssn");
    assert_kinds("<p id='a'>it's 1 < 2<!--x--><script>f(1<2)</script>", //
                 "kkffffsssk          cccccccckkkkkkkkf n n kkkkkkkkk");
}

static void broken_code_is_read_to_its_end(void **state) {
    (void)state;
    static const char signs[] = "`${}/*'\"\\\n[#.1a<>!- (\xc2\xa0\xe2";
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        size_t length = random_below(&seed, 12);
        char *code = calloc(length + 1, 1);
        for (size_t i = 0; i < length; i++) {
            code[i] = signs[random_below(&seed, sizeof signs - 1)];
        }
        uint8_t *kinds = syntax_highlight(code);
        assert_int_equal(kinds[length], SYNTAX_PLAIN);
        free(kinds);
        free(code);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_have_their_kinds),
        cmocka_unit_test(broken_code_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

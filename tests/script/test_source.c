// Loading a script as people save it, and saying what is wrong with one.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "tests/script/trial.h"

// The fault of a text, to be freed; an empty one if it has none.
static char *fault_of(const char *text, size_t length, script_rules rules, bool *module) {
    char *fault = NULL;
    script_source *source = script_from_text("a.js", text, length, &fault);
    fault = source ? script_check(source, rules) : fault;
    *module = source && source->module;
    script_free(source);
    return fault ? fault : ll_strdup("");
}

static void assert_fault(const char *text, script_rules rules, const char *expected, bool module) {
    bool is_module = false;
    char *fault = fault_of(text, strlen(text), rules, &is_module);
    assert_int_equal(*fault != '\0', *expected != '\0');
    assert_contains(fault, expected);
    assert_int_equal(is_module, module);
    free(fault);
}

static void saved_forms_run_like_clean_ones(void **state) {
    trial *t = *state;
    trial_run(t, "\xef\xbb\xbf#!/usr/bin/env node\r\nconsole.log(`a\r\nb`.length);\r\nnull.x;\r\n");
    assert_string_equal(t->out, "3\n");
    assert_contains(t->err, "main.js:4:5: Uncaught TypeError");
    assert_contains(t->err, "\n  null.x;\n      ^\n");
    assert_int_equal(t->status, STATUS_FAILED);
}

static void a_syntax_error_has_its_line_and_a_caret(void **state) {
    (void)state;
    assert_fault("let a;\nlet \xc3\xa9 = ;", SCRIPT_BROWSER, "a.js:2:9: SyntaxError", false);
    assert_fault("let a;\nlet \xc3\xa9 = ;", SCRIPT_BROWSER, "\n  let \xc3\xa9 = ;\n          ^",
                 false);
    assert_fault("import a from './a.js';\nlet = = 1;", SCRIPT_BROWSER, "a.js:2:", false);
}

static void what_was_pasted_from_elsewhere_is_named(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"<script>\nf();\n</script>", "between <script> and"},
        {"f();\n</script>", "between <script> and"},
        {"<!-- page -->\n<button>Go</button>", "This is HTML"},
        {"const a = <div>x</div>;", "JSX"},
        {"```js\nf();\n```", "a.js:1:1: SyntaxError: unexpected ```. This is Markdown"},
        {"Try this:\n```js\nf();\n```", "Markdown"},
        {"f('é', “a”);", "curly quotes"},
        {"f('a’);\ng();", "curly quotes"},
        {"f(…a);", "typographic"},
        {"a\u200b = 1;", "invisible"},
        {"const a: number = 1;", "TypeScript"},
        {"function f(a?: string) {}", "TypeScript"},
        {"const f = async (): Promise<void> => {};", "TypeScript"},
        {"new Promise<void>((done) => done());", "TypeScript"},
        {"function f<T>(a) {}", "TypeScript"},
        {"interface A {}", "TypeScript"},
        {"f(a as B);", "TypeScript"},
        {"using a = f();", "no `using`"},
        {"f('“a”', '<script>', {a: b} 1);", "expecting ','\n"},
    };
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        assert_fault(rows[i][0], SCRIPT_BROWSER, rows[i][1], false);
    }
    assert_fault("f('“a”', '<script>');\n/*\n```\n*/", SCRIPT_BROWSER, "", false);
}

static void the_kind_of_a_source_is_found(void **state) {
    (void)state;
    assert_fault("", SCRIPT_BROWSER, "", false);
    assert_fault("with ({}) var await;", SCRIPT_BROWSER, "", false);
    assert_fault("import a from './missing.js';", SCRIPT_BROWSER, "", true);
    assert_fault("await 1;", SCRIPT_BROWSER, "", true);
    assert_fault("return;", SCRIPT_NODE, "", false);
    assert_fault("return;", SCRIPT_BROWSER, "a.js:1:1: SyntaxError", false);
}

static void what_is_no_script_is_refused(void **state) {
    (void)state;
    char *huge = memset(ll_alloc(SCRIPT_MAX_BYTES + 1, 1), ' ', SCRIPT_MAX_BYTES + 1);
    const struct {
        const char *text;
        size_t length;
        const char *fault;
    } rows[] = {{"\xff\xfex\0", 4, "UTF-16"},
                {"\x7f"
                 "ELF\0",
                 5, "zero bytes"},
                {huge, SCRIPT_MAX_BYTES + 1, "at most 16 MB"}};
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        bool module = false;
        char *fault = fault_of(rows[i].text, rows[i].length, SCRIPT_BROWSER, &module);
        assert_contains(fault, rows[i].fault);
        free(fault);
    }
    free(huge);
    char *error = NULL;
    assert_null(script_load(".", &error));
    assert_string_equal(error, ".: Is a directory");
    free(error);
}

static void an_error_is_placed_and_the_page_goes_on(void **state) {
    static const char *const rows[][2] = {
        {"\nthrow 'text';", "main.js:2:1: Uncaught text"},
        {"\nPromise.reject(7);", "main.js:2:15: Uncaught (in promise) 7"},
        {"\nimport('./broken.js');", "broken.js:2:5: Uncaught (in promise) SyntaxError"},
        {"\nnew Worker('throws.js');", "throws.js:1:16: Uncaught Error: there"},
        {"\nawait 0; null.x;", "main.js:2:14: Uncaught TypeError"},
        {"\nnew WebSocket('');", "main.js:2:5: Uncaught ReferenceError: WebSocket is not modelled"},
        {"\nnavigator.clipboard.writeText('');",
         "Uncaught TypeError: Navigator.clipboard is not modelled"},
        {"\nwindow.indexedDB.open();", "main.js:2:7: indexedDB is not modelled"},
        {"\n(function f() { f(); })();", "Uncaught RangeError: Maximum call stack size exceeded"},
        {"class E extends Error {}\nthrow new E('own');", "main.js:2:12: Uncaught Error: own"},
        {"\nrequire('fs');", "run the script with --node"},
        {"\nimport('node:fs');", "run the script with --node"},
    };
    trial *t = *state;
    trial_write("broken.js", "\nlet = = 1");
    trial_write("throws.js", "throw new Error('there');");
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        char *text = ll_format("setTimeout(console.log, 50, 'alive');%s", rows[i][0]);
        trial_run(t, text);
        free(text);
        assert_contains(t->err, rows[i][1]);
        assert_null(strstr(strstr(t->err, "Uncaught") + 1, "Uncaught"));
        assert_string_equal(t->out, "alive\n");
        assert_int_equal(t->status, STATUS_FAILED);
    }
}

static void unmodelled_names_are_free_to_test_and_to_use(void **state) {
    trial *t = *state;
    trial_run(t, "var history = [1]; let screen = 2; function open() { return 3; }\n"
                 "console.log(history[0], screen, open(), typeof require, typeof Notification);");
    assert_string_equal(t->out, "1 2 3 undefined undefined\n");
    assert_contains(t->err, "Notification is not modelled");
    assert_null(strstr(t->err, "history"));
    assert_int_equal(t->status, STATUS_DONE);
}

static void a_failed_import_that_is_caught_is_no_error(void **state) {
    trial *t = *state;
    trial_run(t, "for (const body of ['throw 1', 'await 0; throw 2'])"
                 "  import(`data:text/javascript,${body}`).catch(console.log);");
    assert_string_equal(t->out, "1\n2\n");
    assert_string_equal(t->err, "");
}

static void what_is_mended_keeps_its_text_and_its_columns(void **state) {
    trial *t = *state;
    trial_run(t, "const f = async () => { for await (const _ of [import('data:,')]) null.x; };\n"
                 "console.log(String(f)); f();");
    assert_string_equal(t->out,
                        "async () => { for await (const _ of [import('data:,')]) null.x; }\n");
    assert_contains(t->err, "main.js:1:71: Uncaught (in promise) TypeError");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(saved_forms_run_like_clean_ones),
        TRIAL_TEST(a_syntax_error_has_its_line_and_a_caret),
        TRIAL_TEST(what_was_pasted_from_elsewhere_is_named),
        TRIAL_TEST(the_kind_of_a_source_is_found),
        TRIAL_TEST(what_is_no_script_is_refused),
        TRIAL_TEST(an_error_is_placed_and_the_page_goes_on),
        TRIAL_TEST(a_failed_import_that_is_caught_is_no_error),
        TRIAL_TEST(what_is_mended_keeps_its_text_and_its_columns),
        TRIAL_TEST(unmodelled_names_are_free_to_test_and_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// What a script can read: its own folder, and nothing else.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/word_list.h"
#include "app/model/script/engine/files.h"
#include "loop/memory.h"
#include "tests/script/trial.h"

static void furnish(void) {
    assert_int_equal(mkdir("deep", 0700) || mkdir("../site-two", 0700) || mkfifo("pipe", 0600), 0);
    trial_write("deep/own.js", "console.log('own');");
    trial_write("../outside.js", "console.log('OUTSIDE');");
    trial_write("../site-two/beside.js", "console.log('OUTSIDE');");
    assert_int_equal(symlink("../outside.js", "link.js") || symlink("..", "up") ||
                         symlink("../nothing", "dangling") || symlink("deep/own.js", "inner.js"),
                     0);
}

static int error_of_reading(const char *script, const char *path) {
    char *error = NULL;
    script_source *source = script_load(script, &error);
    size_t length = 0;
    char *bytes = files_read(source, NULL, path, &length);
    int number = bytes ? 0 : errno;
    free(bytes);
    script_free(source);
    return number;
}

static void only_the_folder_can_be_read(void **state) {
    (void)state;
    static const struct {
        const char *path;
        int error;
    } rows[] = {
        {"deep/own.js", 0},        {"inner.js", 0},           {"deep/../inner.js", 0},
        {"missing", ENOENT},       {"deep", EISDIR},          {"pipe", EINVAL},
        {"../outside.js", EACCES}, {"../missing", EACCES},    {"../site-two/beside.js", EACCES},
        {"link.js", EACCES},       {"up/outside.js", EACCES}, {"up/missing", EACCES},
        {"dangling", EACCES},
    };
    furnish();
    trial_write("main.js", "");
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        assert_int_equal(error_of_reading("main.js", rows[i].path), rows[i].error);
    }
}

static void no_api_reads_outside(void **state) {
    trial *t = *state;
    furnish();
    char *text = ll_format(
        "for (const path of ['./link.js', '../outside.js', './up/outside.js', "
        "'%%2e%%2e/outside.js',"
        "                    './..%%2foutside.js', '%s/outside.js', 'file://%s/outside.js']) {"
        "  fetch(path).then((r) => r.text()).then(console.log, () => {});"
        "  import(path).catch(() => {});"
        "  new Worker(path);"
        "  new Worker(URL.createObjectURL(new Blob([`try { importScripts('${path}') } catch "
        "{}`])));"
        "}",
        t->root, t->root);
    trial_run(t, text);
    free(text);
    assert_null(strstr(t->out, "OUTSIDE"));
    assert_contains(t->err, "under its own folder");
    assert_int_equal(t->status, STATUS_DONE);
}

static void furnish_hidden(void) {
    assert_int_equal(mkdir(".ssh", 0700) || mkdir("deep", 0700) || mkdir("node_modules", 0700) ||
                         mkdir("node_modules/.pnpm", 0700) || mkdir("node_modules/.cache", 0700) ||
                         mkdir(".pnpm", 0700),
                     0);
    static const char *const hidden[] = {".env",
                                         ".ssh/key.js",
                                         "deep/.key.js",
                                         ".pnpm/a.js",
                                         "node_modules/.cache/a.js",
                                         "node_modules/.pnpm/.env"};
    for (size_t i = 0; i < LL_COUNT(hidden); i++) {
        trial_write(hidden[i], "console.log('HIDDEN');");
    }
    trial_write("node_modules/.pnpm/a.js", "");
    trial_write("plain.js", "");
    assert_int_equal(symlink(".ssh", "keys") || symlink(".env", "env.js") ||
                         symlink("plain.js", ".alias") || symlink(".pnpm", "node_modules/a"),
                     0);
}

static void hidden_files_cannot_be_read(void **state) {
    (void)state;
    furnish_hidden();
    const char *refused = ".env .missing .ssh .ssh/key.js .ssh/missing .ssh/../plain.js "
                          "deep/.key.js deep/../.env keys/key.js keys/missing env.js .alias "
                          ".pnpm/a.js node_modules/.cache/a.js node_modules/a/.env";
    for (char path[WORD_BYTES]; word_list_next(&refused, path);) {
        assert_int_equal(error_of_reading("plain.js", path), FILES_HIDDEN);
    }
    assert_int_equal(error_of_reading("plain.js", "./deep/../plain.js"), 0);
    assert_int_equal(error_of_reading("plain.js", "node_modules/a/a.js"), 0);
}

static void a_hidden_script_reads_itself_and_its_folder(void **state) {
    (void)state;
    furnish_hidden();
    trial_write(".ssh/main.js", "");
    assert_int_equal(error_of_reading(".ssh/main.js", "key.js"), 0);
    assert_int_equal(error_of_reading(".ssh/main.js", "../.ssh/key.js"), 0);
    assert_int_equal(error_of_reading(".ssh/main.js", "../.env"), EACCES);
    assert_int_equal(error_of_reading("deep/.key.js", ".key.js"), 0);
}

static void no_api_reads_hidden_files(void **state) {
    trial *t = *state;
    furnish_hidden();
    trial_run(t, "for (const path of ['./.env', '/.ssh/key.js', './%2eenv', './env.js']) {"
                 "  fetch(path).then((r) => r.text()).then(console.log, () => {});"
                 "  import(path).catch(() => {});"
                 "  new Worker(path);"
                 "  new Worker(URL.createObjectURL(new Blob([`importScripts('${path}')`])))"
                 "    .onerror = () => false;"
                 "}");
    assert_null(strstr(t->out, "HIDDEN"));
    assert_contains(t->err, "may not read hidden files");
}

static void a_specifier_is_a_url(void **state) {
    trial *t = *state;
    trial_write("my mod#.js", "console.log(import.meta.url.split('/').pop());");
    trial_run(t, "import './my%20mod%23.js'; import '/my mod%23.js?v=2';"
                 "await import('./nowhere/../my%20mod%23.js?v=2');");
    assert_string_equal(t->err, "");
    assert_string_equal(t->out, "my%20mod%23.js\nmy%20mod%23.js?v=2\n");
}

static void every_api_reads_inside(void **state) {
    trial *t = *state;
    furnish();
    trial_write("data.json", "\xef\xbb\xbf{\"a\": 1}");
    trial_write("deep/module.mjs", "import './own.js'; export default 2;");
    trial_write("worker.js", "importScripts('deep/own.js'); postMessage(name);");
    trial_run(t, "import two from './deep/module.mjs';"
                 "const response = await fetch('/data.json?fresh');"
                 "console.log(two, response.headers.get('Content-Type'), await response.json());"
                 "new Worker(new URL('worker.js', import.meta.url), {name: 'w'})"
                 "  .onmessage = (event) => console.log(event.data);");
    assert_string_equal(t->err, "");
    assert_string_equal(t->out, "own\n2 application/json { a: 1 }\nown\nw\n");
}

static void a_worker_reads_from_its_own_folder(void **state) {
    trial *t = *state;
    furnish();
    trial_write("deep/worker.js", "importScripts('own.js'); console.log(location.pathname);");
    trial_run(t, "new Worker('deep/worker.js');");
    assert_string_equal(t->out, "own\n/deep/worker.js\n");
}

static void pasted_code_reads_nothing(void **state) {
    trial *t = *state;
    furnish();
    const char *text = "import('./deep/own.js').catch((error) => console.log(error.message));";
    char *error = NULL;
    trial_start_source(t, script_from_text("pasted", text, strlen(text), &error), true);
    trial_finish(t);
    assert_contains(t->out, "may read no files");
}

static void any_other_address_gets_a_modelled_answer(void **state) {
    trial *t = *state;
    trial_run(t, "const response = await fetch('/api/save', {method: 'post', body: '1'});"
                 "console.log(Math.round(performance.now()), await response.json());");
    assert_string_equal(
        t->out, "100 { modelled: true, method: 'POST', url: 'http://localhost/api/save' }\n");
    assert_contains(t->err, "modelled answer after 100 ms");
}

static void like_notes_fold_and_hide_no_other(void **state) {
    trial *t = *state;
    trial_run(t, "for (let i = 0; i < 200; i++) await fetch(`/api/${i}`, {method: 'put'});"
                 "(1).toLocaleString('de');");
    assert_contains(t->err, "More like this");
    assert_null(strstr(t->err, "/api/2"));
    assert_contains(t->err, "en-US");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(like_notes_fold_and_hide_no_other),
        TRIAL_TEST(only_the_folder_can_be_read),
        TRIAL_TEST(no_api_reads_outside),
        TRIAL_TEST(hidden_files_cannot_be_read),
        TRIAL_TEST(a_hidden_script_reads_itself_and_its_folder),
        TRIAL_TEST(no_api_reads_hidden_files),
        TRIAL_TEST(a_specifier_is_a_url),
        TRIAL_TEST(every_api_reads_inside),
        TRIAL_TEST(a_worker_reads_from_its_own_folder),
        TRIAL_TEST(pasted_code_reads_nothing),
        TRIAL_TEST(any_other_address_gets_a_modelled_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

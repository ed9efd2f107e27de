#include "tests/script/trial.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loop/memory.h"

static float half_an_em(text_ruler *ruler, font font, const char *text, size_t length) {
    (void)ruler;
    (void)text;
    return font.size * (float)length / 2;
}

int trial_set_up(void **state) {
    trial *t = *state = ll_alloc(1, sizeof *t);
    const char *temporary = getenv("TMPDIR");
    snprintf(t->root, sizeof t->root, "%s/looplab-XXXXXX", temporary ? temporary : "/tmp");
    t->ruler.width = half_an_em;
    if (!mkdtemp(t->root)) {
        return -1;
    }
    snprintf(t->folder, sizeof t->folder, "%s/site", t->root);
    return mkdir(t->folder, 0700) || chdir(t->folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void forget_output(trial *t) {
    free(t->out);
    free(t->err);
    t->out = t->err = NULL;
}

int trial_tear_down(void **state) {
    trial *t = *state;
    if (t->page) {
        trial_end(t);
    }
    int failed = chdir("/") || nftw(t->root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    forget_output(t);
    free(t);
    return failed;
}

void trial_write(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void trial_start_source(trial *t, script_source *source, bool unattended) {
    assert_non_null(source);
    char *fault = script_check(source, t->rules);
    assert_string_equal(fault ? fault : "", "");
    trial_start_checked(t, source, unattended);
}

void trial_start_checked(trial *t, script_source *source, bool unattended) {
    forget_output(t);
    t->source = source;
    t->out_stream = open_memstream(&t->out, &t->out_length);
    t->err_stream = open_memstream(&t->err, &t->err_length);
    t->page = page_create(&(page_setup){.content = script_content(t->rules),
                                        .config = source,
                                        .hz = 60,
                                        .viewport = {800, 600},
                                        .theme = &theme_dark,
                                        .ruler = &t->ruler,
                                        .out = t->out_stream,
                                        .err = t->err_stream,
                                        .unattended = unattended});
    assert_non_null(t->page);
}

void trial_start(trial *t, const char *text, bool unattended) {
    char *error = NULL;
    trial_write("main.js", text);
    trial_start_source(t, script_load("main.js", &error), unattended);
}

void trial_end(trial *t) {
    t->status = page_status(t->page);
    page_destroy(t->page);
    t->page = NULL;
    script_free(t->source);
    fclose(t->out_stream);
    fclose(t->err_stream);
}

void trial_finish(trial *t) {
    page_advance(t->page, LL_NEVER, LL_NEVER);
    trial_end(t);
}

void trial_run(trial *t, const char *text) {
    trial_start(t, text, true);
    trial_finish(t);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in:\n%.2000s", part, text);
    }
}

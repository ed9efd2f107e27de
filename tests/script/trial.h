// Runs a script in a page of its own, in a folder of its own, and keeps what it wrote.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/model/page/page.h"
#include "app/model/script/script.h"

typedef struct {
    char root[256];   // a temporary folder
    char folder[300]; // the script's, inside it
    script_rules rules;
    script_source *source;
    page *page;
    text_ruler ruler;
    FILE *out_stream, *err_stream;
    char *out, *err; // once it has ended
    size_t out_length, err_length;
    int status;
} trial;

int trial_set_up(void **state);
int trial_tear_down(void **state);
#define TRIAL_TEST(test) cmocka_unit_test_setup_teardown(test, trial_set_up, trial_tear_down)

// The script's folder is the working directory, so "../name" lies outside it.
void trial_write(const char *name, const char *text);

// Saves the text as main.js, and makes its page, whose clock is held at 0.
void trial_start(trial *t, const char *text, bool unattended);
void trial_start_source(trial *t, script_source *source, bool unattended);
void trial_start_checked(trial *t, script_source *source, bool unattended);
void trial_end(trial *t);
// Lets everything happen first.
void trial_finish(trial *t);
// As `looplab run` does.
void trial_run(trial *t, const char *text);

void assert_contains(const char *text, const char *part);

#include "app/cli/check.h"

#include <stdlib.h>
#include <string.h>

#include "app/cli/run.h"
#include "loop/memory.h"

// A race may well come out the same way twice. One that differs from the model is looked at longer.
enum { RUNS_TO_AGREE = 3, RUNS_TO_DIFFER = 6 };

typedef struct {
    char *out, *err;
    int status;
    label engine;
} transcript;

static void transcript_free(transcript *run) {
    free(run->out);
    free(run->err);
}

// looplab's own notes are no part of the console.
static void remove_notes(char *text) {
    static const char NOTE[] = "looplab: ";
    char *kept = text;
    for (size_t length = 0; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (strncmp(text, NOTE, strlen(NOTE)) != 0) {
            kept = (char *)memmove(kept, text, length) + length;
        }
    }
    *kept = '\0';
}

// False, with the cause on standard error, if it could not be run to its end.
static bool run_once(const options *given, session_setup setup, subject_engine engine,
                     transcript *run) {
    size_t out_length = 0;
    size_t err_length = 0;
    *run = (transcript){.engine = {"the model"}};
    setup.engine = engine;
    setup.out = open_memstream(&run->out, &out_length);
    setup.err = open_memstream(&run->err, &err_length);
    char *error = NULL;
    session *session = session_create(&setup, &error);
    if (session) {
        run_headless(&(options){.duration = given->duration, .cues = given->cues}, session);
        subject_state state = session_state(session);
        run->engine = state.engine ? label_of("%s", state.engine) : run->engine;
        run->status = session_status(session);
        if (state.trouble || run->status == STATUS_LIMIT) {
            error = ll_format("looplab: %s did not run it to its end: %s", run->engine.text,
                              state.trouble ? state.trouble : "it met a limit; try --for");
        }
        session_destroy(session);
    }
    fclose(setup.out);
    fclose(setup.err);
    if (error) {
        fprintf(stderr, "%s\n", error);
        free(error);
        return false;
    }
    return true;
}

typedef struct {
    const char *stream; // NULL if the consoles are the same
    size_t number;
    const char *lines[2];
} difference;

static difference compare_text(const char *stream, const char *a, const char *b) {
    for (size_t number = 1; *a || *b; number++) {
        size_t length = strcspn(a, "\n");
        if (length != strcspn(b, "\n") || strncmp(a, b, length) != 0 || !*a || !*b) {
            return (difference){stream, number, {a, b}};
        }
        a += length + (a[length] == '\n');
        b += length + (b[length] == '\n');
    }
    return (difference){0};
}

// Each engine sets out an uncaught error in its own way, so then only the status counts.
static difference compare(const transcript *a, const transcript *b) {
    difference found = compare_text("the output", a->out, b->out);
    if (!found.stream && a->status == STATUS_DONE && b->status == STATUS_DONE) {
        found = compare_text("the warnings and errors", a->err, b->err);
    }
    return found;
}

static bool agree(const transcript *a, const transcript *b) {
    return !compare(a, b).stream && a->status == b->status;
}

static void print_difference(const transcript *runs[2], const char *names[2]) {
    difference found = compare(runs[0], runs[1]);
    if (found.stream) {
        printf(", first at line %zu of %s:\n", found.number, found.stream);
    } else {
        puts(", in the exit status:");
    }
    int width = (int)(strlen(names[0]) > strlen(names[1]) ? strlen(names[0]) : strlen(names[1]));
    for (size_t i = 0; i < 2; i++) {
        printf("  %-*s  ", width, names[i]);
        if (!found.stream) {
            printf("%d\n", runs[i]->status);
        } else if (*found.lines[i]) {
            printf("%.*s\n", (int)strcspn(found.lines[i], "\n"), found.lines[i]);
        } else {
            puts("(nothing more)");
        }
    }
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++) {
        count++;
    }
    return count;
}

static int judge(const transcript *model, const transcript *real, size_t count) {
    size_t other = 1;
    while (other < count && agree(&real[0], &real[other])) {
        other++;
    }
    if (other < count) {
        printf("%s races with itself: its runs differ", real->engine.text);
        print_difference((const transcript *[]){&real[0], &real[other]},
                         (const char *[]){"one run", "another"});
        bool is_possible = agree(model, &real[0]) || agree(model, &real[other]);
        puts(is_possible ? "The model prints one of these orders. Do not rely on either."
                         : "The model prints neither of these.");
        return STATUS_FAILED;
    }
    if (agree(model, real)) {
        printf("The model agrees with %s, in %zu runs: %s, and status %d.\n", real->engine.text,
               count, label_count(count_lines(real->out) + count_lines(real->err), "line").text,
               real->status);
        return STATUS_DONE;
    }
    printf("The model differs from %s", real->engine.text);
    print_difference((const transcript *[]){model, real},
                     (const char *[]){"the model", real->engine.text});
    return STATUS_FAILED;
}

int check_against_real_engine(const options *options, const session_setup *setup) {
    if (strcmp(setup->subject, "-") == 0) {
        fputs("looplab: check runs the script several times, so it must be a file\n", stderr);
        return STATUS_USAGE;
    }
    transcript model;
    transcript real[RUNS_TO_DIFFER];
    size_t count = 0;
    bool ran = run_once(options, *setup, ENGINE_MODEL, &model);
    char *model_errors = ll_strdup(model.err);
    remove_notes(model.err);
    for (bool needs_more = true; ran && needs_more; count++) {
        ran = run_once(options, *setup, ENGINE_REAL, &real[count]);
        remove_notes(real[count].err);
        needs_more = agree(&real[0], &real[count]) &&
                     count + 1 < (agree(&model, real) ? RUNS_TO_AGREE : RUNS_TO_DIFFER);
    }
    int status = ran ? judge(&model, real, count) : STATUS_FAILED;
    // It may have said why it differs.
    if (status != STATUS_DONE) {
        fflush(stdout);
        fputs(model_errors, stderr);
    }
    free(model_errors);
    transcript_free(&model);
    for (size_t i = 0; i < count; i++) {
        transcript_free(&real[i]);
    }
    return status;
}

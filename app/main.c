// Turns the command line into a session, and hands that to the window or to `run`.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/check.h"
#include "app/cli/manual.h"
#include "app/cli/outputs.h"
#include "app/cli/run.h"
#include "app/export/image.h"
#include "app/export/video.h"
#include "app/model/script/script.h"
#include "app/session/cues/assets.h"
#include "app/session/talk_file.h"
#include "app/window/window.h"
#include "loop/memory.h"

static int fail(int status, const char *prefix, char *error) {
    fprintf(stderr, "%s%s\n", prefix, error);
    free(error);
    return status;
}

static session_setup setup_from(const options *options, const talk *talk) {
    bool in_window = options->command == COMMAND_WINDOW;
    bool moves = in_window || options->outputs[OUTPUT_VIDEO] || options->outputs[OUTPUT_HANDOUT];
    bool shoots = options->outputs[OUTPUT_SHOT] || cue_list_find(&options->cues, "shot");
    for (size_t i = 0; i < talk->count; i++) {
        shoots |= cue_list_find(&talk->stops[i], "shot") != NULL;
    }
    // Standard output is the script's, unless an output is sent there.
    FILE *out = stdout;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        bool stands_alone = i != OUTPUT_TRACE && i != OUTPUT_STATS;
        if (stands_alone && options->outputs[i] && strcmp(options->outputs[i], "-") == 0) {
            out = NULL;
        }
    }
    ll_clock_kind usual_clock = in_window ? LL_CLOCK_REAL : LL_CLOCK_VIRTUAL;
    return (session_setup){
        .subject = options->subject,
        .second_subject = options->second_subject,
        .engine = talk_first_engine(talk, options->engine),
        .allows_real = options_allow_real(options),
        .cpu_slowdown = options->cpu,
        .arguments = options->arguments,
        .rules = options->node ? SCRIPT_NODE : SCRIPT_BROWSER,
        .clock = options->has_clock ? options->clock : usual_clock,
        .hz = options->hz > 0 ? options->hz : 60,
        .in_window = in_window,
        .single_thread = options->single_thread,
        .shares_thread = options->single_thread && in_window,
        .unattended = !in_window && options->duration == LL_NEVER,
        .is_seen = moves || shoots,
        .duration = options->duration,
        .is_still = !moves,
        .transparent = options->transparent,
        .size = {(float)options->width, (float)options->height},
        .pixels = {(int)lround(options->width * options->scale),
                   (int)lround(options->height * options->scale)},
        .out = out,
        .err = stderr,
        .opening = &options->opening,
        .cues = &options->cues,
        .talk = talk,
        .chapter = options->chapter,
        .watches_talk = options->cue_file && strcmp(options->cue_file, "-") != 0,
    };
}

static int run_without_window(const options *options, const session_setup *setup) {
    char *error = NULL;
    session *session = session_create(setup, &error);
    if (!session) {
        return fail(STATUS_FAILED, "", error);
    }
    // An option that the subject refuses, such as a view that needs a script, is wrong usage.
    int status = session_has_failed(session) ? STATUS_USAGE : STATUS_DONE;
    const char *no_fonts = setup->is_seen ? fonts_check(session_fonts(session)) : NULL;
    if (no_fonts) {
        status = fail(STATUS_FAILED, "looplab: ", ll_strdup(no_fonts));
    }
    if (status == STATUS_DONE) {
        run_headless(options, session);
        status = session_status(session);
    }
    session_destroy(session);
    return status;
}

static char *load_talk(const options *options, talk *talk) {
    if (!options->tour) {
        return options->cue_file ? talk_load(talk, options->cue_file) : NULL;
    }
    char *path = assets_path("tour.cues");
    char *error = talk_load(talk, path);
    free(path);
    if (!error && !script_content(SCRIPT_BROWSER)) {
        fprintf(stderr,
                "looplab: this build has no QuickJS, so the tour leaves out the %zu stops that run "
                "scripts\n",
                talk_drop_scripts(talk));
    }
    return error;
}

static int start(const options *options) {
    talk talk = {0};
    char *error = load_talk(options, &talk);
    session_setup setup = setup_from(options, &talk);
    error = error ? error : talk_check(&talk, &setup);
    if (error) {
        talk_free(&talk);
        return fail(STATUS_USAGE, "", error);
    }
    const char *shot = options->outputs[OUTPUT_SHOT];
    error = shot ? image_check_format(shot, setup.pixels) : NULL;
    const char *film = options->outputs[OUTPUT_VIDEO];
    error = film && !error ? video_check_format(film, options->transparent, setup.pixels) : error;
    int status = error ? STATUS_USAGE : STATUS_FAILED;
    error = error ? error : outputs_check(options, &setup);
    if (error) {
        fail(status, "looplab: ", error);
    } else if (options->command == COMMAND_CHECK) {
        status = check_against_real_engine(options, &setup);
    } else {
        status =
            setup.in_window ? window_run(options, &setup) : run_without_window(options, &setup);
    }
    talk_free(&talk);
    return status;
}

static int run_command(const options *options) {
    switch (options->command) {
    case COMMAND_HELP:
        manual_write_help(stdout);
        return STATUS_DONE;
    case COMMAND_VERSION:
        puts("looplab " LOOPLAB_VERSION);
        return STATUS_DONE;
    case COMMAND_EXAMPLES:
        assets_list_examples(stdout);
        return STATUS_DONE;
    case COMMAND_GENERATE:
        return manual_generate(stdout, options->generate)
                   ? STATUS_DONE
                   : fail(STATUS_USAGE,
                          "looplab: ", ll_strdup("--generate takes man, bash, zsh or fish"));
    default:
        return start(options);
    }
}

int main(int count, char **arguments) {
    signal(SIGPIPE, SIG_IGN); // a closed pipe is an error to report, not a way to die on stage
    options options;
    char *error = options_parse(&options, count, arguments);
    int status = error ? fail(STATUS_USAGE, "looplab: ", error) : run_command(&options);
    options_free(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("looplab: cannot write to standard output\n", stderr);
        return status == STATUS_DONE ? STATUS_FAILED : status;
    }
    return status;
}

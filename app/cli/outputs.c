#include "app/cli/outputs.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "app/base/file_name.h"
#include "app/export/image.h"
#include "app/session/saving.h"
#include "app/session/stats.h"
#include "loop/memory.h"

static char *check_cues(const cue_list *cues, pixel_size size) {
    char *error = NULL;
    for (const cue *cue = cues->items; cue && cue < cues->items + cues->count && !error; cue++) {
        if (action_is(&cue->action, "shot") && cue->action.text) {
            error = image_check(cue->action.text, size);
        } else if (action_is(&cue->action, "save-cues") && cue->action.text) {
            error = output_check(cue->action.text);
        }
    }
    return error;
}

char *outputs_check(const options *options, const session_setup *setup) {
    char *error = check_cues(setup->cues, setup->pixels);
    for (size_t i = 0; i < setup->talk->count && !error; i++) {
        error = check_cues(&setup->talk->stops[i], setup->pixels);
    }
    for (size_t i = 0; i < OUTPUT_COUNT && !error; i++) {
        const char *path = options->outputs[i];
        if (path) {
            error = i == OUTPUT_SHOT ? image_check(path, setup->pixels) : output_check(path);
        }
    }
    return error;
}

char *outputs_write_shot(session *session, const char *pattern, unsigned number) {
    draw_list list = {0};
    session_draw(session, &list, true);
    char *path = name_with_number(pattern, number);
    char *error = image_save(path, &list, session_window(session)->pixels, session_fonts(session));
    free(path);
    draw_list_free(&list);
    return error;
}

// They are left alone, since the user may have added them.
static void mention_leftovers(const char *pattern, unsigned count) {
    char *note = output_find_leftovers(pattern, count);
    if (note) {
        fprintf(stderr, "looplab: %s\n", note);
    }
    free(note);
}

static char *write_shots(session *session, const char *pattern) {
    const view *view = session_settings(session)->view;
    char *error = NULL;
    unsigned count = 0;
    if (view->show_slide && name_is_numbered(pattern)) {
        void *state = session_view_state(session, view);
        while (!error && view->show_slide(state, session, count, &error)) {
            error = outputs_write_shot(session, pattern, ++count);
        }
    } else {
        error = outputs_write_shot(session, pattern, ++count);
    }
    if (!error) {
        mention_leftovers(pattern, count);
    }
    return error;
}

const view *outputs_view(const options *options, session *session) {
    return options->outputs[OUTPUT_STEPS] ? view_named(options_output_name(OUTPUT_STEPS))
                                          : session_settings(session)->view;
}

static char *write_stats(session *session, const char *path) {
    char *text = stats_text(session);
    char *error = output_save(path, text);
    free(text);
    return error;
}

static char *write_trace(session *session, const char *path) {
    const view *view = session_settings(session)->view;
    if (view->has_own_runs && !(view->shows_subject && view->shows_subject(session))) {
        return ll_format("the %s view has runs of its own, and only the live view's makes a trace",
                         view->name);
    }
    trace_source source = saving_trace_source(session);
    ll_time start = trace_start(source.record);
    if (start > 0) {
        fprintf(stderr, "looplab: the trace covers %s to %s; the record keeps no more\n",
                label_duration(start).text, label_duration(source.end).text);
    }
    return trace_save(path, &source);
}

void outputs_report(session *session, char *error) {
    if (error) {
        session_complain(session, "%s", error);
        session_fail(session, STATUS_FAILED);
    }
    free(error);
}

bool outputs_may_write(session *session, const char *path) {
    struct stat file;
    bool replaces =
        path && stat(path, &file) == 0 && S_ISREG(file.st_mode) && strncmp(path, "/dev/", 5) != 0;
    if (replaces && session_status(session) != STATUS_DONE) {
        fprintf(stderr, "looplab: the run failed, so %s is left as it was\n", path);
        return false;
    }
    return path != NULL;
}

void outputs_write(const options *options, session *session, bool shot_is_done) {
    // A real engine can take seconds to hand over its trace.
    if (options->outputs[OUTPUT_SHOT] || options->outputs[OUTPUT_TRACE] ||
        options->outputs[OUTPUT_STATS]) {
        session_settle(session, LL_NEVER);
    }
    fflush(stdout);
    // Decided at once, since one output that fails is no reason to withhold the others.
    const char *paths[OUTPUT_COUNT] = {0};
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        bool wanted = i != OUTPUT_VIDEO && i != OUTPUT_HANDOUT &&
                      outputs_may_write(session, options->outputs[i]);
        paths[i] = wanted ? options->outputs[i] : NULL;
    }
    if (paths[OUTPUT_SHOT] && shot_is_done) {
        mention_leftovers(paths[OUTPUT_SHOT], (unsigned)session_stop(session) + 1);
    } else if (paths[OUTPUT_SHOT]) {
        outputs_report(session, write_shots(session, paths[OUTPUT_SHOT]));
    }
    if (paths[OUTPUT_STEPS]) {
        const view *view = outputs_view(options, session);
        outputs_report(session,
                       view->save(session_view_state(session, view), session, paths[OUTPUT_STEPS]));
    }
    if (paths[OUTPUT_TRACE]) {
        outputs_report(session, write_trace(session, paths[OUTPUT_TRACE]));
    }
    if (paths[OUTPUT_STATS]) {
        outputs_report(session, write_stats(session, paths[OUTPUT_STATS]));
    }
}

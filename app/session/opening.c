// Opens the subject that a name means, and changes from one subject to another.
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/model/subject/model.h"
#include "app/session/cues/assets.h"
#include "app/session/internal.h"
#include "app/trace/read/profile.h"
#include "app/trace/subject.h"
#include "loop/memory.h"

// A page gets this long to set itself up.
#define START_PATIENCE (100 * LL_MS)
#define VIRTUAL_TRIAL_PATIENCE LL_SECOND

subject *session_subject(const session *session) {
    return session->open.subject;
}

const char *session_subject_name(const session *session) {
    const char *name = session->open.subject->name;
    const char *slash = name ? strrchr(name, '/') : NULL;
    return slash ? slash + 1 : name;
}

const char *session_watched_file(const session *session) {
    return session->open.watched;
}

bool session_is_stale(const session *session) {
    return session->open.stale;
}

extent session_viewport(const session *session) {
    return session->open.viewport;
}

const char *session_command(session *session, subject_command command) {
    subject *subject = session->open.subject;
    command.at = clock_action_time(session);
    command.unmeasured = session->window.input_is_late && !session_is_cued(session);
    return subject->type->perform(subject, &command);
}

bool session_settle(session *session, ll_time patience) {
    subject *subject = session->open.subject;
    return !subject->type->settle || subject->type->settle(subject, patience);
}

// ---- The conditions that a subject runs in

static extent page_size(session *session, unsigned abilities, bool is_demo) {
    const view *view = session->settings.view->page_size ? session->settings.view : views[0];
    return view->page_size(session, abilities, is_demo);
}

static float pixel_scale(const session *session) {
    return (float)session->window.pixels.width / session_logical_size(session).w;
}

static subject_setup setup_for(session *session, script_rules rules, unsigned abilities,
                               bool is_demo) {
    const session_setup *setup = &session->setup;
    return (subject_setup){.rules = rules,
                           .hz = session->window.hz,
                           .viewport = page_size(session, abilities, is_demo),
                           .scale = pixel_scale(session),
                           .theme = session->settings.theme,
                           .out = setup->out,
                           .err = setup->err,
                           .unattended = setup->unattended,
                           .is_seen = setup->is_seen,
                           .in_window = setup->in_window,
                           .no_compositor = setup->single_thread,
                           .shares_thread = setup->shares_thread,
                           .cpu_slowdown = 1};
}

void opening_adjust_subject(session *session) {
    subject *subject = session->open.subject;
    session->open.viewport = page_size(session, subject->abilities, !subject->name);
    subject_conditions conditions = {.pace = PACE_DRIVEN,
                                     .viewport = session->open.viewport,
                                     .scale = pixel_scale(session),
                                     .theme = session->settings.theme,
                                     .hidden = session->open.hidden || session->window.minimised};
    if (session->clock.paused) {
        conditions.pace = PACE_PAUSED;
    } else if (session_runs_in_real_time(session)) {
        conditions.pace = PACE_REAL;
    }
    if (subject->type->adjust) {
        subject->type->adjust(subject, &conditions);
    }
}

// ---- Changing the subject

static void drop_trial(session_subject_slot *open) {
    model_trial_destroy(open->trial);
    free(open->trial_name);
    open->trial = NULL;
    open->trial_name = NULL;
}

void opening_close(session *session) {
    drop_trial(&session->open);
    subject *subject = session->open.subject;
    if (!subject) {
        return;
    }
    saving_release_record(session);
    views_close_subject(session);
    if (subject_can(subject, SUBJECT_RUNS)) {
        session->clock.subject_origin += clock_action_time(session);
    } else {
        session->settings.timeline_span = 0;
    }
    // In a window, an error that has been mended since is no failure.
    if (!session->setup.in_window) {
        session->status = session_status(session);
    }
    subject->type->destroy(subject);
    session->open.subject = NULL;
}

// No action may overtake the script. Only the virtual clock without a window waits for any of the
// script's own work, up to its first charge, so that the run repeats exactly.
static void await_first_task(const session *session, subject *subject) {
    if (!session->setup.in_window && session->setup.clock == LL_CLOCK_VIRTUAL) {
        subject->type->advance(subject, 1, LL_NEVER);
        return;
    }
    ll_time give_up = ll_wall_now() + START_PATIENCE;
    ll_span open[LL_TRACK_DEPTH];
    bool has_begun = false;
    while (!has_begun && ll_wall_now() < give_up) {
        has_begun = subject->type->advance(subject, 1, LL_MS) ||
                    ll_track_open_spans(ll_record_main_track(subject->record), 0, open) > 0;
    }
}

// It has been opened beside the old one, which stays if the new one cannot be.
static void adopt(session *session, subject *subject) {
    opening_close(session);
    session->open.subject = subject;
    session->open.hidden = false;
    session->open.told_trouble = false;
    session->open.viewport = page_size(session, subject->abilities, !subject->name);
    session->settings.timeline_end = LL_NEVER;
    if (!subject_can(subject, SUBJECT_RUNS)) {
        session->settings.timeline_span = 0;
    }
    if (subject_can(subject, SUBJECT_VIRTUAL_TIME) && !session->setup.shares_thread) {
        await_first_task(session, subject);
    }
}

void session_restart_subject(session *session) {
    subject *old = session->open.subject;
    if (!old->type->start_again) {
        return;
    }
    subject_setup setup = setup_for(session, old->rules, old->abilities, !old->name);
    char *error = NULL;
    subject *fresh = old->type->start_again(old, &setup, &error);
    if (fresh) {
        adopt(session, fresh);
    } else {
        session_complain(session, "%s", error);
        free(error);
    }
}

static bool runs_a_script(const session *session) {
    return session->open.subject && session->open.subject->source;
}

// The script is NULL for the demo. Returns an error if the old subject stays.
static char *open_at_once(session *session, const script_source *script, script_rules rules) {
    subject_setup setup = setup_for(session, rules, model_abilities(rules), !script);
    char *error = NULL;
    subject *subject = model_open(script, &setup, &error);
    if (subject) {
        adopt(session, subject);
    }
    return error;
}

// The same, and takes the script. But one that would replace a good run only begins its trial.
static char *open_in_model(session *session, script_source *script, script_rules rules) {
    bool is_by_hand =
        session->setup.in_window && !session_is_cued(session) && !session->history.replaying;
    bool has_good_run = runs_a_script(session) && session_state(session).status == STATUS_DONE;
    char *error = NULL;
    if (script && is_by_hand && has_good_run) {
        subject_setup setup = setup_for(session, rules, model_abilities(rules), false);
        session->open.trial = model_trial_start(script, &setup);
    } else {
        error = open_at_once(session, script, rules);
    }
    script_free(script);
    return error;
}

static char *open_script(session *session, const char *name, const char *path, script_rules rules) {
    char *error = NULL;
    script_source *script = assets_open_script(path, rules, &error);
    if (!script) {
        return error;
    }
    if (assets_is_example(name, NULL)) {
        const char *file = strrchr(script->name, '/') + 1;
        memmove(script->name, file, strlen(file) + 1);
    }
    return open_in_model(session, script, rules);
}

static char *open_named(session *session, const char *name) {
    script_rules rules = session->settings.rules;
    char *path = assets_find_script(name, NULL, &rules);
    char *error = NULL;
    if (profile_is_named(path)) {
        subject *saved = saved_trace_open(path, NULL, &error);
        if (saved) {
            adopt(session, saved);
        }
    } else if (name_has_extension(path, ".cues")) {
        error = ll_format("%s: a talk is opened at the start: looplab --cues FILE", path);
    } else {
        error = open_script(session, name, path, rules);
    }
    free(path);
    return error;
}

// Takes the error, which may be NULL.
static void set_error(session *session, char *error) {
    free(session->open.error);
    session->open.error = error;
    // At the start, whoever made the session tells of it.
    if (!error || !session->open.subject) {
        return;
    }
    if (session->setup.err) {
        fprintf(session->setup.err, "%s\n", error);
    }
    if (!session->setup.in_window) {
        session_fail(session, STATUS_FAILED);
    }
}

void opening_dismiss_error(session *session) {
    set_error(session, NULL);
}

static void watch(session *session, const char *name) {
    free(session->open.watched);
    session->open.watched = name && strcmp(name, "-") != 0 ? ll_strdup(name) : NULL;
}

// Each takes the error, which may be NULL.
static void conclude_named(session *session, const char *name, char *error) {
    session_subject_slot *open = &session->open;
    bool is_reload = name && open->watched && strcmp(name, open->watched) == 0;
    // With nothing better to watch, a script with an error is watched, so that mending it runs it.
    if (!error || !open->subject || !open->subject->name) {
        watch(session, name);
    }
    open->stale = error && runs_a_script(session) && (is_reload || open->stale);
    set_error(session, error);
}

static void conclude_text(session *session, char *error) {
    if (!error) {
        watch(session, NULL);
        session->history.improvised |= ACTION_SETTING | ACTION_OPENS_PAGE;
    }
    session->open.stale = error && runs_a_script(session) && !session->open.watched;
    set_error(session, error);
}

static void conclude_trial(session *session) {
    model_trial *trial = session->open.trial;
    char *name = session->open.trial_name;
    session->open.trial = NULL;
    session->open.trial_name = NULL;
    char *error = model_trial_error(trial)
                      ? ll_strdup(model_trial_error(trial))
                      : open_at_once(session, model_trial_script(trial), model_trial_rules(trial));
    if (name) {
        conclude_named(session, name, error);
    } else {
        conclude_text(session, error);
    }
    free(name);
    model_trial_destroy(trial);
    session->clock.last_action = session_run_time(session);
    session_sync(session);
}

// On the virtual clock, what follows must not depend on how fast the trial was.
static void await_trial_if_virtual(session *session) {
    if (session->setup.clock == LL_CLOCK_VIRTUAL &&
        model_trial_wait(session->open.trial, VIRTUAL_TRIAL_PATIENCE)) {
        conclude_trial(session);
    }
}

void session_open(session *session, const char *name) {
    drop_trial(&session->open);
    char *error = name ? open_named(session, name) : open_in_model(session, NULL, SCRIPT_BROWSER);
    if (session->open.trial) {
        session->open.trial_name = ll_strdup(name);
        await_trial_if_virtual(session);
    } else {
        conclude_named(session, name, error);
    }
}

void session_open_text(session *session, const char *name, const char *text) {
    drop_trial(&session->open);
    char *error = NULL;
    script_source *script = script_from_text(name, text, strlen(text), &error);
    if (script) {
        error = script_check(script, session->settings.rules);
    }
    if (error) {
        script_free(script);
    } else {
        error = open_in_model(session, script, session->settings.rules);
    }
    if (session->open.trial) {
        await_trial_if_virtual(session);
    } else {
        conclude_text(session, error);
    }
    session_sync(session);
}

void opening_follow(session *session) {
    session_subject_slot *open = &session->open;
    if (open->trial && model_trial_wait(open->trial, 0)) {
        conclude_trial(session);
    }
    const char *trouble = session->setup.in_window ? session_state(session).trouble : NULL;
    if (trouble && !open->told_trouble) {
        open->told_trouble = true;
        session_say(session, "%s", trouble);
        session->toast.hue = HUE_BAD;
    }
}

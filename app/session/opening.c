// Finds the kind of subject that a name means, opens it, and keeps the old one if that fails.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/model/subject/model.h"
#include "app/real/chromium/chromium.h"
#include "app/real/node/real_node.h"
#include "app/session/cues/assets.h"
#include "app/session/idle_subject.h"
#include "app/session/internal.h"
#include "app/session/open_source.h"
#include "app/trace/read/profile.h"
#include "app/trace/subject.h"
#include "loop/memory.h"
#include "render/syntax/highlight.h"

#define VIRTUAL_TRIAL_PATIENCE LL_SECOND

const char *session_watched_file(const session *session) {
    return session->open.watched;
}

bool session_is_stale(const session *session) {
    return session->open.stale;
}

void opening_drop_trial(session *session) {
    session_subject_slot *open = &session->open;
    model_trial_destroy(open->trial);
    free(open->trial_name);
    open->trial = NULL;
    open->trial_name = NULL;
}

static bool runs_a_script(const session *session) {
    return session->open.subject && session->open.subject->source;
}

// The script is NULL for the demo. Returns an error if the old subject stays.
static char *open_at_once(session *session, const script_source *script, script_rules rules) {
    subject_setup setup = slot_setup(session, rules, model_abilities(rules), !script);
    char *error = NULL;
    subject *subject = model_open(script, &setup, &error);
    if (subject) {
        slot_adopt(session, subject);
    }
    return error;
}

// The same, and takes the script. But one that would replace a good run only begins its trial.
static char *open_in_model(session *session, script_source *script, script_rules rules) {
    bool is_by_hand =
        session->setup.in_window && !session_is_cued(session) && !session->history.replaying;
    bool has_good_run = runs_a_script(session) && session_can(session, SUBJECT_VIRTUAL_TIME) &&
                        session_state(session).status == STATUS_DONE;
    char *error = NULL;
    if (script && is_by_hand && has_good_run) {
        subject_setup setup = slot_setup(session, rules, model_abilities(rules), false);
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

// ---- Kinds of subject

char *opening_refuse_engine(const session_setup *setup, subject_engine engine) {
    if (engine == ENGINE_MODEL || setup->allows_real) {
        return NULL;
    }
    return ll_strdup("a real engine is not confined as the model is, so only the command line can "
                     "allow one: add --engine real");
}

typedef enum { KIND_MODEL, KIND_REAL, KIND_TRACE } subject_kind;

typedef struct {
    subject_kind kind;
    char *path; // or the address; NULL for the demo
    script_rules rules;
    char *error;
} subject_choice;

static bool was_typed(const session_setup *setup, const char *name) {
    return setup->subject && strcmp(name, setup->subject) == 0;
}

static subject_choice choose(const session_setup *setup, const char *name,
                             const settings *settings) {
    subject_choice choice = {settings->engine == ENGINE_REAL ? KIND_REAL : KIND_MODEL};
    if (!name) {
        return choice;
    }
    if (subject_is_address(name)) {
        choice = (subject_choice){KIND_REAL, ll_strdup(name), SCRIPT_BROWSER};
        choice.error = was_typed(setup, name) ? NULL : opening_refuse_engine(setup, ENGINE_REAL);
        return choice;
    }
    choice.rules = settings->rules;
    choice.path = assets_find_script(name, NULL, &choice.rules);
    bool is_page = name_has_extension(name, ".html") || name_has_extension(name, ".htm");
    if (profile_is_named(choice.path)) {
        choice.kind = KIND_TRACE;
    } else if (name_has_extension(name, ".cues")) {
        choice.error = ll_format("%s: a talk is opened at the start: looplab --cues FILE", name);
    } else if (strcmp(name, "-") != 0 && access(choice.path, R_OK) != 0) {
        choice.error = ll_format("%s: %s", choice.path, strerror(errno));
    } else if (is_page) {
        choice.rules = SCRIPT_BROWSER;
    }
    return choice;
}

char *opening_check(const session_setup *setup, const char *name, const settings *settings) {
    subject_choice choice = choose(setup, name, settings);
    if (!choice.error && choice.kind == KIND_MODEL) {
        script_free(assets_open_script(choice.path, choice.rules, &choice.error));
    } else if (!choice.error && choice.kind == KIND_TRACE) {
        subject *trace = saved_trace_open(choice.path, NULL, &choice.error);
        if (trace) {
            trace->type->destroy(trace);
        }
    }
    free(choice.path);
    return choice.error;
}

static char *open_chosen(session *session, const char *name, const subject_choice *choice) {
    if (choice->kind == KIND_MODEL) {
        return name ? open_script(session, name, choice->path, choice->rules)
                    : open_in_model(session, NULL, SCRIPT_BROWSER);
    }
    bool is_node = choice->kind == KIND_REAL && choice->rules == SCRIPT_NODE;
    subject_opener *open = is_node ? real_node_open : chromium_open;
    if (choice->kind == KIND_TRACE) {
        open = saved_trace_open;
    }
    subject_setup setup =
        slot_setup(session, choice->rules, SUBJECT_RUNS | (is_node ? 0 : SUBJECT_HAS_PAGE), !name);
    char *error = NULL;
    subject *subject = open(choice->path, &setup, &error);
    if (subject) {
        slot_adopt(session, subject);
    }
    return error;
}

static char *open_named(session *session, const char *name) {
    subject_choice choice = choose(&session->setup, name, &session->settings);
    char *error = choice.error ? choice.error : open_chosen(session, name, &choice);
    free(choice.path);
    return error;
}

// ---- What comes of opening one

void opening_set_error(session *session, char *error) {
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

static void watch(session *session, const char *name) {
    free(session->open.watched);
    session->open.watched = name && strcmp(name, "-") != 0 ? ll_strdup(name) : NULL;
}

// Each takes the error, which may be NULL.
static void conclude_named(session *session, const char *name, char *error) {
    session_subject_slot *open = &session->open;
    bool is_reload = name && open->watched && strcmp(name, open->watched) == 0;
    // With nothing better to watch, a script with an error is watched, so that mending it runs it.
    // A real engine watches its own files.
    if (!error && session_is_real(session)) {
        watch(session, NULL);
    } else if (!error || !open->subject || !open->subject->name) {
        watch(session, name);
    }
    open->stale = error && runs_a_script(session) && (is_reload || open->stale);
    opening_set_error(session, error);
}

static void conclude_text(session *session, char *error) {
    if (!error) {
        // An edit of the watched file leaves it watched.
        if (!name_is_same_file(session->open.subject->source->path, session->open.watched)) {
            watch(session, NULL);
        }
        session->history.improvised |= ACTION_SETTING | ACTION_OPENS_PAGE;
    }
    session->open.stale = error && runs_a_script(session) && !session->open.watched;
    opening_set_error(session, error);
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
    opening_drop_trial(session);
    char *error = open_named(session, name);
    if (session->open.trial) {
        session->open.trial_name = ll_strdup(name);
        await_trial_if_virtual(session);
    } else {
        conclude_named(session, name, error);
    }
}

void session_open_text(session *session, const char *name, const char *text) {
    char *error = NULL;
    const char *dot = strrchr(name, '.');
    char *true_name = dot && syntax_is_html(text) ? ll_format("%.*s.html", (int)(dot - name), name)
                                                  : ll_strdup(name);
    script_source *script = script_from_text(true_name, text, strlen(text), &error);
    free(true_name);
    opening_open_source(session, script, session->settings.rules, error);
}

void opening_open_source(session *session, script_source *script, script_rules rules, char *error) {
    opening_drop_trial(session);
    if (script) {
        rules = script->page ? SCRIPT_BROWSER : rules;
        error = script_check(script, rules);
    }
    if (error) {
        script_free(script);
    } else {
        error = open_in_model(session, script, rules);
    }
    if (session->open.trial) {
        await_trial_if_virtual(session);
    } else {
        conclude_text(session, error);
    }
    session_sync(session);
}

void opening_leave_to_view(session *session) {
    const session_setup *setup = &session->setup;
    char *error = opening_check(setup, setup->subject, &session->settings);
    if (!error && !subject_is_address(setup->second_subject)) {
        error = opening_check(setup, setup->second_subject, &session->settings);
    }
    if (error) {
        opening_set_error(session, error);
        return;
    }
    for (const view *const *view = views; *view; view++) {
        if ((*view)->takes_pair) {
            session->settings.view = *view;
        }
    }
    session_log(session, "script", setup->subject);
    slot_adopt(session, idle_subject_open(setup->subject, session->window.hz, 0));
}

void opening_take_up(session *session) {
    slot_close(session);
    history_repeat_subject(session);
    if (!session->open.subject) {
        session_complain(session, "%s", session->open.error);
        free(open_at_once(session, NULL, SCRIPT_BROWSER));
    }
}

void opening_follow(session *session) {
    session_subject_slot *open = &session->open;
    if (open->trial && model_trial_wait(open->trial, 0)) {
        conclude_trial(session);
    }
    const char *trouble = session->setup.in_window ? session_state(session).trouble : NULL;
    if (trouble && !open->told_trouble) {
        session_say(session, "%s", trouble);
        session->toast.hue = HUE_BAD;
    }
    open->told_trouble = trouble != NULL;
}

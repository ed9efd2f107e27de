// Finds the kind of subject that a name means, opens it, and keeps the old one if that fails.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/model/script/script.h"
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

const char *session_watched_file(const session *session) {
    return session->open.watched;
}

bool session_is_stale(const session *session) {
    return session->open.stale;
}

void opening_drop_next(session *session) {
    session_subject_slot *open = &session->open;
    model_trial_destroy(open->trial);
    if (open->next_trace) {
        open->next_trace->type->destroy(open->next_trace);
    }
    free(open->next_name);
    open->trial = NULL;
    open->next_trace = NULL;
    open->next_name = NULL;
}

// The old subject then stays until the new one has proved good. What a talk or the log opens must
// be there at once, for the actions that follow.
static bool is_by_hand(const session *session) {
    const session_history_state *history = &session->history;
    return !session_may_wait(session) && session->open.subject && !session_is_cued(session) &&
           !history->replaying && !history->restoring && !history->is_planned;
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

// A window leaves that to the page, which then shows the error.
static char *check_script(const session *session, script_source *script, script_rules rules) {
    if (session_may_wait(session) || !script_content(rules)) {
        return script_check(script, rules);
    }
    script->unchecked = true;
    return NULL;
}

// A version that fails its trial leaves the last one running, which must know its files too.
static file_watch *dependencies_for(const session *session, const script_source *script) {
    const script_source *running = runs_a_script(session) ? session->open.subject->source : NULL;
    if (running && running->dependencies && name_is_same_file(running->path, script->path)) {
        return file_watch_share(running->dependencies);
    }
    return file_watch_create();
}

// As open_at_once(), but it takes the script, and by hand only begins its trial.
static char *open_in_model(session *session, script_source *script, script_rules rules) {
    if (session->setup.in_window && script->path && !script->dependencies) {
        script->dependencies = dependencies_for(session, script);
    }
    char *error = NULL;
    if (is_by_hand(session)) {
        bool has_good_run = runs_a_script(session) && session_can(session, SUBJECT_VIRTUAL_TIME) &&
                            session_state(session).status == STATUS_DONE;
        subject_setup setup = slot_setup(session, rules, model_abilities(rules), false);
        session->open.trial = model_trial_start(script, &setup, has_good_run);
    } else {
        error = check_script(session, script, rules);
        error = error ? error : open_at_once(session, script, rules);
    }
    script_free(script);
    return error;
}

static char *open_script(session *session, const char *name, const char *path, script_rules rules) {
    char *error = NULL;
    script_source *script = assets_load_script(path, &error);
    if (!script) {
        return error;
    }
    if (assets_is_example(name, NULL)) {
        const char *file = strrchr(script->name, '/') + 1;
        memmove(script->name, file, strlen(file) + 1);
    }
    return open_in_model(session, script, rules);
}

// Takes the trace. Returns an error if the old subject stays.
static char *adopt_trace(session *session, subject *trace) {
    const char *trouble = subject_state_of(trace).trouble;
    char *error = ll_strdup_or_null(trouble);
    if (error) {
        trace->type->destroy(trace);
    } else {
        slot_adopt(session, trace);
    }
    return error;
}

static char *open_trace(session *session, const char *path) {
    subject *trace = saved_trace_open(path);
    if (is_by_hand(session)) {
        session->open.next_trace = trace;
        return NULL;
    }
    trace->type->settle(trace, session_may_wait(session) ? LL_NEVER : 0);
    return adopt_trace(session, trace);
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
    bool is_page = name_has_any_extension(name, ".html .htm");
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
        script_source *script = assets_load_script(choice.path, &choice.error);
        choice.error = script ? script_check(script, choice.rules) : choice.error;
        script_free(script);
    } else if (!choice.error && choice.kind == KIND_TRACE) {
        choice.error = saved_trace_preload(choice.path);
    }
    free(choice.path);
    return choice.error;
}

static bool may_block(const char *path) {
    struct stat file;
    return path && stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

static char *open_chosen(session *session, const char *name, const subject_choice *choice) {
    if (!session_may_wait(session) && may_block(choice->path)) {
        return ll_format("%s: a pipe or a device can only be opened from the command line", name);
    }
    if (choice->kind == KIND_MODEL) {
        return name ? open_script(session, name, choice->path, choice->rules)
                    : open_at_once(session, NULL, SCRIPT_BROWSER);
    }
    if (choice->kind == KIND_TRACE) {
        return open_trace(session, choice->path);
    }
    bool is_node = choice->rules == SCRIPT_NODE;
    subject_opener *open = is_node ? real_node_open : chromium_open;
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

static bool has_verdict(const session_subject_slot *open) {
    if (open->trial) {
        return model_trial_wait(open->trial, 0);
    }
    return open->next_trace && open->next_trace->type->settle(open->next_trace, 0);
}

static char *adopt_tried(session *session, const model_trial *trial) {
    if (model_trial_error(trial)) {
        return ll_strdup(model_trial_error(trial));
    }
    return open_at_once(session, model_trial_script(trial), model_trial_rules(trial));
}

static void conclude_next(session *session) {
    session_subject_slot *open = &session->open;
    model_trial *trial = open->trial;
    subject *trace = open->next_trace;
    char *name = open->next_name;
    open->trial = NULL;
    open->next_trace = NULL;
    open->next_name = NULL;
    char *error = trial ? adopt_tried(session, trial) : adopt_trace(session, trace);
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

void session_open(session *session, const char *name) {
    opening_drop_next(session);
    char *error = open_named(session, name);
    if (session->open.trial || session->open.next_trace) {
        session->open.next_name = ll_strdup(name);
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
    opening_drop_next(session);
    if (script) {
        error = open_in_model(session, script, script->page ? SCRIPT_BROWSER : rules);
    }
    if (!session->open.trial) {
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
    if (has_verdict(open)) {
        conclude_next(session);
    }
    const char *trouble = session->setup.in_window ? session_state(session).trouble : NULL;
    if (trouble && !open->told_trouble) {
        session_say(session, "%s", trouble);
        session->toast.hue = HUE_BAD;
    }
    open->told_trouble = trouble != NULL;
}

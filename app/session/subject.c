// What the session shows: the demo, a script or a saved trace, and changing from one to another.
#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/model/page/demo.h"
#include "app/session/cues/assets.h"
#include "app/session/saving.h"
#include "app/session/session.h"
#include "app/views/live/live.h"
#include "loop/memory.h"

// A page gets this long to begin its first task, so that no action overtakes its script.
#define START_PATIENCE (100 * LL_MS)

ll_record *session_record(const session *session) {
    return session->page ? page_record(session->page) : session->profile.record;
}

ll_time session_record_time(const session *session) {
    return session->page ? ll_clock_now(page_clock(session->page)) : session->profile.duration;
}

bool session_script_is_done(const session *session) {
    return session->script &&
           (page_is_over(session->page) || ll_clock_is_quiet(page_clock(session->page)));
}

double session_hz(const session *session) {
    return session->page ? page_hz(session->page) : session->profile.hz;
}

const char *session_subject_name(const session *session) {
    const char *name = session->script ? session->script->name : NULL;
    name = session->profile.record ? session->watched : name;
    const char *slash = name ? strrchr(name, '/') : NULL;
    return slash ? slash + 1 : name;
}

void session_close_page(session *session) {
    saving_release_record(session);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        if (session->view_states[i] && views[i]->page_closes) {
            views[i]->page_closes(session->view_states[i]);
        }
    }
    if (session->page) {
        session->page_origin += session_action_time(session);
        // In a window, an error that has been mended since is no failure.
        session->status = session->setup.in_window ? session->status : session_status(session);
        page_destroy(session->page);
        session->page = NULL;
    }
}

static void start_page(session *session) {
    const session_setup *setup = &session->setup;
    session->viewport = live_viewport(session);
    session->page_theme = session->settings.theme;
    session->settings.timeline_end = LL_NEVER;
    session->hidden = false;
    page_setup page = {
        .content = session->script ? script_content(session->script_rules) : &demo_content,
        .config = session->script,
        .hz = setup->hz,
        .viewport = session->viewport,
        .theme = session->page_theme,
        .ruler = session->script || setup->is_seen ? fonts_ruler(session->page_fonts) : NULL,
        .out = setup->out,
        .err = setup->err,
        .unattended = setup->unattended,
        .no_compositor = setup->single_thread,
        .shares_thread = setup->shares_thread,
    };
    session->page = page_create(&page);
    if (!session->page) {
        fputs("looplab: no thread could be started for the page\n", stderr);
        _Exit(STATUS_FAILED);
    }
    if (!setup->shares_thread) {
        ll_clock_advance(page_clock(session->page), 1,
                         setup->in_window ? START_PATIENCE : LL_NEVER);
    }
}

void session_restart_page(session *session) {
    if (session->page) {
        session_close_page(session);
        start_page(session);
    }
}

static void forget_subject(session *session) {
    session_close_page(session);
    script_free(session->script);
    session->script = NULL;
    if (session->profile.record) {
        ll_record_destroy(session->profile.record);
        session->settings.timeline_span = 0;
    }
    session->profile = (profile){0};
}

static void set_error(session *session, char *error) {
    free(session->script_error);
    session->script_error = error;

    bool is_first = !session->page && !session->profile.record;
    if (error && !is_first) {
        if (session->setup.err) {
            fprintf(session->setup.err, "%s\n", error);
        }
        session->status = session->setup.in_window ? session->status : STATUS_FAILED;
    }
}

// Takes the script, which is NULL for the demo. Returns an error if the old one stays.
static char *run_script(session *session, script_source *script, script_rules rules) {
    bool is_by_hand =
        session->setup.in_window && session->cue_time == LL_NEVER && !session->replaying;
    bool has_good_run = session->script && page_status(session->page) == STATUS_DONE;
    char *error =
        script && is_by_hand && has_good_run ? session_try_script(session, script, rules) : NULL;
    if (error) {
        script_free(script);
        return error;
    }
    forget_subject(session);
    session->script = script;
    session->script_rules = rules;
    start_page(session);
    return NULL;
}

static char *open_profile(session *session, const char *path) {
    profile loaded;
    char *error = profile_load(path, &loaded);
    if (!error) {
        forget_subject(session);
        session->profile = loaded;
        session->settings.timeline_span = 0;
        session->settings.timeline_end = LL_NEVER;
    }
    return error;
}

void session_open(session *session, const char *name) {
    script_rules rules = session->settings.rules;
    char *path = name ? assets_find_script(name, NULL, &rules) : NULL;
    char *error = NULL;
    if (path && profile_is_named(path)) {
        error = open_profile(session, path);
    } else if (path && name_has_extension(path, ".cues")) {
        error = ll_format("%s: a talk is opened at the start: looplab --cues FILE", path);
    } else {
        script_source *script = path ? assets_open_script(path, rules, &error) : NULL;
        if (script && assets_is_example(name, NULL)) {
            memmove(script->name, strrchr(script->name, '/') + 1,
                    strlen(strrchr(script->name, '/')));
        }
        error = error ? error : run_script(session, script, rules);
    }
    // With nothing better to watch, a script with an error is watched, so that mending it runs it.
    bool is_reload = name && session->watched && strcmp(name, session->watched) == 0;
    if (!error || (!session->script && !session->profile.record)) {
        free(session->watched);
        session->watched = name && strcmp(name, "-") != 0 ? ll_strdup(name) : NULL;
    }
    session->stale = error && session->script && (is_reload || session->stale);
    set_error(session, error);
    free(path);
}

void session_open_text(session *session, const char *name, const char *text) {
    char *error = NULL;
    script_source *script = script_from_text(name, text, strlen(text), &error);
    error = script ? script_check(script, session->settings.rules) : error;
    if (error) {
        script_free(script);
    } else {
        error = run_script(session, script, session->settings.rules);
    }
    if (!error) {
        free(session->watched);
        session->watched = NULL;
    }
    session->stale = error && session->script && !session->watched;
    set_error(session, error);
    session_sync(session);
}

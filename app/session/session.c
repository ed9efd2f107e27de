// A session's life, and the one door that every action goes through.
#include <stdarg.h>
#include <stdlib.h>

#include "app/session/editing.h"
#include "app/session/idle_subject.h"
#include "app/session/internal.h"
#include "app/session/saving.h"
#include "loop/memory.h"

#define TOAST_TIME (4 * LL_SECOND)

void settings_restore(session *session, bool wholly) {
    settings first = {.view = views[0],
                      .theme = &theme_dark,
                      .text_size = 1,
                      .work = 600 * LL_MS,
                      .slice = 5 * LL_MS,
                      .speed = 1,
                      .timeline_end = LL_NEVER,
                      .rules = session->setup.rules,
                      .engine = session->setup.engine};
    if (!wholly) {
        first.theme = session->settings.theme;
        first.text_size = session->settings.text_size;
        first.rules = session->settings.rules;
        first.engine = session->settings.engine;
    }
    session->settings = first;
    views_reset(session);
}

// The theme goes before the page, whose first task may ask for it or never end. The other options
// depend on what the page is.
static void perform_opening(session *session, bool before_page) {
    const cue_list *cues = session->setup.opening;
    for (size_t i = 0; cues && i < cues->count; i++) {
        if (action_is(&cues->items[i].action, "theme") == before_page) {
            session_perform(session, &cues->items[i].action);
        }
    }
}

session *session_create(const session_setup *setup, char **error) {
    session *session = ll_alloc(1, sizeof *session);
    session->setup = *setup;
    session->is_starting = true;
    session->window = (window_state){setup->size, setup->pixels, setup->hz, NO_POINTER};
    session->view_states = ll_alloc(view_index(NULL), sizeof *session->view_states);
    session->fonts = fonts_create();
    session->saver = saver_create();
    session->editing = editing_create();
    stops_take_talk(session, setup->talk);
    session->clock.cue_time = LL_NEVER;
    session->clock.cursors[CURSOR_OPTIONS] =
        (cue_cursor){setup->cues, 0, setup->cues ? setup->cues->count : 0, 0};
    session->open.targets = slot_list_targets(session);
    settings_restore(session, true);

    session->history.is_planned = true;
    if (setup->rules == SCRIPT_NODE) {
        session_do(session, "rules", "node"); // for the log
    }
    if (setup->engine == ENGINE_REAL) {
        session_do(session, "engine", "real");
    }
    perform_opening(session, true);
    if (setup->second_subject) {
        opening_leave_to_view(session);
    } else {
        session_do(session, setup->subject ? "script" : "demo", setup->subject);
    }
    if (!session->open.subject) {
        *error = ll_strdup(session->open.error);
        session_destroy(session);
        return NULL;
    }
    perform_opening(session, false);
    session->history.is_planned = false;
    session->history.opening_count = session->history.log.count;
    if (session->stops.first > 0) {
        stops_go_to(session, session->stops.first);
    } else {
        stops_enter(session);
    }
    session->is_starting = false;
    return session;
}

void session_destroy(session *session) {
    saving_finish(session);
    slot_close(session);
    views_destroy(session);
    editing_destroy(session->editing);
    saver_destroy(session->saver);
    fonts_destroy(session->fonts);
    cue_list_free(&session->history.log);
    stops_free(session);
    cue_list_free(&session->pending.postponed);
    loaded_file_close(session->slide_picture);
    free((void *)session->open.targets);
    free(session->open.error);
    free(session->open.watched);
    free(session);
}

const session_setup *session_setup_of(const session *session) {
    return &session->setup;
}

settings *session_settings(session *session) {
    return &session->settings;
}

window_state *session_window(session *session) {
    return &session->window;
}

fonts *session_fonts(const session *session) {
    return session->fonts;
}

bool session_may_wait(const session *session) {
    return !session->setup.in_window || (session->is_starting && !session->setup.is_nested);
}

static bool offer_to_view(session *session, const action *action) {
    const view *view = session->settings.view;
    return view->act && !session_shows_slide(session) &&
           view->act(views_shown_state(session), session, action);
}

void session_carry_out(session *session, const action *action) {
    if (!offer_to_view(session, action)) {
        action->row->run(session, action);
    }
}

void session_perform(session *session, const action *action) {
    const view *view = session->settings.view;
    unsigned flags = action->row->flags;
    session->clock.last_action = session_run_time(session);
    // Work is for watching, so it brings the page back.
    bool takes_work = !view->has_own_runs || (view->takes_pair && session->setup.second_subject);
    if (flags & ACTION_GIVES_WORK && !takes_work && !session_is_cued(session)) {
        session_show(session, views[0]);
    }
    bool kept = offer_to_view(session, action);
    if (kept || flags & (ACTION_SETTING | ACTION_ON_PAGE)) {
        history_add(session, action);
    }
    if (!kept) {
        action->row->run(session, action);
    }
    session_sync(session);
}

static void call_by_name(session *session, const char *name, const char *argument,
                         void (*call)(struct session *, const action *)) {
    action action;
    char *error = action_bind(action_named(name), argument, &action);
    if (!error) {
        call(session, &action);
    }
    free(error);
}

void session_do(session *session, const char *name, const char *argument) {
    call_by_name(session, name, argument, session_perform);
}

void session_log(session *session, const char *name, const char *argument) {
    call_by_name(session, name, argument, history_add);
}

void session_sync(session *session) {
    if (!session->open.subject) {
        return;
    }
    if (view_refusal(session->settings.view, session)) {
        session->settings.view = views[0];
        session->settings.panel = 0;
    }
    if (subject_is_idle(session->open.subject) && !session->settings.view->has_own_runs) {
        opening_take_up(session);
    }
    slot_adjust(session);
    pending_look(session);
}

static bool is_repeating(const session *session) {
    return session->history.replaying || session->history.restoring;
}

static void toast(session *session, hue hue, const char *format, va_list arguments) {
    vsnprintf(session->toast.text, sizeof session->toast.text, format, arguments);
    session->toast.hue = hue;
    session->toast.until = is_repeating(session) ? 0 : ll_wall_now() + TOAST_TIME;
}

void session_say(session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    toast(session, HUE_GOOD, format, arguments);
    va_end(arguments);
}

void session_complain(session *session, const char *format, ...) {
    // It was said the first time, or it was true of no subject but the present one.
    if (is_repeating(session)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    toast(session, HUE_BAD, format, arguments);
    va_end(arguments);
    if (session->setup.err) {
        fprintf(session->setup.err, "looplab: %s\n", session->toast.text);
    }
    if (!session->setup.in_window) {
        session_fail(session, STATUS_FAILED);
    }
}

void session_fail(session *session, int status) {
    if (session->status == STATUS_DONE) {
        session->status = status;
    }
}

bool session_has_failed(const session *session) {
    return session->status != STATUS_DONE;
}

int session_status(session *session) {
    const subject *subject = session->open.subject;
    if (session->open.error && !(subject && subject->source)) {
        return STATUS_FAILED;
    }
    int of_subject = subject ? session_state(session).status : STATUS_DONE;
    return of_subject != STATUS_DONE ? of_subject : session->status;
}

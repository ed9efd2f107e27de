// A session's life, and the one door that every action goes through.
#include "app/session/session.h"

#include <stdarg.h>
#include <stdlib.h>

#include "app/session/saving.h"
#include "app/views/live/live.h"
#include "loop/memory.h"

enum { MOST_LOGGED = 500000 };

#define TOAST_TIME (4 * LL_SECOND)

settings session_first_settings(const session *session) {
    return (settings){.theme = &theme_dark,
                      .text_size = 1,
                      .work = 600 * LL_MS,
                      .slice = 5 * LL_MS,
                      .speed = 1,
                      .timeline_end = LL_NEVER,
                      .rules = session->setup.rules};
}

// The theme goes before the page, whose first task may ask for it or never end. The other options
// depend on what the page is.
static void perform_opening(session *session, bool before_page) {
    const cue_list *cues = session->setup.opening;
    for (size_t i = 0; cues && i < cues->count; i++) {
        if ((cues->items[i].action.row == action_named("theme")) == before_page) {
            session_perform(session, &cues->items[i].action);
        }
    }
}

session *session_create(const session_setup *setup, char **error) {
    session *session = ll_alloc(1, sizeof *session);
    session->setup = *setup;
    session->settings = session_first_settings(session);
    session->cue_time = LL_NEVER;
    session->pointer = NO_POINTER;
    session->fonts = fonts_create();
    session->page_fonts = fonts_create();
    session->saver = saver_create();
    session->marks = ll_alloc(session_stop_count(session), sizeof *session->marks);
    session->cursors[CURSOR_OPTIONS] =
        (cue_cursor){setup->cues, 0, setup->cues ? setup->cues->count : 0, 0};

    if (setup->rules == SCRIPT_NODE) {
        session_do(session, "rules", "node"); // for the log
    }
    perform_opening(session, true);
    session_do(session, setup->subject ? "script" : "demo", setup->subject);
    if (!session->page && !session->profile.record) {
        *error = session->script_error;
        session->script_error = NULL;
        session_destroy(session);
        return NULL;
    }
    perform_opening(session, false);
    session_enter_stop(session);
    return session;
}

void session_destroy(session *session) {
    saving_finish(session);
    session_close_page(session);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        if (session->view_states[i]) {
            views[i]->destroy(session->view_states[i]);
        }
    }
    saver_destroy(session->saver);
    if (session->profile.record) {
        ll_record_destroy(session->profile.record);
    }
    script_free(session->script);
    cue_list_free(&session->log);
    fonts_destroy(session->fonts);
    fonts_destroy(session->page_fonts);
    free(session->script_error);
    free(session->watched);
    free(session->marks);
    free(session);
}

static void log_action(session *session, const action *action) {
    cue_list *log = &session->log;
    session->log_overflowed |= log->count == MOST_LOGGED;
    if (!session->replaying && !session->log_overflowed) {
        ll_time latest = log->count ? log->items[log->count - 1].at : 0;
        cue_list_add(log, ll_time_max(latest, session->page_origin + session_action_time(session)),
                     action);
    }
}

void session_perform(session *session, const action *action) {
    const view *view = views[session->settings.view];
    session->last_action = session_run_time(session);
    bool kept = view->act &&
                view->act(session_view_state(session, session->settings.view), session, action);
    if (kept || action->row->flags & (ACTION_SETTING | ACTION_ON_PAGE)) {
        log_action(session, action);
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
    call_by_name(session, name, argument, log_action);
}

void session_point(session *session, pointer_event event) {
    const view *view = views[session->settings.view];
    event.at = session->pointer;
    bool covered = session->blank || session->shows_help;
    if (view->pointer && (!covered || event.kind == POINTER_RELEASE)) {
        view->pointer(session_view_state(session, session->settings.view), session, &event);
    }
    session->shows_help &= event.kind != POINTER_PRESS;
}

void session_sync(session *session) {
    if (view_refusal(session->settings.view, session)) {
        session->settings.view = VIEW_LIVE;
        session->settings.panel = 0;
    }
    page *page = session->page;
    if (!page) {
        return;
    }
    extent viewport = live_viewport(session);
    if (viewport.w != session->viewport.w || viewport.h != session->viewport.h ||
        session->page_theme != session->settings.theme) {
        session->viewport = viewport;
        session->page_theme = session->settings.theme;
        page_set_look(page, viewport, session->page_theme);
    }
    page_set_hidden(page, session->hidden || session->minimised);
    bool is_real = ll_clock_kind_of(page_clock(page)) == LL_CLOCK_REAL;
    if (session_runs_in_real_time(session) && !is_real) {
        ll_clock_release(page_clock(page), LL_CLOCK_REAL);
    } else if (!session_runs_in_real_time(session) && (is_real || session->paused)) {
        ll_clock_hold(page_clock(page));
    }
}

static void toast(session *session, hue hue, const char *format, va_list arguments) {
    vsnprintf(session->toast, sizeof session->toast, format, arguments);
    session->toast_hue = hue;
    session->toast_until = session->replaying ? 0 : ll_wall_now() + TOAST_TIME;
}

void session_say(session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    toast(session, HUE_GOOD, format, arguments);
    va_end(arguments);
}

void session_complain(session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    toast(session, HUE_BAD, format, arguments);
    va_end(arguments);
    if (session->setup.err) {
        fprintf(session->setup.err, "looplab: %s\n", session->toast);
    }
    if (!session->setup.in_window && session->status == STATUS_DONE) {
        session->status = STATUS_FAILED;
    }
}

int session_status(const session *session) {
    int of_page = session->page ? page_status(session->page) : STATUS_DONE;
    if (session->script_error && !session->script) {
        return STATUS_FAILED;
    }
    return of_page != STATUS_DONE ? of_page : session->status;
}

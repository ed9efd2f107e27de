// What a window does not wait for: a trial, a file that is being loaded, or what a view computes.
// It goes on drawing and taking keys. Only the cues wait, so that they meet what they would without
// a window.
#include "app/base/background.h"
#include "app/session/internal.h"

// Nearly everything arrives within this, and so is never mentioned.
#define NOTICE_DELAY (300 * LL_MS)
#define QUIT_PATIENCE (500 * LL_MS)

static bool has_picture_loaded(session *session, ll_time patience) {
    stop_content *stop = &session->settings.stop;
    if (!stop->has_picture) {
        return true;
    }
    if (!loaded_file_wait(session->slide_picture, patience)) {
        return false;
    }
    const char *error = loaded_file_error(session->slide_picture);
    if (error) {
        stop->has_picture = false;
        session_complain(session, "%s", error);
    }
    return true;
}

void pending_look(session *session) {
    ll_time patience = session_may_wait(session) ? LL_NEVER : 0;
    bool has_record = session_can(session, SUBJECT_RUNS) || session_settle(session, patience);
    bool is_loading = !has_picture_loaded(session, patience) || !has_record ||
                      session->open.trial || session->open.next_trace || session->stops.reload;
    if (!is_loading) {
        session->pending.loading_since = 0;
    } else if (!session->pending.loading_since) {
        session->pending.loading_since = ll_wall_now();
    }
}

bool session_is_pending(const session *session) {
    return session->pending.loading_since || session->pending.postponed.count > 0;
}

bool pending_holds_cues(const session *session) {
    return session->pending.loading_since || session->pending.holds_cues;
}

static void drop_postponed(session *session, const char *reason) {
    session_pending *pending = &session->pending;
    for (size_t i = 0; i < pending->postponed.count; i++) {
        const action *action = &pending->postponed.items[i].action;
        if (action_is(action, "shot") || action_is(action, "save-trace")) {
            session_complain(session, "nothing was saved: %s before it was ready", reason);
        }
    }
    cue_list_free(&pending->postponed);
    pending->holds_cues = false;
}

static void drop_if_view_was_left(session *session) {
    if (session->pending.view != session->settings.view) {
        drop_postponed(session, "the view was left");
        session->pending.view = session->settings.view;
    }
}

void session_postpone(session *session, const action *action) {
    drop_if_view_was_left(session);
    cue_list_add(&session->pending.postponed, 0, action);
    session->pending.holds_cues |= session_is_cued(session);
}

static void retry_postponed(session *session) {
    session_pending *pending = &session->pending;
    drop_if_view_was_left(session);
    cue_list due = pending->postponed;
    pending->postponed = (cue_list){0};
    for (size_t i = 0; i < due.count; i++) {
        if (pending->postponed.count > 0) {
            cue_list_add(&pending->postponed, 0, &due.items[i].action);
        } else {
            session_carry_out(session, &due.items[i].action);
            session_sync(session);
        }
    }
    pending->holds_cues &= pending->postponed.count > 0;
    cue_list_free(&due);
}

void pending_follow(session *session) {
    opening_follow(session);
    stops_follow_reload(session);
    pending_look(session);
    ll_time since = session->pending.loading_since;
    if (since && ll_wall_now() - since > NOTICE_DELAY) {
        session_say(session, "Loading…");
        session->toast.until = ll_wall_now() + NOTICE_DELAY / 2;
    }
    retry_postponed(session);
}

void session_finish_postponed(session *session) {
    ll_time give_up = ll_wall_now() + QUIT_PATIENCE;
    while (session->pending.postponed.count > 0 && doze(BACKGROUND_POLL_INTERVAL, give_up)) {
        pending_follow(session);
    }
    drop_postponed(session, "the window closed");
}

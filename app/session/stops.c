// The stops of a talk. Going back replays the log, on the virtual clock, up to where the stop was
// left.
#include "app/session/session.h"

size_t session_stop_count(const session *session) {
    return session->setup.talk ? session->setup.talk->count : 0;
}

void session_enter_stop(session *session) {
    if (session->stop < session_stop_count(session)) {
        const cue_list *cues = &session->setup.talk->stops[session->stop];
        ll_time origin =
            session->stop == 0 ? 0 : ll_time_min(session->cue_time, session_run_time(session));
        session->cursors[CURSOR_STOP] = (cue_cursor){cues, 0, cues->count, origin};
    }
}

// A speaker who moves on early skips the work, but the next stop may count on the settings.
static void finish_stop(session *session) {
    cue_cursor *cursor = &session->cursors[CURSOR_STOP];
    ll_time outer = session->cue_time;
    session->cue_time = session_run_time(session);
    while (cursor->next < cursor->end) {
        const action *action = &cursor->list->items[cursor->next++].action;
        if (action->row->flags & ACTION_SETTING) {
            session_perform(session, action);
        }
    }
    session->cue_time = outer;
}

void session_next_stop(session *session) {
    if (session->replaying) {
        session->queued_stops++;
    } else if (session->stop + 1 < session_stop_count(session)) {
        finish_stop(session);
        session->marks[session->stop++] =
            (stop_mark){session->log.count, session_play_time(session), session->paused};
        session->paused = false;
        session_enter_stop(session);
    }
}

static size_t last_opening(const cue_list *log) {
    size_t index = log->count - 1;
    while (index > 0 && !(log->items[index].action.row->flags & ACTION_OPENS_PAGE)) {
        index--;
    }
    return index;
}

// Restores the settings as they were when the page was last opened, and opens it.
static void reopen_page(session *session, size_t opening) {
    const cue *log = session->log.items;
    size_t subject = opening;
    while (subject > 0 && (log[subject].action.row->flags & (ACTION_SETTING | ACTION_OPENS_PAGE)) !=
                              (ACTION_SETTING | ACTION_OPENS_PAGE)) {
        subject--;
    }
    session->settings = session_first_settings(session);
    // The page starts with its rules and theme. The rest comes after it, since a view may need it.
    const action_row *theme_row = action_named("theme");
    for (size_t i = 0; i < opening; i++) {
        const action_row *row = log[i].action.row;
        if (row == theme_row || (row == action_named("rules") && i < subject)) {
            session_perform(session, &log[i].action);
        }
    }
    session_perform(session, &log[subject].action);
    for (size_t i = 0; i < opening; i++) {
        const action_row *row = log[i].action.row;
        if (row != theme_row &&
            (row->flags & (ACTION_SETTING | ACTION_OPENS_PAGE)) == ACTION_SETTING) {
            session_perform(session, &log[i].action);
        }
    }
}

void session_previous_stop(session *session) {
    if (session->queued_stops > 0) {
        session->queued_stops--;
        return;
    }
    if (session->stop == 0) {
        return;
    }
    ll_time run_time = session->replaying ? session->replay_end : session_run_time(session);
    stop_mark mark = session->marks[--session->stop];
    cue_list_truncate(&session->log, mark.logged);
    size_t opening = last_opening(&session->log);
    session->replaying = true;
    session->paused = false;
    reopen_page(session, opening);

    // On the window's own thread a replay would take as long as the first time, so it is skipped.
    session->page_origin =
        session->setup.shares_thread ? mark.play_time : session->log.items[opening].at;
    session->skew = run_time - mark.play_time;
    session->replay_end = run_time;
    session->cursors[CURSOR_REPLAY] =
        (cue_cursor){&session->log, opening + 1, session->log.count, session->skew};
    session->cursors[CURSOR_STOP] = (cue_cursor){0};
}

void session_end_replay(session *session) {
    // A stop in the step view was left from its last step.
    if (session->settings.view == VIEW_STEPS) {
        session_do(session, "step", "end");
    }
    session->replaying = false;
    session->paused = session->marks[session->stop].paused;
    session->cursors[CURSOR_REPLAY] = (cue_cursor){0};
    for (; session->queued_stops > 0; session->queued_stops--) {
        session_next_stop(session);
    }
    session_sync(session);
}

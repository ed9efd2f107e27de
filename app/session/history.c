// The log of actions, and restoring what it holds.
//
// Going back replays the log, on the virtual clock, up to where the stop was left. Going on first
// undoes what the speaker has improvised, so that each stop looks as it was rehearsed.
#include <assert.h>

#include "app/session/internal.h"

enum { MOST_LOGGED = 500000 };

bool session_is_replaying(const session *session) {
    return session->history.replaying;
}

const cue_list *session_history(const session *session, bool *is_whole) {
    *is_whole = !session->history.log_overflowed;
    return &session->history.log;
}

// ---- The log

static void append(session_history_state *history, ll_time at, const action *action,
                   bool is_planned) {
    cue_list *log = &history->log;
    history->log_overflowed |= log->count == MOST_LOGGED;
    if (!history->log_overflowed) {
        ll_time latest = log->count ? log->items[log->count - 1].at : 0;
        cue_list_add(log, ll_time_max(latest, at), action);
        log->items[log->count - 1].is_planned = is_planned;
    }
}

void history_add(session *session, const action *action) {
    session_history_state *history = &session->history;
    if (history->replaying) {
        return;
    }
    bool lasts = action->row->flags & ACTION_LASTS;
    if (!history->is_planned && !lasts) {
        history->improvised |= action->row->flags;
    }
    append(history, session->clock.subject_origin + clock_action_time(session), action,
           history->is_planned || lasts);
}

static unsigned flags_at(const cue_list *log, size_t index) {
    return log->items[index].action.row->flags;
}

// The last entry before `end` that has all those flags. The first subject's always has.
static size_t find_last(const cue_list *log, size_t end, unsigned flags, bool only_planned) {
    for (size_t i = end; i-- > 0;) {
        if ((flags_at(log, i) & flags) == flags && (log->items[i].is_planned || !only_planned)) {
            return i;
        }
    }
    assert(false);
    return 0;
}

static void perform_logged(session *session, size_t index) {
    // A copy, since performing it may move the log.
    action action = session->history.log.items[index].action;
    session_perform(session, &action);
}

void history_repeat_subject(session *session) {
    const cue_list *log = &session->history.log;
    perform_logged(session, find_last(log, log->count, NAMES_SUBJECT, false));
}

// ---- Replaying

// The subject has just been opened by the entry before `first`. Run time stands still meanwhile.
static void start_replay(session *session, size_t first, ll_time play_end, ll_time run_time) {
    const cue_list *log = &session->history.log;
    // A real engine, or a page on the window's own thread, would take as long as the first time.
    bool can_hurry = session_can(session, SUBJECT_VIRTUAL_TIME) && !session->setup.shares_thread;
    session->clock.subject_origin = can_hurry ? log->items[first - 1].at : play_end;
    session->clock.skew = run_time - play_end;
    session->clock.cursors[CURSOR_REPLAY] =
        (cue_cursor){log, first, log->count, session->clock.skew};
    session->clock.cursors[CURSOR_STOP] = (cue_cursor){0};
    session->history.replaying = true;
    session->history.replay_end = run_time;
    session_sync(session);
}

void session_continue_replay(session *session, ll_time patience) {
    if (session->history.replaying) {
        session_advance(session, session->history.replay_end, patience);
    }
}

void history_end_replay(session *session) {
    session_history_state *history = &session->history;
    const view *view = session->settings.view;
    if (view->replay_ended) {
        view->replay_ended(views_shown_state(session), session);
    }
    history->replaying = false;
    session->clock.cursors[CURSOR_REPLAY] = (cue_cursor){0};
    bool enters_stop = history->enters_stop;
    history->enters_stop = false;
    stops_end_replay(session, enters_stop);
    session_sync(session);
}

// ---- Going on

// A view that needed an earlier subject was left when that was.
static void repeat_setting(session *session, action action) {
    if (action_is(&action, "view") && action.text && view_refusal(views[action.choice], session)) {
        session_show(session, views[0]);
    } else if ((action.row->flags & (NAMES_SUBJECT | ACTION_LASTS)) == ACTION_SETTING) {
        session_perform(session, &action);
    }
}

// Gives the settings the values that the talk alone had given them by the entry `end`.
static void repeat_planned_settings(session *session, size_t end) {
    const cue_list *log = &session->history.log;
    size_t first = end;
    while (first > 0 && !(log->items[first - 1].is_planned &&
                          action_is(&log->items[first - 1].action, "defaults"))) {
        first--;
    }
    session_do(session, "defaults", NULL);
    for (size_t i = first; i < end; i++) {
        if (log->items[i].is_planned && !(flags_at(log, i) & ACTION_OF_STOP)) {
            repeat_setting(session, log->items[i].action);
        }
    }
}

// Logs again, as if from now on, what the talk did in those entries, and starts to replay it.
static void repeat_planned_actions(session *session, size_t opening, size_t end, ll_time left_at) {
    session_history_state *history = &session->history;
    size_t first = history->log.count;
    ll_time shift = history->log.items[first - 1].at - history->log.items[opening].at;
    for (size_t i = opening + 1; i < end; i++) {
        cue entry = history->log.items[i];
        bool is_for_the_room =
            entry.action.row->flags & ACTION_LASTS && entry.action.row->flags & ACTION_SETTING;
        if (entry.is_planned && !is_for_the_room) {
            append(history, entry.at + shift, &entry.action, true);
        }
    }
    start_replay(session, first, left_at + shift, left_at + session->clock.skew);
}

static bool talk_has_touched_page(const cue_list *log, size_t opening) {
    for (size_t i = opening + 1; i < log->count; i++) {
        if (log->items[i].is_planned && flags_at(log, i) & ACTION_ON_PAGE) {
            return true;
        }
    }
    return false;
}

// All of it is logged, so a saved run or a video shows what the room saw.
void history_undo_improvisation(session *session, bool needs_page) {
    session_history_state *history = &session->history;
    const cue_list *log = &history->log;
    size_t end = log->count;
    ll_time left_at = session_play_time(session);
    bool reopens = history->improvised & ACTION_OPENS_PAGE ||
                   (history->improvised & ACTION_ON_PAGE && needs_page);
    size_t opening = find_last(log, end, ACTION_OPENS_PAGE, true);
    bool replays = reopens && needs_page && talk_has_touched_page(log, opening);

    history->restoring = true;
    if (reopens) {
        perform_logged(session, find_last(log, end, NAMES_SUBJECT, true));
    }
    if (reopens || history->improvised & ACTION_SETTING) {
        repeat_planned_settings(session, replays ? opening : end);
        session_do(session, "clear", NULL); // or an earlier caption would count as this stop's
    }
    history->restoring = false;
    history->improvised = 0;
    if (replays && !history->log_overflowed) {
        repeat_planned_actions(session, opening, end, left_at);
    }
}

static bool is_for_next_subject(const action *action) {
    return action_is(action, "rules") || action_is(action, "engine");
}

void history_start_afresh(session *session, const cue_list *cues) {
    session_history_state *history = &session->history;
    cue_list all = {0};
    for (size_t i = 0; i < history->opening_count; i++) {
        if (!action_is(&history->log.items[i].action, "theme")) {
            cue_list_add(&all, 0, &history->log.items[i].action);
        }
    }
    for (size_t i = 0; i < cues->count; i++) {
        cue_list_add(&all, 0, &cues->items[i].action);
    }
    if (history->replaying) {
        session->clock.skew += history->replay_end - session_run_time(session);
    }
    history->replaying = session->clock.paused = false;
    session->clock.cursors[CURSOR_REPLAY] = session->clock.cursors[CURSOR_STOP] = (cue_cursor){0};

    history->restoring = true;
    session_do(session, "rules", "browser");
    session_do(session, "engine", "model");
    size_t subject = find_last(&all, all.count, NAMES_SUBJECT, false);
    for (size_t i = 0; i < all.count; i++) {
        bool lasts = flags_at(&all, i) & ACTION_LASTS && flags_at(&all, i) & ACTION_SETTING;
        if (lasts || (i == subject)) {
            session_perform(session, &all.items[i].action);
        }
    }
    session_do(session, "defaults", NULL);
    for (size_t i = 0; i < all.count; i++) {
        repeat_setting(session, all.items[i].action);
    }
    session_do(session, "clear", NULL);
    history->restoring = false;
    history->improvised = 0;
    cue_list_free(&all);
}

// ---- Going back

// Restores the settings as they were when the page was last opened, and opens it.
static void reopen_page(session *session, size_t opening) {
    const cue_list *log = &session->history.log;
    size_t subject = find_last(log, opening + 1, NAMES_SUBJECT, false);
    settings_restore(session, true);
    // The page starts with its rules, engine and theme. The rest comes after it, since a view may
    // need it.
    for (size_t i = 0; i < opening; i++) {
        const action *action = &log->items[i].action;
        if (action_is(action, "theme") || (is_for_next_subject(action) && i < subject)) {
            perform_logged(session, i);
        }
    }
    perform_logged(session, subject);
    for (size_t i = 0; i < opening; i++) {
        if ((flags_at(log, i) & NAMES_SUBJECT) == ACTION_SETTING &&
            !action_is(&log->items[i].action, "theme")) {
            perform_logged(session, i);
        }
    }
}

stop_mark history_mark(const session *session) {
    return (stop_mark){session->history.log.count, session_play_time(session),
                       session->clock.paused, session->history.improvised, true};
}

void history_return_to(session *session, stop_mark mark) {
    session_history_state *history = &session->history;
    ll_time run_time = history->replaying ? history->replay_end : session_run_time(session);
    cue_list_truncate(&history->log, mark.logged);
    history->improvised = mark.improvised;
    history->replaying = true;
    history->enters_stop = false;
    session->clock.paused = false;
    size_t opening = find_last(&history->log, history->log.count, ACTION_OPENS_PAGE, false);
    reopen_page(session, opening);
    start_replay(session, opening + 1, mark.play_time, run_time);
}

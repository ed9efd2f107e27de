// The log of actions, and the stops of a talk.
//
// Going back replays the log, on the virtual clock, up to where the stop was left. Going on first
// undoes what the speaker has improvised, so that each stop looks as it was rehearsed.
#include <assert.h>

#include "app/session/internal.h"

enum { MOST_LOGGED = 500000 };
enum { NAMES_SUBJECT = ACTION_SETTING | ACTION_OPENS_PAGE };

size_t session_stop(const session *session) {
    return session->history.stop;
}

size_t session_stop_count(const session *session) {
    return session->setup.talk ? session->setup.talk->count : 0;
}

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
    // A real engine's past cannot be restored, so its stop is given again.
    if (history->enters_stop || session_is_real(session)) {
        history->enters_stop = false;
        history_enter_stop(session);
    } else {
        session->clock.paused = history->marks[history->stop].paused;
    }
    while (history->queued_stops > 0 && !history->replaying) {
        history->queued_stops--;
        session_next_stop(session);
    }
    session_sync(session);
}

// ---- Going on

void history_enter_stop(session *session) {
    size_t stop = session->history.stop;
    if (stop < session_stop_count(session)) {
        const cue_list *cues = &session->setup.talk->stops[stop];
        ll_time now = ll_time_min(session->clock.cue_time, session_run_time(session));
        session->clock.cursors[CURSOR_STOP] = (cue_cursor){cues, 0, cues->count, stop ? now : 0};
    }
}

// A speaker who moves on early skips the work, but the next stop may count on the settings.
static void finish_stop(session *session) {
    cue_cursor *cursor = &session->clock.cursors[CURSOR_STOP];
    while (cursor->next < cursor->end) {
        const action *action = &cursor->list->items[cursor->next++].action;
        if (action->row->flags & ACTION_SETTING) {
            session_perform(session, action);
        }
    }
}

static bool opens_page_at_once(const cue_list *stop) {
    for (size_t i = 0; i < stop->count && stop->items[i].at == 0; i++) {
        if (flags_at(stop, i) & ACTION_OPENS_PAGE) {
            return true;
        }
    }
    return false;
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
        const action *action = &log->items[i].action;
        bool is_setting = (action->row->flags & (NAMES_SUBJECT | ACTION_LASTS)) == ACTION_SETTING;
        // A view that needed an earlier subject was left when that was.
        if (action_is(action, "view") && action->text && log->items[i].is_planned &&
            view_refusal(views[action->choice], session)) {
            session_show(session, views[0]);
        } else if (is_setting && log->items[i].is_planned) {
            perform_logged(session, i);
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
    history->enters_stop = true;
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
static void undo_improvisation(session *session, const cue_list *next_stop) {
    session_history_state *history = &session->history;
    const cue_list *log = &history->log;
    size_t end = log->count;
    ll_time left_at = session_play_time(session);
    bool needs_page = !opens_page_at_once(next_stop);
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
    }
    history->restoring = false;
    if (replays && !history->log_overflowed) {
        repeat_planned_actions(session, opening, end, left_at);
    }
}

void session_next_stop(session *session) {
    session_history_state *history = &session->history;
    if (history->replaying) {
        history->queued_stops++;
        return;
    }
    if (history->stop + 1 >= session_stop_count(session)) {
        return;
    }
    ll_time cue_time = session->clock.cue_time;
    bool was_planned = history->is_planned;
    session->clock.cue_time = session_run_time(session);
    history->is_planned = true;

    finish_stop(session);
    history->marks[history->stop++] = (stop_mark){history->log.count, session_play_time(session),
                                                  session->clock.paused, history->improvised};
    session->clock.paused = false;
    undo_improvisation(session, &session->setup.talk->stops[history->stop]);
    history->improvised = 0;

    session->clock.cue_time = cue_time;
    history->is_planned = was_planned;
    if (!history->replaying) {
        history_enter_stop(session);
    }
    session_sync(session);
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
        bool is_for_next_subject = action_is(action, "rules") || action_is(action, "engine");
        if (action_is(action, "theme") || (is_for_next_subject && i < subject)) {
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

void session_previous_stop(session *session) {
    session_history_state *history = &session->history;
    if (history->queued_stops > 0) {
        history->queued_stops--;
        return;
    }
    if (history->stop == 0) {
        return;
    }
    ll_time run_time = history->replaying ? history->replay_end : session_run_time(session);
    stop_mark mark = history->marks[--history->stop];
    cue_list_truncate(&history->log, mark.logged);
    history->improvised = mark.improvised;
    history->replaying = true;
    history->enters_stop = false;
    session->clock.paused = false;
    size_t opening = find_last(&history->log, history->log.count, ACTION_OPENS_PAGE, false);
    reopen_page(session, opening);
    start_replay(session, opening + 1, mark.play_time, run_time);
}

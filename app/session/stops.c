// Moving through the stops of a talk. A `wait` in a cue file makes a stop too, which continues the
// one before it.
#include <string.h>

#include "app/session/internal.h"

size_t session_stop(const session *session) {
    return session->stops.present - session->stops.first;
}

size_t session_stop_count(const session *session) {
    return session->stops.end - session->stops.first;
}

static bool has_flags_at_once(const cue_list *stop, unsigned flags) {
    for (size_t i = 0; i < stop->count && stop->items[i].at == 0; i++) {
        if ((stop->items[i].action.row->flags & flags) == flags) {
            return true;
        }
    }
    return false;
}

static bool does_something_to_page(const cue_list *stop) {
    for (size_t i = 0; i < stop->count; i++) {
        if (stop->items[i].action.row->flags & (ACTION_ON_PAGE | ACTION_OPENS_PAGE)) {
            return true;
        }
    }
    return false;
}

void stops_enter(session *session) {
    const session_stops *stops = &session->stops;
    if (stops->present < stops->end) {
        const cue_list *cues = &stops->talk->stops[stops->present];
        ll_time now = ll_time_min(session->clock.cue_time, session_run_time(session));
        session->clock.cursors[CURSOR_STOP] =
            (cue_cursor){cues, 0, cues->count, session->clock.started ? now : 0};
    }
}

// What is done between these two is the talk's own doing, and is done at one instant.
typedef struct {
    ll_time cue_time;
    bool is_planned;
} outer_action;

static outer_action begin_planned(session *session) {
    outer_action outer = {session->clock.cue_time, session->history.is_planned};
    session->clock.cue_time = session_run_time(session);
    session->history.is_planned = true;
    return outer;
}

static void end_planned(session *session, outer_action outer) {
    session->clock.cue_time = outer.cue_time;
    session->history.is_planned = outer.is_planned;
    session->history.enters_stop = session->history.replaying;
    if (!session->history.replaying) {
        stops_enter(session);
    }
    session_sync(session);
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

void session_next_stop(session *session) {
    session_stops *stops = &session->stops;
    if (session->history.replaying) {
        stops->queued++;
        return;
    }
    if (stops->present + 1 >= stops->end) {
        return;
    }
    outer_action outer = begin_planned(session);
    finish_stop(session);
    stops->marks[stops->present++] = history_mark(session);
    const cue_list *next = &stops->talk->stops[stops->present];
    if (talk_continues(stops->talk, stops->present)) {
        session->clock.paused &= !does_something_to_page(next);
    } else {
        session->clock.paused = false;
        session_do(session, "clear", NULL);
        history_undo_improvisation(session, !has_flags_at_once(next, ACTION_OPENS_PAGE));
    }
    end_planned(session, outer);
}

void session_previous_stop(session *session) {
    session_stops *stops = &session->stops;
    if (stops->queued > 0) {
        stops->queued--;
    } else if (stops->present > stops->first && stops->marks[stops->present - 1].is_set) {
        history_return_to(session, stops->marks[--stops->present]);
    } else if (stops->present > stops->first) {
        stops_go_to(session, stops->present - 1);
    }
}

void stops_end_replay(session *session, bool enters_stop) {
    session_stops *stops = &session->stops;
    if (!enters_stop) {
        session->clock.paused = stops->marks[stops->present].paused && !session_is_real(session);
    }
    // A real engine's past cannot be restored, so its stop is given again.
    if (enters_stop || session_is_real(session)) {
        stops_enter(session);
    }
    while (stops->queued > 0 && !session->history.replaying) {
        stops->queued--;
        session_next_stop(session);
    }
}

void stops_go_to(session *session, size_t stop) {
    session_stops *stops = &session->stops;
    const talk *talk = stops->talk;
    stop = talk_head(talk, stop);
    cue_list earlier = {0};
    for (size_t i = 0; i < stop; i++) {
        for (size_t k = 0; k < talk->stops[i].count; k++) {
            const action *action = &talk->stops[i].items[k].action;
            if (!(action->row->flags & ACTION_OF_STOP)) {
                cue_list_add(&earlier, 0, action);
            }
        }
    }
    outer_action outer = begin_planned(session);
    history_start_afresh(session, &earlier);
    cue_list_free(&earlier);
    memset(stops->marks, 0, talk->count * sizeof *stops->marks);
    stops->present = stop;
    stops->queued = 0;
    end_planned(session, outer);
}

void stops_play_again(session *session) {
    session_stops *stops = &session->stops;
    if (session_stop_count(session) == 0) {
        return;
    }
    size_t head = talk_head(stops->talk, stops->present);
    // A stop that builds on the page of the one before gets that page back.
    if (head > stops->first && stops->marks[head - 1].is_set &&
        !has_flags_at_once(&stops->talk->stops[head], ACTION_OPENS_PAGE)) {
        stops->present = head - 1;
        history_return_to(session, stops->marks[stops->present]);
        stops->queued = 1;
    } else {
        stops_go_to(session, head);
    }
}

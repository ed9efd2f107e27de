// Moves a session through time, performing each cue when it is due.
#include "app/base/background.h"
#include "app/session/internal.h"

void session_start_clock(session *session) {
    session->clock.started = true;
    session_sync(session);
}

void session_stop_clock(session *session) {
    session->clock.started = false;
    session_sync(session);
}

bool session_is_paused(const session *session) {
    return session->clock.paused;
}

void session_set_paused(session *session, bool paused) {
    session->clock.paused = paused;
    session_sync(session);
}

static bool subject_runs(const session *session) {
    return session->open.subject && session_can(session, SUBJECT_RUNS);
}

bool session_runs_in_real_time(const session *session) {
    if (!session->clock.started || session->clock.paused || !subject_runs(session)) {
        return false;
    }
    if (session_is_real(session)) {
        return true;
    }
    return session->setup.clock == LL_CLOCK_REAL && session->settings.speed == 1 &&
           (!session->history.replaying || session->setup.shares_thread);
}

ll_time session_play_time(const session *session) {
    return session->clock.subject_origin + (subject_runs(session) ? session_state(session).now : 0);
}

ll_time session_run_time(const session *session) {
    return session_play_time(session) + session->clock.skew;
}

ll_time session_subject_origin(const session *session) {
    return session->clock.subject_origin + session->clock.skew;
}

ll_time session_last_action(const session *session) {
    return session->clock.last_action;
}

bool session_is_cued(const session *session) {
    return session->clock.cue_time != LL_NEVER;
}

ll_time clock_action_time(const session *session) {
    ll_time run_time = ll_time_min(session->clock.cue_time, session_run_time(session));
    return ll_time_max(0, run_time - session_subject_origin(session));
}

// ---- Cues

static ll_time next_time(const cue_cursor *cursor) {
    if (cursor->next == cursor->end) {
        return LL_NEVER;
    }
    return cursor->origin + cursor->list->items[cursor->next].at;
}

// During a replay the other cues wait.
static size_t next_cursor(const session *session) {
    const cue_cursor *cursors = session->clock.cursors;
    size_t first = CURSOR_REPLAY;
    for (size_t i = first + 1; i < CURSOR_COUNT && !session->history.replaying; i++) {
        if (next_time(&cursors[i]) < next_time(&cursors[first])) {
            first = i;
        }
    }
    return first;
}

ll_time session_next_cue(const session *session) {
    if (pending_holds_cues(session) && session_runs_in_real_time(session)) {
        return LL_NEVER;
    }
    ll_time cue = next_time(&session->clock.cursors[next_cursor(session)]);
    return session->history.replaying ? ll_time_min(cue, session->history.replay_end) : cue;
}

static bool let_time_pass(session *session, ll_time until, ll_time patience) {
    subject *subject = session->open.subject;
    if (subject_runs(session) && !session->clock.paused) {
        ll_time on_its_clock = until == LL_NEVER ? until : until - session_subject_origin(session);
        return subject->type->advance(subject, on_its_clock, patience);
    }
    if (until != LL_NEVER) {
        session->clock.skew += ll_time_max(0, until - session_run_time(session));
    }
    return true;
}

static void perform_next_cue(session *session, ll_time at) {
    size_t source = next_cursor(session);
    cue_cursor *cursor = &session->clock.cursors[source];
    if (next_time(cursor) > at) {
        history_end_replay(session);
        return;
    }
    // Performing it may move the log that it lies in.
    action action = cursor->list->items[cursor->next++].action;
    if (source == CURSOR_REPLAY && session_is_real(session) && action.row->flags & ACTION_ON_PAGE) {
        return;
    }
    session->clock.cue_time = at;
    session->history.is_planned = source == CURSOR_STOP;
    session_perform(session, &action);
    session->history.is_planned = false;
    session->clock.cue_time = LL_NEVER;
}

// Time that is not real stands still meanwhile, so that nothing depends on how long it takes.
static bool await_pending(session *session, ll_time give_up) {
    while (pending_holds_cues(session) && !session_runs_in_real_time(session)) {
        if (!doze(BACKGROUND_POLL_INTERVAL, give_up)) {
            return false;
        }
        pending_follow(session);
    }
    return true;
}

bool session_advance(session *session, ll_time until, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    pending_follow(session);
    while (await_pending(session, give_up)) {
        ll_time cue = session_next_cue(session);
        if (!let_time_pass(session, ll_time_min(cue, until),
                           ll_time_max(0, give_up - ll_wall_now()))) {
            return false;
        }
        if (cue > until || cue == LL_NEVER || session->window.quit) {
            return true;
        }
        perform_next_cue(session, cue);
    }
    return false;
}

// False if it comes to a cue that opens a page.
static bool visit_cursor(cue_cursor cursor, ll_time subject_origin, cue_visitor *visit,
                         void *context) {
    for (; cursor.next < cursor.end; cursor.next++) {
        const action *action = &cursor.list->items[cursor.next].action;
        if (action->row->flags & ACTION_OPENS_PAGE) {
            return false;
        }
        if (visit) {
            visit(context, next_time(&cursor) - subject_origin, action);
        }
    }
    return true;
}

bool session_visit_cues(const session *session, cue_visitor *visit, void *context) {
    const cue_list *log = &session->history.log;
    cue_cursor done = {log, log->count, log->count, session->clock.skew};
    while (done.next > 0 && !(log->items[done.next - 1].action.row->flags & ACTION_OPENS_PAGE)) {
        done.next--;
    }
    ll_time origin = session_subject_origin(session);
    bool stays = visit_cursor(done, origin, visit, context);
    for (size_t i = CURSOR_STOP; i < CURSOR_COUNT; i++) {
        stays &= visit_cursor(session->clock.cursors[i], origin, visit, context);
    }
    return stays;
}

// Moves a session through time, performing each cue when it is due.
#include "app/session/session.h"

void session_start_clock(session *session) {
    session->clock_started = true;
    session_sync(session);
}

ll_time session_play_time(const session *session) {
    return session->page_origin + (session->page ? ll_clock_now(page_clock(session->page)) : 0);
}

ll_time session_run_time(const session *session) {
    return session_play_time(session) + session->skew;
}

ll_time session_action_time(const session *session) {
    ll_time run_time = ll_time_min(session->cue_time, session_run_time(session));
    return ll_time_max(0, run_time - session->skew - session->page_origin);
}

bool session_runs_in_real_time(const session *session) {
    return session->setup.clock == LL_CLOCK_REAL && session->clock_started && session->page &&
           !session->paused && session->settings.speed == 1 &&
           (!session->replaying || session->setup.shares_thread);
}

static ll_time next_time(const cue_cursor *cursor) {
    return cursor->next < cursor->end ? cursor->origin + cursor->list->items[cursor->next].at
                                      : LL_NEVER;
}

static size_t next_cursor(const session *session) {
    size_t first = 0;
    for (size_t i = 1; i < CURSOR_COUNT && !session->replaying; i++) {
        first = next_time(&session->cursors[i]) < next_time(&session->cursors[first]) ? i : first;
    }
    return first;
}

ll_time session_next_cue(const session *session) {
    ll_time cue = next_time(&session->cursors[next_cursor(session)]);
    return ll_time_min(cue, session->replaying ? session->replay_end : LL_NEVER);
}

static bool let_time_pass(session *session, ll_time until, ll_time patience) {
    if (session->page && !session->paused) {
        ll_time on_page = until == LL_NEVER ? until : until - session->skew - session->page_origin;
        return ll_clock_advance(page_clock(session->page), on_page, patience);
    }
    if (until != LL_NEVER) {
        session->skew += ll_time_max(0, until - session_run_time(session));
    }
    return true;
}

static void perform_next_cue(session *session, ll_time at) {
    cue_cursor *cursor = &session->cursors[next_cursor(session)];
    if (next_time(cursor) > at) {
        session_end_replay(session);
        return;
    }
    // Performing it may move the log that it lies in.
    action action = cursor->list->items[cursor->next++].action;
    session->cue_time = at;
    session_perform(session, &action);
    session->cue_time = LL_NEVER;
}

bool session_advance(session *session, ll_time until, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    for (;;) {
        ll_time cue = session_next_cue(session);
        if (!let_time_pass(session, ll_time_min(cue, until),
                           ll_time_max(0, give_up - ll_wall_now()))) {
            return false;
        }
        if (cue > until || cue == LL_NEVER || session->quit) {
            return true;
        }
        perform_next_cue(session, cue);
    }
}

#include "app/window/refresh.h"

#include "loop/metrics.h"

static void adopt_rate(refresh *refresh, int rate, double *hz) {
    refresh->rate = rate;
    refresh->interval = LL_SECOND / (rate > 0 ? rate : 60);
    if (refresh->sets_page_rate && rate > 0) {
        *hz = rate;
    }
}

// Waiting for a display that is slower than the page would make the page miss its vsyncs.
static bool wants_vsync(const refresh *refresh, double hz) {
    return refresh->rate >= hz - 0.5;
}

void refresh_start(refresh *refresh, screen *screen, session_setup *setup) {
    adopt_rate(refresh, screen_refresh_rate(screen), &setup->hz);
    screen_connect(screen, wants_vsync(refresh, setup->hz));
}

static bool is_untouched_demo(session *session) {
    ll_metrics metrics = ll_record_metrics(session_record(session), session_state(session).now);
    return !session_subject(session)->name && !session_is_paused(session) &&
           !session_is_replaying(session) && metrics.works == 0 && metrics.interactions == 0;
}

// A page keeps its rate, so that its figures mean one thing. What is on show is never thrown away.
static void offer_new_rate(session *session) {
    if (is_untouched_demo(session)) {
        session_do(session, "reset", NULL);
        session_say(session, "The page now refreshes at this display's %g Hz",
                    session_window(session)->hz);
    } else {
        session_say(session,
                    "This display refreshes at %g Hz, and after Backspace the page will too",
                    session_window(session)->hz);
    }
}

void refresh_follow(refresh *refresh, screen *screen, session *session) {
    int rate = screen_refresh_rate(screen);
    if (rate != refresh->rate) {
        adopt_rate(refresh, rate, &session_window(session)->hz);
        refresh->pacer = (pacer){0};
        if (session_subject(session)->display &&
            session_state(session).hz != session_window(session)->hz) {
            offer_new_rate(session);
        }
    }
    double hz = session_can(session, SUBJECT_RUNS) ? session_state(session).hz
                                                   : session_window(session)->hz;
    if (wants_vsync(refresh, hz) != screen->wants_vsync) {
        screen_reconnect(screen, !screen->wants_vsync);
    }
    double refreshes = rate / hz;
    bool can_lock = screen->wants_vsync && fabs(refreshes - round(refreshes)) < 0.01;
    refresh->pacer.refresh = can_lock ? refresh->interval : 0;
}

void refresh_note_present(refresh *refresh, session *session, ll_time began) {
    if (pacer_saw_refresh(&refresh->pacer, began, ll_wall_now()) &&
        session_runs_in_real_time(session) && session_subject(session)->display) {
        ll_display_align(session_subject(session)->display, session_state(session).now,
                         refresh->interval * 2 / 5);
    }
}

#include "app/views/live/range.h"
#include "app/session/slow_motion.h"
#include "loop/metrics.h"

#define USUAL_SPAN (2 * LL_SECOND)
// Of a live page. The record keeps at least a minute, and usually far more.
#define LONGEST_SPAN (600 * LL_SECOND)
#define LONGEST_STILL (60 * LL_SECOND)

static ll_time last_busy(session *session, ll_time now) {
    ll_time last = 0;
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(session_record(session), i)); i++) {
        last = ll_time_max(last, ll_track_last_busy(track, now));
    }
    return last;
}

// A script that has gone quiet does not scroll out of sight.
static ll_time present_edge(session *session, ll_time now) {
    if (!session_subject(session)->name || !session_can(session, SUBJECT_RUNS)) {
        return now;
    }
    ll_time last = last_busy(session, now);
    // A frame is presented at the vsync after the work for it.
    ll_time vsync = ll_record_metrics(session_record(session), now).presented
                        ? (ll_time)((double)LL_SECOND / session_state(session).hz)
                        : 0;
    return ll_time_min(now, last + vsync + ll_time_min(last / 16, USUAL_SPAN / 4));
}

static ll_time usual_span(session *session, ll_time edge) {
    // In slow motion, what scrolls by in a few seconds.
    double slowness =
        fmin(1, session_settings(session)->speed * (slow_motion_goes_by_phase(session) ? 1 : 2.5));
    ll_time span = (ll_time)((double)USUAL_SPAN * slowness);
    if (!session_can(session, SUBJECT_RUNS)) {
        span = edge;
    } else if (session_setup_of(session)->is_still && session_stop_count(session) < 2 &&
               slowness == 1) {
        span = ll_time_min(edge, LONGEST_STILL);
    } else if (session_is_done(session)) {
        span = ll_time_min(edge, span);
    }
    return ll_time_max(span, LIVE_SHORTEST_SPAN);
}

ll_range live_range(session *session) {
    const settings *settings = session_settings(session);
    ll_time now = session_state(session).now;
    ll_time edge = present_edge(session, now);
    ll_time span = settings->timeline_span ? settings->timeline_span : usual_span(session, edge);
    ll_time end =
        ll_time_max(span, settings->timeline_end == LL_NEVER ? edge : settings->timeline_end);
    return (ll_range){end - span, end, now, 0};
}

static void show(session *session, ll_time span, ll_time end, ll_time now) {
    session_settings(session)->timeline_span = span;
    bool follows = end >= now && session_can(session, SUBJECT_RUNS) && !session_is_paused(session);
    session_settings(session)->timeline_end =
        follows ? LL_NEVER : ll_time_max(span, ll_time_min(end, now));
}

void live_zoom(session *session, double factor, double anchor) {
    ll_range range = live_range(session);
    double old = (double)(range.to - range.from);
    ll_time longest = session_can(session, SUBJECT_RUNS)
                          ? ll_time_min(LONGEST_SPAN, ll_time_max(range.now, USUAL_SPAN))
                          : range.now;
    ll_time span = ll_time_max(LIVE_SHORTEST_SPAN, ll_time_min((ll_time)(old * factor), longest));
    bool follows = session_settings(session)->timeline_end == LL_NEVER &&
                   session_can(session, SUBJECT_RUNS) && !session_is_paused(session);
    // Early in a run the right part is still empty, and is not what anyone wants to see closer.
    double pivot = fmin((double)range.from + old * anchor, (double)range.now);
    show(session, span, follows ? LL_NEVER : (ll_time)(pivot + (double)span * (1 - anchor)),
         range.now);
}

void live_pan(session *session, double share) {
    ll_range range = live_range(session);
    ll_time span = range.to - range.from;
    show(session, span, range.to + (ll_time)((double)span * share), range.now);
}

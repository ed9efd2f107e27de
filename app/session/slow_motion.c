#include "app/session/slow_motion.h"

#include <string.h>

#include "app/session/internal.h"
#include "loop/memory.h"
#include "render/draw/hash.h"

#define FASTEST_BY_PHASE 0.01
#define WAIT (600 * LL_MS)
// Shorter than any phase that takes time at all.
#define STRIDE LL_US

// For the phases of each name in one refresh interval, or a flood of tasks would stop the clock for
// good.
enum { MOST_WAITS = 3 };

bool slow_motion_goes_by_phase(const session *session) {
    return session_can(session, SUBJECT_VIRTUAL_TIME) && session->settings.view->is_live &&
           session->settings.speed <= FASTEST_BY_PHASE;
}

static bool meets_new_phase(slow_motion *self, const session *session) {
    ll_track *track = ll_record_main_track(session_record(session));
    ll_span open[LL_TRACK_DEPTH];
    size_t depth = track ? ll_track_open_spans(track, session_state(session).now, open) : 0;
    if (depth == 0) {
        return false;
    }
    // A task that goes on after its microtasks is no new phase.
    const ll_span *phase = &open[depth - 1];
    ll_time start = session->clock.subject_origin + phase->start;
    bool is_young = phase->busy <= 2 * STRIDE;
    if (!is_young || (start == self->phase_start && phase->kind == self->phase_kind)) {
        return false;
    }
    self->phase_start = start;
    self->phase_kind = phase->kind;
    int64_t interval = (int64_t)((double)(start + STRIDE) * session_state(session).hz / LL_SECOND);
    if (interval != self->interval) {
        self->interval = interval;
        memset(self->waits, 0, sizeof self->waits);
    }
    const char *name = phase->name ? phase->name : "";
    size_t place = hash_bytes(phase->kind, name, strlen(name)) % LL_COUNT(self->waits);
    bool waits = self->waits[place] < MOST_WAITS;
    self->waits[place] += waits;
    return waits;
}

static bool creeps(const session *session) {
    return slow_motion_goes_by_phase(session) && !session->clock.paused && !session->window.quit;
}

void slow_motion_pass(slow_motion *self, session *session, ll_time elapsed, ll_time until,
                      ll_time patience) {
    double speed = session->clock.paused ? 1 : session->settings.speed;
    until = ll_time_min(until, session_run_time(session) + (ll_time)((double)elapsed * speed));
    if (!creeps(session)) {
        session_advance(session, until, patience);
        return;
    }
    if (self->wait > 0) {
        self->wait -= elapsed;
        session_advance(session, session_run_time(session), patience); // for cues that are due
        return;
    }
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    while (self->wait <= 0 && creeps(session) && session_run_time(session) < until &&
           session_advance(session, ll_time_min(until, session_run_time(session) + STRIDE),
                           ll_time_max(0, give_up - ll_wall_now()))) {
        self->wait = creeps(session) && meets_new_phase(self, session) ? WAIT : 0;
    }
}

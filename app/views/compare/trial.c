#include "app/views/compare/trial.h"

#include <assert.h>
#include <stdlib.h>

#include "app/session/work.h"
#include "loop/memory.h"

#define STRIDE (100 * LL_MS)

void trial_add_cue(trial *trial, ll_time at, const char *name, const char *argument) {
    action action;
    char *error = action_bind(action_named(name), argument, &action);
    assert(!error);
    cue_list_add(&trial->cues, at, &action);
    free(error);
}

static void start(trial *trial, session *parent) {
    session_setup setup = *session_setup_of(parent);
    setup.subject = trial->subject;
    setup.second_subject = NULL;
    setup.engine = session_settings(parent)->engine;
    setup.rules = trial->subject ? session_settings(parent)->rules : SCRIPT_BROWSER;
    setup.clock = LL_CLOCK_VIRTUAL;
    setup.hz = session_window(parent)->hz;
    setup.single_thread = setup.shares_thread = setup.unattended = setup.is_seen = false;
    setup.is_nested = true;
    setup.out = NULL;
    setup.opening = NULL;
    setup.talk = NULL;
    setup.cues = &trial->cues;
    trial->session = session_create(&setup, &trial->error);
    if (trial->session) {
        session_start_clock(trial->session);
    }
    trial->has_ended = trial->is_finished = !trial->session;
}

static bool is_in_task(session *session) {
    ll_span open[LL_TRACK_DEPTH];
    ll_track *track = ll_record_main_track(session_record(session));
    return track && ll_track_open_spans(track, session_state(session).now, open) > 0 &&
           open[0].busy > LL_LONG_TASK;
}

static bool has_run_enough(const trial *trial) {
    session *session = trial->session;
    ll_time now = session_run_time(session);
    if (!session_can(session, SUBJECT_RUNS) || session_state(session).trouble) {
        return true;
    }
    if (trial->duration != LL_NEVER) {
        return now > trial->duration;
    }
    if (session_next_cue(session) != LL_NEVER) {
        return false;
    }
    work_state work = session_work(session);
    ll_time rest = now - work.last_end;
    if (work.busy || is_in_task(session)) {
        return now - session_last_action(session) >
               (work.endless ? trial->aftermath : trial->longest);
    }
    return rest > trial->aftermath || (rest >= STRIDE && session_is_done(session));
}

static bool go_on(trial *trial, ll_time give_up) {
    session *session = trial->session;
    while (!trial->has_ended) {
        if (!session_advance(session, trial->until, ll_time_max(0, give_up - ll_wall_now()))) {
            return false;
        }
        trial->has_ended = has_run_enough(trial);
        // Long runs take longer strides.
        trial->until += STRIDE + trial->until / 64;
        trial->until = ll_time_min(trial->until, ll_time_after(trial->duration, 1));
    }
    session_set_paused(session, true);
    if (!session_settle(session, ll_time_max(0, give_up - ll_wall_now()))) {
        return false;
    }
    subject *subject = session_subject(session);
    if (subject->type->finish) {
        subject->type->finish(subject);
    }
    const char *trouble = session_state(session).trouble;
    trial->error = ll_strdup_or_null(trouble);
    trial->is_finished = true;
    return true;
}

bool trials_run(trial *trials, size_t count, session *parent, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    for (trial *trial = trials; trial < trials + count; trial++) {
        if (!trial->session && !trial->is_finished) {
            if (ll_wall_now() > give_up) {
                return false;
            }
            start(trial, parent);
        }
        if (!trial->is_finished && !go_on(trial, give_up)) {
            return false;
        }
    }
    return true;
}

void trials_free(trial *trials, size_t count) {
    for (trial *trial = trials; trial < trials + count; trial++) {
        if (trial->session) {
            session_destroy(trial->session);
        }
        cue_list_free(&trial->cues);
        free(trial->error);
        memset(trial, 0, sizeof *trial);
    }
}

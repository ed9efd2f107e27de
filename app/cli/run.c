#include "app/cli/run.h"

#include <stdlib.h>

#include "app/base/file_name.h"
#include "app/cli/outputs.h"
#include "app/export/video.h"
#include "app/session/slow_motion.h"
#include "app/session/stats.h"

// The demo never rests, so it runs on for this long after its last action is done.
#define AFTERMATH LL_SECOND
// Work without end, which nothing is going to stop, is given this long.
#define ENDLESS_LIMIT (10 * LL_SECOND)
#define POLL_STEP (100 * LL_MS)

typedef struct {
    const options *options;
    session *session;
    video *video;
    draw_list list;
    double frame_time; // in run time, of the video's last frame
    slow_motion slow_motion;
    ll_time view_limit; // on the page's clock
    bool failed, met_view_limit;
} driver;

// The user's script or page comes to rest by itself, which the demo never does.
static bool is_users_own(session *session) {
    return session_subject(session)->name && session_can(session, SUBJECT_RUNS);
}

static bool add_frame(driver *d) {
    session_draw(d->session, &d->list, true);
    d->failed = !video_add(d->video, &d->list);
    return !d->failed;
}

// The page goes no further than the view can show. Cues and a video may, so it is only paused
// there.
static void move_to(driver *d, ll_time until) {
    session *session = d->session;
    ll_time limit = ll_time_after(d->view_limit, session_subject_origin(session));
    if (limit < until && !session_is_paused(session)) {
        session_advance(session, limit, LL_NEVER);
        session_set_paused(session, true);
        d->met_view_limit = true;
    }
    session_advance(session, until, LL_NEVER);
}

// A video takes a frame just after each vsync, or more often in slow motion. False if the next one
// does not come by then.
static bool move_to_next_frame(driver *d, ll_time until) {
    session *session = d->session;
    double interval = (double)LL_SECOND / session_window(session)->hz;
    if (slow_motion_goes_by_phase(session) && !session_is_paused(session)) {
        slow_motion_pass(&d->slow_motion, session, llround(interval), until, LL_NEVER);
        d->frame_time = (double)session_run_time(session);
        return session_run_time(session) < until;
    }
    double next = d->frame_time +
                  interval * (session_is_paused(session) ? 1 : session_settings(session)->speed);
    if (llround(next) + 1 > until) {
        return false;
    }
    d->frame_time = next;
    move_to(d, llround(next) + 1);
    return true;
}

static void advance(driver *d, ll_time until) {
    while (d->video && !d->failed && !session_window(d->session)->quit &&
           move_to_next_frame(d, until)) {
        add_frame(d);
    }
    if (!d->failed) {
        move_to(d, until);
    }
}

typedef struct {
    const char *endless; // the name of work that will never end
    bool busy;
    ll_time last_end; // in run time
} work_state;

static work_state look_at_work(session *session) {
    work_state state = {.last_end = session_last_action(session)};
    ll_time now = session_state(session).now;
    ll_works works =
        ll_record_works(session_record(session), (ll_range){now - AFTERMATH, now, now, 0});
    for (const ll_work *work = works.items; work < works.items + works.count; work++) {
        if (work->end == LL_NEVER) {
            state.busy = true;
            state.endless = work->amount == LL_NEVER ? work->how : state.endless;
        } else {
            state.last_end =
                ll_time_max(state.last_end, session_run_time(session) - now + work->end);
        }
    }
    free(works.items);
    return state;
}

static bool is_going(const driver *d) {
    return !d->failed && !session_window(d->session)->quit;
}

static void run_through_cues(driver *d) {
    session *session = d->session;
    while (is_going(d) && session_next_cue(session) != LL_NEVER) {
        advance(d, session_next_cue(session));
    }
    // One nanosecond more lets the last cue take effect.
    advance(d, session_run_time(session) + 1);
}

// Returns the name of work that had to be given up on, or NULL.
static const char *run_through_work(driver *d, ll_time limit) {
    session *session = d->session;
    for (work_state work = look_at_work(session);
         work.busy && is_going(d) && !session_is_paused(session); work = look_at_work(session)) {
        if (work.endless && session_run_time(session) - session_last_action(session) >= limit) {
            return work.endless;
        }
        advance(d, session_run_time(session) + (is_users_own(session) ? LL_MS : POLL_STEP));
    }
    return NULL;
}

// A stop of a talk is held for a while, as a speaker would, whatever goes on in it.
static void run_through_stop(driver *d) {
    session *session = d->session;
    run_through_cues(d);
    if (session_can(session, SUBJECT_RUNS) && !run_through_work(d, 2 * AFTERMATH)) {
        ll_time hold = (ll_time)((double)AFTERMATH * (is_users_own(session) ? 2 : 1) *
                                 session_settings(session)->speed);
        advance(d, look_at_work(session).last_end + hold + 1);
    }
}

static void run_to_the_end(driver *d) {
    session *session = d->session;
    run_through_cues(d);
    const char *endless =
        session_can(session, SUBJECT_RUNS) ? run_through_work(d, ENDLESS_LIMIT) : NULL;
    if (endless) {
        session_fail(session, STATUS_LIMIT);
        session_complain(
            session, "%s was still running after 10 s; end it with --at TIME:stop or --for TIME",
            endless);

    } else if (!is_users_own(session)) {
        advance(d, look_at_work(session).last_end + AFTERMATH + 1);
    } else if (!d->video) {
        advance(d, LL_NEVER);
    } else {
        while (is_going(d) && !session_is_paused(session) && !session_is_done(session)) {
            advance(d, session_run_time(session) + POLL_STEP);
        }
        add_frame(d);
    }
}

static bool cues_drive_the_talk(const options *options) {
    for (size_t i = 0; i < options->cues.count; i++) {
        if (action_is(&options->cues.items[i].action, "next")) {
            return true;
        }
    }
    return options->duration != LL_NEVER;
}

// With nobody to press the clicker, each stop gives way to the next when it is done.
static void run_talk(driver *d, const char *shots) {
    session *session = d->session;
    while (is_going(d)) {
        run_through_stop(d);
        if (shots) {
            outputs_report(session,
                           outputs_write_shot(session, shots, (unsigned)session_stop(session) + 1));
        }
        if (session_stop(session) + 1 == session_stop_count(session)) {
            return;
        }
        session_next_stop(session);
        session_continue_replay(session, LL_NEVER);
    }
}

static bool open_video(driver *d) {
    const session_setup *setup = session_setup_of(d->session);
    ll_time duration = d->options->duration;
    video_options video = {
        d->options->outputs[OUTPUT_VIDEO], setup->pixels, setup->hz,
        duration == LL_NEVER ? 0 : (uint64_t)(ll_time_to_ms(duration) * setup->hz / 1000),
        setup->transparent};
    outputs_report(d->session,
                   video.path ? video_open(&d->video, &video, session_fonts(d->session)) : NULL);
    return d->video || !video.path;
}

static bool wants_summary(const options *options, session *session) {
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (options->outputs[i]) {
            return false;
        }
    }
    return !is_users_own(session) && session_stop_count(session) < 2;
}

void run_headless(const options *options, session *session) {
    driver d = {.options = options, .session = session};
    if (!open_video(&d)) {
        return;
    }
    const view *view = outputs_view(options, session);
    void *state = session_view_state(session, view);
    d.view_limit = view->find_limit ? view->find_limit(state, session) : LL_NEVER;
    session_start_clock(session);
    const char *shot = options->outputs[OUTPUT_SHOT];
    bool shoots_stops = shot && name_is_numbered(shot) && session_stop_count(session) > 1;
    if (shoots_stops || (session_stop_count(session) > 1 && !cues_drive_the_talk(options))) {
        run_talk(&d, shoots_stops ? shot : NULL);
    } else if (options->duration == LL_NEVER) {
        run_to_the_end(&d);
    } else {
        advance(&d, options->duration + 1);
    }
    session_stop_clock(session);
    if (d.video && outputs_may_write(session, options->outputs[OUTPUT_VIDEO])) {
        outputs_report(session, video_finish(d.video));
    } else {
        video_discard(d.video);
    }
    outputs_write(options, session, shoots_stops);
    // Only now, since the outputs of a run that has failed replace no file.
    if (d.met_view_limit) {
        view->report_limit(state, session);
        session_fail(session, STATUS_LIMIT);
    }
    if (wants_summary(options, session)) {
        stats_summarise(session, stdout);
    }
    draw_list_free(&d.list);
}

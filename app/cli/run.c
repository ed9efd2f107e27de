#include "app/cli/run.h"

#include "app/base/file_name.h"
#include "app/cli/frame_queue.h"
#include "app/cli/handout_maker.h"
#include "app/cli/outputs.h"
#include "app/export/video.h"
#include "app/session/slow_motion.h"
#include "app/session/stats.h"
#include "app/session/work.h"

// The demo never rests, so it runs on for this long after its last action is done.
#define AFTERMATH LL_SECOND
// Work without end, which nothing is going to stop, is given this long.
#define ENDLESS_LIMIT (10 * LL_SECOND)
#define REAL_VIDEO_TAIL (5 * LL_SECOND)
#define POLL_STEP (100 * LL_MS)

typedef struct {
    const options *options;
    session *session;
    video *video;
    frame_queue frames;
    handout_maker handout;
    double frame_time; // in run time, of the video's last frame
    slow_motion slow_motion;
    ll_time view_limit; // on the page's clock
    bool failed, met_view_limit;
} driver;

// The user's script or page comes to rest by itself, which the demo never does.
static bool is_users_own(session *session) {
    return session_subject(session)->name && session_can(session, SUBJECT_RUNS);
}

static void add_frame(driver *d) {
    session *session = d->session;
    double interval = (double)LL_SECOND / session_window(session)->hz;
    size_t repeats = 1;
    // A real engine's time has gone on while the last frame was drawn.
    while (session_is_real(session) &&
           d->frame_time + interval < (double)session_run_time(session)) {
        d->frame_time += interval;
        repeats++;
    }
    if (!d->video) {
        handout_maker_add_frame(&d->handout, llround(interval * (double)repeats));
        return;
    }
    session_draw(session, frame_queue_add(&d->frames, repeats), true);
    d->failed = !frame_queue_encode(&d->frames, d->video, session_is_real(session));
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
    // A cue that slows time down does so at once, or the frame would pass over what it is to show.
    double speed = session_settings(session)->speed;
    for (ll_time cue = 0; (cue = session_next_cue(session)) < ll_time_min(llround(next), until);) {
        move_to(d, cue);
        if (session_settings(session)->speed < speed) {
            d->frame_time = (double)cue;
            return true;
        }
        if (session_next_cue(session) == cue) {
            break;
        }
    }
    if (llround(next) + 1 > until) {
        return false;
    }
    d->frame_time = next;
    move_to(d, llround(next) + 1);
    return true;
}

static bool is_filming(const driver *d) {
    return d->video || handout_maker_films(&d->handout);
}

static void advance(driver *d, ll_time until) {
    while (is_filming(d) && !d->failed && !session_window(d->session)->quit &&
           move_to_next_frame(d, until)) {
        add_frame(d);
    }
    if (!d->failed) {
        move_to(d, until);
    }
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
    for (work_state work = session_work(session);
         work.busy && is_going(d) && !session_is_paused(session); work = session_work(session)) {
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
        advance(d, session_work(session).last_end + hold + 1);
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
        advance(d, session_work(session).last_end + AFTERMATH + 1);
    } else if (!is_filming(d)) {
        advance(d, LL_NEVER);
    } else {
        // A real page may well animate for good.
        ll_time end =
            session_is_real(session) ? session_run_time(session) + REAL_VIDEO_TAIL : LL_NEVER;
        while (is_going(d) && !session_is_paused(session) && !session_is_done(session) &&
               session_run_time(session) < end) {
            advance(d, session_run_time(session) + POLL_STEP);
        }
        add_frame(d);
    }
}

static bool cues_drive_the_talk(const options *options) {
    return cue_list_find(&options->cues, "next") || options->duration != LL_NEVER;
}

// With nobody to press the clicker, each stop gives way to the next when it is done.
static void run_talk(driver *d, const char *shots) {
    session *session = d->session;
    while (is_going(d)) {
        run_through_stop(d);
        if (shots) {
            session_settle(session, LL_NEVER);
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

static void run_alone(driver *d) {
    if (d->options->duration == LL_NEVER) {
        run_to_the_end(d);
    } else {
        advance(d, d->options->duration + 1);
    }
}

static void make_handout(driver *d, const char *path) {
    session *session = d->session;
    bool is_talk = session_stop_count(session) > 1;
    handout_maker_open(&d->handout, session);
    for (;;) {
        // The lines with no time of their own decide what the stop shows.
        session_advance(session, session_run_time(session), LL_NEVER);
        handout_maker_enter_stop(&d->handout);
        d->frame_time = (double)session_run_time(session);
        if (is_talk) {
            run_through_stop(d);
        } else {
            run_alone(d);
        }
        handout_maker_finish_stop(&d->handout);
        if (!is_going(d) || session_stop(session) + 1 >= session_stop_count(session)) {
            break;
        }
        session_next_stop(session);
        session_continue_replay(session, LL_NEVER);
    }
    outputs_report(
        session, handout_maker_close(&d->handout, outputs_may_write(session, path) ? path : NULL));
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
    bool prints_by_itself =
        is_users_own(session) && !options->second_subject && !session_state(session).has_report;
    return !prints_by_itself && session_stop_count(session) < 2;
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
    if (options->outputs[OUTPUT_HANDOUT]) {
        make_handout(&d, options->outputs[OUTPUT_HANDOUT]);
    } else if (shoots_stops || (session_stop_count(session) > 1 && !cues_drive_the_talk(options))) {
        run_talk(&d, shoots_stops ? shot : NULL);
    } else {
        run_alone(&d);
    }
    session_stop_clock(session);
    session_settle(session, LL_NEVER);
    if (d.video && !d.failed) {
        frame_queue_encode(&d.frames, d.video, false);
    }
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
    frame_queue_free(&d.frames);
}

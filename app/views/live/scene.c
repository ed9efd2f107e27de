#include "app/views/live/scene.h"

#include <stdlib.h>

#include "app/model/script/script.h"
#include "app/session/slow_motion.h"
#include "app/views/live/range.h"
#include "loop/calls.h"

// What is running matters most; else the latest.
static bool find_work(ll_record *record, ll_time now, work_card *card) {
    ll_works works = ll_record_works(record, (ll_range){0, now, now, 0});
    const ll_work *chosen = NULL;
    for (const ll_work *work = works.items; work < works.items + works.count; work++) {
        bool runs = work->started && work->end == LL_NEVER;
        if (runs || !chosen || !chosen->started || chosen->end != LL_NEVER) {
            chosen = work;
        }
    }
    if (chosen) {
        const way_info *way = &ways[way_named(chosen->how)];
        label slice = label_of("%g", ll_time_to_ms(chosen->slice));
        *card = (work_card){*chosen, way->title, way->lesson, label_of(way->code, slice.text)};
    }
    free(works.items);
    return chosen != NULL;
}

static bool has_logged(ll_record *record) {
    ll_log_lines lines = ll_record_last_lines(record, 1);
    free(lines.items);
    return lines.count > 0;
}

static void describe_run(session *session, live_scene *scene, work_card *card) {
    subject *subject = session_subject(session);
    subject->type->loop_status(subject, &scene->status);
    scene->work = find_work(subject->record, scene->status.now, card) ? card : NULL;
    // A real server is done with a run, and yet has not ended.
    bool is_server = session_subject(session)->type->read_report != NULL;
    scene->ended = is_server ? session_state(session).is_over : session_is_done(session);
    subject_state state = session_state(session);
    scene->failed = state.status != STATUS_DONE;
    scene->engine = state.engine;
    scene->trouble = state.trouble;
    scene->is_stopping = state.is_stopping;
    scene->slowdown = state.slowdown;
    scene->has_logged = has_logged(subject->record);
    scene->hides_queues = !subject_can(subject, SUBJECT_SHOWS_QUEUES);
    scene->timeline_first = scene->hides_queues && (scene->paused || !scene->is_moving) &&
                            ll_track_has_stacks(ll_record_main_track(subject->record));
    scene->timeline.has_frames = subject_can(subject, SUBJECT_HAS_PAGE);
}

// While a page runs by, a freeze would leave the figures before anyone could talk about it.
static bool counts_span(session *session, const live_scene *scene) {
    return scene->is_profile || session_settings(session)->timeline_span > 0 ||
           (scene->engine && scene->paused);
}

void live_describe(session *session, live_scene *scene, work_card *card) {
    ll_range range = live_range(session);
    ll_record *record = session_record(session);
    const settings *settings = session_settings(session);
    *scene = (live_scene){
        .timeline = {record, range.from, range.to, range.now, ll_record_is_of_page(record)},
        .script = session_subject_name(session),
        .stale = session_is_stale(session),
        .offers_tour = session_stop_count(session) < 2 && script_content(SCRIPT_BROWSER),
        .is_profile = !session_can(session, SUBJECT_RUNS),
        .paused = session_is_paused(session),
        .is_moving = !session_setup_of(session)->is_still,
        .no_compositor = session_setup_of(session)->single_thread,
        .speed = settings->speed,
        .by_phase = slow_motion_goes_by_phase(session),
        .next_amount = settings->work,
        .next_slice = settings->slice,
    };
    if (session_can(session, SUBJECT_RUNS)) {
        describe_run(session, scene, card);
    }
    scene->counts_span = counts_span(session, scene);
    scene->metrics = scene->counts_span ? ll_record_metrics_in(record, range)
                                        : ll_record_metrics(record, range.now);
}

float live_seconds_since(session *session, ll_time *last) {
    if (session_setup_of(session)->is_still) {
        return 0;
    }
    if (!session_setup_of(session)->in_window) { // a video has a picture for each refresh
        return (float)(1 / session_window(session)->hz);
    }
    ll_time before = *last;
    *last = ll_wall_now();
    return fmaxf(1e-6F, (float)(*last - before) / (float)LL_SECOND);
}

bool live_is_at_rest(void *self, session *session) {
    (void)self;
    return !session_can(session, SUBJECT_RUNS) || session_is_paused(session);
}

const char *const *live_key_bar(session *session) {
    static const char *const demo[] = {"long",   "microtasks", "timeout", "yield", "idle",
                                       "worker", "stop",       "pause",   "view",  "open",
                                       "shot",   "help",       NULL};
    static const char *const paused[] = {"pause", "zoom", "pan", "change-speed",
                                         "shot",  "help", NULL};
    static const char *const script[] = {"reset", "edit", "view", "stop", "pause", "change-speed",
                                         "long",  "zoom", "shot", "help", NULL};
    // Only virtual time has a speed.
    static const char *const still[] = {"pause", "zoom", "pan", "shot", "help", NULL};
    static const char *const real[] = {"reset", "edit", "view", "stop", "pause",
                                       "long",  "zoom", "shot", "help", NULL};
    bool has_speed = session_can(session, SUBJECT_VIRTUAL_TIME);
    if (!session_can(session, SUBJECT_RUNS)) {
        return still + 1;
    }
    if (session_is_paused(session)) {
        return has_speed ? paused : still;
    }
    if (session_subject(session)->name && !has_speed) {
        return real;
    }
    return session_subject(session)->name ? script : demo;
}

#include "render/views/compare/pair.h"

#include "app/base/file_name.h"
#include "app/session/stats.h"
#include "app/views/compare/comparison.h"
#include "app/views/server/real.h"
#include "loop/metrics.h"
#include "render/draw/hash.h"

// A page that never comes to rest runs on for this long after its last action.
#define AFTERMATH (3 * LL_SECOND)
#define LONGEST_TASK (20 * LL_SECOND)
// A speaker's pauses between two keys are cut to this.
#define LONGEST_WAIT LL_SECOND

// ---- The actions that both are given

typedef struct {
    cue_list cues;
    ll_time last_cue; // of --at; what comes later was done by hand
    ll_time skipped;
} action_plan;

static void add_action(void *context, ll_time at, const action *action) {
    action_plan *plan = context;
    if (!(action->row->flags & ACTION_SHAPES_RUN)) {
        return;
    }
    if (at > plan->last_cue) {
        ll_time before = plan->cues.count ? plan->cues.items[plan->cues.count - 1].at : 0;
        plan->skipped = ll_time_max(plan->skipped, at - before - LONGEST_WAIT);
        at -= plan->skipped;
    }
    cue_list_add(&plan->cues, ll_time_max(0, at), action);
}

static void visit_actions(session *session, void (*visit)(void *, ll_time, const action *),
                          void *context) {
    // Settings outlast a reset.
    bool is_whole = true;
    const cue_list *log = session_history(session, &is_whole);
    size_t opening = log->count - 1;
    while (!(log->items[opening].action.row->flags & ACTION_OPENS_PAGE)) {
        opening--;
    }
    for (size_t i = 0; i < opening; i++) {
        if (log->items[i].action.row->flags & ACTION_SETTING) {
            visit(context, 0, &log->items[i].action);
        }
    }
    session_visit_cues(session, visit, context);
}

static cue_list gather_actions(session *session) {
    const session_setup *setup = session_setup_of(session);
    action_plan plan = {.last_cue = setup->in_window ? 0 : LL_NEVER};
    if (setup->in_window && setup->cues && setup->cues->count > 0) {
        plan.last_cue = setup->cues->items[setup->cues->count - 1].at;
    }
    visit_actions(session, add_action, &plan);
    cue_list_sort(&plan.cues);
    return plan.cues;
}

static const char *subject_of(session *session, size_t side) {
    const session_setup *setup = session_setup_of(session);
    return side == PAIR_BEFORE ? setup->subject : setup->second_subject;
}

// A sum, since a cue that has been performed is visited in another place.
static void add_to_key(void *key, ll_time at, const action *action) {
    (void)at;
    if (action->row->flags & ACTION_SHAPES_RUN) {
        *(uint64_t *)key += hash_mix(1, (uintptr_t)action->row);
    }
}

// Saving either file changes it too.
static uint64_t key(session *session) {
    uint64_t key = session_settings(session)->engine;
    visit_actions(session, add_to_key, &key);
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        key = hash_mix(key, name_file_version(subject_of(session, side)));
    }
    return key;
}

static void plan(trial_set *set, session *session) {
    const session_setup *setup = session_setup_of(session);
    set->count = PAIR_SIDES;
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        set->trials[side] = (trial){.subject = subject_of(session, side),
                                    .cues = gather_actions(session),
                                    .duration = setup->in_window ? LL_NEVER : setup->duration,
                                    .aftermath = AFTERMATH,
                                    .longest = LONGEST_TASK};
    }
}

// ---- The figures

enum { BLOCKING, LONG_TASKS, DROPPED, SLOWEST_INPUT, LOOP_DELAY, FIGURE_COUNT };

static bool has_frames(const session *session) {
    return session_can(session, SUBJECT_HAS_PAGE) ||
           ll_record_metrics(session_record(session), session_state(session).now).presented > 0;
}

static void measure(const session *session, size_t side, pair_figure figures[FIGURE_COUNT]) {
    ll_record *record = session_record(session);
    ll_time now = session_state(session).now;
    ll_metrics metrics = ll_record_metrics(record, now);
    if (!(metrics.missing & LL_MISSING_TASKS)) {
        figures[BLOCKING].values[side] = metrics.blocking;
        figures[LONG_TASKS].values[side] = (int64_t)metrics.long_tasks;
        figures[LOOP_DELAY].values[side] = ll_track_delay(ll_record_main_track(record), 1, now);
    }
    if (has_frames(session) && !(metrics.missing & LL_MISSING_FRAMES)) {
        figures[DROPPED].values[side] = (int64_t)(metrics.dropped + metrics.frozen);
    }
    if (metrics.interactions > 0) {
        figures[SLOWEST_INPUT].values[side] = metrics.inp;
    }
}

static void add_figures(pair_scene *scene, const trial_set *set) {
    pair_figure figures[FIGURE_COUNT] = {
        [BLOCKING] = {{"Blocking time"}, .is_time = true, .noise = 5 * LL_MS},
        [LONG_TASKS] = {{"Long tasks"}},
        [DROPPED] = {{"Frames dropped"}, .noise = 1},
        [SLOWEST_INPUT] = {{"Input to paint (INP)"}, .is_time = true, .noise = 16 * LL_MS},
        [LOOP_DELAY] = {{"Longest wait for the loop"}, .is_time = true, .noise = 8 * LL_MS}};
    for (size_t side = 0; side < PAIR_SIDES; side++) {
        for (size_t i = 0; i < FIGURE_COUNT; i++) {
            figures[i].values[side] = -1;
        }
        if (set->trials[side].is_finished && !set->trials[side].error) {
            measure(set->trials[side].session, side, figures);
        }
    }
    for (const pair_figure *figure = figures; figure < figures + FIGURE_COUNT; figure++) {
        if (figure->values[PAIR_BEFORE] >= 0 || figure->values[PAIR_AFTER] >= 0) {
            scene->figures[scene->figure_count++] = *figure;
        }
    }
}

// A script that has gone quiet ends with its last work.
static ll_time end_of(const session *session) {
    ll_time now = session_state(session).now;
    ll_track *track = ll_record_main_track(session_record(session));
    if (!track || !session_is_done(session)) {
        return now;
    }
    ll_time last = ll_track_last_busy(track, now);
    return ll_time_min(now, last + last / 16 + LL_SECOND / 60);
}

static pair_scene scene_of(const trial_set *set) {
    pair_scene scene = {.is_complete = true};
    ll_time end = LL_MS;
    for (size_t i = 0; i < PAIR_SIDES; i++) {
        const trial *trial = &set->trials[i];
        pair_side *side = &scene.sides[i];
        scene.is_complete &= trial->is_finished && !trial->error;
        side->name = trial->session ? session_subject_name(trial->session)
                                    : name_without_folder(trial->subject);
        side->notice = trial->error;
        if (!trial->session && !trial->error) {
            side->notice = "It runs next.";
        }
        if (!side->notice) {
            side->timeline = (timeline){.record = session_record(trial->session),
                                        .now = session_state(trial->session).now,
                                        .has_frames = has_frames(trial->session)};
            side->has_failed = session_status(trial->session) == STATUS_FAILED;
            end = ll_time_max(end, end_of(trial->session));
        }
    }
    for (size_t i = 0; i < set->trials[0].cues.count; i++) {
        scene.actions += !(set->trials[0].cues.items[i].action.row->flags & ACTION_SETTING);
    }
    scene.sides[PAIR_BEFORE].timeline.to = scene.sides[PAIR_AFTER].timeline.to = end;
    add_figures(&scene, set);
    return scene;
}

static void draw(const trial_set *set, session *session, painter *p, rect area) {
    if (real_server_draw_pair(set->trials[PAIR_BEFORE].session, set->trials[PAIR_AFTER].session, p,
                              area)) {
        return;
    }
    const settings *settings = session_settings(session);
    pair_scene scene = scene_of(set);
    scene.with_header = settings->panel == 0;
    for (size_t i = 0; i < PAIR_SIDES && settings->timeline_span > 0; i++) {
        timeline *timeline = &scene.sides[i].timeline;
        timeline->to = settings->timeline_end == LL_NEVER ? timeline->to : settings->timeline_end;
        timeline->from = ll_time_max(0, timeline->to - settings->timeline_span);
    }
    paint_pair(p, area, &scene);
}

static void add_stats(const trial_set *set, json_t *rows) {
    for (const trial *trial = set->trials; trial < set->trials + set->count; trial++) {
        json_t *row = trial->session ? stats_json(trial->session) : json_object();
        json_object_set_new(row, "subject", json_string(trial->subject));
        json_array_append_new(rows, row);
    }
}

static void summarise(const trial_set *set, FILE *out) {
    static const char ROW[] = "%-26s%16s%16s  %s\n";
    if (real_server_summarise_pair(set->trials[PAIR_BEFORE].session,
                                   set->trials[PAIR_AFTER].session, out)) {
        return;
    }
    pair_scene scene = scene_of(set);
    fprintf(out, ROW, "", scene.sides[PAIR_BEFORE].name, scene.sides[PAIR_AFTER].name, "");
    for (const pair_figure *figure = scene.figures; figure < scene.figures + scene.figure_count;
         figure++) {
        fprintf(out, ROW, figure->name.text, pair_value(figure, PAIR_BEFORE).text,
                pair_value(figure, PAIR_AFTER).text, pair_change(figure).text);
    }
}

static const char *const key_bar[] = {"long", "yield", "reset", "view", "shot", "help", NULL};

const comparison_kind pair_comparison = {key, plan, draw, add_stats, summarise, key_bar};

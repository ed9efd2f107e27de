// The loop view: the subject's event loop as a picture, over a strip of its timeline.
#include "app/views/live/needs.h"
#include "app/views/live/scene.h"
#include "render/views/loop/picture.h"

enum { LOOP_ALL, LOOP_PICTURE };

typedef struct {
    loop_motion motion;
    ll_time drawn_at;
    run_needs needs;
    rect picture; // as last drawn
} loop;

static void subject_closes(void *self) {
    *(loop *)self = (loop){0};
}

static const char *refusal(session *session) {
    return session_can(session, SUBJECT_RUNS) ? NULL : "a saved trace has no loop that runs";
}

// The picture keeps the shape that it is made for, and the timeline has the rest.
static void paint_surroundings(painter *p, rect *area, const live_scene *scene) {
    paint_live_header(p, rect_cut_top(area, HEADER_HEIGHT), scene);
    float spare = area->h - PANEL_GAP - floorf(area->w * 0.376F);
    if (spare < 96) {
        return;
    }
    rect strip = rect_cut_bottom(area, fminf(spare, 330));
    rect_cut_bottom(area, PANEL_GAP);
    if (scene->needs.logs) {
        paint_live(p, scene,
                   &(live_layout){.console = rect_cut_right(&strip, floorf(strip.w * 0.3F))});
        rect_cut_right(&strip, PANEL_GAP);
    }
    timeline timeline = scene->timeline;
    timeline.is_brief = strip.h < 200;
    paint_timeline(p, strip, &timeline);
}

static void draw(void *state, session *session, painter *p, rect area, bool wait) {
    loop *self = state;
    live_scene scene;
    work_card card;
    live_describe(session, &scene, &card);
    needs_apply(&self->needs, session_subject(session), &scene);
    if (session_settings(session)->panel == LOOP_ALL) {
        paint_surroundings(p, &area, &scene);
    }
    paint_panel(p, area, NULL);
    loop_state now;
    scene_describe_loop(&scene, scene.needs.lanes, &now);
    paint_loop_picture(p, rect_inset(area, MARGIN, 10),
                       &(loop_picture){&now, scene.timeline.record, !scene.hides_queues,
                                       live_seconds_since(session, &self->drawn_at), &self->motion,
                                       scene_pace(&scene),
                                       session_setup_of(session)->in_window && !wait});
    self->picture = area;
}

// The page is not in sight, but its clicks are half of the lesson.
static void pointer(void *state, session *session, const pointer_event *event) {
    const loop *self = state;
    if (event->kind == POINTER_PRESS && rect_contains(self->picture, event->at) &&
        session_can(session, SUBJECT_HAS_PAGE)) {
        session_do(session, "click", NULL);
    }
}

// A paused marker still has to arrive.
static bool is_at_rest(void *state, session *session) {
    const loop *self = state;
    return live_is_at_rest(state, session) && ring_has_arrived(&self->motion.ring);
}

static const char *const panels[] = {[LOOP_ALL] = "all", [LOOP_PICTURE] = "loop", NULL};

const view loop_view = {.name = "loop",
                        .panels = panels,
                        .key_bar = live_key_bar,
                        .state_size = sizeof(loop),
                        .subject_closes = subject_closes,
                        .refusal = refusal,
                        .draw = draw,
                        .is_at_rest = is_at_rest,
                        .pointer = pointer,
                        .is_live = true};

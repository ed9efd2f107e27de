// The live view: the page as it runs, or a saved trace.
#include "app/views/live/range.h"

#include "app/views/live/needs.h"
#include "app/views/live/scene.h"

typedef struct {
    page_picture picture;
    thumbnails thumbnails;
    ring_motion motion;
    ll_time drawn_at;
    run_needs needs;
    indexed_source source;
    int source_scroll;
    const char *work_shown; // its way, or NULL
    live_layout layout;     // as last drawn, which is what the pointer is on
    enum { DRAG_NONE, DRAG_PAGE, DRAG_TIMELINE } drag;
    point last;
} live;

static void subject_closes(void *state) {
    live *self = state;
    source_free(&self->source);
    self->needs = (run_needs){0};
    self->source_scroll = 0;
    self->work_shown = NULL;
    thumbnails_clear(&self->thumbnails);
    self->motion = (ring_motion){0};
}

static void release(void *self) {
    subject_closes(self);
    draw_list_free(&((live *)self)->picture.list);
}

// The page has the size of its panel here, whichever view is shown.
static extent page_size(session *session, unsigned abilities, bool is_demo) {
    page_picture picture = {0};
    live_scene scene = {.picture = &picture,
                        .script = is_demo ? NULL : "",
                        .hides_queues = !(abilities & SUBJECT_SHOWS_QUEUES)};
    bool alone =
        session_settings(session)->view->is_live && session_settings(session)->panel == PANEL_PAGE;
    rect viewport =
        live_arrange(&scene, session_view_area(session, alone), alone ? PANEL_PAGE : PANEL_ALL)
            .viewport;
    return (extent){viewport.w, viewport.h};
}

static void draw(void *state, session *session, painter *p, rect area, bool wait) {
    (void)wait;
    live *self = state;
    subject *subject = session_subject(session);
    live_scene scene;
    work_card card;
    live_describe(session, &scene, &card);
    if (subject_can(subject, SUBJECT_HAS_PAGE)) {
        subject->type->present(subject, session_settings(session)->theme, &self->picture);
        scene.picture = &self->picture;
    }
    needs_apply(&self->needs, subject, &scene);
    scene.is_edited = p->source_panel && p->source_panel->edited;
    if (subject->source && !self->source.lines) {
        self->source = source_index(subject->source->text);
    }
    scene.source = subject->source ? &self->source : NULL;
    scene.source_scroll = self->source_scroll;
    scene.timeline.thumbnails = &self->thumbnails;
    scene.motion = &self->motion;
    scene.seconds = live_seconds_since(session, &self->drawn_at);
    self->work_shown = scene.work ? scene.work->row.how : NULL;
    self->layout = live_arrange(&scene, area, (live_panel)session_settings(session)->panel);
    paint_live(p, &scene, &self->layout);
}

// A logged click names its element, so that it hits the same one at any size.
static void log_pointer(session *session, const char *name, point at, bool by_id) {
    subject *subject = session_subject(session);
    char id[ELEMENT_ID_BYTES];
    label place = label_of("%.2f%%,%.2f%%", at.x / session_viewport(session).w * 100,
                           at.y / session_viewport(session).h * 100);
    bool has_id = by_id && subject->type->element_at && subject->type->element_at(subject, at, id);
    session_log(session, name, has_id ? id : place.text);
}

static void point_at_page(live *self, session *session, const pointer_event *event) {
    static const struct {
        page_input_kind kind;
        unsigned parts;
        const char *action;
    } kinds[] = {[POINTER_MOVE] = {INPUT_MOVE, 0, "move"},
                 [POINTER_PRESS] = {INPUT_BUTTON, INPUT_PRESS, "press"},
                 [POINTER_RELEASE] = {INPUT_BUTTON, INPUT_RELEASE, "release"},
                 [POINTER_WHEEL] = {INPUT_WHEEL, 0, NULL}};
    const live_layout *layout = &self->layout;
    page_input input = {.kind = kinds[event->kind].kind,
                        .parts = kinds[event->kind].parts,
                        .modifiers = event->modifiers,
                        .at = {(event->at.x - layout->viewport.x) / layout->page_scale,
                               (event->at.y - layout->viewport.y) / layout->page_scale},
                        .wheel = -event->wheel * 100};
    session_command(session, (subject_command){COMMAND_INPUT, .input = input});
    if (self->drag == DRAG_PAGE && kinds[event->kind].action) {
        log_pointer(session, kinds[event->kind].action, input.at, event->kind != POINTER_MOVE);
    }
}

static void pointer(void *state, session *session, const pointer_event *event) {
    live *self = state;
    rect plot = timeline_plot(self->layout.timeline);
    bool on_page =
        session_can(session, SUBJECT_RUNS) &&
        rect_contains(rect_intersect(self->layout.viewport, self->layout.page), event->at);
    bool on_timeline = rect_contains(self->layout.timeline, event->at);
    if (event->kind == POINTER_PRESS && self->work_shown &&
        rect_contains(self->layout.work, event->at)) {
        session_do(session, "edit", self->work_shown);
    }
    if (event->kind == POINTER_PRESS) {
        self->drag = on_timeline ? DRAG_TIMELINE : DRAG_NONE;
    }
    if (event->kind == POINTER_PRESS && on_page) {
        self->drag = DRAG_PAGE;
    }
    if (event->kind == POINTER_PRESS && rect_contains(self->layout.loop, event->at)) {
        session_do(session, "view", "loop");
    } else if (self->drag == DRAG_TIMELINE && event->kind == POINTER_MOVE) {
        live_pan(session, (self->last.x - event->at.x) / plot.w);
    } else if (event->kind == POINTER_WHEEL && rect_contains(self->layout.source, event->at)) {
        float scroll = (float)self->source_scroll - roundf(3 * event->wheel);
        self->source_scroll = (int)clamp(scroll, 0, (float)self->source.count);
    } else if (event->kind == POINTER_WHEEL && !(on_page && session_subject(session)->name)) {
        live_zoom(session, pow(1.4, -event->wheel),
                  on_timeline ? clamp((event->at.x - plot.x) / plot.w, 0, 1) : 0.5);
    } else if (session_can(session, SUBJECT_RUNS) &&
               (self->drag == DRAG_PAGE || (on_page && event->kind != POINTER_RELEASE))) {
        point_at_page(self, session, event);
    }
    self->drag = event->kind == POINTER_RELEASE ? DRAG_NONE : self->drag;
    self->last = event->at;
}

static bool has_content(session *session, size_t panel) {
    switch (panel) {
    case PANEL_PAGE:
        return session_can(session, SUBJECT_HAS_PAGE);
    case PANEL_LOOP:
        return session_can(session, SUBJECT_SHOWS_QUEUES);
    case PANEL_WORK:
        return !session_subject(session)->name;
    case PANEL_CONSOLE:
        return session_can(session, SUBJECT_RUNS) && session_subject(session)->name;
    case PANEL_SOURCE:
        return session_subject(session)->source;
    default:
        return true;
    }
}

// Going from panel to panel passes over those that would be empty.
static bool act(void *self, session *session, const action *action) {
    (void)self;
    while (action_is(action, "panel") && !action->text &&
           !has_content(session, session_settings(session)->panel + 1)) {
        session_settings(session)->panel++;
    }
    return false;
}

static bool is_at_rest(void *state, session *session) {
    const live *self = state;
    return live_is_at_rest(state, session) && ring_has_arrived(&self->motion);
}

static const char *const panels[] = {[PANEL_ALL] = "all",       [PANEL_TIMELINE] = "timeline",
                                     [PANEL_PAGE] = "page",     [PANEL_LOOP] = "loop",
                                     [PANEL_WORK] = "work",     [PANEL_CONSOLE] = "console",
                                     [PANEL_SOURCE] = "source", NULL};

const view live_view = {.name = "live",
                        .panels = panels,
                        .actions = &timeline_actions,
                        .key_bar = live_key_bar,
                        .state_size = sizeof(live),
                        .release = release,
                        .subject_closes = subject_closes,
                        .draw = draw,
                        .is_at_rest = is_at_rest,
                        .panel_size = {1024, 320},
                        .act = act,
                        .pointer = pointer,
                        .is_live = true,
                        .page_size = page_size};

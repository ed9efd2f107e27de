// The live view: the page as it runs, or a saved trace.
#include "app/views/live/range.h"

#include <stdlib.h>

#include "app/model/script/script.h"
#include "app/session/slow_motion.h"
#include "loop/calls.h"
#include "loop/memory.h"
#include "render/views/live/scene.h"

typedef struct {
    page_picture picture;
    thumbnails thumbnails;
    indexed_source source;
    int source_scroll;
    live_layout layout; // as last drawn, which is what the pointer is on
    enum { DRAG_NONE, DRAG_PAGE, DRAG_TIMELINE } drag;
    point last;
} live;

static void subject_closes(void *state) {
    live *self = state;
    source_free(&self->source);
    self->source_scroll = 0;
    thumbnails_clear(&self->thumbnails);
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

static void describe_page(live *self, session *session, live_scene *scene, work_card *card) {
    subject *subject = session_subject(session);
    subject->type->loop_status(subject, &scene->status);
    if (subject_can(subject, SUBJECT_HAS_PAGE)) {
        subject->type->present(subject, session_settings(session)->theme, &self->picture);
        scene->picture = &self->picture;
    }
    if (subject->source && !self->source.lines) {
        self->source = source_index(subject->source->text);
    }
    scene->source = subject->source ? &self->source : NULL;
    scene->source_scroll = self->source_scroll;
    scene->work = find_work(subject->record, scene->status.now, card) ? card : NULL;
    scene->ended = session_is_done(session);
    subject_state state = session_state(session);
    scene->failed = state.status != STATUS_DONE;
    scene->engine = state.engine;
    scene->trouble = state.trouble;
    scene->is_stopping = state.is_stopping;
    ll_log_lines lines = ll_record_last_lines(subject->record, 1);
    scene->has_logged = lines.count > 0;
    free(lines.items);
    scene->hides_queues = !subject_can(subject, SUBJECT_SHOWS_QUEUES);
    bool stands_still = scene->paused || session_setup_of(session)->is_still;
    scene->timeline_first = scene->hides_queues && stands_still &&
                            ll_track_has_stacks(ll_record_main_track(subject->record));
    scene->timeline.has_frames = scene->picture != NULL;
}

// While a page runs by, a freeze would leave the figures before anyone could talk about it.
static bool counts_span(session *session, const live_scene *scene) {
    return scene->is_profile || session_settings(session)->timeline_span > 0 ||
           (scene->engine && scene->paused);
}

static void draw(void *state, session *session, painter *p, rect area, bool wait) {
    (void)wait;
    live *self = state;
    ll_range range = live_range(session);
    work_card card;
    live_scene scene = {
        .timeline = {session_record(session), range.from, range.to, range.now,
                     .thumbnails = &self->thumbnails},
        .script = session_subject_name(session),
        .stale = session_is_stale(session),
        .offers_tour = session_stop_count(session) < 2 && script_content(SCRIPT_BROWSER),
        .is_profile = !session_can(session, SUBJECT_RUNS),
        .paused = session_is_paused(session),
        .no_compositor = session_setup_of(session)->single_thread,
        .speed = session_settings(session)->speed,
        .by_phase = slow_motion_goes_by_phase(session),
        .next_amount = session_settings(session)->work,
        .next_slice = session_settings(session)->slice,
    };
    if (session_can(session, SUBJECT_RUNS)) {
        describe_page(self, session, &scene, &card);
    } else {
        scene.timeline.has_frames = ll_record_is_of_page(scene.timeline.record);
    }
    scene.counts_span = counts_span(session, &scene);
    scene.metrics = scene.counts_span ? ll_record_metrics_in(scene.timeline.record, range)
                                      : ll_record_metrics(scene.timeline.record, range.now);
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
    page_input input = {
        .kind = kinds[event->kind].kind,
        .parts = kinds[event->kind].parts,
        .modifiers = event->modifiers,
        .at = {event->at.x - self->layout.viewport.x, event->at.y - self->layout.viewport.y},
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
    if (event->kind == POINTER_PRESS) {
        self->drag = on_timeline ? DRAG_TIMELINE : DRAG_NONE;
    }
    if (event->kind == POINTER_PRESS && on_page) {
        self->drag = DRAG_PAGE;
    }
    if (self->drag == DRAG_TIMELINE && event->kind == POINTER_MOVE) {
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

static bool is_at_rest(void *self, session *session) {
    (void)self;
    return !session_can(session, SUBJECT_RUNS) || session_is_paused(session);
}

static const char *const *key_bar(session *session) {
    static const char *const demo[] = {"long", "microtasks", "timeout", "yield", "idle", "worker",
                                       "stop", "pause",      "view",    "shot",  "help", NULL};
    static const char *const paused[] = {"pause", "zoom", "pan", "change-speed",
                                         "shot",  "help", NULL};
    static const char *const script[] = {"reset", "view", "stop", "pause", "change-speed",
                                         "long",  "zoom", "shot", "help",  NULL};
    if (!session_can(session, SUBJECT_RUNS) || session_is_paused(session)) {
        return session_can(session, SUBJECT_RUNS) ? paused : paused + 1;
    }
    return session_subject(session)->name ? script : demo;
}

static const char *const panels[] = {[PANEL_ALL] = "all",       [PANEL_TIMELINE] = "timeline",
                                     [PANEL_PAGE] = "page",     [PANEL_LOOP] = "loop",
                                     [PANEL_WORK] = "work",     [PANEL_CONSOLE] = "console",
                                     [PANEL_SOURCE] = "source", NULL};

const view live_view = {.name = "live",
                        .panels = panels,
                        .actions = &timeline_actions,
                        .key_bar = key_bar,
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

// The entries that the page adds by itself: Long Tasks, Long Animation Frames and Event Timing.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/web/slowness.h"
#include "loop/memory.h"
#include "loop/slow_path.h"

enum { MOST_WAITING_EVENTS = 1000 };

// An event that has been handled, and whose frame is still to come.
typedef struct {
    JSValue name;
    JSValue target;
    ll_time at, began, ended;
    uint64_t interaction;
    bool cancelable;
} handled_event;

// It is followed from its first notable task.
typedef struct {
    bool open;
    ll_time start;
    ll_time first_input;
    ll_time longest;
    ll_time blocking; // of all tasks but the longest
} long_frame;

typedef struct {
    handled_event *events;
    size_t event_count, event_capacity;
    bool had_first_input;
    long_frame frame;
} slowness;

static void forget_events(JSContext *js, slowness *self) {
    for (size_t i = 0; i < self->event_count; i++) {
        JS_FreeValue(js, self->events[i].name);
        JS_FreeValue(js, self->events[i].target);
    }
    self->event_count = 0;
}

static void release(engine *engine, void *state) {
    slowness *self = state;
    forget_events(engine_js(engine), self);
    free(self->events);
}

static slowness *slowness_of(engine *engine) {
    return engine_state(engine, &script_timing_class.members, sizeof(slowness), release);
}

static void put_time(scope *s, entry *made, const char *name, ll_time time) {
    entry_put(s, made, name, number_value(page_duration_ms(time)));
}

// ---- Event Timing

static const bind_member event_timing_members[] = {
    ENTRY_FIELD("processingStart"), ENTRY_FIELD("processingEnd"), ENTRY_FIELD("cancelable"),
    ENTRY_FIELD("interactionId"),   ENTRY_FIELD("target"),        {0},
};

static const bind_class event_timing_class = {
    .name = "PerformanceEventTiming", .parent = &entry_class, .members = event_timing_members};

void slowness_note_event(engine *engine, event *event, ll_time began) {
    JSContext *js = engine_js(engine);
    slowness *self = slowness_of(engine);
    const char *type = JS_AtomToCString(js, event->type);
    bool interacts =
        type && word_list_has("pointerdown pointerup click keydown keyup keypress input", type);
    bool is_timed =
        interacts || (type && word_list_has("mousedown mouseup dblclick beforeinput", type));
    JS_FreeCString(js, type);
    if (!is_timed || self->event_count >= MOST_WAITING_EVENTS) {
        return;
    }
    const ll_input *input = (const ll_input *)ll_loop_current(engine_loop(engine));
    LL_APPEND(self->events, self->event_count, self->event_capacity,
              (handled_event){
                  .name = JS_AtomToString(js, event->type),
                  .target = JS_DupValue(js, event->target),
                  .at = input->at,
                  .began = began,
                  .ended = ll_loop_now(engine_loop(engine)),
                  .interaction = interacts ? input->gesture : 0,
                  .cancelable = event->flags & EVENT_CANCELABLE,
              });
}

static void publish_event(scope *s, const char *type, const handled_event *event, ll_time end) {
    double duration = round(ll_time_to_ms(end - event->at) / 8) * 8;
    entry *made = entry_create(s, &event_timing_class, type, event->name, page_moment_ms(event->at),
                               duration);
    entry_put(s, made, "processingStart", number_value(page_moment_ms(event->began)));
    entry_put(s, made, "processingEnd", number_value(page_moment_ms(event->ended)));
    entry_put(s, made, "cancelable", bool_value(event->cancelable));
    entry_put(s, made, "interactionId", number_value((double)event->interaction));
    entry_put(s, made, "target", event->target);
    timeline_add(s, made);
}

static void publish_events(scope *s, slowness *self, ll_time end) {
    for (size_t i = 0; i < self->event_count; i++) {
        publish_event(s, "event", &self->events[i], end);
        if (!self->had_first_input && self->events[i].interaction) {
            self->had_first_input = true;
            publish_event(s, "first-input", &self->events[i], end);
        }
    }
    forget_events(s->js, self);
}

// ---- Long Animation Frames

static const bind_member long_frame_members[] = {
    ENTRY_FIELD("renderStart"),
    ENTRY_FIELD("styleAndLayoutStart"),
    ENTRY_FIELD("firstUIEventTimestamp"),
    ENTRY_FIELD("blockingDuration"),
    ENTRY_FIELD("scripts"),
    {0},
};

static const bind_class long_frame_class = {.name = "PerformanceLongAnimationFrameTiming",
                                            .parent = &entry_class,
                                            .members = long_frame_members};

static ll_time excess(ll_time duration) {
    return ll_time_max(0, duration - LL_LONG_TASK);
}

static void add_task(long_frame *frame, const ll_span *task) {
    ll_time duration = task->end - task->start;
    if (!frame->open) {
        *frame = (long_frame){.open = true, .start = task->start};
    }
    if (task->kind == LL_SPAN_INPUT && !frame->first_input) {
        frame->first_input = task->start - task->waited;
    }
    if (task->kind != LL_SPAN_RENDERING) {
        frame->blocking += excess(ll_time_min(duration, frame->longest));
        frame->longest = ll_time_max(duration, frame->longest);
    }
}

// The time spent rendering counts as part of the longest task.
static void end_frame(scope *s, long_frame *frame, const ll_span *last) {
    ll_time duration = last->end - frame->start;
    JSValueConst scripts = script_timing_take(s);
    if (duration > LL_LONG_TASK) {
        const char *type = entry_type_names[ENTRY_LONG_FRAME];
        entry *made = entry_create(s, &long_frame_class, type, scope_string(s, type),
                                   page_moment_ms(frame->start), page_duration_ms(duration));
        bool rendered = last->kind == LL_SPAN_RENDERING;
        ll_time rendering = rendered ? last->end - last->start : 0;
        put_time(s, made, "renderStart", rendered ? last->start : 0);
        put_time(s, made, "styleAndLayoutStart",
                 rendered ? ll_style_time(engine_loop(s->engine)) : 0);
        put_time(s, made, "firstUIEventTimestamp", frame->first_input);
        put_time(s, made, "blockingDuration", frame->blocking + excess(frame->longest + rendering));
        entry_put(s, made, "scripts", scripts);
        timeline_add(s, made);
    }
    *frame = (long_frame){0};
}

// ---- Long Tasks

static const bind_member long_task_members[] = {
    ENTRY_FIELD("attribution"),
    {0},
};

static const bind_class long_task_class = {
    .name = "PerformanceLongTaskTiming", .parent = &entry_class, .members = long_task_members};

static const bind_member attribution_members[] = {
    ENTRY_FIELD("containerType"),
    ENTRY_FIELD("containerSrc"),
    ENTRY_FIELD("containerId"),
    ENTRY_FIELD("containerName"),
    {0},
};

static const bind_class attribution_class = {
    .name = "TaskAttributionTiming", .parent = &entry_class, .members = attribution_members};

// A page has no frames in it, so the culprit is always its own window.
static void publish_long_task(scope *s, const ll_span *task) {
    entry *culprit =
        entry_create(s, &attribution_class, "taskattribution", scope_string(s, "unknown"), 0, 0);
    for (const bind_member *field = attribution_members; field->name; field++) {
        entry_put(s, culprit, field->name, scope_string(s, ""));
    }
    entry_put(s, culprit, "containerType", scope_string(s, "window"));
    entry *made =
        entry_create(s, &long_task_class, "longtask", scope_string(s, "self"),
                     page_moment_ms(task->start), floor(ll_time_to_ms(task->end - task->start)));
    entry_put(s, made, "attribution", scope_freeze(s, scope_array(s, ARGS(value_of(culprit)))));
    timeline_add(s, made);
}

LL_SLOW_PATH static void note_task(engine *engine, slowness *self, const ll_span *task) {
    scope s;
    scope_begin(&s, engine);
    if (task->end - task->start >= LL_LONG_TASK) {
        publish_long_task(&s, task);
    }
    add_task(&self->frame, task);
    if (task->kind == LL_SPAN_RENDERING || !ll_frame_is_coming(engine_loop(engine))) {
        end_frame(&s, &self->frame, task);
        publish_events(&s, self, task->end);
    }
    scope_end(&s);
}

void slowness_note_task(engine *engine, const ll_span *task) {
    slowness *self = slowness_of(engine);
    if (task->end - task->start > NOTABLE_WORK || self->frame.open || self->event_count > 0) {
        note_task(engine, self, task);
    }
}

const bind_member slowness_api[] = {
    CLASS(&event_timing_class), CLASS(&long_frame_class),  CLASS(&script_timing_class),
    CLASS(&long_task_class),    CLASS(&attribution_class), {0},
};

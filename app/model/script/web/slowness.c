// The entries that the page adds by itself: Long Tasks, Long Animation Frames and Event Timing.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/web/performance.h"
#include "loop/memory.h"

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
    return engine_state(engine, entry_classes, sizeof(slowness), release);
}

static void put_time(JSContext *js, JSValueConst object, const char *name, ll_time time) {
    bind_put(js, object, name, JS_NewFloat64(js, performance_ms(time)));
}

static entry *create_named(engine *engine, entry_type type, const char *name, ll_time start,
                           double duration) {
    JSValue text = JS_NewString(engine_js(engine), name);
    entry *made = entry_create(engine, type, text, performance_ms(start), duration);
    JS_FreeValue(engine_js(engine), text);
    return made;
}

static void publish(entry *made) {
    timeline_add(made);
    bind_release(made);
}

// ---- Event Timing

void slowness_note_event(engine *engine, event *event, ll_time began) {
    // Those before `mousedown` belong to an interaction.
    static const char *const timed[] = {"pointerdown", "pointerup", "click",      "keydown",
                                        "keyup",       "keypress",  "input",      "mousedown",
                                        "mouseup",     "dblclick",  "beforeinput"};
    enum { INTERACTIVE = 7 };
    JSContext *js = engine_js(engine);
    slowness *self = slowness_of(engine);
    const char *type = JS_AtomToCString(js, event->type);
    size_t index = 0;
    while (type && index < LL_COUNT(timed) && strcmp(type, timed[index]) != 0) {
        index++;
    }
    JS_FreeCString(js, type);
    if (index == LL_COUNT(timed) || self->event_count >= MOST_WAITING_EVENTS) {
        return;
    }
    const ll_input *input = (const ll_input *)ll_loop_current(engine_loop(engine));
    self->events = ll_reserve(self->events, &self->event_capacity, self->event_count + 1,
                              sizeof *self->events);
    self->events[self->event_count++] = (handled_event){
        .name = JS_AtomToString(js, event->type),
        .target = JS_DupValue(js, event->target),
        .at = input->at,
        .began = began,
        .ended = ll_loop_now(engine_loop(engine)),
        .interaction = index < INTERACTIVE ? input->gesture : 0,
        .cancelable = event->flags & EVENT_CANCELABLE,
    };
}

static void publish_event(engine *engine, entry_type type, const handled_event *event,
                          ll_time end) {
    JSContext *js = engine_js(engine);
    double duration = round(ll_time_to_ms(end - event->at) / 8) * 8;
    entry *made = entry_create(engine, type, event->name, performance_ms(event->at), duration);
    if (made) {
        JSValueConst object = made->object.value;
        put_time(js, object, "processingStart", event->began);
        put_time(js, object, "processingEnd", event->ended);
        bind_put(js, object, "cancelable", JS_NewBool(js, event->cancelable));
        bind_put(js, object, "interactionId", JS_NewInt64(js, (int64_t)event->interaction));
        bind_put(js, object, "target", JS_DupValue(js, event->target));
        publish(made);
    }
}

static void publish_events(engine *engine, slowness *self, ll_time end) {
    for (size_t i = 0; i < self->event_count; i++) {
        publish_event(engine, ENTRY_EVENT, &self->events[i], end);
        if (!self->had_first_input && self->events[i].interaction) {
            self->had_first_input = true;
            publish_event(engine, ENTRY_FIRST_INPUT, &self->events[i], end);
        }
    }
    forget_events(engine_js(engine), self);
}

// ---- Long Animation Frames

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
static void end_frame(engine *engine, long_frame *frame, const ll_span *last) {
    JSContext *js = engine_js(engine);
    ll_time duration = last->end - frame->start;
    JSValue scripts = script_timing_take(engine);
    bool rendered = last->kind == LL_SPAN_RENDERING;
    entry *made = duration > LL_LONG_TASK
                      ? create_named(engine, ENTRY_LONG_FRAME, entry_type_names[ENTRY_LONG_FRAME],
                                     frame->start, performance_ms(duration))
                      : NULL;
    if (made) {
        JSValueConst object = made->object.value;
        ll_time rendering = rendered ? last->end - last->start : 0;
        put_time(js, object, "renderStart", rendered ? last->start : 0);
        put_time(js, object, "styleAndLayoutStart",
                 rendered ? ll_style_time(engine_loop(engine)) : 0);
        put_time(js, object, "firstUIEventTimestamp", frame->first_input);
        put_time(js, object, "blockingDuration",
                 frame->blocking + excess(frame->longest + rendering));
        bind_put(js, object, "scripts", JS_DupValue(js, scripts));
        publish(made);
    }
    JS_FreeValue(js, scripts);
    *frame = (long_frame){0};
}

// ---- Long Tasks

// A page has no frames in it, so the culprit is always its own window.
static JSValue create_attribution(engine *engine) {
    static const bind_class attribution_class = {.name = "TaskAttributionTiming",
                                                 .parent = &entry_class};
    static const char *const of_frames[] = {"containerSrc", "containerId", "containerName"};
    JSContext *js = engine_js(engine);
    JSValue list = JS_NewArray(js);
    entry *made = entry_create_part(engine, &attribution_class, "taskattribution", "unknown", 0, 0);
    if (made) {
        bind_put(js, made->object.value, "containerType", JS_NewString(js, "window"));
        for (size_t i = 0; i < LL_COUNT(of_frames); i++) {
            bind_put(js, made->object.value, of_frames[i], JS_NewString(js, ""));
        }
        bind_push(js, &list, made->object.value);
    }
    return list;
}

void slowness_note_task(engine *engine, const ll_span *task) {
    slowness *self = slowness_of(engine);
    ll_time duration = task->end - task->start;
    if (duration <= NOTABLE_WORK && !self->frame.open && self->event_count == 0) {
        return;
    }
    entry *made = duration >= LL_LONG_TASK
                      ? create_named(engine, ENTRY_LONG_TASK, "self", task->start,
                                     floor(ll_time_to_ms(duration)))
                      : NULL;
    if (made) {
        bind_put(engine_js(engine), made->object.value, "attribution", create_attribution(engine));
        publish(made);
    }
    add_task(&self->frame, task);
    if (task->kind == LL_SPAN_RENDERING || !ll_frame_is_coming(engine_loop(engine))) {
        end_frame(engine, &self->frame, task);
        publish_events(engine, self, task->end);
    }
}

// Element.animate() and its Animation (Web Animations 4.5), and the events of CSS animations.
#include "app/model/dom/animation.h"

#include <math.h>

#include "app/base/word_list.h"
#include "app/model/script/bind/promise.h"
#include "app/model/script/web/dom/frame_steps.h"
#include "app/model/script/web/dom/ui_events.h"

typedef struct {
    JSValue promise, resolve, reject;
    bool is_resolved;
} signal_promise;

typedef struct {
    event_target target;
    dom_animation *animation;
    JSValue id;
    signal_promise ready, finished;
    bool is_listed;
    bool owes_finish, owes_cancel; // events, for the next frame
} animation_object;

enum { PLAYBACK_CURRENT, PLAYBACK_TIMELINE };

static const bind_class animation_class;

static const bind_class playback_event_class = {
    .name = "AnimationPlaybackEvent",
    .parent = &event_class,
    EVENT_CONSTRUCTOR,
    .members = (const bind_member[]){EVENT_FIELD("currentTime", PLAYBACK_CURRENT, FIELD_ANY),
                                     EVENT_FIELD("timelineTime", PLAYBACK_TIMELINE, FIELD_ANY),
                                     {0}},
};

static JSValueConst time_or_null(double time) {
    return isnan(time) ? JS_NULL : number_value(time);
}

// ---- Promises

static void renew(scope *s, signal_promise *signal) {
    deferred made = promise_defer(s);
    scope_store(s, &signal->promise, made.promise);
    scope_store(s, &signal->resolve, made.resolve);
    scope_store(s, &signal->reject, made.reject);
    signal->is_resolved = false;
}

// Returns whether that is news.
static bool resolve(scope *s, animation_object *self, signal_promise *signal) {
    if (signal->is_resolved) {
        return false;
    }
    signal->is_resolved = true;
    scope_call(s, signal->resolve, JS_UNDEFINED, ARGS(value_of(self)));
    return true;
}

// A rejection that nobody handles is not reported.
static void abort_and_renew(scope *s, signal_promise *signal) {
    if (!signal->is_resolved && !s->failed) {
        engine_mark_handled(s->engine, signal->promise);
        scope_call(s, signal->reject, JS_UNDEFINED,
                   ARGS(exception_new(s, "AbortError", "The user aborted a request.")));
    }
    renew(s, signal);
}

// ---- Frames

// An array of those that the next frame must look at.
static JSValue *listed(scope *s) {
    return engine_slot(s->engine, &animation_class);
}

static void list(scope *s, animation_object *self) {
    if (!self->is_listed) {
        self->is_listed = true;
        scope_append(s, listed(s), value_of(self));
    }
}

static void settle_promises(scope *s, animation_object *self) {
    if (!dom_playback_of(self->animation).is_pending) {
        resolve(s, self, &self->ready);
    }
    if (dom_animation_is_finished(self->animation)) {
        self->owes_finish |= resolve(s, self, &self->finished);
    }
}

static void fire_owed(scope *s, animation_object *self, bool *owed, const char *type, double now) {
    if (*owed) {
        *owed = false;
        event *made = event_new(s, &playback_event_class, type, 0);
        event_store(s, made, PLAYBACK_CURRENT, time_or_null(dom_animation_time(self->animation)));
        event_store(s, made, PLAYBACK_TIMELINE, number_value(now));
        event_dispatch(&self->target, made);
    }
}

// A run with no end of its own is over when nothing is left but animations that never end.
static bool is_worth_a_frame(scope *s) {
    return !page_is_unattended(dom_of(s)->page) || !dom_only_repeats(dom_of(s)->document);
}

bool animations_update(scope *s, double now) {
    bool go_on = dom_advance_transitions(dom_of(s)->document, now, fire_css_event, s);
    JSValueConst all = scope_take(s, listed(s));
    uint32_t count = scope_length(s, all);
    if (count > 0) {
        engine_enter(s->engine); // so that one checkpoint follows all the promises
        for (uint32_t i = 0; i < count && !s->failed; i++) {
            settle_promises(s, class_data(s, scope_at(s, all, i), &animation_class));
        }
        engine_leave(s->engine);
    }
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        animation_object *each = class_data(s, scope_at(s, all, i), &animation_class);
        each->is_listed = false;
        fire_owed(s, each, &each->owes_cancel, "cancel", now);
        fire_owed(s, each, &each->owes_finish, "finish", now);
        dom_playback playback = dom_playback_of(each->animation);
        if (playback.is_pending || (!isnan(playback.start) && !each->finished.is_resolved)) {
            list(s, each);
        }
    }
    return go_on && is_worth_a_frame(s);
}

bool animations_commit(scope *s) {
    return dom_commit_transitions(dom_of(s)->document) && is_worth_a_frame(s);
}

// ---- Animation

static void change(scope *s, dom_playback playback) {
    animation_object *self = s->data;
    if (s->failed) {
        return;
    }
    dom_set_playback(self->animation, playback);
    if (playback.is_pending && self->ready.is_resolved) {
        renew(s, &self->ready);
    }
    if (self->finished.is_resolved && !dom_animation_is_finished(self->animation)) {
        renew(s, &self->finished);
    }
    list(s, self);
    ll_request_rendering(engine_loop(s->engine));
}

static dom_animation *animation_of(const scope *s) {
    return ((animation_object *)s->data)->animation;
}

// It starts again if it is at its end. A true magic turns it round first.
static JSValueConst play(scope *s) {
    dom_playback playback = dom_playback_of(animation_of(s));
    double time = dom_animation_time(animation_of(s));
    double end = dom_animation_end(animation_of(s));
    bool is_running = !isnan(playback.start) && !dom_animation_is_finished(animation_of(s));
    if (is_running && !s->magic) {
        return JS_UNDEFINED;
    }
    double rate = s->magic ? -playback.rate : playback.rate;
    if (rate >= 0 && !(time >= 0 && time < end)) {
        time = 0;
    } else if (rate < 0 && !(time > 0 && time <= end)) {
        time = end;
    }
    if (isinf(time)) {
        return idl_throw_dom(s, "InvalidStateError",
                             "Cannot play reversed Animation with infinite target effect end.");
    }
    change(s, (dom_playback){.start = NAN, .hold = time, .rate = rate, .is_pending = true});
    return JS_UNDEFINED;
}

static JSValueConst pause_animation(scope *s) {
    double time = dom_animation_time(animation_of(s));
    change(s, (dom_playback){NAN, isnan(time) ? 0 : time, dom_playback_of(animation_of(s)).rate,
                             false});
    return JS_UNDEFINED;
}

static JSValueConst finish(scope *s) {
    double rate = dom_playback_of(animation_of(s)).rate;
    double time = rate > 0 ? dom_animation_end(animation_of(s)) : 0;
    if (rate == 0 || isinf(time)) {
        return idl_throw_dom(s, "InvalidStateError", "Cannot finish an Animation that has no end.");
    }
    double now = ll_time_to_ms(ll_frame_time(engine_loop(s->engine)));
    change(s, (dom_playback){now - time / rate, time, rate, false});
    settle_promises(s, s->data);
    return JS_UNDEFINED;
}

static JSValueConst cancel(scope *s) {
    animation_object *self = s->data;
    if (!isnan(dom_animation_time(self->animation))) {
        if (!self->ready.is_resolved) {
            abort_and_renew(s, &self->ready);
            resolve(s, self, &self->ready);
        }
        abort_and_renew(s, &self->finished);
        self->owes_cancel = true;
        change(s, (dom_playback){NAN, NAN, dom_playback_of(self->animation).rate, false});
    }
    return JS_UNDEFINED;
}

// One that is playing goes on from there in the next frame.
static void seek(scope *s, double time, double rate) {
    dom_playback playback = dom_playback_of(animation_of(s));
    change(s, (dom_playback){NAN, time, rate, playback.is_pending || !isnan(playback.start)});
}

static JSValueConst access_current_time(scope *s) {
    if (s->count > 0) {
        double time = idl_double(s, s->arguments[0]);
        seek(s, time, dom_playback_of(animation_of(s)).rate);
    }
    return time_or_null(dom_animation_time(animation_of(s)));
}

static JSValueConst access_playback_rate(scope *s) {
    if (s->count > 0) {
        double rate = idl_double(s, s->arguments[0]);
        seek(s, dom_animation_time(animation_of(s)), rate);
    }
    return number_value(dom_playback_of(animation_of(s)).rate);
}

static JSValueConst set_start_time(scope *s) {
    return throw_unmodelled(s, "Setting an animation's startTime");
}

static JSValueConst get_start_time(scope *s) {
    return time_or_null(dom_playback_of(animation_of(s)).start);
}

static JSValueConst get_pending(scope *s) {
    return bool_value(dom_playback_of(animation_of(s)).is_pending);
}

static JSValueConst get_play_state(scope *s) {
    dom_playback playback = dom_playback_of(animation_of(s));
    if (isnan(playback.start) && !playback.is_pending) {
        return scope_string(s, isnan(playback.hold) ? "idle" : "paused");
    }
    return scope_string(s, dom_animation_is_finished(animation_of(s)) ? "finished" : "running");
}

static JSValueConst set_id(scope *s) {
    scope_store(s, &((animation_object *)s->data)->id, idl_to_string(s, scope_argument(s, 0)));
    return JS_UNDEFINED;
}

static JSValueConst refuse_constructor(scope *s) {
    return throw_unmodelled(s, "An Animation that is not made by Element.animate()");
}

static void trace_promises(void *data, bind_tracer *tracer) {
    animation_object *self = data;
    signal_promise *signals[] = {&self->ready, &self->finished};
    for (size_t i = 0; i < LL_COUNT(signals); i++) {
        bind_trace(tracer, &signals[i]->promise);
        bind_trace(tracer, &signals[i]->resolve);
        bind_trace(tracer, &signals[i]->reject);
    }
}

static void finalize(void *data) {
    dom_animation *animation = ((animation_object *)data)->animation;
    if (animation) {
        *dom_animation_wrapper(animation) = NULL;
        dom_animation_release(animation);
    }
}

static const bind_member members[] = {
    ATTRIBUTE("id", field_value, set_id, .magic = offsetof(animation_object, id)),
    FIELD_GETTER("ready", animation_object, ready.promise),
    FIELD_GETTER("finished", animation_object, finished.promise),
    GETTER("playState", get_play_state),
    GETTER("pending", get_pending),
    ATTRIBUTE("startTime", get_start_time, set_start_time),
    ACCESSOR("currentTime", access_current_time, 0),
    ACCESSOR("playbackRate", access_playback_rate, 0),
    METHOD("play", play),
    METHOD_AS("reverse", play, true),
    METHOD("pause", pause_animation),
    METHOD("finish", finish),
    METHOD("cancel", cancel),
    EVENT_HANDLER("onfinish"),
    EVENT_HANDLER("oncancel"),
    {0},
};

static const bind_class animation_class = {
    .name = "Animation",
    .shown = "playState currentTime",
    .parent = &event_target_class,
    .size = sizeof(animation_object),
    .constructor = refuse_constructor,
    .members = members,
    .held = HELD(animation_object, id, id),
    .trace = trace_promises,
    .finalize = finalize,
};

// ---- Element.animate()

static const char *read_easing(scope *s, JSValueConst value) {
    const char *text = JS_IsUndefined(value) ? "linear" : idl_string(s, value);
    if (strncmp(text, "linear(", strlen("linear(")) == 0) {
        throw_unmodelled(s, "The easing function linear()");
    } else if (!dom_is_easing(text)) {
        idl_throw(s, "'%s' is not a valid value for easing", text);
    }
    return text;
}

static int choice_option(scope *s, JSValueConst options, const char *name,
                         const char *const *choices) {
    JSValueConst value = scope_get(s, options, name);
    return JS_IsUndefined(value) ? 0 : idl_choice(s, value, choices, name);
}

static dom_timing read_timing(scope *s, JSValueConst given) {
    static const char *const directions[] = {"normal", "reverse", "alternate", "alternate-reverse",
                                             NULL};
    static const char *const fills[] = {"none", "forwards", "backwards", "both", "auto", NULL};
    JSValueConst options = JS_IsObject(given) ? given : JS_UNDEFINED;
    JSValueConst duration = JS_IsObject(given) ? scope_get(s, given, "duration") : given;
    JSValueConst iterations = scope_get(s, options, "iterations");
    dom_timing timing = {.iterations =
                             JS_IsUndefined(iterations) ? 1 : scope_number(s, iterations)};
    if (!JS_IsUndefined(duration) && !scope_is_string(s, duration, "auto")) {
        timing.duration = scope_number(s, duration);
    }
    timing.delay = idl_number_option(s, options, "delay", 0);
    timing.end_delay = idl_number_option(s, options, "endDelay", 0);
    timing.direction = choice_option(s, options, "direction", directions);
    timing.fill = choice_option(s, options, "fill", fills) & (FILL_FORWARDS | FILL_BACKWARDS);
    if (!(timing.duration >= 0 && timing.iterations >= 0)) {
        idl_throw(s, "duration and iterations must be non-negative.");
    }
    if (strcmp(idl_string_option(s, options, "composite", "replace"), "replace") != 0 ||
        scope_truth(s, scope_get(s, options, "iterationStart")) ||
        scope_truth(s, scope_get(s, options, "pseudoElement")) ||
        scope_truth(s, scope_get(s, options, "timeline"))) {
        throw_unmodelled(s, "An animation's composite, iterationStart, pseudoElement or timeline");
    }
    return timing;
}

// Those that are NaN are spread evenly between their neighbours.
static void spread_offsets(scope *s, double *offsets, uint32_t count) {
    if (count > 1 && isnan(offsets[0])) {
        offsets[0] = 0;
    }
    if (count > 0 && isnan(offsets[count - 1])) {
        offsets[count - 1] = 1;
    }
    for (uint32_t known = 0, next = 0; next < count; next++) {
        if (isnan(offsets[next])) {
            continue;
        }
        if (offsets[next] < fmax(offsets[known], 0) || offsets[next] > 1) {
            idl_throw(s, "Offsets must be from 0 to 1, and must not decrease.");
        }
        for (uint32_t i = known + 1; i < next; i++) {
            offsets[i] =
                offsets[known] + (offsets[next] - offsets[known]) * (i - known) / (next - known);
        }
        known = next;
    }
}

static double read_offset(scope *s, JSValueConst value) {
    return is_nullish(value) ? NAN : idl_double(s, value);
}

static void add_value(scope *s, dom_animation *to, double offset, const char *easing,
                      JSValueConst key, JSValueConst value) {
    const char *name = scope_text(s, key, NULL);
    if (!word_list_has("offset easing composite", name)) {
        const char *text = idl_string(s, value);
        name = text_dashed(s, "", name);
        CHANGE_TREE(s, (dom_add_keyframe(to, offset, easing, name, text), DOM_OK));
    }
}

static JSValueConst keys_of(scope *s, JSValueConst object) {
    return scope_keys(s, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
}

// [{opacity: 0}, {opacity: 1}]
static void read_frame_list(scope *s, dom_animation *to, JSValueConst frames) {
    uint32_t count = scope_length(s, frames);
    double *offsets = scope_own(s, ll_alloc(count + 1, sizeof *offsets));
    for (uint32_t i = 0; i < count; i++) {
        offsets[i] = read_offset(s, idl_option(s, scope_at(s, frames, i), "offset"));
    }
    spread_offsets(s, offsets, count);
    for (uint32_t i = 0; i < count && scope_goes_on(s); i++) {
        JSValueConst frame = scope_at(s, frames, i);
        const char *easing = read_easing(s, scope_get(s, frame, "easing"));
        JSValueConst keys = keys_of(s, frame);
        for (uint32_t k = 0; k < scope_length(s, keys); k++) {
            JSValueConst key = scope_at(s, keys, k);
            add_value(s, to, offsets[i], easing, key, scope_lookup(s, frame, key));
        }
    }
}

static JSValueConst list_of(scope *s, JSValueConst value) {
    return JS_IsObject(value) ? idl_sequence(s, value) : scope_array(s, ARGS(value));
}

// {opacity: [0, 1]}
static void read_value_lists(scope *s, dom_animation *to, JSValueConst lists) {
    JSValueConst given_offsets = list_of(s, scope_get(s, lists, "offset"));
    JSValueConst easings = list_of(s, scope_get(s, lists, "easing"));
    JSValueConst keys = keys_of(s, lists);
    for (uint32_t k = 0; k < scope_length(s, keys); k++) {
        JSValueConst key = scope_at(s, keys, k);
        JSValueConst values = list_of(s, scope_lookup(s, lists, key));
        uint32_t count = scope_length(s, values);
        double *offsets = scope_own(s, ll_alloc(count + 1, sizeof *offsets));
        for (uint32_t i = 0; i < count; i++) {
            offsets[i] = read_offset(s, scope_at(s, given_offsets, i));
        }
        spread_offsets(s, offsets, count);
        for (uint32_t i = 0, kinds = scope_length(s, easings); i < count && scope_goes_on(s); i++) {
            const char *easing = read_easing(s, scope_at(s, easings, kinds > 0 ? i % kinds : 0));
            add_value(s, to, offsets[i], easing, key, scope_at(s, values, i));
        }
    }
}

static void set_up(scope *s, animation_object *made, JSValueConst id) {
    *dom_animation_wrapper(made->animation) = made;
    scope_store(s, &made->id, id);
    renew(s, &made->ready);
    renew(s, &made->finished);
}

static JSValueConst animate(scope *s) {
    JSValueConst frames = s->arguments[0];
    JSValueConst options = scope_argument(s, 1);
    dom_timing timing = read_timing(s, options);
    const char *easing = read_easing(s, scope_get(s, options, "easing"));
    JSValueConst id =
        scope_string(s, idl_string_option(s, JS_IsObject(options) ? options : JS_NULL, "id", ""));
    animation_object *made = class_new(s, &animation_class);
    if (!made) {
        return JS_UNDEFINED;
    }
    CHANGE_TREE(s, (made->animation = dom_animate(node_of(s), &timing, easing), DOM_OK));
    if (!made->animation) {
        scope_goes_on(s); // past the limit, which has stopped the script
        return JS_UNDEFINED;
    }
    if (scope_is_function(s, scope_lookup(s, frames, scope_symbol(s, "iterator")))) {
        read_frame_list(s, made->animation, idl_sequence(s, frames));
    } else {
        idl_option(s, frames, "offset"); // refuses what is no object
        read_value_lists(s, made->animation, frames);
    }
    set_up(s, made, id);
    if (s->failed) {
        dom_set_playback(made->animation, (dom_playback){NAN, NAN, 1, false});
        return JS_UNDEFINED;
    }
    list(s, made);
    ll_request_rendering(engine_loop(s->engine));
    return value_of(made);
}

static JSValueConst wrap_animation(scope *s, dom_animation *animation) {
    animation_object *known = *dom_animation_wrapper(animation);
    animation_object *made = known ? NULL : class_new(s, &animation_class);
    if (!made) {
        return scope_keep(s, value_of(known));
    }
    dom_animation_retain(animation);
    made->animation = animation;
    set_up(s, made, scope_string(s, ""));
    if (!s->failed) {
        settle_promises(s, made);
        made->owes_finish = false;
        list(s, made);
    }
    return value_of(made);
}

static JSValueConst get_animations(scope *s) {
    dom_update_style(dom_of(s)->document);
    if (dom_has_transitions(node_of(s)) ||
        scope_truth(s, idl_option(s, scope_argument(s, 0), "subtree"))) {
        return throw_unmodelled(s, "getAnimations() for a transition or a subtree");
    }
    JSValueConst all = scope_array(s, NO_ARGS);
    for (dom_animation *each = NULL; !s->failed && (each = dom_next_animation(node_of(s), each));) {
        scope_push(s, all, wrap_animation(s, each));
    }
    return all;
}

void animation_install(scope *s) {
    static const bind_member element_members[] = {
        METHOD("animate", animate, .required = 1), METHOD("getAnimations", get_animations), {0}};
    extend_class(s, &element_class, element_members);
    define_classes(s, CLASSES(&animation_class, &playback_event_class));
}

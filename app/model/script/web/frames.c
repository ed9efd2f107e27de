// requestAnimationFrame and requestIdleCallback.
#include "app/model/script/common/clock.h"
#include "app/model/script/web/apis.h"

// The magic is the family of ids.
static callback *create(scope *s, native *steps) {
    JSValueConst function = idl_function_argument(s, 0);
    callback *made = callback_new(s, sizeof *made, s->member->name, function, NO_ARGS);
    if (made) {
        made->steps = steps;
        callback_register(made, (unsigned)s->magic);
    }
    return made;
}

static JSValueConst run_frame_callback(scope *s) {
    JSValueConst time = number_value(page_moment_ms(ll_frame_time(engine_loop(s->engine))));
    engine_invoke(s->engine, ((callback *)s->data)->function, JS_UNDEFINED, ARGS(time));
    return JS_UNDEFINED;
}

static JSValueConst request_animation_frame(scope *s) {
    callback *made = create(s, run_frame_callback);
    if (!made) {
        return JS_UNDEFINED;
    }
    ll_request_animation_frame(engine_loop(s->engine), &made->job);
    return number_value(made->id);
}

typedef struct {
    bind_object object;
    ll_time end; // as it was when the callback began
    bool timed_out;
} idle_deadline;

static JSValueConst time_remaining(scope *s) {
    const idle_deadline *deadline = s->data;
    ll_loop *loop = engine_loop(s->engine);
    ll_time now = engine_read_clock(s->engine);
    ll_time left = ll_time_min(deadline->end, ll_idle_deadline(loop)) - now;
    return number_value(page_duration_ms(ll_time_max(0, left)));
}

static const bind_class deadline_class = {
    .name = "IdleDeadline",
    .shown = "didTimeout",
    .size = sizeof(idle_deadline),
    .members = (const bind_member[]){METHOD("timeRemaining", time_remaining),
                                     FIELD_GETTER("didTimeout", idle_deadline, timed_out),
                                     {0}},
};

static JSValueConst run_idle_callback(scope *s) {
    const callback *self = s->data;
    JSValueConst state = scheduler_background_state(s);
    idle_deadline *deadline = class_new(s, &deadline_class);
    if (deadline) {
        deadline->timed_out = self->job.timed_out;
        deadline->end = deadline->timed_out ? 0 : ll_idle_deadline(engine_loop(s->engine));
        engine_set_context(s->engine, state);
        engine_invoke(s->engine, self->function, JS_UNDEFINED, ARGS(value_of(deadline)));
    }
    return JS_UNDEFINED;
}

static JSValueConst request_idle_callback(scope *s) {
    uint32_t ms = (uint32_t)idl_long(s, idl_option(s, scope_argument(s, 1), "timeout"));
    callback *made = create(s, run_idle_callback);
    if (!made) {
        return JS_UNDEFINED;
    }
    ll_request_idle(engine_loop(s->engine), &made->job, ms * LL_MS);
    return number_value(made->id);
}

const bind_member frame_api[] = {
    CLASS(&deadline_class),
    METHOD("requestAnimationFrame", request_animation_frame, .required = 1, .magic = IDS_OF_FRAMES),
    METHOD("cancelAnimationFrame", timer_cancel, .required = 1, .magic = IDS_OF_FRAMES),
    METHOD("requestIdleCallback", request_idle_callback, .required = 1,
           .magic = IDS_OF_IDLE_CALLBACKS),
    METHOD("cancelIdleCallback", timer_cancel, .required = 1, .magic = IDS_OF_IDLE_CALLBACKS),
    {0},
};

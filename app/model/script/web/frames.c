// requestAnimationFrame and requestIdleCallback.
#include "app/model/script/bind/callback.h"
#include "app/model/script/web/performance.h"
#include "app/model/script/web/realm.h"

static callback *create(const bind_call *call, void (*run)(ll_loop *loop, ll_job *job)) {
    callback *made = bind_function_argument(call, 0)
                         ? callback_create(call->engine, sizeof *made, call->member->name,
                                           call->arguments[0], 0, NULL)
                         : NULL;
    if (made) {
        made->job.run = run;
        callback_register(made, (unsigned)call->magic);
    }
    return made;
}

static void run_frame_callback(ll_loop *loop, ll_job *job) {
    const callback *self = (callback *)job;
    JSValue time = JS_NewFloat64(engine_js(self->engine), performance_ms(ll_frame_time(loop)));
    engine_invoke(self->engine, self->function, JS_UNDEFINED, 1, &time);
}

static JSValue request_animation_frame(const bind_call *call) {
    callback *made = create(call, run_frame_callback);
    if (!made) {
        return JS_EXCEPTION;
    }
    ll_request_animation_frame(engine_loop(call->engine), &made->job);
    return JS_NewUint32(call->js, made->id);
}

typedef struct {
    bind_object object;
    ll_time end; // as it was when the callback began
    bool timed_out;
} idle_deadline;

static JSValue time_remaining(const bind_call *call) {
    const idle_deadline *deadline = call->data;
    ll_loop *loop = engine_loop(call->engine);
    ll_time now = engine_read_clock(call->engine);
    ll_time left = ll_time_min(deadline->end, ll_idle_deadline(loop)) - now;
    return JS_NewFloat64(call->js, performance_ms(ll_time_max(0, left)));
}

static const bind_class deadline_class = {
    .name = "IdleDeadline",
    .shown = "didTimeout",
    .size = sizeof(idle_deadline),
    .members = (const bind_member[]){BIND_METHOD("timeRemaining", 0, time_remaining),
                                     BIND_FIELD("didTimeout", idle_deadline, timed_out),
                                     {0}},
};

static void run_idle_callback(ll_loop *loop, ll_job *job) {
    const callback *self = (callback *)job;
    idle_deadline *deadline = bind_new(self->engine, &deadline_class);
    if (!deadline) {
        return;
    }
    deadline->timed_out = job->timed_out;
    deadline->end = job->timed_out ? 0 : ll_idle_deadline(loop);
    JSValue state = scheduler_background_state(self->engine);
    engine_set_context(self->engine, state);
    JS_FreeValue(engine_js(self->engine), state);
    engine_invoke(self->engine, self->function, JS_UNDEFINED, 1, &deadline->object.value);
    bind_release(deadline);
}

static JSValue request_idle_callback(const bind_call *call) {
    uint32_t ms = 0;
    JSValue timeout = bind_option(call->js, bind_argument(call, 1), "timeout");
    callback *made =
        JS_ToUint32(call->js, &ms, timeout) == 0 ? create(call, run_idle_callback) : NULL;
    JS_FreeValue(call->js, timeout);
    if (!made) {
        return JS_EXCEPTION;
    }
    ll_request_idle(engine_loop(call->engine), &made->job, ms * LL_MS);
    return JS_NewUint32(call->js, made->id);
}

const bind_member frame_members[] = {
    BIND_METHOD_MAGIC("requestAnimationFrame", 1, request_animation_frame, IDS_OF_FRAMES),
    BIND_METHOD_MAGIC("cancelAnimationFrame", 1, timer_cancel, IDS_OF_FRAMES),
    BIND_METHOD_MAGIC("requestIdleCallback", 1, request_idle_callback, IDS_OF_IDLE_CALLBACKS),
    BIND_METHOD_MAGIC("cancelIdleCallback", 1, timer_cancel, IDS_OF_IDLE_CALLBACKS),
    {0},
};

// setTimeout and setInterval. When they fire is the loop's rule; see loop/browser/timers.c.
#include "app/model/script/web/apis.h"

static JSValueConst run_text(scope *s) {
    script_source source = {.name = (char[]){"<timer>"}};
    source.text = (char *)scope_text(s, ((callback *)s->data)->function, &source.length);
    if (!s->failed) {
        engine_run(s->engine, &source);
    }
    return JS_UNDEFINED;
}

static void fire(ll_loop *loop, ll_job *job) {
    callback *timer = (callback *)job;
    if (timer->steps) {
        callback_run(loop, job);
    } else {
        engine_invoke(timer->engine, timer->function, engine_global(timer->engine), timer->count,
                      callback_arguments(timer));
    }
    // An interval that had to be stopped would only hang the page again.
    if (job->repeats && engine_is_stopping(timer->engine)) {
        ll_loop_cancel(loop, job);
    }
}

// With a true magic it is setInterval().
static JSValueConst set_timer(scope *s) {
    bool is_text = !scope_is_function(s, s->arguments[0]);
    JSValueConst handler = is_text ? idl_to_string(s, s->arguments[0]) : s->arguments[0];
    ll_time delay = ll_time_max(0, idl_long(s, scope_argument(s, 1)) * LL_MS);
    callback *timer = callback_new(s, sizeof *timer, s->member->name, handler, REST(s, 2));
    if (!timer) {
        return JS_UNDEFINED;
    }
    timer->steps = is_text ? run_text : NULL;
    timer->job.run = fire;
    uint32_t id = callback_register(timer, IDS_OF_TIMERS);
    if (s->magic) {
        ll_set_interval(engine_loop(s->engine), &timer->job, delay);
    } else {
        ll_set_timeout(engine_loop(s->engine), &timer->job, delay);
    }
    return number_value(id);
}

JSValueConst timer_cancel(scope *s) {
    uint32_t id = (uint32_t)idl_long(s, scope_argument(s, 0));
    callback *found = callback_find(s->engine, (unsigned)s->magic, id);
    if (found) {
        ll_loop_cancel(engine_loop(s->engine), &found->job);
    }
    return JS_UNDEFINED;
}

const bind_member timer_api[] = {
    METHOD("setTimeout", set_timer, .required = 1, .magic = false),
    METHOD("setInterval", set_timer, .required = 1, .magic = true),
    METHOD("clearTimeout", timer_cancel, .magic = IDS_OF_TIMERS),
    METHOD("clearInterval", timer_cancel, .magic = IDS_OF_TIMERS),
    {0},
};

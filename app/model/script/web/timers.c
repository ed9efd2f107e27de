// setTimeout and setInterval. When they fire is the loop's rule; see loop/browser/timers.c.
#include "app/model/script/bind/callback.h"
#include "app/model/script/web/realm.h"

static void fire(ll_loop *loop, ll_job *job) {
    callback *timer = (callback *)job;
    JSContext *js = engine_js(timer->engine);
    if (JS_IsString(timer->function)) {
        script_source source = {.name = (char[]){"<timer>"}};
        const char *text = JS_ToCStringLen(js, &source.length, timer->function);
        source.text = (char *)text;
        if (text) {
            engine_run(timer->engine, &source);
        }
        JS_FreeCString(js, text);
    } else {
        engine_invoke(timer->engine, timer->function, engine_global(timer->engine), timer->count,
                      timer->arguments);
    }
    // An interval that had to be stopped would only hang the page again.
    if (job->repeats && engine_is_stopping(timer->engine)) {
        ll_loop_cancel(loop, job);
    }
}

static JSValue set_timer(const bind_call *call) {
    JSContext *js = call->js;
    bool repeats = call->magic;
    JSValueConst given = call->arguments[0];
    JSValue handler = JS_IsFunction(js, given) ? JS_DupValue(js, given) : JS_ToString(js, given);
    int32_t ms = 0;
    callback *timer = NULL;
    if (!JS_IsException(handler) && JS_ToInt32(js, &ms, bind_argument(call, 1)) == 0) {
        timer = callback_create(call->engine, sizeof *timer, call->member->name, handler,
                                call->count - 2, call->count > 2 ? call->arguments + 2 : NULL);
    }
    JS_FreeValue(js, handler);
    if (!timer) {
        return JS_EXCEPTION;
    }
    timer->job.run = fire;
    uint32_t id = callback_register(timer, IDS_OF_TIMERS);
    (repeats ? ll_set_interval : ll_set_timeout)(engine_loop(call->engine), &timer->job,
                                                 ms > 0 ? ms * LL_MS : 0);
    return JS_NewUint32(js, id);
}

JSValue timer_cancel(const bind_call *call) {
    uint32_t id = 0;
    if (JS_ToUint32(call->js, &id, bind_argument(call, 0)) < 0) {
        return JS_EXCEPTION;
    }
    callback *found = callback_find(call->engine, (unsigned)call->magic, id);
    if (found) {
        ll_loop_cancel(engine_loop(call->engine), &found->job);
    }
    return JS_UNDEFINED;
}

const bind_member timer_members[] = {
    BIND_METHOD_MAGIC("setTimeout", 1, set_timer, false),
    BIND_METHOD_MAGIC("setInterval", 1, set_timer, true),
    BIND_METHOD_MAGIC("clearTimeout", 0, timer_cancel, IDS_OF_TIMERS),
    BIND_METHOD_MAGIC("clearInterval", 0, timer_cancel, IDS_OF_TIMERS),
    {0},
};

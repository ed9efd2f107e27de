// The two ways into script: a call, and a microtask.
#include <assert.h>

#include "app/model/script/engine/internal.h"

int engine_depth(const engine *engine) {
    return engine->calls.depth;
}

static inline void step_in(engine *engine) {
    if (engine->calls.depth++ == 0) {
        stop_recover(engine);
    }
}

static inline void enter_for(engine *engine, JSValueConst function) {
    step_in(engine);
    if (engine->calls.are_timed && engine->calls.depth == 1) {
        engine->options.host->entered(engine, function);
    }
}

void engine_enter(engine *engine) {
    enter_for(engine, JS_UNDEFINED);
}

static inline void step_out(engine *engine) {
    assert(engine->calls.depth > 0);
    if (--engine->calls.depth > 0) {
        return;
    }
    if (engine->stepper) {
        engine->extensions->stepping.stack_is_empty(engine->stepper);
    }
    if (engine->limits.cause) {
        limits_announce(engine, JS_UNDEFINED);
    }
    stop_recover(engine);
}

void engine_leave(engine *engine) {
    step_out(engine);
    if (engine->calls.depth == 0 && engine->options.host->checkpoint_after_callback) {
        ll_loop_checkpoint(engine->options.loop);
    }
}

__attribute__((always_inline)) static inline JSValue try_call(engine *engine, JSValueConst function,
                                                              JSValueConst self, int count,
                                                              JSValueConst *arguments) {
    enter_for(engine, function);
    engine->calls.any = true;
    JSValue result = JS_Call(engine->js, function, self, count, arguments);
    engine_show_microtasks(engine);
    time_charge_if_due(engine);
    step_out(engine);
    return result;
}

JSValue engine_try(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments) {
    return try_call(engine, function, self, count, arguments);
}

JSValue engine_call(engine *engine, JSValueConst function, JSValueConst self, int count,
                    JSValueConst *arguments) {
    // Browsers report the exception before the checkpoint, though Web IDL has it the other way.
    enter_for(engine, function);
    JSValue result = try_call(engine, function, self, count, arguments);
    if (JS_IsException(result)) {
        engine_report_exception(engine);
    }
    engine_leave(engine);
    return result;
}

bool engine_invoke(engine *engine, JSValueConst function, JSValueConst self, int count,
                   JSValueConst *arguments) {
    JSValue result = engine_call(engine, function, self, count, arguments);
    JS_FreeValue(engine->js, result);
    return !JS_IsException(result);
}

// ---- Microtasks

static JSValue call_microtask(JSContext *js, int count, JSValueConst *arguments) {
    (void)count;
    engine *engine = engine_of(js);
    if (engine_is_stopping(engine)) {
        return JS_UNDEFINED;
    }
    engine_set_context(engine, arguments[1]);
    return engine_try(engine, arguments[0], JS_UNDEFINED, 0, NULL);
}

void engine_queue_microtask(engine *engine, JSValueConst callback) {
    if (engine->stepper) {
        engine->extensions->stepping.label_microtask(engine->stepper, callback);
    }
    JS_EnqueueJob(engine->js, call_microtask, 2, (JSValue[]){callback, engine_context(engine)});
    ll_loop_note_engine_jobs(engine->options.loop, true);
}

static JSValue run_loop_microtask(JSContext *js, int count, JSValueConst *arguments) {
    (void)count;
    int64_t ticket = 0;
    JS_ToInt64(js, &ticket, arguments[0]);
    ll_loop_run_queued_microtask(engine_of(js)->options.loop, (uint64_t)ticket);
    return JS_UNDEFINED;
}

static void enqueue_ticket(void *context, uint64_t ticket) {
    engine *engine = context;
    JS_EnqueueJob(engine->js, run_loop_microtask, 1,
                  (JSValue[]){JS_NewInt64(engine->js, (int64_t)ticket)});
}

static bool any_microtask(void *context) {
    return JS_IsJobPending(((engine *)context)->runtime);
}

static void run_microtask(void *context) {
    engine *engine = context;
    step_in(engine);
    limits_use(engine, USE_MICROTASKS, 1);
    int status = engine->stepper ? engine->extensions->stepping.run_microtask(engine->stepper)
                                 : context_run_microtask(engine);
    if (status < 0) {
        engine_report_exception(engine);
    }
    step_out(engine);
}

// QuickJS cannot drop its jobs, but they do nothing while calls are blocked.
static void discard_microtasks(void *context) {
    engine *engine = context;
    stop_block_calls(engine);
    if (engine->stepper) {
        engine->extensions->stepping.name_remains(engine->stepper);
    }
    JSContext *js = NULL;
    while (JS_IsJobPending(engine->runtime) && !ll_loop_is_quitting(engine->options.loop)) {
        if (JS_ExecutePendingJob(engine->runtime, &js) < 0) {
            JS_FreeValue(engine->js, JS_GetException(engine->js));
        }
    }
    rejections_clear(engine);
    stop_recover_later(engine);
}

static void end_checkpoint(void *context) {
    engine *engine = context;
    time_end_task(engine);
    if (engine->calls.any) {
        limits_use(engine, USE_CALLBACKS, 1);
        engine->calls.any = false;
        engine->extensions->flush_notes(engine);
    }
    if (engine->contexts.following || !JS_IsUndefined(engine->contexts.current)) {
        engine_set_context(engine, JS_UNDEFINED);
    }
    if (JS_IsObject(engine->calls.kept_alive)) {
        value_store(engine->js, &engine->calls.kept_alive, JS_UNDEFINED);
    }
    if (engine->calls.are_timed) {
        engine->options.host->checkpoint_ended(engine);
    }
    bool any = (engine->rejections.any_new && engine->rejections.oldest) ||
               engine->rejections.handled_late;
    engine->rejections.any_new = engine->rejections.handled_late = false;
    if (any && engine->options.host->rejections) {
        engine->options.host->rejections(engine);
    }
}

void engine_keep_alive(engine *engine, JSValueConst target) {
    JSValue *kept = &engine->calls.kept_alive;
    if (!JS_IsObject(*kept)) {
        *kept = JS_CallConstructor(engine->js, engine->builtins[BUILTIN_SET], 0, NULL);
    }
    JSValue set = JS_Call(engine->js, engine->builtins[BUILTIN_SET_ADD], *kept, 1, &target);
    JS_FreeValue(engine->js, set);
}

void calls_start(engine *engine) {
    ll_loop_set_engine(engine->options.loop,
                       &(ll_microtask_engine){engine, any_microtask, run_microtask, enqueue_ticket,
                                              discard_microtasks, end_checkpoint});
}

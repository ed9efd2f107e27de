// DOM 3: aborting ongoing activities.
#include "app/model/script/common/abort.h"

void abort_watch_start(abort_watch *watch, abort_signal *signal) {
    watch->signal = signal;
    watch->previous = signal->last;
    watch->next = NULL;
    *(signal->last ? &signal->last->next : &signal->first) = watch;
    signal->last = watch;
}

void abort_watch_end(abort_watch *watch) {
    abort_signal *signal = watch->signal;
    if (signal) {
        *(watch->previous ? &watch->previous->next : &signal->first) = watch->next;
        *(watch->next ? &watch->next->previous : &signal->last) = watch->previous;
        watch->signal = NULL;
    }
}

static void run_abort_steps(abort_signal *signal) {
    while (signal->first) {
        abort_watch *watch = signal->first;
        abort_watch_end(watch);
        watch->aborted(watch, signal->reason);
    }
    event_fire(&signal->target,
               event_create(signal->target.object.engine, &event_class, "abort", 0));
}

static void set_aborted(abort_signal *signal, JSValueConst reason) {
    engine *engine = signal->target.object.engine;
    const char *message =
        engine_is_web(engine) ? "signal is aborted without reason" : "This operation was aborted";
    JSValue kept = JS_IsUndefined(reason) ? bind_new_exception(engine, "AbortError", message)
                                          : JS_DupValue(engine_js(engine), reason);
    signal->aborted = true;
    signal->reason = JS_IsException(kept) ? JS_GetException(engine_js(engine)) : kept;
}

static abort_signal *signal_at(engine *engine, JSValueConst list, uint32_t index) {
    return bind_data_at(engine, list, index, &abort_signal_class);
}

void abort_signal_abort(abort_signal *signal, JSValueConst reason) {
    engine *engine = signal->target.object.engine;
    JSContext *js = engine_js(engine);
    if (signal->aborted) {
        return;
    }
    set_aborted(signal, reason);
    // Every dependent is marked before any listener runs.
    JSValue marked = JS_UNDEFINED;
    for (uint32_t i = 0, count = bind_length(js, signal->dependents); i < count; i++) {
        abort_signal *dependent = signal_at(engine, signal->dependents, i);
        if (dependent && !dependent->aborted) {
            set_aborted(dependent, signal->reason);
            bind_push(js, &marked, bind_value(dependent));
        }
    }
    run_abort_steps(signal);
    for (uint32_t i = 0, count = bind_length(js, marked); i < count; i++) {
        run_abort_steps(signal_at(engine, marked, i));
    }
    JS_FreeValue(js, marked);
}

// A signal that itself follows others is skipped, in favour of those.
static void depend_on(abort_signal *signal, abort_signal *source) {
    engine *engine = signal->target.object.engine;
    JSContext *js = engine_js(engine);
    if (JS_IsUndefined(source->sources)) {
        bind_push(js, &source->dependents, bind_value(signal));
        bind_push(js, &signal->sources, bind_value(source));
    }
    for (uint32_t i = 0, count = bind_length(js, source->sources); i < count; i++) {
        depend_on(signal, signal_at(engine, source->sources, i));
    }
}

bool abort_signal_follow(abort_signal *signal, JSValueConst iterable) {
    engine *engine = signal->target.object.engine;
    uint32_t count = 0;
    JSValue list = bind_list(engine, iterable, &count);
    bool valid = !JS_IsException(list);
    for (uint32_t i = 0; i < count && valid; i++) {
        const abort_signal *source = signal_at(engine, list, i);
        valid = source != NULL;
        if (!source) {
            JS_ThrowTypeError(engine_js(engine), "Failed to convert value to 'AbortSignal'.");
        } else if (source->aborted && !signal->aborted) {
            set_aborted(signal, source->reason);
        }
    }
    for (uint32_t i = 0; i < count && valid && !signal->aborted; i++) {
        depend_on(signal, signal_at(engine, list, i));
    }
    JS_FreeValue(engine_js(engine), list);
    return valid;
}

JSValue abort_signal_option(engine *engine, JSValueConst options) {
    JSContext *js = engine_js(engine);
    JSValue value = bind_option(js, options, "signal");
    if (!JS_IsException(value) && !JS_IsUndefined(value) &&
        !bind_data(engine, value, &abort_signal_class)) {
        bind_store(js, &value, JS_ThrowTypeError(js, "Failed to convert value to 'AbortSignal'."));
    }
    return value;
}

static void cancel_task(abort_watch *watch, JSValueConst reason) {
    callback *task = &abort_task_of(watch)->callback;
    JSContext *js = engine_js(task->engine);
    bind_settle(task->engine, task->arguments, JS_Throw(js, JS_DupValue(js, reason)));
    ll_loop_cancel(engine_loop(task->engine), &task->job);
}

abortable_task *abort_task_of(abort_watch *watch) {
    return watch->aborted == cancel_task
               ? (abortable_task *)((char *)watch - offsetof(abortable_task, watch))
               : NULL;
}

static void finish_task(callback *task) {
    abort_watch_end(&((abortable_task *)task)->watch);
}

abortable_task *abort_task_create(engine *engine, size_t size, const char *name, JSValueConst value,
                                  JSValueConst signal, JSValue *promise) {
    JSContext *js = engine_js(engine);
    abort_signal *watched = bind_data(engine, signal, &abort_signal_class);
    if (watched && watched->aborted) {
        *promise = bind_promise_of(js, JS_Throw(js, JS_DupValue(js, watched->reason)));
        return NULL;
    }
    abortable_task *task =
        (abortable_task *)callback_for_promise(engine, size, name, value, promise);
    if (task && watched) {
        task->callback.finish = finish_task;
        task->watch.aborted = cancel_task;
        abort_watch_start(&task->watch, watched);
    }
    return task;
}

static JSValue throw_if_aborted(const bind_call *call) {
    const abort_signal *signal = call->data;
    return signal->aborted ? JS_Throw(call->js, JS_DupValue(call->js, signal->reason))
                           : JS_UNDEFINED;
}

static JSValue signal_abort(const bind_call *call) {
    abort_signal *signal = bind_new(call->engine, &abort_signal_class);
    if (!signal) {
        return JS_EXCEPTION;
    }
    set_aborted(signal, bind_argument(call, 0));
    return signal->target.object.value;
}

static JSValue signal_any(const bind_call *call) {
    abort_signal *signal = bind_new(call->engine, &abort_signal_class);
    if (signal && !abort_signal_follow(signal, call->arguments[0])) {
        bind_release(signal);
        return JS_EXCEPTION;
    }
    return signal ? signal->target.object.value : JS_EXCEPTION;
}

static void time_out(ll_loop *loop, ll_job *job) {
    (void)loop;
    callback *timer = (callback *)job;
    engine *engine = timer->engine;
    const char *message =
        !engine_is_web(engine) ? "The operation was aborted due to timeout" : "signal timed out";
    JSValue reason = bind_new_exception(engine, "TimeoutError", message);
    abort_signal_abort(bind_data(engine, timer->arguments[0], &abort_signal_class), reason);
    JS_FreeValue(engine_js(engine), reason);
}

static JSValue signal_timeout(const bind_call *call) {
    ll_time delay = 0;
    abort_signal *signal = bind_duration(call->js, call->arguments[0], &delay)
                               ? bind_new(call->engine, &abort_signal_class)
                               : NULL;
    if (!signal) {
        return JS_EXCEPTION;
    }
    callback *timer = callback_create(call->engine, sizeof *timer, "AbortSignal.timeout",
                                      JS_UNDEFINED, 1, &signal->target.object.value);
    if (!timer) {
        bind_release(signal);
        return JS_EXCEPTION;
    }
    timer->job.run = time_out;
    const engine_options *setup = engine_setup(call->engine);
    if (setup->host->start_timer) {
        setup->host->start_timer(call->engine, &timer->job, delay);
    } else if (delay == 0) {
        ll_loop_post(setup->loop, &timer->job, LL_QUEUE_ZERO_TIMER);
    } else {
        ll_loop_post_at(setup->loop, &timer->job, LL_QUEUE_TIMER,
                        ll_time_after(ll_loop_now(setup->loop), delay));
    }
    return signal->target.object.value;
}

static void trace_signal(void *self, bind_tracer *tracer) {
    abort_signal *signal = self;
    bind_trace(tracer, &signal->reason);
    bind_trace(tracer, &signal->dependents);
    bind_trace(tracer, &signal->sources);
}

static void finalize_signal(void *self) {
    for (abort_watch *watch = ((abort_signal *)self)->first; watch; watch = watch->next) {
        watch->signal = NULL;
    }
}

static const bind_member signal_members[] = {
    BIND_FIELD("aborted", abort_signal, aborted),
    BIND_FIELD("reason", abort_signal, reason),
    EVENT_HANDLER("onabort"),
    BIND_METHOD("throwIfAborted", 0, throw_if_aborted),
    {0},
};

static const bind_member signal_statics[] = {
    BIND_METHOD("abort", 0, signal_abort),
    BIND_METHOD("any", 1, signal_any),
    BIND_METHOD("timeout", 1, signal_timeout),
    {0},
};

const bind_class abort_signal_class = {
    .name = "AbortSignal",
    .shown = "aborted",
    .parent = &event_target_class,
    .size = sizeof(abort_signal),
    .members = signal_members,
    .statics = signal_statics,
    .trace = trace_signal,
    .finalize = finalize_signal,
};

static JSValue construct_controller(const bind_call *call) {
    abort_signal *signal = bind_new(call->engine, &abort_signal_class);
    if (!signal) {
        return JS_EXCEPTION;
    }
    ((abort_controller *)call->data)->signal = signal->target.object.value;
    return JS_UNDEFINED;
}

static JSValue controller_abort(const bind_call *call) {
    const abort_controller *controller = call->data;
    abort_signal_abort(bind_data(call->engine, controller->signal, &abort_signal_class),
                       bind_argument(call, 0));
    return JS_UNDEFINED;
}

static void trace_controller(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((abort_controller *)self)->signal);
}

static const bind_member controller_members[] = {
    BIND_FIELD("signal", abort_controller, signal),
    BIND_METHOD("abort", 0, controller_abort),
    {0},
};

const bind_class abort_controller_class = {
    .name = "AbortController",
    .shown = "signal",
    .size = sizeof(abort_controller),
    .construct = construct_controller,
    .members = controller_members,
    .trace = trace_controller,
};

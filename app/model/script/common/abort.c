// DOM 3: aborting ongoing activities.
#include "app/model/script/common/abort.h"

#include <assert.h>

#include "app/base/chain.h"
#include "app/model/script/bind/promise.h"

// ---- Watches

void abort_watch_start(abort_watch *watch, abort_signal *signal) {
    assert(!signal->aborted);
    watch->signal = signal;
    CHAIN_APPEND(signal, watch);
}

void abort_watch_end(abort_watch *watch) {
    if (watch->signal) {
        CHAIN_REMOVE(watch->signal, watch);
        watch->signal = NULL;
    }
}

// ---- Aborting

static void run_abort_steps(scope *s, abort_signal *signal) {
    while (signal->first) {
        abort_watch *watch = signal->first;
        abort_watch_end(watch);
        watch->aborted(watch, signal->reason);
    }
    event_dispatch(&signal->target, event_new(s, &event_class, "abort", 0));
}

// An undefined reason stands for an AbortError.
static void set_aborted(scope *s, abort_signal *signal, JSValueConst reason) {
    if (JS_IsUndefined(reason)) {
        reason = exception_new(s, "AbortError",
                               engine_is_web(s->engine) ? "signal is aborted without reason"
                                                        : "This operation was aborted");
    }
    signal->aborted = true;
    scope_store(s, &signal->reason, reason);
}

static abort_signal *signal_at(scope *s, JSValueConst list, uint32_t index) {
    return class_data(s, scope_at(s, list, index), &abort_signal_class);
}

static void signal_abort(scope *s, abort_signal *signal, JSValueConst reason) {
    if (signal->aborted) {
        return;
    }
    set_aborted(s, signal, reason);
    // Every dependent is marked before any listener runs.
    JSValueConst marked = scope_array(s, ARGS(value_of(signal)));
    for (uint32_t i = 0; i < scope_length(s, signal->dependents); i++) {
        abort_signal *dependent = signal_at(s, signal->dependents, i);
        if (dependent && !dependent->aborted) {
            set_aborted(s, dependent, signal->reason);
            scope_push(s, marked, value_of(dependent));
        }
    }
    for (uint32_t i = 0; i < scope_length(s, marked); i++) {
        run_abort_steps(s, signal_at(s, marked, i));
    }
}

// A signal that itself follows others is skipped, in favour of those.
static void depend_on(scope *s, abort_signal *signal, abort_signal *source) {
    if (JS_IsUndefined(source->sources)) {
        scope_append(s, &source->dependents, value_of(signal));
        scope_append(s, &signal->sources, value_of(source));
    }
    for (uint32_t i = 0; i < scope_length(s, source->sources); i++) {
        depend_on(s, signal, signal_at(s, source->sources, i));
    }
}

static abort_signal *expect_signal(scope *s, JSValueConst value) {
    abort_signal *signal = class_data(s, value, &abort_signal_class);
    if (!signal) {
        idl_throw(s, "Failed to convert value to 'AbortSignal'.");
    }
    return signal;
}

void abort_signal_follow(scope *s, abort_signal *signal, JSValueConst iterable) {
    JSValueConst list = idl_sequence(s, iterable);
    for (uint32_t i = 0; i < scope_length(s, list); i++) {
        const abort_signal *source = expect_signal(s, scope_at(s, list, i));
        if (source && source->aborted && !signal->aborted) {
            set_aborted(s, signal, source->reason);
        }
    }
    for (uint32_t i = 0; i < scope_length(s, list) && !signal->aborted; i++) {
        depend_on(s, signal, signal_at(s, list, i));
    }
}

abort_signal *abort_signal_option(scope *s, JSValueConst options) {
    JSValueConst value = idl_option(s, options, "signal");
    return JS_IsUndefined(value) ? NULL : expect_signal(s, value);
}

// ---- Tasks

static void cancel_task(abort_watch *watch, JSValueConst reason) {
    callback *task = &abort_task_of(watch)->callback;
    scope s;
    scope_begin(&s, task->engine);
    promise_settle(&s, callback_arguments(task), scope_throw(&s, reason));
    scope_end(&s);
    ll_loop_cancel(engine_loop(task->engine), &task->job);
}

abortable_task *abort_task_of(abort_watch *watch) {
    if (watch->aborted != cancel_task) {
        return NULL;
    }
    return (abortable_task *)((char *)watch - offsetof(abortable_task, watch));
}

static void release_task(ll_job *task) {
    abort_watch_end(&((abortable_task *)task)->watch);
    callback_release(task);
}

void *abort_task_create(scope *s, size_t size, const char *name, native *steps, JSValueConst value,
                        JSValueConst signal, JSValueConst *promise) {
    abort_signal *watched = class_data(s, signal, &abort_signal_class);
    if (watched && watched->aborted) {
        *promise = promise_of(s, scope_throw(s, watched->reason));
        return NULL;
    }
    abortable_task *task = callback_for_promise(s, size, name, steps, value, promise);
    if (task && watched) {
        task->callback.job.release = release_task;
        task->watch.aborted = cancel_task;
        abort_watch_start(&task->watch, watched);
    }
    return task;
}

// ---- AbortSignal

static JSValueConst throw_if_aborted(scope *s) {
    const abort_signal *signal = s->data;
    return signal->aborted ? scope_throw(s, signal->reason) : JS_UNDEFINED;
}

static JSValueConst new_aborted_signal(scope *s) {
    abort_signal *signal = class_new(s, &abort_signal_class);
    if (signal) {
        set_aborted(s, signal, scope_argument(s, 0));
    }
    return value_of(signal);
}

static JSValueConst signal_any(scope *s) {
    abort_signal *signal = class_new(s, &abort_signal_class);
    abort_signal_follow(s, signal, s->arguments[0]);
    return value_of(signal);
}

static JSValueConst time_out(scope *s) {
    const char *message =
        engine_is_web(s->engine) ? "signal timed out" : "The operation was aborted due to timeout";
    signal_abort(s, class_data(s, s->arguments[0], &abort_signal_class),
                 exception_new(s, "TimeoutError", message));
    return JS_UNDEFINED;
}

static JSValueConst signal_timeout(scope *s) {
    ll_time delay = idl_duration(s, s->arguments[0]);
    JSValueConst signal = class_instance(s, &abort_signal_class);
    callback *timer =
        callback_new(s, sizeof *timer, "AbortSignal.timeout", JS_UNDEFINED, ARGS(signal));
    if (!timer) {
        return JS_UNDEFINED;
    }
    timer->steps = time_out;
    const engine_options *setup = engine_setup(s->engine);
    if (setup->host->start_timer) {
        setup->host->start_timer(s->engine, &timer->job, delay);
    } else if (delay == 0) {
        ll_loop_post(setup->loop, &timer->job, LL_QUEUE_ZERO_TIMER);
    } else {
        ll_loop_post_at(setup->loop, &timer->job, LL_QUEUE_TIMER,
                        ll_time_after(ll_loop_now(setup->loop), delay));
    }
    return signal;
}

static void finalize_signal(void *self) {
    for (abort_watch *watch = ((abort_signal *)self)->first; watch; watch = watch->next) {
        watch->signal = NULL;
    }
}

static const bind_member signal_members[] = {
    FIELD_GETTER("aborted", abort_signal, aborted),
    FIELD_GETTER("reason", abort_signal, reason),
    EVENT_HANDLER("onabort"),
    METHOD("throwIfAborted", throw_if_aborted),
    {0},
};

static const bind_member signal_statics[] = {
    METHOD("abort", new_aborted_signal),
    METHOD("any", signal_any, .required = 1),
    METHOD("timeout", signal_timeout, .required = 1),
    {0},
};

const bind_class abort_signal_class = {
    .name = "AbortSignal",
    .shown = "aborted",
    .parent = &event_target_class,
    .size = sizeof(abort_signal),
    .members = signal_members,
    .statics = signal_statics,
    .held = HELD(abort_signal, reason, sources),
    .finalize = finalize_signal,
};

// ---- AbortController

static JSValueConst construct_controller(scope *s) {
    scope_store(s, &((abort_controller *)s->data)->signal, class_instance(s, &abort_signal_class));
    return JS_UNDEFINED;
}

static JSValueConst controller_abort(scope *s) {
    const abort_controller *controller = s->data;
    signal_abort(s, class_data(s, controller->signal, &abort_signal_class), scope_argument(s, 0));
    return JS_UNDEFINED;
}

static const bind_member controller_members[] = {
    FIELD_GETTER("signal", abort_controller, signal),
    METHOD("abort", controller_abort),
    {0},
};

const bind_class abort_controller_class = {
    .name = "AbortController",
    .shown = "signal",
    .size = sizeof(abort_controller),
    .constructor = construct_controller,
    .members = controller_members,
    .held = HELD(abort_controller, signal, signal),
};

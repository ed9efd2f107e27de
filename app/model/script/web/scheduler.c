// Prioritized Task Scheduling: scheduler.postTask(), scheduler.yield(), and the signals that steer
// them.
#include "app/model/script/bind/callback.h"
#include "app/model/script/common/abort.h"
#include "app/model/script/web/realm.h"

static const char *const priority_names[] = {[LL_USER_BLOCKING] = "user-blocking",
                                             [LL_USER_VISIBLE] = "user-visible",
                                             [LL_BACKGROUND] = "background",
                                             NULL};
enum { BAD_PRIORITY = -1, NO_PRIORITY = -2 };

typedef struct {
    abort_signal signal;
    ll_priority priority;
    bool changing;
    JSValue followers; // an array of the signals that TaskSignal.any() tied to this priority
    JSValue leader;    // the reverse
} task_signal;

// What a task hands down to its continuations. It is the engine's context, which is undefined for
// the usual priority with no signal.
typedef struct {
    bind_object object;
    int priority; // NO_PRIORITY if it is the signal's
    JSValue signal;
} scheduling_state;

typedef struct {
    abortable_task abortable; // its arguments are the promise's two functions, and the state
    bool follows_signal;
} task;

enum { TASK_STATE = 2 };

static const bind_class task_signal_class;

static void trace_state(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((scheduling_state *)self)->signal);
}

static const bind_class state_class = {
    .name = "SchedulingState", .size = sizeof(scheduling_state), .trace = trace_state};

static JSValue new_state(engine *engine, int priority, JSValueConst signal) {
    if (priority == NO_PRIORITY && !bind_data(engine, signal, &task_signal_class)) {
        priority = LL_USER_VISIBLE;
    }
    if (priority == LL_USER_VISIBLE && JS_IsUndefined(signal)) {
        return JS_UNDEFINED;
    }
    scheduling_state *state = bind_new(engine, &state_class);
    if (!state) {
        return JS_EXCEPTION;
    }
    state->priority = priority;
    state->signal = JS_DupValue(engine_js(engine), signal);
    return state->object.value;
}

JSValue scheduler_background_state(engine *engine) {
    return new_state(engine, LL_BACKGROUND, JS_UNDEFINED);
}

static int read_priority(JSContext *js, JSValueConst value) {
    return JS_IsUndefined(value) ? NO_PRIORITY
                                 : bind_choice(js, value, priority_names, "TaskPriority");
}

static int priority_option(JSContext *js, JSValueConst options) {
    JSValue value = bind_option(js, options, "priority");
    int priority = read_priority(js, value);
    JS_FreeValue(js, value);
    return priority;
}

// ---- Tasks

static bool is_aborted(const callback *own) {
    const scheduling_state *state =
        bind_data(own->engine, own->arguments[TASK_STATE], &state_class);
    const abort_signal *signal =
        state ? bind_data(own->engine, state->signal, &abort_signal_class) : NULL;
    return signal && signal->aborted;
}

// A continuation has no function: all that it does is resolve its promise. A task's promise is
// settled after the checkpoint that follows its callback.
static void run_task(ll_loop *loop, ll_job *job) {
    callback *self = (callback *)job;
    JSContext *js = engine_js(self->engine);
    JSValue result = JS_UNDEFINED;
    if (!JS_IsUndefined(self->function)) {
        engine_set_context(self->engine, self->arguments[TASK_STATE]);
        result = engine_try(self->engine, self->function, JS_UNDEFINED, 0, NULL);
        JSValue error = JS_IsException(result) ? JS_GetException(js) : JS_UNDEFINED;
        ll_loop_checkpoint(loop);
        // In Chromium, a later failure of an aborted task's async callback goes unreported.
        if (JS_PromiseState(js, result) == JS_PROMISE_PENDING && is_aborted(self)) {
            engine_mark_handled(self->engine, result);
        }
        result = JS_IsException(result) ? JS_Throw(js, error) : result;
    }
    bind_settle(self->engine, self->arguments, result);
}

static JSValue schedule(const bind_call *call, JSValueConst function, JSValueConst context,
                        ll_time delay) {
    engine *engine = call->engine;
    const scheduling_state *state = bind_data(engine, context, &state_class);
    JSValue promise;
    task *made = (task *)abort_task_create(engine, sizeof *made, call->member->name, context,
                                           state ? state->signal : JS_UNDEFINED, &promise);
    if (!made) {
        return promise;
    }
    callback *own = &made->abortable.callback;
    own->function = JS_DupValue(call->js, function);
    own->job.run = run_task;
    made->follows_signal = state && state->priority == NO_PRIORITY;
    ll_priority priority = made->follows_signal
                               ? ((task_signal *)made->abortable.watch.signal)->priority
                           : state ? (ll_priority)state->priority
                                   : LL_USER_VISIBLE;
    if (JS_IsUndefined(function)) {
        ll_post_continuation(engine_loop(engine), &own->job, priority);
    } else {
        ll_post_task(engine_loop(engine), &own->job, priority, delay);
    }
    return promise;
}

static JSValue read_state(engine *engine, JSValueConst options, ll_time *delay) {
    JSContext *js = engine_js(engine);
    JSValue ms = bind_option(js, options, "delay");
    bool valid = JS_IsUndefined(ms) || bind_duration(js, ms, delay);
    JS_FreeValue(js, ms);
    int priority = valid ? priority_option(js, options) : BAD_PRIORITY;
    JSValue signal = priority == BAD_PRIORITY ? JS_EXCEPTION : abort_signal_option(engine, options);
    JSValue state = JS_IsException(signal) ? signal : new_state(engine, priority, signal);
    JS_FreeValue(js, signal);
    return state;
}

static JSValue post_task(const bind_call *call) {
    ll_time delay = 0;
    JSValue state = bind_function_argument(call, 0)
                        ? read_state(call->engine, bind_argument(call, 1), &delay)
                        : JS_EXCEPTION;
    JSValue promise = JS_IsException(state) ? bind_promise_of(call->js, state)
                                            : schedule(call, call->arguments[0], state, delay);
    JS_FreeValue(call->js, state);
    return promise;
}

static JSValue yield(const bind_call *call) {
    return schedule(call, JS_UNDEFINED, engine_context(call->engine), 0);
}

static const bind_class scheduler_class = {
    .name = "Scheduler",
    .members = (const bind_member[]){BIND_METHOD("postTask", 0, post_task),
                                     BIND_METHOD("yield", 0, yield),
                                     {0}},
};

// ---- Signals

static const bind_class change_event_class = {
    .name = "TaskPriorityChangeEvent",
    .parent = &event_class,
    .construct = event_construct,
    .members = (const bind_member[]){EVENT_FIELD("previousPriority", 0, FIELD_STRING), {0}},
};

static void change_priority(task_signal *self, ll_priority priority) {
    engine *engine = self->signal.target.object.engine;
    JSContext *js = engine_js(engine);
    ll_priority previous = self->priority;
    if (priority == previous) {
        return;
    }
    self->priority = priority;
    self->changing = true;
    for (abort_watch *watch = self->signal.first; watch; watch = watch->next) {
        abortable_task *each = abort_task_of(watch);
        if (each && each->callback.job.run == run_task && ((task *)each)->follows_signal) {
            ll_set_priority(engine_loop(engine), &each->callback.job, priority);
        }
    }
    event *event = event_create(engine, &change_event_class, "prioritychange", 0);
    if (event) {
        event_set(event, 0, JS_NewString(js, priority_names[previous]));
    }
    event_fire(&self->signal.target, event);
    for (uint32_t i = 0; i < bind_length(js, self->followers); i++) {
        JSValue follower = JS_GetPropertyUint32(js, self->followers, i);
        change_priority(bind_data(engine, follower, &task_signal_class), priority);
        JS_FreeValue(js, follower);
    }
    self->changing = false;
}

static JSValue get_priority(const bind_call *call) {
    return JS_NewString(call->js, priority_names[((task_signal *)call->data)->priority]);
}

static task_signal *new_signal(engine *engine, int priority) {
    task_signal *made = priority == BAD_PRIORITY ? NULL : bind_new(engine, &task_signal_class);
    if (made) {
        made->priority = priority == NO_PRIORITY ? LL_USER_VISIBLE : (ll_priority)priority;
    }
    return made;
}

static JSValue signal_any(const bind_call *call) {
    JSContext *js = call->js;
    JSValue given = bind_option(js, bind_argument(call, 1), "priority");
    task_signal *source = bind_data(call->engine, given, &task_signal_class);
    task_signal *made =
        new_signal(call->engine, source ? (int)source->priority : read_priority(js, given));
    JSValue result = made ? made->signal.target.object.value : JS_EXCEPTION;
    if (made && !abort_signal_follow(&made->signal, call->arguments[0])) {
        bind_store(js, &result, JS_EXCEPTION);
    } else if (made && source) {
        // A follower is skipped in favour of its leader, so that a change never recurses deeply.
        task_signal *leader = bind_data(call->engine, source->leader, &task_signal_class);
        leader = leader ? leader : source;
        made->leader = bind_value(leader);
        bind_push(js, &leader->followers, bind_value(made));
    }
    JS_FreeValue(js, given);
    return result;
}

static void trace_signal(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((task_signal *)self)->followers);
    bind_trace(tracer, &((task_signal *)self)->leader);
}

static const bind_class task_signal_class = {
    .name = "TaskSignal",
    .shown = "priority",
    .parent = &abort_signal_class,
    .size = sizeof(task_signal),
    .members = (const bind_member[]){BIND_GETTER("priority", get_priority),
                                     EVENT_HANDLER("onprioritychange"),
                                     {0}},
    .statics = (const bind_member[]){BIND_METHOD("any", 1, signal_any), {0}},
    .trace = trace_signal,
};

static JSValue construct_controller(const bind_call *call) {
    task_signal *signal =
        new_signal(call->engine, priority_option(call->js, bind_argument(call, 0)));
    if (!signal) {
        return JS_EXCEPTION;
    }
    ((abort_controller *)call->data)->signal = signal->signal.target.object.value;
    return JS_UNDEFINED;
}

static JSValue set_priority(const bind_call *call) {
    task_signal *signal =
        bind_data(call->engine, ((abort_controller *)call->data)->signal, &task_signal_class);
    int priority = bind_choice(call->js, call->arguments[0], priority_names, "TaskPriority");
    if (priority == BAD_PRIORITY) {
        return JS_EXCEPTION;
    }
    if (signal->changing && signal->priority != (ll_priority)priority) {
        return bind_throw(call->engine, "NotAllowedError",
                          "Cannot change priority when a prioritychange event is in progress.");
    }
    change_priority(signal, (ll_priority)priority);
    return JS_UNDEFINED;
}

static const bind_class task_controller_class = {
    .name = "TaskController",
    .parent = &abort_controller_class,
    .construct = construct_controller,
    .members = (const bind_member[]){BIND_METHOD("setPriority", 1, set_priority), {0}},
};

void scheduler_install(engine *engine) {
    static const bind_class *const classes[] = {&scheduler_class, &task_controller_class,
                                                &task_signal_class, &change_event_class, NULL};
    bind_expose(engine, classes);
    bind_put(engine_js(engine), engine_global(engine), "scheduler",
             bind_instance(engine, &scheduler_class));
}

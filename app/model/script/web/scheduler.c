// Prioritized Task Scheduling: scheduler.postTask(), scheduler.yield(), and the signals that steer
// them.
#include "app/model/script/bind/labels.h"
#include "app/model/script/bind/promise.h"
#include "app/model/script/common/abort.h"
#include "app/model/script/web/apis.h"

static const char *const priority_names[] = {[LL_USER_BLOCKING] = "user-blocking",
                                             [LL_USER_VISIBLE] = "user-visible",
                                             [LL_BACKGROUND] = "background",
                                             NULL};
enum { NO_PRIORITY = -1 };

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

static const bind_class state_class = {.name = "SchedulingState",
                                       .size = sizeof(scheduling_state),
                                       .held = HELD(scheduling_state, signal, signal)};

static JSValueConst new_state(scope *s, int priority, const abort_signal *signal) {
    if (priority == NO_PRIORITY && !class_data(s, value_of(signal), &task_signal_class)) {
        priority = LL_USER_VISIBLE;
    }
    if (priority == LL_USER_VISIBLE && !signal) {
        return JS_UNDEFINED;
    }
    scheduling_state *state = class_new(s, &state_class);
    if (state) {
        state->priority = priority;
        scope_store(s, &state->signal, value_of(signal));
    }
    return value_of(state);
}

JSValueConst scheduler_background_state(scope *s) {
    return new_state(s, LL_BACKGROUND, NULL);
}

static int read_priority(scope *s, JSValueConst value, int otherwise) {
    return JS_IsUndefined(value) ? otherwise : idl_choice(s, value, priority_names, "TaskPriority");
}

// ---- Tasks

static bool is_aborted(scope *s, JSValueConst context) {
    const scheduling_state *state = class_data(s, context, &state_class);
    const abort_signal *signal = state ? class_data(s, state->signal, &abort_signal_class) : NULL;
    return signal && signal->aborted;
}

// A continuation has no function: all that it does is resolve its promise. A task's promise is
// settled after the checkpoint that follows its callback.
static JSValueConst run_task(scope *s) {
    const callback *self = s->data;
    JSValueConst result = JS_UNDEFINED;
    bool threw = false;
    if (!JS_IsUndefined(self->function)) {
        engine_set_context(s->engine, s->arguments[TASK_STATE]);
        result = scope_call(s, self->function, JS_UNDEFINED, NO_ARGS);
        threw = scope_catch(s, &result);
        if (s->failed) {
            return JS_UNDEFINED;
        }
        ll_loop_checkpoint(engine_loop(s->engine));
        // In Chromium, a later failure of an aborted task's async callback goes unreported.
        if (JS_PromiseState(s->js, result) == JS_PROMISE_PENDING &&
            is_aborted(s, s->arguments[TASK_STATE])) {
            engine_mark_handled(s->engine, result);
        }
    }
    return scope_call(s, s->arguments[threw], JS_UNDEFINED, ARGS(result));
}

static JSValueConst schedule(scope *s, JSValueConst function, JSValueConst context, ll_time delay) {
    const scheduling_state *state = class_data(s, context, &state_class);
    const char *label = label_of_callback(s, function);
    JSValueConst promise = JS_UNDEFINED;
    task *made = abort_task_create(s, sizeof *made, s->member->name, run_task, context,
                                   state ? state->signal : JS_UNDEFINED, &promise);
    if (!made) {
        return promise_of(s, promise);
    }
    callback *own = &made->abortable.callback;
    scope_store(s, &own->function, function);
    own->job.label = label;
    int priority = state ? state->priority : LL_USER_VISIBLE;
    made->follows_signal = priority == NO_PRIORITY;
    if (made->follows_signal) {
        priority = (int)((task_signal *)made->abortable.watch.signal)->priority;
    }
    if (JS_IsUndefined(function)) {
        ll_post_continuation(engine_loop(s->engine), &own->job, (ll_priority)priority);
    } else {
        ll_post_task(engine_loop(s->engine), &own->job, (ll_priority)priority, delay);
    }
    return promise;
}

static JSValueConst post_task(scope *s) {
    JSValueConst function = idl_function_argument(s, 0);
    JSValueConst options = scope_argument(s, 1);
    JSValueConst ms = idl_option(s, options, "delay");
    ll_time delay = JS_IsUndefined(ms) ? 0 : idl_duration(s, ms);
    int priority = read_priority(s, idl_option(s, options, "priority"), NO_PRIORITY);
    return schedule(s, function, new_state(s, priority, abort_signal_option(s, options)), delay);
}

static JSValueConst yield(scope *s) {
    return schedule(s, JS_UNDEFINED, engine_context(s->engine), 0);
}

static const bind_class scheduler_class = {
    .name = "Scheduler",
    .members = (const bind_member[]){METHOD("postTask", post_task, .length = 1),
                                     METHOD("yield", yield),
                                     {0}},
};

// ---- Signals

static const bind_class change_event_class = {
    .name = "TaskPriorityChangeEvent",
    .parent = &event_class,
    .constructor = event_constructor,
    .required = 2,
    .members = (const bind_member[]){EVENT_FIELD("previousPriority", 0, FIELD_REQUIRED), {0}},
};

static void change_priority(scope *s, task_signal *self, ll_priority priority) {
    ll_priority previous = self->priority;
    if (priority == previous) {
        return;
    }
    self->priority = priority;
    self->changing = true;
    for (abort_watch *watch = self->signal.first; watch; watch = watch->next) {
        abortable_task *each = abort_task_of(watch);
        if (each && each->callback.steps == run_task && ((task *)each)->follows_signal) {
            ll_set_priority(engine_loop(s->engine), &each->callback.job, priority);
        }
    }
    event *event = event_new(s, &change_event_class, "prioritychange", 0);
    event_store(s, event, 0, scope_string(s, priority_names[previous]));
    event_dispatch(&self->signal.target, event);
    for (uint32_t i = 0; i < scope_length(s, self->followers); i++) {
        change_priority(s, class_data(s, scope_at(s, self->followers, i), &task_signal_class),
                        priority);
    }
    self->changing = false;
}

static JSValueConst get_priority(scope *s) {
    return scope_string(s, priority_names[((task_signal *)s->data)->priority]);
}

static task_signal *new_signal(scope *s, JSValueConst given) {
    int priority = read_priority(s, given, LL_USER_VISIBLE);
    task_signal *made = class_new(s, &task_signal_class);
    if (made) {
        made->priority = (ll_priority)priority;
    }
    return made;
}

static JSValueConst signal_any(scope *s) {
    JSValueConst given = idl_option(s, scope_argument(s, 1), "priority");
    task_signal *source = class_data(s, given, &task_signal_class);
    task_signal *made = new_signal(s, source ? JS_UNDEFINED : given);
    abort_signal_follow(s, (abort_signal *)made, s->arguments[0]);
    if (source && !s->failed) {
        // A follower is skipped in favour of its leader, so that a change never recurses deeply.
        task_signal *leader = class_data(s, source->leader, &task_signal_class);
        leader = leader ? leader : source;
        made->priority = source->priority;
        scope_store(s, &made->leader, value_of(leader));
        scope_append(s, &leader->followers, value_of(made));
    }
    return value_of(made);
}

static const bind_class task_signal_class = {
    .name = "TaskSignal",
    .shown = "priority",
    .parent = &abort_signal_class,
    .size = sizeof(task_signal),
    .members = (const bind_member[]){GETTER("priority", get_priority),
                                     EVENT_HANDLER("onprioritychange"),
                                     {0}},
    .statics = (const bind_member[]){METHOD("any", signal_any, .required = 1), {0}},
    .held = HELD(task_signal, followers, leader),
};

static JSValueConst construct_controller(scope *s) {
    task_signal *signal = new_signal(s, idl_option(s, scope_argument(s, 0), "priority"));
    scope_store(s, &((abort_controller *)s->data)->signal, value_of(signal));
    return JS_UNDEFINED;
}

static JSValueConst set_priority(scope *s) {
    task_signal *signal = class_data(s, ((abort_controller *)s->data)->signal, &task_signal_class);
    ll_priority priority =
        (ll_priority)idl_choice(s, s->arguments[0], priority_names, "TaskPriority");
    if (signal->changing && signal->priority != priority) {
        idl_throw_dom(s, "NotAllowedError",
                      "Cannot change priority when a prioritychange event is in progress.");
    }
    if (!s->failed) {
        change_priority(s, signal, priority);
    }
    return JS_UNDEFINED;
}

static const bind_class task_controller_class = {
    .name = "TaskController",
    .parent = &abort_controller_class,
    .constructor = construct_controller,
    .members = (const bind_member[]){METHOD("setPriority", set_priority, .required = 1), {0}},
};

const bind_member scheduler_api[] = {
    CLASS(&scheduler_class),    CLASS(&task_controller_class),           CLASS(&task_signal_class),
    CLASS(&change_event_class), INSTANCE("scheduler", &scheduler_class), {0},
};

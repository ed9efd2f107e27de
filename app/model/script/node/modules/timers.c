// Timers and immediates. The order in which they run is the loop's business: loop/node.h.
#include <math.h>

#include "app/base/table.h"
#include "app/model/script/bind/callback.h"
#include "app/model/script/bind/labels.h"
#include "app/model/script/node/modules/modules.h"

typedef struct {
    int count;
    JSValue values[];
} timer_arguments;

// A Timeout or an Immediate. A million may wait, so it is one small block.
typedef struct {
    bind_object object;
    ll_job job;
    JSValue function;           // undefined once it is cleared
    timer_arguments *arguments; // NULL if there are none
    double delay;
    uint32_t id;    // 0 until it is used as a number
    uint8_t kind;   // a timer_kind
    bool is_held;   // by the loop, which keeps it alive
    bool is_active; // from when it is set or refreshed until it is over
} timer;

// With QuickJS's part of the object.
enum { TIMER_WEIGHT = sizeof(timer) + 136 };

typedef struct {
    size_t active[TIMER_IMMEDIATE + 1]; // by kind, of those that keep the loop alive
    bool warned_of_negative;
    bool warned_of_nan;
    uint32_t last_id;
    table by_id; // the active ones that have an id
} timer_state;

static const bind_class timeout_class;
static const bind_class immediate_class;

static void release_state(engine *engine, void *state) {
    (void)engine;
    table_clear(&((timer_state *)state)->by_id);
}

static timer_state *state_of(engine *engine) {
    return engine_state(engine, &timeout_class.members, sizeof(timer_state), release_state);
}

static timer *timer_of(ll_job *job) {
    return (timer *)((char *)job - offsetof(timer, job));
}

static void count_timer(timer *self, int change) {
    if (self->is_active && !self->job.unref) {
        state_of(self->object.engine)->active[self->kind] += (size_t)change;
    }
}

static void index_by_id(timer *self) {
    if (self->id && self->is_active) {
        table_put(&state_of(self->object.engine)->by_id, self->id, self);
    }
}

static void deactivate(timer *self) {
    count_timer(self, -1);
    self->is_active = false;
    if (self->id) {
        table_take(&state_of(self->object.engine)->by_id, self->id);
    }
}

static void run_timer(ll_loop *loop, ll_job *job) {
    (void)loop;
    timer *self = timer_of(job);
    engine *engine = self->object.engine;
    // An immediate is over as it starts, unlike a timer, which its own callback may refresh.
    if (self->kind == TIMER_IMMEDIATE) {
        deactivate(self);
    }
    JSValue function = JS_DupValue(engine_js(engine), self->function); // it may clear itself
    timer_arguments *given = self->arguments;
    engine_invoke(engine, function, value_of(self), given ? given->count : 0,
                  given ? given->values : NULL);
    JS_FreeValue(engine_js(engine), function);
}

static void release_timer(ll_job *job) {
    timer *self = timer_of(job);
    if (self->is_active) {
        deactivate(self);
    }
    self->is_held = false;
    callback_count_out(self->object.engine);
    engine_pin(self->object.engine, -TIMER_WEIGHT);
    bind_release(self);
}

static void schedule(scope *s, timer *self) {
    if (!self->is_held) {
        self->is_held = self->is_active = true;
        bind_retain(self);
        callback_count_in(s);
        engine_pin(s->engine, TIMER_WEIGHT);
        count_timer(self, 1);
        index_by_id(self);
    }
    ll_loop *loop = engine_loop(s->engine);
    if (self->kind == TIMER_IMMEDIATE) {
        ll_node_set_immediate(loop, &self->job);
    } else if (self->kind == TIMER_ONCE) {
        ll_node_set_timeout(loop, &self->job, ll_time_from_ms(self->delay));
    } else {
        ll_node_set_interval(loop, &self->job, ll_time_from_ms(self->delay));
    }
}

static timer_arguments *keep_arguments(scope *s, int count, JSValueConst *values) {
    timer_arguments *kept = js_malloc(s->js, sizeof *kept + (size_t)count * sizeof(JSValue));
    if (!kept) {
        s->failed = true;
        return NULL;
    }
    kept->count = count;
    for (int i = 0; i < count; i++) {
        kept->values[i] = JS_DupValue(s->js, values[i]);
    }
    return kept;
}

static void warn_of_delay(scope *s, double delay, const char *name, const char *problem) {
    process_warn(s, name,
                 scope_format(s, "%s %s.\nTimeout duration was set to 1.",
                              scope_text(s, number_value(delay), NULL), problem));
}

static double checked_delay(scope *s, JSValueConst given) {
    double delay = JS_IsUndefined(given) ? 1 : scope_number(s, given);
    if (delay >= 0 && delay <= INT32_MAX) {
        return delay < 1 ? 1 : delay;
    }
    timer_state *state = state_of(s->engine);
    if (delay > 0) {
        warn_of_delay(s, delay, "TimeoutOverflowWarning",
                      "does not fit into a 32-bit signed integer");
    } else if (delay < 0 && !state->warned_of_negative) {
        state->warned_of_negative = true;
        warn_of_delay(s, delay, "TimeoutNegativeWarning", "is a negative number");
    } else if (isnan(delay) && !state->warned_of_nan) {
        state->warned_of_nan = true;
        warn_of_delay(s, delay, "TimeoutNaNWarning", "is not a number");
    }
    return 1;
}

JSValueConst timer_start(scope *s, timer_kind kind, JSValueConst function, JSValueConst delay,
                         int count, JSValueConst *arguments) {
    static const char *const names[] = {"setTimeout", "setInterval", "setImmediate"};
    double milliseconds = expect_function(s, function, "callback") ? checked_delay(s, delay) : 0;
    const char *label = label_of_callback(s, function);
    timer *self = class_new(s, kind == TIMER_IMMEDIATE ? &immediate_class : &timeout_class);
    if (self && count > 0) {
        self->arguments = keep_arguments(s, count, arguments);
    }
    if (!self || s->failed) {
        return JS_UNDEFINED;
    }
    self->job.run = run_timer;
    self->job.release = release_timer;
    self->job.name = names[kind];
    self->job.label = label;
    self->kind = (uint8_t)kind;
    self->delay = milliseconds;
    self->function = JS_DupValue(s->js, function);
    schedule(s, self);
    return value_of(self);
}

static JSValueConst set_timer(scope *s) {
    bool has_delay = s->magic != TIMER_IMMEDIATE;
    return timer_start(s, (timer_kind)s->magic, scope_argument(s, 0),
                       scope_argument(s, has_delay ? 1 : -1), REST(s, 1 + has_delay));
}

static timer *timer_in(scope *s, JSValueConst value) {
    timer *self = class_data(s, value, &timeout_class);
    return self ? self : class_data(s, value, &immediate_class);
}

bool timer_clear(scope *s, JSValueConst value) {
    timer *self = timer_in(s, value);
    if (!self) {
        return false;
    }
    scope_take(s, &self->function);
    bool was_active = self->is_active;
    if (was_active) {
        deactivate(self);
        ll_loop_cancel(engine_loop(s->engine), &self->job);
    }
    return was_active;
}

static JSValueConst clear_timeout(scope *s) {
    JSValueConst given = scope_argument(s, 0);
    if (JS_IsNumber(given) || JS_IsString(given)) {
        double id = scope_clamp(s, given, 0, UINT32_MAX, 0);
        timer *found = table_get(&state_of(s->engine)->by_id, (uint64_t)id);
        given =
            found && id == scope_number(s, given) ? scope_keep(s, value_of(found)) : JS_UNDEFINED;
    }
    if (class_data(s, given, s->magic ? &immediate_class : &timeout_class)) {
        timer_clear(s, given);
    }
    return JS_UNDEFINED;
}

static JSValueConst close_self(scope *s) {
    timer_clear(s, s->self);
    return s->self;
}

static void set_unref(scope *s, timer *self, bool unref) {
    count_timer(self, -1);
    ll_loop_set_unref(engine_loop(s->engine), &self->job, unref);
    count_timer(self, 1);
}

void timer_unref(scope *s, JSValueConst value) {
    timer *self = timer_in(s, value);
    if (self) {
        set_unref(s, self, true);
    }
}

static JSValueConst change_ref(scope *s) {
    set_unref(s, s->data, s->magic);
    return s->self;
}

static JSValueConst has_ref(scope *s) {
    const timer *self = s->data;
    return bool_value(!self->job.unref && (self->is_active || self->kind != TIMER_IMMEDIATE));
}

static JSValueConst refresh(scope *s) {
    timer *self = s->data;
    if (!JS_IsUndefined(self->function)) {
        schedule(s, self);
    }
    return s->self;
}

static JSValueConst to_number(scope *s) {
    timer *self = s->data;
    if (self->id == 0) {
        self->id = ++state_of(s->engine)->last_id;
        index_by_id(self);
    }
    return number_value(self->id);
}

enum { FIELD_DELAY, FIELD_FUNCTION, FIELD_REPEAT, FIELD_DESTROYED };

static JSValueConst get_field(scope *s) {
    const timer *self = s->data;
    bool is_cleared = JS_IsUndefined(self->function);
    JSValueConst fields[] = {number_value(is_cleared ? -1 : self->delay),
                             is_cleared ? JS_NULL : self->function,
                             self->kind == TIMER_REPEATING ? number_value(self->delay) : JS_NULL,
                             bool_value(!self->is_active)};
    return fields[s->magic];
}

static JSValueConst access_field(scope *s) {
    return s->count > 0 ? throw_unmodelled(s, "Setting a timer's own fields") : get_field(s);
}

// Node prints its lists and its ids as well.
static JSValueConst describe(scope *s) {
    static const char *const names[] = {"_idleTimeout", "_onTimeout", "_repeat", "_destroyed"};
    JSValueConst shown = scope_object(s);
    bool is_immediate = ((timer *)s->data)->kind == TIMER_IMMEDIATE;
    for (s->magic = is_immediate ? FIELD_DESTROYED : 0; s->magic <= FIELD_DESTROYED; s->magic++) {
        scope_put(s, shown, names[s->magic], get_field(s));
    }
    return scope_format(s, "%s %s", is_immediate ? "Immediate" : "Timeout",
                        scope_inspect(s, shown, NULL));
}

JSValueConst timers_active(scope *s) {
    if (node_of(s)->ports.first || node_of(s)->process->pool) {
        engine_note(s->engine, "process.getActiveResourcesInfo() lists only timers: ports and the "
                               "pool's requests in it are not modelled by looplab");
    }
    JSValueConst names = scope_array(s, NO_ARGS);
    for (timer_kind kind = TIMER_ONCE; kind <= TIMER_IMMEDIATE; kind++) {
        JSValueConst name = scope_string(s, kind == TIMER_IMMEDIATE ? "Immediate" : "Timeout");
        for (size_t i = 0; i < state_of(s->engine)->active[kind]; i++) {
            scope_push(s, names, name);
        }
    }
    return names;
}

static void trace(void *data, bind_tracer *tracer) {
    timer *self = data;
    bind_trace(tracer, &self->function);
    for (int i = 0; self->arguments && i < self->arguments->count; i++) {
        bind_trace(tracer, &self->arguments->values[i]);
    }
}

static void finalize(void *data) {
    timer *self = data;
    if (self->arguments) {
        js_free_rt(engine_runtime(self->object.engine), self->arguments);
    }
}

#define SHARED_MEMBERS                                                         \
    METHOD_AS("ref", change_ref, false), METHOD_AS("unref", change_ref, true), \
        METHOD("hasRef", has_ref), METHOD("@@dispose", close_self),            \
        METHOD("@@" INSPECT_CUSTOM, describe),                                 \
        ACCESSOR("_destroyed", access_field, FIELD_DESTROYED)

static const bind_member timeout_members[] = {
    SHARED_MEMBERS,
    METHOD("refresh", refresh),
    METHOD("close", close_self),
    METHOD("@@toPrimitive", to_number),
    ACCESSOR("_idleTimeout", access_field, FIELD_DELAY),
    ACCESSOR("_onTimeout", access_field, FIELD_FUNCTION),
    ACCESSOR("_repeat", access_field, FIELD_REPEAT),
    {0},
};
static const bind_member immediate_members[] = {SHARED_MEMBERS, {0}};

static const bind_class timeout_class = {.name = "Timeout",
                                         .size = sizeof(timer),
                                         .trace = trace,
                                         .finalize = finalize,
                                         .style = CLASS_SYNTAX,
                                         .members = timeout_members};
static const bind_class immediate_class = {.name = "Immediate",
                                           .size = sizeof(timer),
                                           .trace = trace,
                                           .finalize = finalize,
                                           .style = CLASS_SYNTAX,
                                           .members = immediate_members};

static JSValueConst queue_microtask(scope *s) {
    if (expect_function(s, scope_argument(s, 0), "callback")) {
        engine_queue_microtask(s->engine, scope_argument(s, 0));
    }
    return JS_UNDEFINED;
}

static const bind_member functions[] = {
    METHOD("setTimeout", set_timer, .magic = TIMER_ONCE, .length = 2),
    METHOD("setInterval", set_timer, .magic = TIMER_REPEATING, .length = 2),
    METHOD("setImmediate", set_timer, .magic = TIMER_IMMEDIATE, .length = 1),
    METHOD("clearTimeout", clear_timeout, .magic = false, .length = 1),
    METHOD("clearInterval", clear_timeout, .magic = false, .length = 1),
    METHOD("clearImmediate", clear_timeout, .magic = true, .length = 1),
    {0},
};
static const bind_member other_globals[] = {METHOD("queueMicrotask", queue_microtask), {0}};

// Captured: the name of the function.
static JSValueConst find_promise_form(scope *s) {
    return scope_lookup(s, modules_get(s, "timers/promises"), s->captured[0]);
}

static JSValueConst make_promises(scope *s) {
    return modules_get(s, "timers/promises");
}

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "timers");
    define_members(s, exports, functions);
    for (size_t i = 0; i <= TIMER_IMMEDIATE; i += TIMER_IMMEDIATE) {
        JSValueConst name = scope_string(s, functions[i].name);
        define_accessor(s, scope_lookup(s, exports, name), scope_symbol(s, PROMISIFY_CUSTOM),
                        define_closure(s, find_promise_form, 0, ARGS(name)), JS_PROP_CONFIGURABLE);
    }
    define_lazily(s, exports, "promises", make_promises, 0);
    return exports;
}

const node_module timers_module = {.name = "timers", .build = build};

void timers_install(scope *s) {
    JSValueConst exports = modules_get(s, "timers");
    for (const bind_member *function = functions; function->name; function++) {
        scope_put(s, engine_global(s->engine), function->name,
                  scope_get(s, exports, function->name));
    }
    define_members(s, engine_global(s->engine), other_globals);
}

// PerformanceScriptTiming: which callbacks made a frame long. Each is timed from its call to the
// end of the checkpoint after it, and named as Chromium names it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/web/dom/bindings.h"
#include "app/model/script/web/slowness.h"
#include "loop/memory.h"

static const bind_member members[] = {
    ENTRY_FIELD("invoker"),
    ENTRY_FIELD("invokerType"),
    ENTRY_FIELD("windowAttribution"),
    ENTRY_FIELD("executionStart"),
    ENTRY_FIELD("forcedStyleAndLayoutDuration"),
    ENTRY_FIELD("pauseDuration"),
    ENTRY_FIELD("sourceURL"),
    ENTRY_FIELD("sourceFunctionName"),
    ENTRY_FIELD("sourceCharPosition"),
    {0},
};

const bind_class script_timing_class = {
    .name = "PerformanceScriptTiming", .parent = &entry_class, .members = members};

typedef struct {
    bool is_running;
    JSValue function;
    const char *job; // its name
    ll_time began;
    ll_time forced_layout_before;
    JSValue ended; // an array, or undefined
} scripts;

static void release(engine *engine, void *state) {
    scripts *self = state;
    JS_FreeValue(engine_js(engine), self->function);
    JS_FreeValue(engine_js(engine), self->ended);
}

static scripts *scripts_of(engine *engine) {
    return engine_state(engine, &script_timing_class, sizeof(scripts), release);
}

// ---- Who called

// By the name of the job.
static const struct {
    const char *job, *type, *invoker;
} invokers[] = {
    {"setTimeout", "user-callback", "TimerHandler:setTimeout"},
    {"setInterval", "user-callback", "TimerHandler:setInterval"},
    {"requestAnimationFrame", "user-callback", "FrameRequestCallback"},
    {"requestIdleCallback", "user-callback", "IdleRequestCallback"},
    {"postTask", "user-callback", "SchedulerPostTaskCallback"},
    {"PerformanceObserver", "user-callback", "PerformanceObserverCallback"},
    {"yield", "resolve-promise", "Scheduler.yield.then"},
    {"fetch", "resolve-promise", "Window.fetch.then"},
    {"read body", "resolve-promise", "Response.then"},
    {"read blob", "resolve-promise", "Promise.resolve"},
    {"import", "resolve-promise", "import.then"},
    {"rendering", "user-callback", "ResizeObserverCallback"},
};

static void name_target(engine *engine, strbuf *name, const event_target *target) {
    const node_object *node = bind_data(engine, target->object.value, &node_class);
    if (node) {
        char *own = node_name(node->node);
        const char *id =
            dom_kind_of(node->node) == DOM_ELEMENT ? dom_attribute(node->node, "id") : NULL;
        strbuf_printf(name, "%s%s%s", own, id ? "#" : "", id ? id : "");
        free(own);
    } else {
        bool is_window =
            JS_StrictEq(engine_js(engine), target->object.value, engine_global(engine));
        strbuf_add(name, is_window ? "DOMWindow" : target->object.type->name);
    }
}

// Returns the invoker's type. A listener's event is still being dispatched.
static const char *name_invoker(engine *engine, strbuf *name, const char *job) {
    const event *event = event_current(engine);
    if (event && event->current) {
        const char *type = JS_AtomToCString(engine_js(engine), event->type);
        name_target(engine, name, event->current);
        strbuf_printf(name, ".on%s", type ? type : "");
        JS_FreeCString(engine_js(engine), type);
        return "event-listener";
    }
    const script_source *source = engine_setup(engine)->source;
    if (strcmp(job, "script") == 0) {
        strbuf_add(name, source->name);
        return source->module ? "module-script" : "classic-script";
    }
    for (size_t i = 0; i < LL_COUNT(invokers); i++) {
        if (strcmp(job, invokers[i].job) == 0) {
            strbuf_add(name, invokers[i].invoker);
            return invokers[i].type;
        }
    }
    strbuf_add(name, job);
    return "user-callback";
}

// ---- Entries

static double whole_ms(ll_time time) {
    return floor(ll_time_to_ms(time));
}

static void add_entry(scope *s, scripts *ran, ll_time duration) {
    const engine_options *setup = engine_setup(s->engine);
    double start = page_moment_ms(ran->began);
    entry *made = entry_create(s, &script_timing_class, "script", scope_string(s, "script"), start,
                               whole_ms(duration));
    strbuf invoker = {0};
    const char *type = name_invoker(s->engine, &invoker, ran->job);
    ll_time forced = page_forced_layout_time(setup->page) - ran->forced_layout_before;
    const char *function = scope_own(s, value_text_property(s->js, ran->function, "name"));
    entry_put(s, made, "invoker", scope_string_from(s, &invoker));
    entry_put(s, made, "invokerType", scope_string(s, type));
    entry_put(s, made, "windowAttribution", scope_string(s, "self"));
    entry_put(s, made, "executionStart", number_value(start));
    entry_put(s, made, "forcedStyleAndLayoutDuration", number_value(whole_ms(forced)));
    entry_put(s, made, "pauseDuration", number_value(0));
    entry_put(s, made, "sourceURL", scope_string(s, setup->source->name));
    entry_put(s, made, "sourceFunctionName", scope_string(s, function ? function : ""));
    entry_put(s, made, "sourceCharPosition", number_value(-1)); // the standard's "unknown"
    scope_append(s, &ran->ended, value_of(made));
}

void script_timing_begin(engine *engine, JSValueConst function) {
    scripts *self = scripts_of(engine);
    const ll_job *job = ll_loop_current(engine_loop(engine));
    if (!self->is_running) {
        self->is_running = true;
        self->function = JS_DupValue(engine_js(engine), function);
        self->job = job && job->name ? job->name : "";
        self->began = ll_loop_now(engine_loop(engine));
        self->forced_layout_before = page_forced_layout_time(engine_setup(engine)->page);
    }
}

void script_timing_end(engine *engine) {
    scripts *self = scripts_of(engine);
    if (!self->is_running) {
        return;
    }
    ll_time duration = ll_loop_now(engine_loop(engine)) - self->began;
    scope s;
    scope_begin(&s, engine);
    if (duration > NOTABLE_WORK && !engine_is_stopping(engine)) {
        add_entry(&s, self, duration);
    }
    self->is_running = false;
    scope_take(&s, &self->function);
    scope_end(&s);
}

JSValueConst script_timing_take(scope *s) {
    JSValueConst ended = scope_take(s, &scripts_of(s->engine)->ended);
    return scope_freeze(s, JS_IsObject(ended) ? ended : scope_array(s, NO_ARGS));
}

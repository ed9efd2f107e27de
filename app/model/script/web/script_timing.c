// PerformanceScriptTiming: which callbacks made a frame long. Each is timed from its call to the
// end of the checkpoint after it, and named as Chromium names it.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/web/dom/world.h"
#include "app/model/script/web/performance.h"
#include "loop/memory.h"

static const bind_class script_timing_class = {.name = "PerformanceScriptTiming",
                                               .parent = &entry_class};

typedef struct {
    bool is_running;
    JSValue function;
    const char *job; // its name
    ll_time began;
    ll_time forced_layout_before;
    JSValue ended; // see bind_push()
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

static void add_entry(engine *engine, const scripts *ran, ll_time duration) {
    JSContext *js = engine_js(engine);
    double start = performance_ms(ran->began);
    entry *made = entry_create_part(engine, &script_timing_class, "script", "script", start,
                                    whole_ms(duration));
    if (!made) {
        bind_drop_exception(js);
        return;
    }
    JSValue object = made->object.value;
    strbuf invoker = {0};
    const char *type = name_invoker(engine, &invoker, ran->job);
    ll_time forced =
        page_forced_layout_time(engine_setup(engine)->page) - ran->forced_layout_before;
    bind_put(js, object, "invoker", inspect_result(js, &invoker, true));
    bind_put(js, object, "invokerType", JS_NewString(js, type));
    bind_put(js, object, "windowAttribution", JS_NewString(js, "self"));
    bind_put(js, object, "executionStart", JS_NewFloat64(js, start));
    bind_put(js, object, "forcedStyleAndLayoutDuration", JS_NewFloat64(js, whole_ms(forced)));
    bind_put(js, object, "pauseDuration", JS_NewInt32(js, 0));
    bind_put(js, object, "sourceURL", JS_NewString(js, engine_setup(engine)->source->name));
    char *function = bind_text_property(js, ran->function, "name");
    bind_put(js, object, "sourceFunctionName", JS_NewString(js, function ? function : ""));
    free(function);
    bind_put(js, object, "sourceCharPosition", JS_NewInt32(js, -1)); // the standard's "unknown"
    bind_push(js, &scripts_of(engine)->ended, object);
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
    if (duration > NOTABLE_WORK && !engine_is_stopping(engine)) {
        add_entry(engine, self, duration);
    }
    self->is_running = false;
    bind_store(engine_js(engine), &self->function, JS_UNDEFINED);
}

JSValue script_timing_take(engine *engine) {
    scripts *self = scripts_of(engine);
    JSValue ended = JS_IsObject(self->ended) ? self->ended : JS_NewArray(engine_js(engine));
    self->ended = JS_UNDEFINED;
    return ended;
}

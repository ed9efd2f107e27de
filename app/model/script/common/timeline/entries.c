// PerformanceEntry, and searching a list of them.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/timeline/timeline.h"
#include "loop/memory.h"

const char *const entry_type_names[] = {
    "event", "first-input", "long-animation-frame", "longtask", "mark", "measure", NULL};

static JSValue to_json(const bind_call *call) {
    JSValue copy = JS_NewObject(call->js);
    JSValue keys = JS_Call(call->js, engine_builtin(call->engine, BUILTIN_KEYS), JS_UNDEFINED, 1,
                           (JSValue[]){call->self});
    for (uint32_t i = 0, count = bind_length(call->js, keys); i < count; i++) {
        JSValue key = JS_GetPropertyUint32(call->js, keys, i);
        char *name = bind_string(call->js, key);
        if (name && strcmp(name, "target") != 0) {
            bind_put(call->js, copy, name, JS_GetPropertyStr(call->js, call->self, name));
        }
        free(name);
        JS_FreeValue(call->js, key);
    }
    JS_FreeValue(call->js, keys);
    return copy;
}

static void trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((entry *)self)->name);
}

const bind_class entry_class = {
    .name = "PerformanceEntry",
    .size = sizeof(entry),
    .members = (const bind_member[]){BIND_METHOD("toJSON", 0, to_json), {0}},
    .trace = trace,
};

const bind_class entry_classes[] = {
    [ENTRY_EVENT] = {.name = "PerformanceEventTiming", .parent = &entry_class},
    [ENTRY_LONG_FRAME] = {.name = "PerformanceLongAnimationFrameTiming", .parent = &entry_class},
    [ENTRY_LONG_TASK] = {.name = "PerformanceLongTaskTiming", .parent = &entry_class},
    [ENTRY_MARK] = {.name = "PerformanceMark", .parent = &entry_class},
    [ENTRY_MEASURE] = {.name = "PerformanceMeasure", .parent = &entry_class},
};

static entry *create(engine *engine, const bind_class *kind, const char *type, JSValueConst name,
                     double start, double duration) {
    JSContext *js = engine_js(engine);
    entry *made = bind_new(engine, kind);
    if (made) {
        *made = (entry){made->object, ENTRY_TYPES, JS_DupValue(js, name), start, duration};
        bind_put(js, made->object.value, "name", JS_DupValue(js, name));
        bind_put(js, made->object.value, "entryType", JS_NewString(js, type));
        bind_put(js, made->object.value, "startTime", JS_NewFloat64(js, start));
        bind_put(js, made->object.value, "duration", JS_NewFloat64(js, duration));
    }
    return made;
}

entry *entry_create(engine *engine, entry_type type, JSValueConst name, double start,
                    double duration) {
    entry *made = create(engine, &entry_classes[type == ENTRY_FIRST_INPUT ? ENTRY_EVENT : type],
                         entry_type_names[type], name, start, duration);
    if (made) {
        made->type = type;
    }
    return made;
}

entry *entry_create_part(engine *engine, const bind_class *kind, const char *type, const char *name,
                         double start, double duration) {
    JSValue text = JS_NewString(engine_js(engine), name);
    entry *made = create(engine, kind, type, text, start, duration);
    JS_FreeValue(engine_js(engine), text);
    return made;
}

entry *entry_at(engine *engine, JSValueConst list, uint32_t index) {
    return bind_data_at(engine, list, index, &entry_class);
}

typedef struct {
    entry *entry;
    uint32_t index;
} match;

static int by_start(const void *a, const void *b) {
    const match *left = a;
    const match *right = b;
    if (left->entry->start != right->entry->start) {
        return left->entry->start < right->entry->start ? -1 : 1;
    }
    return left->index < right->index ? -1 : 1;
}

JSValue entries_find(const bind_call *call, JSValueConst list) {
    JSContext *js = call->js;
    JSValueConst given_type =
        call->magic == FIND_ALL ? JS_UNDEFINED : bind_argument(call, call->magic == FIND_BY_NAME);
    JSValue name = call->magic == FIND_BY_NAME ? JS_ToString(js, call->arguments[0]) : JS_UNDEFINED;
    char *type =
        JS_IsUndefined(given_type) || JS_IsException(name) ? NULL : bind_string(js, given_type);
    if (JS_IsException(name) || (!type && !JS_IsUndefined(given_type))) {
        JS_FreeValue(js, name);
        return JS_EXCEPTION;
    }
    uint32_t count = bind_length(js, list);
    match *matches = ll_alloc(count, sizeof *matches);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        entry *each = entry_at(call->engine, list, i);
        if (each && (!type || strcmp(type, entry_type_names[each->type]) == 0) &&
            (JS_IsUndefined(name) || JS_StrictEq(js, name, each->name))) {
            matches[found++] = (match){each, i};
        }
    }
    qsort(matches, found, sizeof *matches, by_start);
    JSValue result = JS_NewArray(js);
    for (uint32_t i = 0; i < found; i++) {
        bind_put_index(js, result, i, bind_value(matches[i].entry));
    }
    free(matches);
    free(type);
    JS_FreeValue(js, name);
    return result;
}

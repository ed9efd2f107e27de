// `performance`: the clock, and User Timing's marks and measures.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/common/clone.h"
#include "app/model/script/common/timeline/timeline.h"
#include "loop/memory.h"

static double read_now(engine *engine) {
    ll_time time = engine_read_clock(engine);
    return engine_is_web(engine) ? performance_ms(time) : ll_time_to_ms(time);
}

static JSValue now(const bind_call *call) {
    return JS_NewFloat64(call->js, read_now(call->engine));
}

static JSValue get_time_origin(const bind_call *call) {
    return JS_NewFloat64(call->js, engine_time_origin(call->engine));
}

// An object that has the time of the latest mark of each name.
static JSValue *mark_times(engine *engine) {
    static const char key = 0;
    JSValue *times = engine_slot(engine, &key);
    if (!JS_IsObject(*times)) {
        *times = JS_NewObjectProto(engine_js(engine), JS_NULL);
    }
    return times;
}

// Undefined forgets it.
static void set_mark_time(engine *engine, JSValueConst name, JSValue time) {
    JSContext *js = engine_js(engine);
    JSAtom key = JS_ValueToAtom(js, name);
    if (JS_IsUndefined(time)) {
        JS_DeleteProperty(js, *mark_times(engine), key, 0);
    } else {
        JS_DefinePropertyValue(js, *mark_times(engine), key, time, JS_PROP_C_W_E);
    }
    JS_FreeAtom(js, key);
}

// Makes the entry that the call names, with a copy of the options' `detail`.
static JSValue add_entry(const bind_call *call, entry_type type, double start, double duration) {
    JSContext *js = call->js;
    JSValueConst options = JS_IsObject(bind_argument(call, 1)) ? call->arguments[1] : JS_UNDEFINED;
    JSValue name = JS_ToString(js, call->arguments[0]);
    JSValue detail = JS_IsException(name) ? name : bind_option(js, options, "detail");
    if (JS_IsUndefined(detail)) {
        detail = JS_NULL;
    } else if (!JS_IsException(detail)) {
        message *copy = message_write(call->engine, detail, JS_UNDEFINED);
        bind_store(js, &detail, copy ? message_read(call->engine, copy, NULL) : JS_EXCEPTION);
    }
    entry *made =
        JS_IsException(detail) ? NULL : entry_create(call->engine, type, name, start, duration);
    if (made) {
        bind_put(js, made->object.value, "detail", JS_DupValue(js, detail));
        timeline_add(made);
    }
    if (made && type == ENTRY_MARK) {
        set_mark_time(call->engine, name, JS_NewFloat64(js, start));
    }
    JS_FreeValue(js, detail);
    JS_FreeValue(js, name);
    return made ? made->object.value : JS_EXCEPTION;
}

static bool check_time(JSContext *js, double time) {
    if (!(time >= 0) || isinf(time)) {
        JS_ThrowTypeError(js, "A time stamp must be finite, and not negative.");
        return false;
    }
    return true;
}

static JSValue mark(const bind_call *call) {
    double start = read_now(call->engine);
    return bind_number_option(call->js, bind_argument(call, 1), "startTime", &start) &&
                   check_time(call->js, start)
               ? add_entry(call, ENTRY_MARK, start, 0)
               : JS_EXCEPTION;
}

// A time stamp, or the name of the latest mark. Undefined leaves the time as it is. Frees the
// value.
static bool read_time(engine *engine, JSValue value, double *time) {
    JSContext *js = engine_js(engine);
    if (JS_IsUndefined(value) || JS_IsNumber(value)) {
        return JS_IsUndefined(value) ||
               (JS_ToFloat64(js, time, value) == 0 && check_time(js, *time));
    }
    char *name = bind_string(js, value);
    JS_FreeValue(js, value);
    JSValue found = name ? JS_GetPropertyStr(js, *mark_times(engine), name) : JS_EXCEPTION;
    if (JS_IsUndefined(found)) {
        bind_throw(engine, "SyntaxError", "The mark '%s' does not exist.", name);
    }
    free(name);
    return JS_IsNumber(found) && JS_ToFloat64(js, time, found) == 0;
}

static JSValue measure(const bind_call *call) {
    engine *engine = call->engine;
    JSContext *js = call->js;
    JSValueConst second = bind_argument(call, 1);
    double start = NAN;
    double end = NAN;
    double duration = NAN;
    bool done = JS_IsObject(second)
                    ? read_time(engine, bind_option(js, second, "start"), &start) &&
                          read_time(engine, bind_option(js, second, "end"), &end) &&
                          bind_number_option(js, second, "duration", &duration)
                    : JS_IsNull(second) || read_time(engine, JS_DupValue(js, second), &start);
    if (!done || !read_time(engine, JS_DupValue(js, bind_argument(call, 2)), &end)) {
        return JS_EXCEPTION;
    }
    if (!isnan(duration) && !isnan(start) == !isnan(end)) {
        return JS_ThrowTypeError(js, "A duration needs either a start or an end.");
    }
    if (isnan(end)) {
        end = isnan(duration) ? read_now(engine) : start + duration;
    }
    if (isnan(start)) {
        start = isnan(duration) ? 0 : end - duration;
    }
    return add_entry(call, ENTRY_MEASURE, start, end - start);
}

static JSValue clear(const bind_call *call) {
    JSContext *js = call->js;
    JSValue name =
        JS_IsUndefined(bind_argument(call, 0)) ? JS_UNDEFINED : JS_ToString(js, call->arguments[0]);
    if (JS_IsException(name)) {
        return name;
    }
    JSValue *kept = timeline_kept(call->engine, (entry_type)call->magic);
    JSValue others = JS_UNDEFINED;
    for (uint32_t i = 0, count = JS_IsString(name) ? bind_length(js, *kept) : 0; i < count; i++) {
        entry *each = entry_at(call->engine, *kept, i);
        if (!JS_StrictEq(js, each->name, name)) {
            bind_push(js, &others, bind_value(each));
        }
    }
    bind_store(js, kept, others);
    if (call->magic == ENTRY_MARK && JS_IsString(name)) {
        set_mark_time(call->engine, name, JS_UNDEFINED);
    } else if (call->magic == ENTRY_MARK) {
        bind_store(js, mark_times(call->engine), JS_UNDEFINED);
    }
    JS_FreeValue(js, name);
    return JS_UNDEFINED;
}

// Long tasks and events are for observers only.
static JSValue find(const bind_call *call) {
    static const entry_type listed[] = {ENTRY_FIRST_INPUT, ENTRY_LONG_FRAME, ENTRY_MARK,
                                        ENTRY_MEASURE};
    JSValue all = JS_NewArray(call->js);
    uint32_t total = 0;
    for (size_t type = 0; type < LL_COUNT(listed); type++) {
        JSValueConst kept = *timeline_kept(call->engine, listed[type]);
        for (uint32_t i = 0, count = bind_length(call->js, kept); i < count; i++) {
            bind_put_index(call->js, all, total++, JS_GetPropertyUint32(call->js, kept, i));
        }
    }
    JSValue found = entries_find(call, all);
    JS_FreeValue(call->js, all);
    return found;
}

const bind_member performance_members[] = {
    BIND_METHOD("now", 0, now),
    BIND_GETTER("timeOrigin", get_time_origin),
    BIND_METHOD("mark", 1, mark),
    BIND_METHOD("measure", 1, measure),
    BIND_METHOD_MAGIC("clearMarks", 0, clear, ENTRY_MARK),
    BIND_METHOD_MAGIC("clearMeasures", 0, clear, ENTRY_MEASURE),
    ENTRY_FINDERS(find),
    {0},
};

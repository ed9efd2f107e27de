#include "app/model/script/console/console.h"

#include <math.h>
#include <stdlib.h>

#include "loop/memory.h"

enum { GROUP_INDENT = 2, MAX_INDENT = 1000 };

struct console {
    JSContext *ctx;
    console_host host;
    inspector *inspector;
    size_t indent;
    JSValue counts; // by label
    JSValue starts; // by label, in milliseconds
};

typedef struct {
    console *self;
    ll_log_level level;
    int argc;
    JSValueConst *argv;
    strbuf text;
} call;

static JSValueConst argument(const call *c, int index) {
    return index < c->argc ? c->argv[index] : JS_UNDEFINED;
}

// Always true, so that it can end a chain of steps that may fail.
static bool print(call *c) {
    console *self = c->self;
    if (self->indent > 0) {
        strbuf indented = {0};
        strbuf_repeat(&indented, " ", self->indent);
        strbuf_add_indented(&indented, &c->text, self->indent);
        strbuf_free(&c->text);
        c->text = indented;
    }
    strbuf_append(&c->text, "\n", 1);
    utf8_replace_surrogates(c->text.data, c->text.length);
    self->host.write(self->host.context, c->level, c->text.data, c->text.length);
    return true;
}

static bool format_from(call *c, int first) {
    return inspect_format(c->self->inspector, &c->text, c->argc - first, c->argv + first, NULL);
}

static bool log_arguments(call *c) {
    return format_from(c, 0) && print(c);
}

static bool log_properties(call *c) {
    inspect_options options = c->self->inspector->defaults;
    options.custom = false;
    return inspect_read_options(c->self->inspector, argument(c, 1), &options) &&
           inspect_value(c->self->inspector, &c->text, argument(c, 0), &options) && print(c);
}

static bool log_table(call *c) {
    if (!JS_IsObject(argument(c, 0)) || JS_IsFunction(c->self->ctx, c->argv[0])) {
        c->argc = c->argc > 0;
        return log_arguments(c);
    }
    return inspect_table(c->self->inspector, &c->text, c->argv[0], argument(c, 1)) && print(c);
}

static bool log_unless_true(call *c) {
    if (JS_ToBool(c->self->ctx, argument(c, 0))) {
        return true;
    }
    strbuf_add(&c->text, "Assertion failed");
    if (c->argc < 2) {
        return print(c);
    }
    strbuf_add(&c->text, JS_IsString(c->argv[1]) ? ": " : " ");
    return format_from(c, 1) && print(c);
}

static bool log_trace(call *c) {
    JSContext *ctx = c->self->ctx;
    strbuf_add(&c->text, c->argc > 0 ? "Trace: " : "Trace");
    if (!format_from(c, 0)) {
        return false;
    }
    JSValue error = kind_call_global(c->self->inspector->kinds, "Error", JS_UNDEFINED);
    JSValue stack = JS_IsException(error) ? error : JS_GetPropertyStr(ctx, error, "stack");
    strbuf_add(&c->text, "\n");
    bool ok = !JS_IsException(stack) && inspect_string_of(ctx, &c->text, stack);
    strbuf_truncate(&c->text, c->text.length - 1);
    JS_FreeValue(ctx, stack);
    JS_FreeValue(ctx, error);
    return ok && print(c);
}

static bool open_group(call *c) {
    if (c->argc > 0 && !log_arguments(c)) {
        return false;
    }
    c->self->indent += c->self->indent < MAX_INDENT ? GROUP_INDENT : 0;
    return true;
}

static bool close_group(call *c) {
    c->self->indent -= c->self->indent > 0 ? GROUP_INDENT : 0;
    return true;
}

// As in Node when its output is no terminal, and no profiler is attached.
static bool do_nothing(call *c) {
    (void)c;
    return true;
}

// Makes the label the call's text.
static bool read_label(call *c) {
    if (JS_IsUndefined(argument(c, 0))) {
        strbuf_add(&c->text, "default");
        return true;
    }
    return inspect_string_of(c->self->ctx, &c->text, c->argv[0]);
}

// The number kept under the call's label, or NaN.
static double kept(const call *c, JSValueConst numbers) {
    double number = NAN;
    JS_ToFloat64(c->self->ctx, &number,
                 JS_GetPropertyStr(c->self->ctx, numbers, strbuf_text(&c->text)));
    return number;
}

static bool keep(const call *c, JSValueConst numbers, double number) {
    JSContext *ctx = c->self->ctx;
    if (!isnan(number)) {
        return JS_SetPropertyStr(ctx, numbers, strbuf_text(&c->text), JS_NewFloat64(ctx, number)) >=
               0;
    }
    JSAtom label = JS_NewAtom(ctx, strbuf_text(&c->text));
    bool ok = JS_DeleteProperty(ctx, numbers, label, 0) >= 0;
    JS_FreeAtom(ctx, label);
    return ok;
}

static bool warn_about_label(call *c, const char *before, const char *after) {
    strbuf_splice(&c->text, 0, 0, before);
    strbuf_add(&c->text, after);
    c->level = LL_LOG_WARNING;
    return print(c);
}

static bool count(call *c) {
    if (!read_label(c)) {
        return false;
    }
    double times = fmax(kept(c, c->self->counts), 0) + 1;
    bool ok = keep(c, c->self->counts, times);
    strbuf_printf(&c->text, ": %.0f", times);
    return ok && print(c);
}

static bool reset_count(call *c) {
    if (!read_label(c)) {
        return false;
    }
    return isnan(kept(c, c->self->counts))
               ? warn_about_label(c, "Warning: Count for '", "' does not exist")
               : keep(c, c->self->counts, NAN);
}

static double now_ms(const console *self) {
    return ll_time_to_ms(self->host.now(self->host.context));
}

static bool start_timer(call *c) {
    if (!read_label(c)) {
        return false;
    }
    return isnan(kept(c, c->self->starts))
               ? keep(c, c->self->starts, now_ms(c->self))
               : warn_about_label(c, "Warning: Label '", "' already exists for console.time()");
}

static void add_duration(strbuf *text, double ms) {
    double seconds = fmod(ms / 1000, 60);
    int minutes = (int)(ms / 60000);
    if (minutes >= 60) {
        strbuf_printf(text, "%d:%02d:%06.3f (h:mm:ss.mmm)", minutes / 60, minutes % 60, seconds);
    } else if (minutes > 0) {
        strbuf_printf(text, "%d:%06.3f (m:ss.mmm)", minutes, seconds);
    } else if (ms >= 1000) {
        strbuf_printf(text, "%.3fs", seconds);
    } else {
        strbuf_printf(text, "%.6gms", round(ms * 1000) / 1000);
    }
}

static bool report_timer(call *c, bool ends) {
    if (!read_label(c)) {
        return false;
    }
    double start = kept(c, c->self->starts);
    if (isnan(start)) {
        return warn_about_label(c, "Warning: No such label '",
                                ends ? "' for console.timeEnd()" : "' for console.timeLog()");
    }
    bool ok = !ends || keep(c, c->self->starts, NAN);
    strbuf_add(&c->text, ": ");
    add_duration(&c->text, now_ms(c->self) - start);
    for (int i = 1; i < c->argc && ok && !ends; i++) {
        strbuf_add(&c->text, " ");
        ok = inspect_format(c->self->inspector, &c->text, 1, c->argv + i, NULL);
    }
    return ok && print(c);
}

static bool log_timer(call *c) {
    return report_timer(c, false);
}

static bool end_timer(call *c) {
    return report_timer(c, true);
}

static const struct {
    const char *name;
    bool (*run)(call *c);
    ll_log_level level;
} methods[] = {
    {"log", log_arguments, LL_LOG_OUTPUT},     {"info", log_arguments, LL_LOG_OUTPUT},
    {"debug", log_arguments, LL_LOG_OUTPUT},   {"warn", log_arguments, LL_LOG_WARNING},
    {"error", log_arguments, LL_LOG_ERROR},    {"dir", log_properties, LL_LOG_OUTPUT},
    {"time", start_timer, LL_LOG_OUTPUT},      {"timeEnd", end_timer, LL_LOG_OUTPUT},
    {"timeLog", log_timer, LL_LOG_OUTPUT},     {"trace", log_trace, LL_LOG_WARNING},
    {"assert", log_unless_true, LL_LOG_ERROR}, {"clear", do_nothing, LL_LOG_OUTPUT},
    {"count", count, LL_LOG_OUTPUT},           {"countReset", reset_count, LL_LOG_OUTPUT},
    {"group", open_group, LL_LOG_OUTPUT},      {"groupCollapsed", open_group, LL_LOG_OUTPUT},
    {"groupEnd", close_group, LL_LOG_OUTPUT},  {"table", log_table, LL_LOG_OUTPUT},
    {"dirxml", log_arguments, LL_LOG_OUTPUT},  {"timeStamp", do_nothing, LL_LOG_OUTPUT},
    {"profile", do_nothing, LL_LOG_OUTPUT},    {"profileEnd", do_nothing, LL_LOG_OUTPUT},
};

// The methods find the console through a buffer over it that no script can reach, since they are
// often called without their object: `promise.then(console.log)`.
static console *console_in(JSContext *ctx, JSValueConst handle) {
    size_t size = 0;
    return (console *)JS_GetArrayBuffer(ctx, &size, handle);
}

static JSValue call_method(JSContext *ctx, JSValueConst this, int argc, JSValueConst *argv,
                           int method, JSValue *handle) {
    (void)this;
    call c = {console_in(ctx, *handle), methods[method].level, argc, argv, {0}};
    bool ok = methods[method].run(&c);
    strbuf_free(&c.text);
    return ok ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue call_inspect(JSContext *ctx, JSValueConst this, int argc, JSValueConst *argv,
                            int method, JSValue *handle) {
    (void)this;
    (void)method;
    return inspect_from_script(console_in(ctx, *handle)->inspector, argc, argv);
}

static JSValue make_function(JSContext *ctx, JSCFunctionData *run, const char *name, int method,
                             JSValue handle) {
    JSValue function = JS_NewCFunctionData(ctx, run, 0, method, 1, &handle);
    JS_DefinePropertyValueStr(ctx, function, "name", JS_NewString(ctx, name), JS_PROP_CONFIGURABLE);
    return function;
}

console *console_install(JSContext *ctx, const console_host *host) {
    console *self = ll_alloc(1, sizeof(*self));
    JSValue handle = JS_NewArrayBuffer(ctx, (uint8_t *)self, sizeof(*self), NULL, NULL, false);
    self->ctx = ctx;
    self->host = *host;
    self->inspector = inspector_create(ctx, make_function(ctx, call_inspect, "inspect", 0, handle));
    self->counts = JS_NewObjectProto(ctx, JS_NULL);
    self->starts = JS_NewObjectProto(ctx, JS_NULL);

    JSValue object = JS_NewObject(ctx);
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        JSValue function = make_function(ctx, call_method, methods[i].name, (int)i, handle);
        JS_DefinePropertyValueStr(ctx, object, methods[i].name, function, JS_PROP_C_W_E);
    }
    JSValue global = JS_GetGlobalObject(ctx);
    JS_DefinePropertyValueStr(ctx, global, "console", object,
                              JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE);
    JS_FreeValue(ctx, global);
    JS_FreeValue(ctx, handle);
    return self;
}

void console_destroy(console *self) {
    JS_FreeValue(self->ctx, self->counts);
    JS_FreeValue(self->ctx, self->starts);
    inspector_destroy(self->inspector);
    free(self);
}

inspector *console_inspector(const console *self) {
    return self->inspector;
}

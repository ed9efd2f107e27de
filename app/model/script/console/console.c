// The `console` object. Its methods are closures, since they are often called without it, as in
// `promise.then(console.log)`.
#include <math.h>

#include "app/model/script/console/inspect.h"

enum { GROUP_INDENT = 2, MAX_INDENT = 1000 };

typedef struct {
    bind_object object;
    size_t indent;
    JSValue counts; // by label
    JSValue starts; // by label, in milliseconds
} console;

static const bind_class state_class = {
    .name = "Console", .size = sizeof(console), .held = HELD(console, counts, starts)};

// A method's magic is the level that it logs at.
static JSValueConst print(scope *s, const strbuf *text) {
    const console *self = s->data;
    strbuf *lines = scope_buffer(s);
    strbuf_repeat(lines, " ", self->indent);
    strbuf_add_indented(lines, text, self->indent);
    strbuf_add(lines, "\n");
    utf8_replace_surrogates(lines->data, lines->length);
    if (!s->failed) {
        engine_write_console(s->engine, (ll_log_level)s->magic, lines->data, lines->length);
    }
    return JS_UNDEFINED;
}

// That text, and then the arguments from `first` on.
static strbuf *format_after(scope *s, const char *lead, int first) {
    strbuf *text = scope_buffer(s);
    strbuf_add(text, lead);
    inspect_format(s, text, REST(s, first), NULL);
    return text;
}

static JSValueConst log_arguments(scope *s) {
    return print(s, format_after(s, "", 0));
}

static JSValueConst log_properties(scope *s) {
    inspect_options options = *inspect_defaults(s);
    options.custom = false;
    inspect_read_options(s, scope_argument(s, 1), &options);
    strbuf *text = scope_buffer(s);
    inspect_value(s, text, scope_argument(s, 0), &options);
    return print(s, text);
}

static JSValueConst log_table(scope *s) {
    if (!JS_IsObject(scope_argument(s, 0)) || scope_is_function(s, s->arguments[0])) {
        s->count = s->count > 0;
        return log_arguments(s);
    }
    strbuf *text = scope_buffer(s);
    inspect_table(s, text, s->arguments[0], scope_argument(s, 1));
    return print(s, text);
}

static JSValueConst log_unless_true(scope *s) {
    const char *lead = s->count < 2 ? "Assertion failed" : "Assertion failed ";
    if (JS_IsString(scope_argument(s, 1))) {
        lead = "Assertion failed: ";
    }
    return scope_truth(s, scope_argument(s, 0)) ? JS_UNDEFINED : print(s, format_after(s, lead, 1));
}

static JSValueConst log_trace(scope *s) {
    strbuf *text = format_after(s, s->count > 0 ? "Trace: " : "Trace", 0);
    strbuf_add(text, "\n");
    scope_add_text(s, text, s->failed ? JS_UNDEFINED : scope_hold(s, engine_stack(s->engine)));
    strbuf_truncate(text, text->length - 1);
    return print(s, text);
}

static JSValueConst open_group(scope *s) {
    console *self = s->data;
    if (s->count > 0) {
        log_arguments(s);
    }
    self->indent += self->indent < MAX_INDENT && !s->failed ? GROUP_INDENT : 0;
    return JS_UNDEFINED;
}

static JSValueConst close_group(scope *s) {
    console *self = s->data;
    self->indent -= self->indent > 0 ? GROUP_INDENT : 0;
    return JS_UNDEFINED;
}

// ---- Counters and timers

static const char *read_label(scope *s) {
    return JS_IsUndefined(scope_argument(s, 0)) ? "default" : scope_text(s, s->arguments[0], NULL);
}

static JSValueConst warn(scope *s, const char *format, const char *label) {
    s->magic = LL_LOG_WARNING;
    return print(s, format_after(s, scope_printf(s, format, label), s->count));
}

static JSValueConst count(scope *s) {
    const console *self = s->data;
    const char *label = read_label(s);
    double times = fmax(scope_number(s, scope_get(s, self->counts, label)), 0) + 1;
    scope_put(s, self->counts, label, number_value(times));
    return print(s, format_after(s, scope_printf(s, "%s: %.0f", label, times), s->count));
}

static JSValueConst reset_count(scope *s) {
    const console *self = s->data;
    const char *label = read_label(s);
    if (JS_IsUndefined(scope_get(s, self->counts, label))) {
        return warn(s, "Warning: Count for '%s' does not exist", label);
    }
    scope_delete(s, self->counts, scope_string(s, label));
    return JS_UNDEFINED;
}

static JSValueConst start_timer(scope *s) {
    const console *self = s->data;
    const char *label = read_label(s);
    if (!JS_IsUndefined(scope_get(s, self->starts, label))) {
        return warn(s, "Warning: Label '%s' already exists for console.time()", label);
    }
    scope_put(s, self->starts, label, number_value(ll_time_to_ms(engine_read_clock(s->engine))));
    return JS_UNDEFINED;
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

static JSValueConst report_timer(scope *s, bool ends) {
    const console *self = s->data;
    const char *label = read_label(s);
    double start = scope_number(s, scope_get(s, self->starts, label));
    if (isnan(start)) {
        return warn(s,
                    ends ? "Warning: No such label '%s' for console.timeEnd()"
                         : "Warning: No such label '%s' for console.timeLog()",
                    label);
    }
    if (ends) {
        scope_delete(s, self->starts, scope_string(s, label));
    }
    strbuf *text = scope_buffer(s);
    strbuf_printf(text, "%s: ", label);
    add_duration(text, ll_time_to_ms(engine_read_clock(s->engine)) - start);
    for (int i = 1; i < s->count && !ends; i++) {
        strbuf_add(text, " ");
        inspect_format(s, text, 1, s->arguments + i, NULL);
    }
    return print(s, text);
}

static JSValueConst log_timer(scope *s) {
    return report_timer(s, false);
}

static JSValueConst end_timer(scope *s) {
    return report_timer(s, true);
}

// Some do nothing, as in Node when its output is no terminal, and no profiler is attached.
static const struct {
    const char *name;
    native *run;
    ll_log_level level;
} methods[] = {
    {"log", log_arguments, LL_LOG_OUTPUT},
    {"info", log_arguments, LL_LOG_OUTPUT},
    {"debug", log_arguments, LL_LOG_OUTPUT},
    {"warn", log_arguments, LL_LOG_WARNING},
    {"error", log_arguments, LL_LOG_ERROR},
    {"dir", log_properties, LL_LOG_OUTPUT},
    {"time", start_timer, LL_LOG_OUTPUT},
    {"timeEnd", end_timer, LL_LOG_OUTPUT},
    {"timeLog", log_timer, LL_LOG_OUTPUT},
    {"trace", log_trace, LL_LOG_WARNING},
    {"assert", log_unless_true, LL_LOG_ERROR},
    {"clear", return_nothing, LL_LOG_OUTPUT},
    {"count", count, LL_LOG_OUTPUT},
    {"countReset", reset_count, LL_LOG_OUTPUT},
    {"group", open_group, LL_LOG_OUTPUT},
    {"groupCollapsed", open_group, LL_LOG_OUTPUT},
    {"groupEnd", close_group, LL_LOG_OUTPUT},
    {"table", log_table, LL_LOG_OUTPUT},
    {"dirxml", log_arguments, LL_LOG_OUTPUT},
    {"timeStamp", return_nothing, LL_LOG_OUTPUT},
    {"profile", return_nothing, LL_LOG_OUTPUT},
    {"profileEnd", return_nothing, LL_LOG_OUTPUT},
};

void console_install(scope *s) {
    console *self = class_new(s, &state_class);
    if (!self) {
        return;
    }
    scope_store(s, &self->counts, scope_dictionary(s));
    scope_store(s, &self->starts, scope_dictionary(s));
    JSValueConst object = scope_object(s);
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        JSValueConst function =
            define_closure(s, methods[i].run, (int)methods[i].level, ARGS(value_of(self)));
        scope_put(s, object, methods[i].name, define_name(s, function, methods[i].name));
    }
    scope_hide(s, engine_global(s->engine), "console", object);
}

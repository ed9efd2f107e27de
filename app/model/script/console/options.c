// The options of inspecting, and the ways in from script.
#include <math.h>
#include <string.h>

#include "app/model/script/console/inspect.h"

typedef struct {
    const char *name;
    size_t offset;
} option_field;

static const option_field limits[] = {
    {"depth", offsetof(inspect_options, depth)},
    {"maxArrayLength", offsetof(inspect_options, max_array_length)},
    {"maxStringLength", offsetof(inspect_options, max_string_length)},
    {"breakLength", offsetof(inspect_options, break_length)},
};

static const option_field switches[] = {
    {"showHidden", offsetof(inspect_options, show_hidden)},
    {"colors", offsetof(inspect_options, colors)},
    {"customInspect", offsetof(inspect_options, custom)},
    {"sorted", offsetof(inspect_options, sorted)},
    {"numericSeparator", offsetof(inspect_options, numeric_separator)},
};

inspect_options *inspect_defaults(const scope *s) {
    static const inspect_options usual = {.depth = 2,
                                          .max_array_length = 100,
                                          .max_string_length = 10000,
                                          .break_length = 80,
                                          .compact = 3,
                                          .custom = true};
    struct {
        bool is_set;
        inspect_options options;
    } *kept = engine_state(s->engine, &usual, sizeof *kept, NULL);
    if (!kept->is_set) {
        kept->is_set = true;
        kept->options = usual;
    }
    return &kept->options;
}

static void read_limit(scope *s, JSValueConst value, double *limit) {
    if (!JS_IsUndefined(value)) {
        double number = JS_IsNull(value) ? INFINITY : scope_number(s, value);
        *limit = isnan(number) ? INFINITY : number;
    }
}

static void read_switch(scope *s, JSValueConst value, bool *on) {
    if (!JS_IsUndefined(value)) {
        *on = scope_truth(s, value);
    }
}

static void read_getters(scope *s, JSValueConst value, inspect_getters *getters) {
    static const char *const names[] = {
        [GETTERS_ALL] = "true", [GETTERS_READ_ONLY] = "get", [GETTERS_WRITABLE] = "set"};
    if (!JS_IsUndefined(value)) {
        const char *text = scope_text(s, value, NULL);
        *getters = GETTERS_WRITABLE;
        while (*getters != GETTERS_NONE && strcmp(text, names[*getters]) != 0) {
            --*getters;
        }
    }
}

void inspect_read_options(scope *s, JSValueConst object, inspect_options *options) {
    char *fields = (char *)options;
    for (size_t i = 0; i < LL_COUNT(limits); i++) {
        read_limit(s, scope_get(s, object, limits[i].name), (double *)(fields + limits[i].offset));
    }
    for (size_t i = 0; i < LL_COUNT(switches); i++) {
        read_switch(s, scope_get(s, object, switches[i].name),
                    (bool *)(fields + switches[i].offset));
    }
    read_getters(s, scope_get(s, object, "getters"), &options->getters);
    JSValueConst compact = scope_get(s, object, "compact");
    if (!JS_IsUndefined(compact)) {
        options->dense = scope_same(s, compact, JS_TRUE);
        options->compact = scope_number(s, compact);
    }
}

JSValueConst inspect_options_object(scope *s, const inspect_options *options) {
    JSValueConst object = scope_object(s);
    const char *fields = (const char *)options;
    for (size_t i = 0; i < LL_COUNT(limits); i++) {
        scope_put(s, object, limits[i].name,
                  number_value(*(const double *)(fields + limits[i].offset)));
    }
    for (size_t i = 0; i < LL_COUNT(switches); i++) {
        scope_put(s, object, switches[i].name,
                  bool_value(*(const bool *)(fields + switches[i].offset)));
    }
    scope_put(s, object, "compact", options->dense ? JS_TRUE : number_value(options->compact));
    return object;
}

// util.inspect(value, options), and its older form with four arguments.
static JSValueConst inspect(scope *s) {
    inspect_options options = *inspect_defaults(s);
    read_limit(s, scope_argument(s, 2), &options.depth);
    read_switch(s, scope_argument(s, 3), &options.colors);
    if (JS_IsBool(scope_argument(s, 1))) {
        read_switch(s, s->arguments[1], &options.show_hidden);
    }
    inspect_read_options(s, scope_argument(s, 1), &options);
    strbuf text = {0};
    inspect_value(s, &text, scope_argument(s, 0), &options);
    return scope_string_from(s, &text);
}

JSValueConst inspect_function(scope *s) {
    JSValue *function = engine_slot(s->engine, limits);
    if (JS_IsUndefined(*function)) {
        scope_store(s, function, define_name(s, define_closure(s, inspect, 0, NO_ARGS), "inspect"));
    }
    return *function;
}

// console.log's arguments: a first string may hold % specifiers, and the rest follow with spaces.
#include <limits.h>
#include <math.h>
#include <string.h>

#include "app/model/script/console/walk.h"

// Whether the first toString or Symbol.toPrimitive along the prototype chain is a script's.
static bool converts_itself(scope *s, JSValueConst value) {
    JSValueConst holder = kind_unwrap(engine_kinds(s->engine), value);
    int steps = 0;
    for (; JS_IsObject(holder) && !scope_has_own(s, holder, scope_string(s, "toString")) &&
           !scope_has_own(s, holder, scope_symbol(s, "toPrimitive")) && steps < WALK_MAX_NESTING;
         steps++) {
        holder = scope_prototype(s, holder);
    }
    const char *name = "";
    if (steps > 0 && scope_has_own(s, holder, scope_string(s, "constructor"))) {
        name = scope_text(s, scope_get(s, scope_get(s, holder, "constructor"), "name"), NULL);
    }
    return JS_IsObject(holder) && !kind_is_built_in(engine_kinds(s->engine), name);
}

static void add_as_string(scope *s, strbuf *out, JSValueConst value, inspect_options options) {
    bool is_numeric = JS_IsNumber(value) || JS_IsBigInt(s->js, value);
    if (is_numeric ||
        (JS_IsObject(value) && !scope_is_function(s, value) && !converts_itself(s, value))) {
        options.depth = 0;
        options.compact = 3;
        options.dense = options.colors = false;
        inspect_value(s, out, value, &options);
    } else {
        scope_add_text(s, out, value);
    }
}

static JSValueConst as_number(scope *s, JSValueConst value, const char *conversion) {
    if (JS_IsSymbol(value)) {
        return number_value(NAN);
    }
    bool stays_big = JS_IsBigInt(s->js, value) && strcmp(conversion, "parseFloat") != 0;
    return stays_big ? value
                     : scope_hold(s, kind_call_global(engine_kinds(s->engine), conversion, value));
}

static JSValueConst as_json(scope *s, JSValueConst value) {
    JSValueConst json = scope_hold(s, JS_JSONStringify(s->js, value, JS_UNDEFINED, JS_UNDEFINED));
    JSValueConst error = JS_UNDEFINED;
    if (!scope_catch(s, &error)) {
        return json;
    }
    bool is_circular = scope_is_string(s, scope_get(s, error, "message"), "circular reference");
    return is_circular ? scope_string(s, "[Circular]") : scope_throw(s, error);
}

// %c is a style, which text cannot show.
static void add_specified(scope *s, strbuf *out, char specifier, JSValueConst value,
                          inspect_options options) {
    static const char *const conversions[UCHAR_MAX] = {
        ['d'] = "Number", ['i'] = "parseInt", ['f'] = "parseFloat"};
    const char *conversion = conversions[(unsigned char)specifier];
    if (specifier == 'o') {
        options.show_hidden = true;
        options.depth = 4;
    }
    if (specifier == 's' || conversion) {
        add_as_string(s, out, conversion ? as_number(s, value, conversion) : value, options);
    } else if (specifier == 'j') {
        scope_add_text(s, out, as_json(s, value));
    } else if (specifier != 'c') {
        inspect_value(s, out, value, &options);
    }
}

// Returns how many arguments the format used, itself included.
static int add_format(scope *s, strbuf *out, int count, JSValueConst *arguments,
                      const inspect_options *options) {
    size_t length = 0;
    const char *format = scope_text(s, arguments[0], &length);
    int used = 1;
    size_t copied = 0;
    for (size_t i = 0; i + 1 < length && !s->failed; i++) {
        if (format[i] != '%') {
            continue;
        }
        char specifier = format[++i];
        if (specifier == '%') {
            strbuf_append(out, format + copied, i - copied);
            copied = i + 1;
        } else if (used < count && specifier && strchr("sdifjoOc", specifier)) {
            strbuf_append(out, format + copied, i - 1 - copied);
            add_specified(s, out, specifier, arguments[used++], *options);
            copied = i + 1;
        }
    }
    strbuf_append(out, format + copied, length - copied);
    return used;
}

void inspect_format(scope *s, strbuf *out, int count, JSValueConst *arguments,
                    const inspect_options *options) {
    options = options ? options : inspect_defaults(s);
    int next =
        count > 1 && JS_IsString(arguments[0]) ? add_format(s, out, count, arguments, options) : 0;
    for (; next < count && !s->failed; next++) {
        strbuf_append(out, " ", next > 0);
        if (JS_IsString(arguments[next])) {
            scope_add_text(s, out, arguments[next]);
        } else {
            inspect_value(s, out, arguments[next], options);
        }
    }
}

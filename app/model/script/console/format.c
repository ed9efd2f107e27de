// console.log's arguments: a first string may hold % specifiers, and the rest follow with spaces.
#include <string.h>

#include "app/model/script/console/walk.h"

// Whether the first toString or Symbol.toPrimitive along the prototype chain is a script's.
static bool converts_itself(walk *w, JSValueConst value) {
    JSAtom keys[] = {JS_NewAtom(w->ctx, "toString"), kind_symbol(w->kinds, "toPrimitive")};
    JSValueConst holder = kind_unwrap(w->kinds, value);
    int steps = 0;
    for (; JS_IsObject(holder) && !walk_has_own(w, holder, keys[0]) &&
           !walk_has_own(w, holder, keys[1]) && steps < WALK_MAX_NESTING;
         steps++) {
        holder = walk_prototype(w, holder);
    }
    JSValueConst constructor = walk_get(w, holder, "constructor");
    JSAtom constructor_key = JS_NewAtom(w->ctx, "constructor");
    strbuf name = {0};
    if (steps > 0 && walk_has_own(w, holder, constructor_key)) {
        walk_add_text(w, &name, walk_get(w, constructor, "name"));
    }
    bool converts = JS_IsObject(holder) && !kind_is_built_in(w->kinds, strbuf_text(&name));
    strbuf_free(&name);
    JS_FreeAtom(w->ctx, constructor_key);
    JS_FreeAtom(w->ctx, keys[0]);
    JS_FreeAtom(w->ctx, keys[1]);
    return converts;
}

static void add_inspected(walk *w, strbuf *out, JSValueConst value, inspect_options options) {
    w->failed = w->failed || !inspect_value(w->inspector, out, value, &options);
}

static void add_as_string(walk *w, strbuf *out, JSValueConst value) {
    bool is_numeric = JS_IsNumber(value) || JS_IsBigInt(w->ctx, value);
    if (is_numeric ||
        (JS_IsObject(value) && !JS_IsFunction(w->ctx, value) && !converts_itself(w, value))) {
        inspect_options options = w->options;
        options.depth = 0;
        options.compact = 3;
        options.dense = options.colors = false;
        add_inspected(w, out, value, options);
    } else {
        walk_add_text(w, out, value);
    }
}

static void add_as_number(walk *w, strbuf *out, JSValueConst value, const char *conversion) {
    if (JS_IsSymbol(value)) {
        strbuf_add(out, "NaN");
    } else if (JS_IsBigInt(w->ctx, value) && strcmp(conversion, "parseFloat") != 0) {
        add_as_string(w, out, value);
    } else {
        add_as_string(w, out, walk_hold(w, kind_call_global(w->kinds, conversion, value)));
    }
}

static void add_as_json(walk *w, strbuf *out, JSValueConst value) {
    JSValue json = JS_JSONStringify(w->ctx, value, JS_UNDEFINED, JS_UNDEFINED);
    if (!JS_IsException(json)) {
        walk_add_text(w, out, walk_hold(w, json));
        return;
    }
    JSValueConst error = walk_hold(w, JS_GetException(w->ctx));
    strbuf message = {0};
    walk_add_text(w, &message, walk_get(w, error, "message"));
    if (strbuf_is(&message, "circular reference")) {
        strbuf_add(out, "[Circular]");
    } else {
        walk_hold(w, JS_Throw(w->ctx, JS_DupValue(w->ctx, error)));
    }
    strbuf_free(&message);
}

static void add_specified(walk *w, strbuf *out, char specifier, JSValueConst value) {
    inspect_options options = w->options;
    switch (specifier) {
    case 's':
        add_as_string(w, out, value);
        break;
    case 'd':
        add_as_number(w, out, value, "Number");
        break;
    case 'i':
        add_as_number(w, out, value, "parseInt");
        break;
    case 'f':
        add_as_number(w, out, value, "parseFloat");
        break;
    case 'j':
        add_as_json(w, out, value);
        break;
    case 'o':
        options.show_hidden = true;
        options.depth = 4;
        add_inspected(w, out, value, options);
        break;
    case 'O':
        add_inspected(w, out, value, options);
        break;
    default: // %c is a style, which text cannot show
        break;
    }
}

// Returns how many arguments the format used, itself included.
static int add_format(walk *w, strbuf *out, int argc, JSValueConst *argv) {
    size_t length = 0;
    const char *format = JS_ToCStringLen(w->ctx, &length, argv[0]);
    if (!format) {
        w->failed = true;
        return argc;
    }
    int used = 1;
    size_t copied = 0;
    for (size_t i = 0; i + 1 < length && !w->failed; i++) {
        if (format[i] != '%') {
            continue;
        }
        char specifier = format[++i];
        if (specifier == '%') {
            strbuf_append(out, format + copied, i - copied);
            copied = i + 1;
        } else if (used < argc && specifier && strchr("sdifjoOc", specifier)) {
            strbuf_append(out, format + copied, i - 1 - copied);
            add_specified(w, out, specifier, argv[used++]);
            copied = i + 1;
        }
    }
    strbuf_append(out, format + copied, length - copied);
    JS_FreeCString(w->ctx, format);
    return used;
}

bool inspect_format(inspector *self, strbuf *out, int argc, JSValueConst *argv,
                    const inspect_options *options) {
    walk w;
    walk_begin(&w, self, options);
    int next = argc > 1 && JS_IsString(argv[0]) ? add_format(&w, out, argc, argv) : 0;
    for (; next < argc && !w.failed; next++) {
        strbuf_append(out, " ", next > 0);
        if (JS_IsString(argv[next])) {
            w.failed = !inspect_string_of(w.ctx, out, argv[next]);
        } else {
            add_inspected(&w, out, argv[next], w.options);
        }
    }
    return walk_end(&w);
}

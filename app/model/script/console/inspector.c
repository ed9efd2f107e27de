// The inspector's life, its options, and the ways in from script.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/console/walk.h"
#include "loop/memory.h"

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

inspector *inspector_create(JSContext *ctx, JSValue function) {
    inspector *self = ll_alloc(1, sizeof(*self));
    self->ctx = ctx;
    self->kinds = kinds_create(ctx);
    self->function = function;
    self->defaults = (inspect_options){.depth = 2,
                                       .max_array_length = 100,
                                       .max_string_length = 10000,
                                       .break_length = 80,
                                       .compact = 3,
                                       .custom = true};
    return self;
}

void inspector_destroy(inspector *self) {
    JSAtom atoms[] = {self->custom, self->tag, self->constructor, self->name};
    for (size_t i = 0; i < LL_COUNT(atoms); i++) {
        JS_FreeAtom(self->ctx, atoms[i]);
    }
    JS_FreeValue(self->ctx, self->function);
    kinds_destroy(self->kinds);
    free(self);
}

static void read_limit(walk *w, JSValueConst value, double *limit) {
    if (!JS_IsUndefined(value)) {
        double number = JS_IsNull(value) ? INFINITY : walk_number(w, value);
        *limit = isnan(number) ? INFINITY : number;
    }
}

static void read_switch(walk *w, JSValueConst value, bool *on) {
    if (!JS_IsUndefined(value)) {
        *on = JS_ToBool(w->ctx, value) > 0;
    }
}

static void read_getters(walk *w, JSValueConst value, inspect_getters *getters) {
    if (!JS_IsUndefined(value)) {
        strbuf text = {0};
        walk_add_text(w, &text, value);
        static const char *const names[] = {
            [GETTERS_ALL] = "true", [GETTERS_READ_ONLY] = "get", [GETTERS_WRITABLE] = "set"};
        *getters = GETTERS_WRITABLE;
        while (*getters != GETTERS_NONE && !strbuf_is(&text, names[*getters])) {
            --*getters;
        }
        strbuf_free(&text);
    }
}

bool inspect_read_options(inspector *self, JSValueConst object, inspect_options *options) {
    walk w;
    walk_begin(&w, self, NULL);
    char *fields = (char *)options;
    for (size_t i = 0; i < LL_COUNT(limits); i++) {
        read_limit(&w, walk_get(&w, object, limits[i].name), (double *)(fields + limits[i].offset));
    }
    for (size_t i = 0; i < LL_COUNT(switches); i++) {
        read_switch(&w, walk_get(&w, object, switches[i].name),
                    (bool *)(fields + switches[i].offset));
    }
    read_getters(&w, walk_get(&w, object, "getters"), &options->getters);
    JSValueConst compact = walk_get(&w, object, "compact");
    if (!JS_IsUndefined(compact)) {
        options->dense = JS_IsBool(compact) && JS_ToBool(w.ctx, compact);
        options->compact = walk_number(&w, compact);
    }
    return walk_end(&w);
}

JSValue inspect_options_object(inspector *self, const inspect_options *options) {
    JSContext *ctx = self->ctx;
    JSValue object = JS_NewObject(ctx);
    if (JS_IsException(object)) {
        return object;
    }
    const char *fields = (const char *)options;
    for (size_t i = 0; i < LL_COUNT(limits); i++) {
        JSValue limit = JS_NewFloat64(ctx, *(const double *)(fields + limits[i].offset));
        JS_DefinePropertyValueStr(ctx, object, limits[i].name, limit, JS_PROP_C_W_E);
    }
    for (size_t i = 0; i < LL_COUNT(switches); i++) {
        JSValue on = JS_NewBool(ctx, *(const bool *)(fields + switches[i].offset));
        JS_DefinePropertyValueStr(ctx, object, switches[i].name, on, JS_PROP_C_W_E);
    }
    JSValue compact = options->dense ? JS_TRUE : JS_NewFloat64(ctx, options->compact);
    JS_DefinePropertyValueStr(ctx, object, "compact", compact, JS_PROP_C_W_E);
    return object;
}

bool inspect_string_of(JSContext *ctx, strbuf *out, JSValueConst value) {
    size_t length = 0;
    if (JS_IsSymbol(value)) {
        JSAtom atom = JS_ValueToAtom(ctx, value);
        JSValue description = JS_AtomToString(ctx, atom);
        JS_FreeAtom(ctx, atom);
        strbuf_add(out, "Symbol(");
        bool ok = inspect_string_of(ctx, out, description);
        strbuf_add(out, ")");
        JS_FreeValue(ctx, description);
        return ok;
    }
    const char *text = JS_ToCStringLen(ctx, &length, value);
    if (text) {
        strbuf_append(out, text, length);
        JS_FreeCString(ctx, text);
    }
    return text != NULL;
}

bool inspect_value(inspector *self, strbuf *out, JSValueConst value,
                   const inspect_options *options) {
    walk w;
    walk_begin(&w, self, options);
    walk_value(&w, out, value, 0);
    return walk_end(&w);
}

JSValue inspect_result(JSContext *ctx, strbuf *text, bool ok) {
    JSValue result = ok ? JS_NewStringLen(ctx, strbuf_text(text), text->length) : JS_EXCEPTION;
    strbuf_free(text);
    return result;
}

JSValue inspect_from_script(inspector *self, int argc, JSValueConst *argv) {
    walk w;
    walk_begin(&w, self, NULL);
    if (argc > 2) {
        read_limit(&w, argv[2], &w.options.depth);
    }
    if (argc > 3) {
        read_switch(&w, argv[3], &w.options.colors);
    }
    if (argc > 1 && JS_IsBool(argv[1])) {
        read_switch(&w, argv[1], &w.options.show_hidden);
    } else if (argc > 1) {
        w.failed = w.failed || !inspect_read_options(self, argv[1], &w.options);
    }
    strbuf text = {0};
    walk_value(&w, &text, argc > 0 ? argv[0] : JS_UNDEFINED, 0);
    return inspect_result(w.ctx, &text, walk_end(&w));
}

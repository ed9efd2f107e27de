// Values in a few characters, for arguments, results and promises. Only own data properties are
// read, so no getter, trap or toString() of the script's ever runs.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/stepping/internal.h"

enum { LONGEST_VALUE = 40, MOST_MEMBERS = 3 };
// Reading a long string or listing an object's keys takes time by its size. This much in all.
enum { MOST_READ = 20 << 20, KEY_COST = 16 };

char *values_own_text(JSContext *js, JSValueConst object, const char *name) {
    JSValue value = value_own_named(js, object, name);
    char *text = JS_IsString(value) ? value_string(js, value) : NULL;
    JS_FreeValue(js, value);
    return text;
}

static bool is_readable(stepper *self, JSValueConst value) {
    return JS_IsObject(value) && kind_of(engine_kinds(self->engine), value) != KIND_PROXY;
}

// The name of its prototype's constructor, to be freed, or NULL.
static char *class_name(stepper *self, JSValueConst object) {
    JSValue prototype = JS_GetPrototype(self->js, object);
    JSValue class = is_readable(self, prototype)
                        ? value_own_named(self->js, prototype, "constructor")
                        : JS_UNDEFINED;
    char *name = is_readable(self, class) ? values_own_text(self->js, class, "name") : NULL;
    JS_FreeValue(self->js, class);
    JS_FreeValue(self->js, prototype);
    return name;
}

static void add_text(strbuf *out, const char *text) {
    size_t length = strnlen(text, LONGEST_VALUE + 1);
    const char *newline = memchr(text, '\n', length);
    strbuf_append(out, text, newline ? (size_t)(newline - text) : length);
    if (newline) {
        strbuf_add(out, "…");
    }
}

static void add_primitive(stepper *self, strbuf *out, JSValueConst value) {
    int tag = JS_VALUE_GET_TAG(value);
    if (JS_IsSymbol(value) || tag == JS_TAG_BIG_INT || JS_IsUninitialized(value)) {
        const char *type = JS_IsSymbol(value) ? "Symbol" : "BigInt";
        strbuf_add(out, JS_IsUninitialized(value) ? "(getter)" : type);
        return;
    }
    if (JS_IsString(value) && self->values_read > MOST_READ) {
        strbuf_add(out, "'…'");
        return;
    }
    size_t length = 0;
    const char *text = JS_ToCStringLen(self->js, &length, value);
    const char *quote = JS_IsString(value) ? "'" : "";
    self->values_read += length;
    strbuf_add(out, quote);
    add_text(out, text ? text : "");
    strbuf_add(out, JS_IsBigInt(self->js, value) ? "n" : quote);
    JS_FreeCString(self->js, text);
}

static void add_value(stepper *self, strbuf *out, JSValueConst value, bool is_nested);

static void add_member(stepper *self, strbuf *out, JSValueConst object, JSAtom key) {
    JSValue member = value_own(self->js, object, key);
    add_value(self, out, member, true);
    JS_FreeValue(self->js, member);
}

static void add_array(stepper *self, strbuf *out, JSValueConst array) {
    uint32_t length = 0;
    JS_ToUint32(self->js, &length, value_own_named(self->js, array, "length"));
    strbuf_add(out, "[");
    for (uint32_t i = 0; i < length && i < MOST_MEMBERS; i++) {
        JSAtom key = JS_NewAtomUInt32(self->js, i);
        strbuf_add(out, i > 0 ? ", " : "");
        add_member(self, out, array, key);
        JS_FreeAtom(self->js, key);
    }
    strbuf_add(out, length > MOST_MEMBERS ? ", …]" : "]");
}

static void add_object(stepper *self, strbuf *out, JSValueConst object) {
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    JS_GetOwnPropertyNames(self->js, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
    self->values_read += (size_t)count * KEY_COST;
    strbuf_add(out, "{");
    for (uint32_t i = 0; i < count; i++) {
        const char *key = i < MOST_MEMBERS ? JS_AtomToCString(self->js, keys[i].atom) : NULL;
        if (key) {
            strbuf_add(out, i > 0 ? ", " : "");
            add_text(out, key);
            strbuf_add(out, ": ");
            add_member(self, out, object, keys[i].atom);
            JS_FreeCString(self->js, key);
        }
        JS_FreeAtom(self->js, keys[i].atom);
    }
    js_free(self->js, keys);
    strbuf_add(out, count > MOST_MEMBERS ? ", …}" : "}");
}

static void add_value(stepper *self, strbuf *out, JSValueConst value, bool is_nested) {
    if (!JS_IsObject(value)) {
        add_primitive(self, out, value);
        return;
    }
    value_kind kind = kind_of(engine_kinds(self->engine), value);
    if (kind == KIND_PROXY) {
        strbuf_add(out, "Proxy");
        return;
    }
    bool is_function = JS_IsFunction(self->js, value);
    char *name = is_function ? values_own_text(self->js, value, "name") : class_name(self, value);
    engine_reword_error(self->engine, value);
    char *message = kind == KIND_ERROR ? values_own_text(self->js, value, "message") : NULL;
    bool is_plain = kind == KIND_OBJECT && (!name || strcmp(name, "Object") == 0);
    bool opens = !is_nested && self->values_read <= MOST_READ;
    if (is_function) {
        add_text(out, name && *name ? name : "function");
    } else if (kind == KIND_ARRAY && opens) {
        add_array(self, out, value);
    } else if (is_plain && opens) {
        add_object(self, out, value);
    } else if (kind == KIND_ARRAY || is_plain) {
        strbuf_add(out, is_plain ? "{…}" : "[…]");
    } else {
        add_text(out, name && *name ? name : "object");
    }
    if (message && *message) {
        strbuf_add(out, ": ");
        add_text(out, message);
    }
    free(message);
    free(name);
}

label values_describe(stepper *self, JSValueConst value) {
    strbuf text = {0};
    add_value(self, &text, value, false);
    utf8_replace_surrogates(text.data, text.length);
    label described = label_of("%s", strbuf_text(&text));
    if (text.length > LONGEST_VALUE) {
        utf8_end_in_ellipsis(described.text, LONGEST_VALUE + 1);
    }
    strbuf_free(&text);
    return described;
}

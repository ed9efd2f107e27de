// A scope's properties and conversions.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/model/script/bind/internal.h"

static bool can_use(const scope *s, JSValueConst object) {
    return !s->failed && JS_IsObject(object);
}

JSValueConst scope_at(scope *s, JSValueConst object, uint32_t index) {
    return can_use(s, object) ? scope_hold(s, JS_GetPropertyUint32(s->js, object, index))
                              : JS_UNDEFINED;
}

JSAtom scope_key(scope *s, JSValueConst value) {
    return s->failed ? JS_ATOM_NULL : scope_hold_key(s, JS_ValueToAtom(s->js, value));
}

JSAtom scope_named_key(scope *s, const char *name) {
    return s->failed ? JS_ATOM_NULL : scope_hold_key(s, JS_NewAtom(s->js, name));
}

JSAtom scope_literal_key(scope *s, const char *name) {
    if (s->failed) {
        return JS_ATOM_NULL;
    }
    table *known = &s->bindings->literal_keys;
    JSAtom key = (JSAtom)(uintptr_t)table_get(known, (uintptr_t)name);
    if (key == JS_ATOM_NULL && (key = JS_NewAtom(s->js, name)) != JS_ATOM_NULL) {
        table_put(known, (uintptr_t)name, (void *)(uintptr_t)key); // NOLINT(*-int-to-ptr)
    }
    s->failed = key == JS_ATOM_NULL;
    return key;
}

JSValueConst scope_key_value(scope *s, JSAtom key) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_AtomToValue(s->js, key));
}

// A key is converted only if there is an object to use it on.
static JSAtom key_in(scope *s, JSValueConst object, JSValueConst key) {
    return JS_IsObject(object) ? scope_key(s, key) : JS_ATOM_NULL;
}

JSValueConst scope_get_key(scope *s, JSValueConst object, JSAtom key) {
    if (!can_use(s, object)) {
        return JS_UNDEFINED;
    }
    s->bindings->own_key = key;
    JSValue value = JS_GetProperty(s->js, object, key);
    s->bindings->own_key = JS_ATOM_NULL;
    return scope_hold(s, value);
}

JSValueConst scope_lookup(scope *s, JSValueConst object, JSValueConst key) {
    return scope_get_key(s, object, key_in(s, object, key));
}

uint32_t scope_length(scope *s, JSValueConst object) {
    if (JS_IsString(object) && !s->failed) {
        return (uint32_t)scope_number(s, JS_GetPropertyStr(s->js, object, "length"));
    }
    JSValueConst length = scope_get(s, object, "length");
    if (JS_VALUE_GET_TAG(length) == JS_TAG_INT && JS_VALUE_GET_INT(length) >= 0) {
        return (uint32_t)JS_VALUE_GET_INT(length);
    }
    return (uint32_t)scope_clamp(s, length, 0, UINT32_MAX, 0);
}

void scope_set_key(scope *s, JSValueConst object, JSAtom key, JSValueConst value) {
    if (can_use(s, object)) {
        s->bindings->own_key = key;
        s->failed = JS_SetProperty(s->js, object, key, JS_DupValue(s->js, value)) < 0;
        s->bindings->own_key = JS_ATOM_NULL;
    }
}

void scope_define_key(scope *s, JSValueConst object, JSAtom key, JSValueConst value, int flags) {
    if (can_use(s, object)) {
        s->failed =
            JS_DefinePropertyValue(s->js, object, key, JS_DupValue(s->js, value), flags) < 0;
    }
}

void scope_define(scope *s, JSValueConst object, JSValueConst key, JSValueConst value, int flags) {
    scope_define_key(s, object, key_in(s, object, key), value, flags);
}

void scope_define_accessor(scope *s, JSValueConst object, JSAtom key, JSValueConst getter,
                           JSValueConst setter, int flags) {
    if (can_use(s, object)) {
        s->failed = JS_DefinePropertyGetSet(s->js, object, key, JS_DupValue(s->js, getter),
                                            JS_DupValue(s->js, setter), flags) < 0;
    }
}

void scope_delete(scope *s, JSValueConst object, JSValueConst key) {
    JSAtom atom = key_in(s, object, key);
    if (atom) {
        s->failed = JS_DeleteProperty(s->js, object, atom, 0) < 0;
    }
}

bool scope_descriptor(scope *s, JSValueConst object, JSAtom key, JSPropertyDescriptor *found) {
    int result = can_use(s, object) ? JS_GetOwnProperty(s->js, found, object, key) : 0;
    s->failed |= result < 0;
    if (result > 0 && found) {
        scope_hold(s, found->value);
        scope_hold(s, found->getter);
        scope_hold(s, found->setter);
    }
    return result > 0;
}

bool scope_has_own(scope *s, JSValueConst object, JSValueConst key) {
    return scope_descriptor(s, object, key_in(s, object, key), NULL);
}

void scope_put_at(scope *s, JSValueConst array, uint32_t index, JSValueConst value) {
    if (can_use(s, array)) {
        JSValue kept = JS_DupValue(s->js, value);
        s->failed = JS_DefinePropertyValueUint32(s->js, array, index, kept, JS_PROP_C_W_E) < 0;
    }
}

void scope_push(scope *s, JSValueConst array, JSValueConst value) {
    scope_put_at(s, array, scope_length(s, array), value);
}

void scope_append(scope *s, JSValue *slot, JSValueConst value) {
    if (!JS_IsObject(*slot)) {
        scope_store(s, slot, scope_array(s, NO_ARGS));
    }
    scope_push(s, *slot, value);
}

JSValueConst scope_keys(scope *s, JSValueConst object, int flags) {
    JSValueConst array = scope_array(s, NO_ARGS);
    size_t mark = s->held_count;
    key_list keys = scope_own_keys(s, object, flags);
    for (uint32_t i = 0; i < keys.count; i++) {
        scope_put_at(s, array, i, scope_key_value(s, keys.items[i]));
    }
    scope_rewind(s, mark);
    return array;
}

JSValueConst scope_entries(scope *s, JSValueConst collection, size_t limit) {
    bool is_map = scope_kind(s, collection) == KIND_MAP;
    JSValueConst iterator = scope_call_original(s, collection, is_map ? "entries" : "values");
    JSValueConst entries = scope_array(s, NO_ARGS);
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < limit && !s->failed; i++, scope_rewind(s, mark)) {
        JSValueConst step = scope_call_original(s, iterator, "next");
        if (scope_truth(s, scope_get(s, step, "done"))) {
            break;
        }
        scope_put_at(s, entries, i, scope_get(s, step, "value"));
    }
    return entries;
}

JSValueConst scope_prototype(scope *s, JSValueConst object) {
    return can_use(s, object) ? scope_hold(s, JS_GetPrototype(s->js, object)) : JS_UNDEFINED;
}

void scope_inherit(scope *s, JSValueConst object, JSValueConst prototype) {
    if (can_use(s, object) && JS_IsObject(prototype)) {
        s->failed = JS_SetPrototype(s->js, object, prototype) < 0;
    }
}

JSValueConst scope_freeze(scope *s, JSValueConst object) {
    return scope_call_builtin(s, BUILTIN_FREEZE, JS_UNDEFINED, ARGS(object));
}

JSValueConst scope_object(scope *s) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewObject(s->js));
}

JSValueConst scope_dictionary(scope *s) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewObjectProto(s->js, JS_NULL));
}

JSValueConst scope_dictionary_in(scope *s, JSValue *slot) {
    if (!JS_IsObject(*slot)) {
        scope_store(s, slot, scope_dictionary(s));
    }
    return *slot;
}

JSValueConst scope_array(scope *s, int count, JSValueConst *items) {
    JSValueConst array = s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewArray(s->js));
    for (int i = 0; i < count; i++) {
        scope_put_at(s, array, (uint32_t)i, items[i]);
    }
    return array;
}

JSValueConst scope_format(scope *s, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? scope_hold(s, JS_ThrowOutOfMemory(s->js))
                      : scope_substring(s, scope_own(s, text), (size_t)length);
}

JSValueConst scope_substring(scope *s, const char *text, size_t length) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_NewStringLen(s->js, text, length));
}

JSValueConst scope_decode(scope *s, const void *bytes, size_t length) {
    const char *text = length > 0 ? bytes : "";
    strbuf repaired = {0};
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        utf8_state state = UTF8_WHOLE;
        size_t step = (uint8_t)text[at] < 0x80
                          ? 1
                          : utf8_step((const uint8_t *)text + at, length - at, &state);
        if (state != UTF8_WHOLE) {
            strbuf_append(&repaired, text + copied, at - copied);
            strbuf_add(&repaired, "\ufffd");
            copied = at + step;
        }
        at += step;
    }
    if (!repaired.data) {
        return scope_substring(s, text, length);
    }
    strbuf_append(&repaired, text + copied, length - copied);
    return scope_string_from(s, &repaired);
}

JSValueConst scope_bytes(scope *s, const void *bytes, size_t length) {
    JSValue arguments[] = {JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED};
    if (!s->failed) {
        arguments[0] = scope_hold(s, JS_NewArrayBufferCopy(s->js, length > 0 ? bytes : "", length));
    }
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, JS_NewTypedArray(s->js, 3, arguments, JS_TYPED_ARRAY_UINT8));
}

JSValueConst scope_string_from(scope *s, strbuf *text) {
    JSValueConst string = scope_substring(s, strbuf_text(text), text->length);
    strbuf_free(text);
    return string;
}

JSValueConst scope_well_known(scope *s, const char *name) {
    JSValueConst symbols = engine_builtin(s->engine, BUILTIN_SYMBOL);
    JSValueConst known = scope_get(s, symbols, name);
    if (JS_IsSymbol(known)) {
        return known;
    }
    return scope_call_builtin(s, BUILTIN_SYMBOL_FOR, symbols, ARGS(scope_string(s, name)));
}

JSValueConst scope_symbol(scope *s, const char *name) {
    JSValue *kept = engine_slot(s->engine, name);
    if (JS_IsUndefined(*kept)) {
        scope_store(s, kept, scope_well_known(s, name));
    }
    return *kept;
}

double scope_number(scope *s, JSValueConst value) {
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT && !s->failed) {
        return JS_VALUE_GET_INT(value);
    }
    double number = 0;
    s->failed = s->failed || JS_ToFloat64(s->js, &number, value) < 0;
    return s->failed ? 0 : number;
}

double scope_clamp(scope *s, JSValueConst value, double low, double high, double otherwise) {
    if (JS_IsUndefined(value)) {
        return otherwise;
    }
    double number = scope_number(s, value);
    number = isnan(number) ? 0 : trunc(number);
    number = number < high ? number : high;
    return number > low ? number : low;
}

bool scope_same(const scope *s, JSValueConst a, JSValueConst b) {
    return JS_StrictEq(s->js, a, b);
}

bool scope_is_key(scope *s, JSValueConst value, JSAtom key) {
    return JS_IsString(value) && scope_same(s, value, scope_key_value(s, key));
}

bool scope_is_instance(scope *s, JSValueConst value, JSValueConst constructor) {
    int found = s->failed ? 0 : JS_IsInstanceOf(s->js, value, constructor);
    s->failed |= found < 0;
    return found > 0;
}

value_kind scope_kind(const scope *s, JSValueConst value) {
    return kind_of(engine_kinds(s->engine), value);
}

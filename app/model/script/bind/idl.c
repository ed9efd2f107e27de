#include "app/model/script/bind/idl.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 512 };

static const char *lead_of(scope *s) {
    const bind_member *member = s->member;
    const char *owner = s->type ? s->type->name : "Window";
    JSValueConst lead = JS_UNDEFINED;
    if (!engine_is_web(s->engine) || (!member && !s->type)) {
        return "";
    }
    if (!member) {
        lead = scope_format(s, "Failed to construct '%s': ", owner);
    } else if (member->kind == BIND_KIND_METHOD) {
        lead = scope_format(s, "Failed to execute '%s' on '%s': ", member->name, owner);
    } else {
        lead =
            scope_format(s, "Failed to %s the '%s' property %s '%s': ", s->count ? "set" : "read",
                         member->name, s->count ? "on" : "from", owner);
    }
    return scope_text(s, lead, NULL);
}

JSValueConst idl_throw(scope *s, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    JSValueConst text = scope_format(s, "%s%s", lead_of(s), message);
    return scope_throw(
        s, scope_construct(s, engine_builtin(s->engine, BUILTIN_TYPE_ERROR), ARGS(text)));
}

JSValueConst idl_throw_dom(scope *s, const char *name, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *text = scope_printf(s, "%s%s", lead_of(s), message);
    return scope_throw(s, exception_new(s, name, text));
}

JSValueConst idl_to_string(scope *s, JSValueConst value) {
    if (JS_IsSymbol(value)) {
        idl_throw(s, "Cannot convert a Symbol value to a string");
    }
    if (JS_IsString(value)) {
        return scope_keep(s, value);
    }
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_ToString(s->js, value));
}

int32_t idl_long(scope *s, JSValueConst value) {
    int32_t number = 0;
    s->failed = s->failed || JS_ToInt32(s->js, &number, value) < 0;
    return number;
}

double idl_double(scope *s, JSValueConst value) {
    double number = scope_number(s, value);
    if (!isfinite(number)) {
        idl_throw(s, "The provided double value is non-finite.");
        return 0;
    }
    return number;
}

const char *idl_string(scope *s, JSValueConst value) {
    return scope_text(s, JS_IsString(value) ? value : idl_to_string(s, value), NULL);
}

const char *idl_utf8(scope *s, JSValueConst value, size_t *length) {
    size_t size = 0;
    const char *text = scope_text(s, idl_to_string(s, value), &size);
    if (length) {
        *length = size;
    }
    char *copy = scope_own(s, ll_alloc(size + 1, 1));
    memcpy(copy, text, size);
    utf8_replace_surrogates(copy, size);
    return copy;
}

const char *idl_string_argument(scope *s, int index) {
    return idl_string(s, scope_argument(s, index));
}

JSValueConst idl_function_argument(scope *s, int index) {
    JSValueConst value = scope_argument(s, index);
    if (!scope_is_function(s, value)) {
        return idl_throw(s, "parameter %d is not of type 'Function'.", index + 1);
    }
    return value;
}

void *idl_data_argument(scope *s, int index, const bind_class *type) {
    void *data = bind_data(s->engine, scope_argument(s, index), type);
    if (!data) {
        idl_throw(s, "parameter %d is not of type '%s'.", index + 1, type->name);
    }
    return data;
}

ll_time idl_duration(scope *s, JSValueConst value) {
    double ms = scope_number(s, value);
    if (!(ms > -1 && ms < 0x1p53)) {
        idl_throw(s, "Value is outside the 'unsigned long long' value range.");
        return 0;
    }
    return ll_time_from_ms(fabs(trunc(ms)));
}

int idl_choice(scope *s, JSValueConst value, const char *const *choices, const char *what) {
    const char *text = idl_string(s, value);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], text) == 0) {
            return i;
        }
    }
    idl_throw(s, "The provided value '%s' is not a valid enum value of type %s.", text, what);
    return 0;
}

JSValueConst idl_sequence(scope *s, JSValueConst iterable) {
    if (!scope_is_function(s, scope_lookup(s, iterable, scope_symbol(s, "iterator")))) {
        idl_throw(s, "The provided value cannot be converted to a sequence.");
    }
    return scope_call_builtin(s, BUILTIN_ARRAY_FROM, JS_UNDEFINED, ARGS(iterable));
}

uint8_t *idl_bytes(scope *s, JSValueConst value, size_t *length) {
    static uint8_t none[1];
    value_kind kind = scope_kind(s, value);
    bool is_view = kind == KIND_TYPED_ARRAY || kind == KIND_DATA_VIEW;
    size_t offset = 0;
    size_t whole = 0;
    if (kind == KIND_TYPED_ARRAY && !s->failed) {
        value = scope_hold(s, JS_GetTypedArrayBuffer(s->js, value, &offset, length, NULL));
    } else if (is_view) {
        offset = (size_t)scope_number(s, scope_call_original(s, value, "byteOffset"));
        *length = (size_t)scope_number(s, scope_call_original(s, value, "byteLength"));
        value = scope_call_original(s, value, "buffer");
    } else if (kind != KIND_ARRAY_BUFFER && kind != KIND_SHARED_ARRAY_BUFFER) {
        idl_throw(s, "The value is not an ArrayBuffer or a view of one.");
    }
    uint8_t *bytes = s->failed ? NULL : JS_GetArrayBuffer(s->js, is_view ? &whole : length, value);
    if (!bytes) {
        s->failed = true;
        *length = 0;
        return none;
    }
    return bytes + offset;
}

JSValueConst idl_option(scope *s, JSValueConst options, const char *name) {
    if (is_nullish(options)) {
        return JS_UNDEFINED;
    }
    if (!JS_IsObject(options)) {
        return idl_throw(s, "The provided value is not an object.");
    }
    return scope_get_key(s, options, scope_literal_key(s, name));
}

bool idl_bool_option(scope *s, JSValueConst options, const char *name, bool otherwise) {
    JSValueConst value = idl_option(s, options, name);
    return JS_IsUndefined(value) ? otherwise : scope_truth(s, value);
}

double idl_number_option(scope *s, JSValueConst options, const char *name, double otherwise) {
    JSValueConst value = idl_option(s, options, name);
    return JS_IsUndefined(value) ? otherwise : idl_double(s, value);
}

const char *idl_string_option(scope *s, JSValueConst options, const char *name,
                              const char *otherwise) {
    JSValueConst value = idl_option(s, options, name);
    return JS_IsUndefined(value) ? otherwise : idl_string(s, value);
}

// Between JavaScript values and C, by Web IDL's rules.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

void bind_store(JSContext *js, JSValue *slot, JSValue value) {
    JSValue old = *slot;
    *slot = value;
    JS_FreeValue(js, old);
}

void bind_drop_exception(JSContext *js) {
    JS_FreeValue(js, JS_GetException(js));
}

void bind_put(JSContext *js, JSValueConst object, const char *name, JSValue value) {
    if (!JS_IsException(value)) {
        JS_DefinePropertyValueStr(js, object, name, value, JS_PROP_C_W_E);
    }
}

void bind_put_index(JSContext *js, JSValueConst array, uint32_t index, JSValue value) {
    if (!JS_IsException(value)) {
        JS_DefinePropertyValueUint32(js, array, index, value, JS_PROP_C_W_E);
    }
}

uint32_t bind_length(JSContext *js, JSValueConst array) {
    uint32_t length = 0;
    if (JS_IsObject(array)) {
        JSValue value = JS_GetPropertyStr(js, array, "length");
        JS_ToUint32(js, &length, value);
        JS_FreeValue(js, value);
    }
    return length;
}

void bind_push(JSContext *js, JSValue *array, JSValue value) {
    if (!JS_IsObject(*array)) {
        *array = JS_NewArray(js);
    }
    bind_put_index(js, *array, bind_length(js, *array), value);
}

char *bind_string(JSContext *js, JSValueConst value) {
    const char *text = JS_ToCString(js, value);
    char *copy = text ? ll_strdup(text) : NULL;
    JS_FreeCString(js, text);
    return copy;
}

char *bind_text_property(JSContext *js, JSValueConst object, const char *name) {
    JSValue value = JS_IsObject(object) ? JS_GetPropertyStr(js, object, name) : JS_UNDEFINED;
    char *text = JS_IsString(value) ? bind_string(js, value) : NULL;
    JS_FreeValue(js, value);
    if (!text) {
        bind_drop_exception(js);
    }
    return text;
}

JSValue bind_option(JSContext *js, JSValueConst options, const char *name) {
    if (JS_IsUndefined(options) || JS_IsNull(options)) {
        return JS_UNDEFINED;
    }
    return JS_IsObject(options) ? JS_GetPropertyStr(js, options, name)
                                : JS_ThrowTypeError(js, "The options are not an object.");
}

bool bind_bool_option(JSContext *js, JSValueConst options, const char *name, bool *result) {
    JSValue value = bind_option(js, options, name);
    if (!JS_IsUndefined(value) && !JS_IsException(value)) {
        *result = JS_ToBool(js, value);
    }
    JS_FreeValue(js, value);
    return !JS_IsException(value);
}

bool bind_number_option(JSContext *js, JSValueConst options, const char *name, double *result) {
    JSValue value = bind_option(js, options, name);
    bool done = JS_IsUndefined(value) || JS_ToFloat64(js, result, value) == 0;
    JS_FreeValue(js, value);
    return done;
}

bool bind_function_argument(const bind_call *call, int index) {
    if (JS_IsFunction(call->js, bind_argument(call, index))) {
        return true;
    }
    JS_ThrowTypeError(call->js, "%s: parameter %d is not of type 'Function'.",
                      call->member ? call->member->name : "constructor", index + 1);
    return false;
}

bool bind_duration(JSContext *js, JSValueConst value, ll_time *duration) {
    double ms = 0;
    if (JS_ToFloat64(js, &ms, value) < 0) {
        return false;
    }
    if (!(ms > -1 && ms < 0x1p53)) {
        JS_ThrowTypeError(js, "The value is outside the 'unsigned long long' value range.");
        return false;
    }
    *duration = ll_time_from_ms(fabs(trunc(ms)));
    return true;
}

int bind_choice(JSContext *js, JSValueConst value, const char *const *choices, const char *what) {
    const char *text = JS_ToCString(js, value);
    int index = 0;
    while (text && choices[index] && strcmp(choices[index], text) != 0) {
        index++;
    }
    if (text && !choices[index]) {
        JS_ThrowTypeError(js, "The provided value '%s' is not a valid enum value of type %s.", text,
                          what);
    }
    index = text && choices[index] ? index : -1;
    JS_FreeCString(js, text);
    return index;
}

JSValue bind_list(engine *engine, JSValueConst iterable, uint32_t *length) {
    JSContext *js = engine->js;
    *length = 0;
    JSAtom key = bind_key(engine, "@@iterator");
    int iterates = JS_IsObject(iterable) ? JS_HasProperty(js, iterable, key) : 0;
    JS_FreeAtom(js, key);
    if (iterates <= 0) {
        return iterates ? JS_EXCEPTION
                        : JS_ThrowTypeError(js, "The value cannot be converted to a sequence.");
    }
    JSValue list = JS_Call(js, engine->builtins[BUILTIN_ARRAY_FROM], JS_UNDEFINED, 1, &iterable);
    *length = bind_length(js, list);
    return list;
}

static JSValue view_range(engine *engine, JSValueConst view, size_t *offset, size_t *length) {
    static const char *const parts[] = {"byteOffset", "byteLength"};
    size_t *results[] = {offset, length};
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        uint64_t number = 0;
        if (JS_ToIndex(engine->js, &number, kind_call(engine_kinds(engine), view, parts[i])) < 0) {
            return JS_EXCEPTION;
        }
        *results[i] = (size_t)number;
    }
    return kind_call(engine_kinds(engine), view, "buffer");
}

uint8_t *bind_bytes(engine *engine, JSValueConst value, size_t *length) {
    JSContext *js = engine->js;
    value_kind kind = kind_of(engine_kinds(engine), value);
    if (kind == KIND_ARRAY_BUFFER || kind == KIND_SHARED_ARRAY_BUFFER) {
        return JS_GetArrayBuffer(js, length, value);
    }
    if (kind != KIND_TYPED_ARRAY && kind != KIND_DATA_VIEW) {
        JS_ThrowTypeError(js, "The value is not an ArrayBuffer or a view of one.");
        return NULL;
    }
    size_t offset = 0;
    size_t whole = 0;
    JSValue buffer = kind == KIND_TYPED_ARRAY
                         ? JS_GetTypedArrayBuffer(js, value, &offset, length, NULL)
                         : view_range(engine, value, &offset, length);
    uint8_t *bytes = JS_IsException(buffer) ? NULL : JS_GetArrayBuffer(js, &whole, buffer);
    JS_FreeValue(js, buffer);
    return bytes ? bytes + offset : NULL;
}

JSValue bind_new_bytes(JSContext *js, const void *bytes, size_t length) {
    JSValue buffer = JS_NewArrayBufferCopy(js, length ? bytes : "", length);
    if (JS_IsException(buffer)) {
        return buffer;
    }
    JSValue array = JS_NewTypedArray(js, 3, (JSValue[]){buffer, JS_UNDEFINED, JS_UNDEFINED},
                                     JS_TYPED_ARRAY_UINT8);
    JS_FreeValue(js, buffer);
    return array;
}

size_t bind_utf8_step(const uint8_t *bytes, size_t length, utf8_state *state) {
    uint8_t lead = bytes[0];
    size_t needed = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    *state = UTF8_MALFORMED;
    if (lead >= 0x80 && (lead < 0xc2 || lead > 0xf4)) {
        return 1;
    }
    size_t taken = 1;
    for (; taken < needed && taken < length; taken++, low = 0x80, high = 0xbf) {
        if (bytes[taken] < low || bytes[taken] > high) {
            return taken;
        }
    }
    *state = taken == needed ? UTF8_WHOLE : UTF8_CUT_SHORT;
    return taken;
}

JSValue bind_decode(JSContext *js, const void *bytes, size_t length) {
    const char *text = length ? bytes : "";
    strbuf mended = {0};
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        utf8_state state = UTF8_WHOLE;
        size_t step = (uint8_t)text[at] < 0x80
                          ? 1
                          : bind_utf8_step((const uint8_t *)text + at, length - at, &state);
        if (state != UTF8_WHOLE) {
            strbuf_append(&mended, text + copied, at - copied);
            strbuf_add(&mended, "\xef\xbf\xbd");
            copied = at + step;
        }
        at += step;
    }
    if (!mended.data) {
        return JS_NewStringLen(js, text, length);
    }
    strbuf_append(&mended, text + copied, length - copied);
    return inspect_result(js, &mended, true);
}

void bind_settle(engine *engine, JSValueConst resolvers[2], JSValue value) {
    JSContext *js = engine->js;
    bool failed = JS_IsException(value);
    if (failed) {
        value = JS_GetException(js);
    }
    // A stop must not turn into a rejection, which the script could catch later.
    if (engine_is_stopping(engine)) {
        limits_announce(engine, value);
    } else {
        JSValue result = engine_try(engine, resolvers[failed], JS_UNDEFINED, 1, &value);
        if (JS_IsException(result)) {
            bind_drop_exception(js);
        }
    }
    JS_FreeValue(js, value);
}

JSValue bind_promise_of(JSContext *js, JSValue value) {
    JSValue error = JS_IsException(value) ? JS_GetException(js) : JS_UNDEFINED;
    JSValue resolvers[2];
    JSValue promise = JS_NewPromiseCapability(js, resolvers);
    if (JS_IsException(promise)) {
        JS_FreeValue(js, error);
        JS_FreeValue(js, value);
        return promise;
    }
    bind_settle(engine_of(js), resolvers, JS_IsException(value) ? JS_Throw(js, error) : value);
    JS_FreeValue(js, resolvers[0]);
    JS_FreeValue(js, resolvers[1]);
    return promise;
}

JSValue bind_awaitable(engine *engine, JSValue value) {
    if (!JS_IsException(value)) {
        bind_store(engine->js, &value, engine_awaitable(engine, value));
    }
    return value;
}

JSValue bind_then(engine *engine, JSValueConst promise, JSValueConst fulfilled,
                  JSValueConst rejected) {
    return engine_then(engine, promise, fulfilled, rejected);
}

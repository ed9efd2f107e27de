#include "app/model/script/engine/values.h"

#include "loop/memory.h"

void value_drop_exception(JSContext *js) {
    JS_FreeValue(js, JS_GetException(js));
}

void value_put(JSContext *js, JSValueConst object, const char *name, JSValue value) {
    if (!JS_IsException(value)) {
        JS_DefinePropertyValueStr(js, object, name, value, JS_PROP_C_W_E);
    }
}

char *value_string(JSContext *js, JSValueConst value) {
    const char *text = JS_ToCString(js, value);
    char *copy = ll_strdup_or_null(text);
    JS_FreeCString(js, text);
    return copy;
}

char *value_text_property(JSContext *js, JSValueConst object, const char *name) {
    JSValue value = JS_IsObject(object) ? JS_GetPropertyStr(js, object, name) : JS_UNDEFINED;
    char *text = JS_IsString(value) ? value_string(js, value) : NULL;
    JS_FreeValue(js, value);
    if (!text) {
        value_drop_exception(js);
    }
    return text;
}

JSValue value_own(JSContext *js, JSValueConst object, JSAtom key) {
    JSPropertyDescriptor found;
    if (JS_GetOwnProperty(js, &found, object, key) <= 0) {
        return JS_UNDEFINED;
    }
    JS_FreeValue(js, found.getter);
    JS_FreeValue(js, found.setter);
    return found.flags & JS_PROP_GETSET ? JS_UNINITIALIZED : found.value;
}

JSValue value_own_named(JSContext *js, JSValueConst object, const char *name) {
    JSAtom key = JS_NewAtom(js, name);
    JSValue value = value_own(js, object, key);
    JS_FreeAtom(js, key);
    return value;
}

// Small helpers for code that handles JavaScript values without a scope.
#pragma once

#include <quickjs/quickjs.h>

// Frees what the slot held, and puts the value there.
static inline void value_store(JSContext *js, JSValue *slot, JSValue value) {
    JSValue old = *slot;
    *slot = value;
    JS_FreeValue(js, old);
}

void value_drop_exception(JSContext *js);
// Defines a plain property, whatever setters the script has put in the way. It takes the value.
void value_put(JSContext *js, JSValueConst object, const char *name, JSValue value);
// A copy of String(value), to be freed, up to its first zero character. NULL with an exception.
char *value_string(JSContext *js, JSValueConst value);
// A property that is a string, to be freed, or NULL. No exception is left.
char *value_text_property(JSContext *js, JSValueConst object, const char *name);
// An own property, of an object that is no proxy. A getter is not run, and gives JS_UNINITIALIZED.
JSValue value_own(JSContext *js, JSValueConst object, JSAtom key);
JSValue value_own_named(JSContext *js, JSValueConst object, const char *name);

// What tells one object from another, as a key for a table.
static inline uint64_t engine_key_of(JSValueConst object) {
    return (uintptr_t)JS_VALUE_GET_PTR(object);
}

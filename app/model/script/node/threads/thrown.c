// How what a worker has thrown reaches its parent. Cloning would lose an error's name and code, so
// Node sends the nearest standard class, and every property that the error has or inherits. What
// cannot be cloned arrives as text.
#include "app/model/script/node/threads/threads.h"

// A value travels in an array that starts with its form.
typedef enum { FORM_CLONED, FORM_SYMBOL, FORM_ERROR } form;

enum { MOST_CAUSES = 32, MOST_PROTOTYPES = 100 };

static JSValueConst pack(scope *s, JSValueConst value, int causes);

static message *try_to_write(scope *s, JSValueConst value) {
    JSValueConst ignored = JS_UNDEFINED;
    message *written = message_serialize(s, value, JS_UNDEFINED);
    if (!written) {
        scope_catch(s, &ignored);
    }
    return written;
}

static builtin standard_class(scope *s, JSValueConst error) {
    for (builtin type = BUILTIN_EVAL_ERROR; type <= BUILTIN_URI_ERROR; type++) {
        if (scope_is_instance(s, error, engine_builtin(s->engine, type))) {
            return type;
        }
    }
    return BUILTIN_ERROR;
}

// Adds descriptors for the keys of `holder`, which is the error or one of its prototypes.
static void describe_keys(scope *s, JSValueConst error, JSValueConst holder, JSValueConst described,
                          int causes) {
    JSValueConst keys = scope_keys(s, holder, JS_GPN_STRING_MASK);
    for (uint32_t i = 0; i < scope_length(s, keys); i++) {
        JSValueConst key = scope_at(s, keys, i);
        JSValueConst value = scope_lookup(s, error, key);
        if (scope_catch(s, &value) || scope_is_string(s, key, "__proto__") ||
            scope_is_function(s, value) || JS_IsSymbol(value)) {
            continue;
        }
        JSValueConst descriptor = scope_invoke(s, engine_builtin(s->engine, BUILTIN_OBJECT),
                                               "getOwnPropertyDescriptor", ARGS(holder, key));
        scope_delete(s, descriptor, scope_string(s, "get"));
        scope_delete(s, descriptor, scope_string(s, "set"));
        scope_put(s, descriptor, "value",
                  scope_is_string(s, key, "cause") ? pack(s, value, causes + 1) : value);
        scope_define(s, described, key, descriptor, JS_PROP_C_W_E);
    }
}

static JSValueConst pack_error(scope *s, JSValueConst error, int causes) {
    JSValueConst chain[MOST_PROTOTYPES];
    size_t count = 0;
    for (JSValueConst at = error; JS_IsObject(at) && count < LL_COUNT(chain);
         at = scope_prototype(s, at)) {
        chain[count++] = at;
    }
    JSValueConst described = scope_dictionary(s);
    while (count > 0) {
        describe_keys(s, error, chain[--count], described, causes);
    }
    return scope_array(
        s, ARGS(number_value(FORM_ERROR), described, number_value(standard_class(s, error))));
}

static bool can_be_cloned(scope *s, JSValueConst value) {
    message *written = try_to_write(s, value);
    if (written) {
        message_free(written);
    }
    return written != NULL;
}

static JSValueConst pack(scope *s, JSValueConst value, int causes) {
    if (JS_IsSymbol(value)) {
        JSValueConst boxed =
            scope_call(s, engine_builtin(s->engine, BUILTIN_OBJECT), JS_UNDEFINED, ARGS(value));
        return scope_array(s, ARGS(number_value(FORM_SYMBOL), scope_get(s, boxed, "description")));
    }
    if (scope_kind(s, value) == KIND_ERROR && causes < MOST_CAUSES) {
        JSValueConst packed = pack_error(s, value, causes);
        if (can_be_cloned(s, packed)) {
            return packed;
        }
    }
    if (!can_be_cloned(s, value)) {
        value = scope_string(s, scope_inspect(s, value, NULL));
    }
    return scope_array(s, ARGS(number_value(FORM_CLONED), value));
}

message *thrown_write(scope *s, JSValueConst value) {
    return try_to_write(s, pack(s, value, 0));
}

static JSValueConst unpack(scope *s, JSValueConst packed) {
    form kind = (form)scope_clamp(s, scope_at(s, packed, 0), FORM_CLONED, FORM_ERROR, FORM_CLONED);
    JSValueConst content = scope_at(s, packed, 1);
    if (kind == FORM_CLONED) {
        return content;
    }
    if (kind == FORM_SYMBOL) {
        return scope_call(s, engine_builtin(s->engine, BUILTIN_SYMBOL_FOR), JS_UNDEFINED,
                          ARGS(content));
    }
    JSValueConst cause = scope_get(s, content, "cause");
    if (JS_IsObject(cause)) {
        scope_put(s, cause, "value", unpack(s, scope_get(s, cause, "value")));
    }
    builtin type = (builtin)scope_clamp(s, scope_at(s, packed, 2), BUILTIN_ERROR, BUILTIN_URI_ERROR,
                                        BUILTIN_ERROR);
    JSValueConst error = scope_construct(s, engine_builtin(s->engine, type), NO_ARGS);
    return scope_invoke(s, engine_builtin(s->engine, BUILTIN_OBJECT), "defineProperties",
                        ARGS(error, content));
}

JSValueConst thrown_read(scope *s, message *written) {
    return unpack(s, message_deserialize(s, written, NULL));
}

#include "app/model/script/engine/kind.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/values.h"
#include "loop/memory.h"

enum { CLASS_LIMIT = 128 }; // above the number of the engine's own classes

struct kinds {
    JSContext *ctx;
    JSContext *pristine;
    bool is_starting;
    bool proxy_is_open; // a proxy's private data starts with its target
    uint8_t by_class[CLASS_LIMIT];
};

kinds *kinds_create(JSContext *ctx) {
    kinds *known = ll_alloc(1, sizeof(*known));
    known->ctx = ctx;
    return known;
}

void kinds_destroy(kinds *known) {
    if (known->pristine) {
        JS_FreeContext(known->pristine);
    }
    free(known);
}

bool kinds_are_starting(const kinds *known) {
    return known->is_starting;
}

static JSValue get_global(JSContext *ctx, const char *name) {
    JSValue global = JS_GetGlobalObject(ctx);
    JSValue value = JS_GetPropertyStr(ctx, global, name);
    JS_FreeValue(ctx, global);
    return value;
}

// The header offers no way to a proxy's target, so the way is tried on a proxy of our own.
static void learn_proxies(kinds *known, JSContext *ctx) {
    JSValue target = JS_NewObject(ctx);
    JSValue handler = JS_NewObject(ctx);
    JSValue constructor = get_global(ctx, "Proxy");
    JSValue proxy = JS_CallConstructor(ctx, constructor, 2, (JSValue[]){target, handler});
    JSClassID id = JS_GetClassID(proxy);
    if (JS_IsObject(proxy) && id < CLASS_LIMIT) {
        const JSValue *first = JS_GetOpaque(proxy, id);
        known->by_class[id] = KIND_PROXY;
        known->proxy_is_open = first && JS_VALUE_GET_PTR(*first) == JS_VALUE_GET_PTR(target);
    }
    JS_FreeValue(ctx, proxy);
    JS_FreeValue(ctx, constructor);
    JS_FreeValue(ctx, handler);
    JS_FreeValue(ctx, target);
}

// Out of memory, the script's own context has to serve.
static JSContext *pristine(kinds *known) {
    if (!known->pristine) {
        JSContext *ctx = JS_NewContext(JS_GetRuntime(known->ctx));
        known->pristine = ctx ? ctx : JS_DupContext(known->ctx);
        known->is_starting = true;
        learn_proxies(known, known->pristine);
        known->is_starting = false;
    }
    return known->pristine;
}

static value_kind kind_by_tag(const char *tag) {
    static const struct {
        const char *tag;
        value_kind kind;
    } tags[] = {
        {"Array", KIND_ARRAY},
        {"Arguments", KIND_ARGUMENTS},
        {"Function", KIND_FUNCTION},
        {"AsyncFunction", KIND_ASYNC_FUNCTION},
        {"GeneratorFunction", KIND_GENERATOR_FUNCTION},
        {"AsyncGeneratorFunction", KIND_ASYNC_GENERATOR_FUNCTION},
        {"Generator", KIND_GENERATOR},
        {"AsyncGenerator", KIND_GENERATOR},
        {"Error", KIND_ERROR},
        {"Date", KIND_DATE},
        {"RegExp", KIND_REGEXP},
        {"Promise", KIND_PROMISE},
        {"Map", KIND_MAP},
        {"Set", KIND_SET},
        {"Map Iterator", KIND_MAP_ITERATOR},
        {"Set Iterator", KIND_SET_ITERATOR},
        {"WeakMap", KIND_WEAK_MAP},
        {"WeakSet", KIND_WEAK_SET},
        {"ArrayBuffer", KIND_ARRAY_BUFFER},
        {"SharedArrayBuffer", KIND_SHARED_ARRAY_BUFFER},
        {"DataView", KIND_DATA_VIEW},
        {"Number", KIND_BOXED},
        {"String", KIND_BOXED},
        {"Boolean", KIND_BOXED},
        {"Symbol", KIND_BOXED},
        {"BigInt", KIND_BOXED},
    };
    for (size_t i = 0; i < LL_COUNT(tags); i++) {
        if (strcmp(tag, tags[i].tag) == 0) {
            return tags[i].kind;
        }
    }
    return strstr(tag, "Array") && !strchr(tag, ' ') ? KIND_TYPED_ARRAY : KIND_OBJECT;
}

// Reads a property of `holder`; an accessor sees `object` as its `this`.
static JSValue get_for(JSContext *ctx, JSValueConst holder, JSAtom key, JSValueConst object) {
    JSValue value = JS_UNDEFINED;
    if (JS_IsObject(holder)) {
        value = JS_GetPropertyInternal(ctx, holder, key, object, false);
    }
    JS_FreeAtom(ctx, key);
    return value;
}

// As Object.prototype.toString would give it, had nobody touched the object or its prototypes.
static JSValue original_tag(kinds *known, JSValueConst object) {
    JSContext *ctx = known->pristine;
    JSValue proto = JS_GetClassProto(ctx, JS_GetClassID(object));
    JSValue key = get_global(ctx, "Symbol");
    value_store(ctx, &key, JS_GetPropertyStr(ctx, key, "toStringTag"));
    JSValue tag = get_for(ctx, proto, JS_ValueToAtom(ctx, key), object);
    JS_FreeValue(ctx, key);
    if (JS_IsUndefined(tag)) {
        JSValue constructor = get_for(ctx, proto, JS_NewAtom(ctx, "constructor"), proto);
        tag = get_for(ctx, constructor, JS_NewAtom(ctx, "name"), constructor);
        JS_FreeValue(ctx, constructor);
    }
    if (JS_IsUndefined(tag)) {
        // Some classes have no prototype of their own.
        JSValue plain = JS_NewObject(ctx);
        JSValue describe = JS_GetPropertyStr(ctx, plain, "toString");
        tag = JS_Call(ctx, describe, object, 0, NULL);
        JS_FreeValue(ctx, describe);
        JS_FreeValue(ctx, plain);
    }
    JS_FreeValue(ctx, proto);
    return tag;
}

static value_kind learn(kinds *known, JSValueConst object) {
    JSContext *ctx = known->pristine;
    JSValue tag = original_tag(known, object);
    const char *text = JS_IsString(tag) ? JS_ToCString(ctx, tag) : NULL;
    value_kind kind = KIND_OBJECT;
    if (text && text[0] == '[') {
        kind = strcmp(text, "[object Arguments]") == 0 ? KIND_ARGUMENTS : KIND_OBJECT;
    } else if (text) {
        kind = kind_by_tag(text);
    } else if (JS_IsException(tag)) {
        JS_FreeValue(ctx, JS_GetException(ctx));
    }
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, tag);
    if (JS_IsError(ctx, object)) {
        return KIND_ERROR;
    }
    return kind == KIND_OBJECT && JS_IsFunction(ctx, object) ? KIND_FUNCTION : kind;
}

value_kind kind_of(kinds *known, JSValueConst value) {
    if (!JS_IsObject(value)) {
        return KIND_PRIMITIVE;
    }
    JSContext *ctx = pristine(known);
    JSClassID id = JS_GetClassID(value);
    if (id >= CLASS_LIMIT) {
        return JS_IsFunction(ctx, value) ? KIND_FUNCTION : KIND_OBJECT;
    }
    if (!known->by_class[id]) {
        known->by_class[id] = (uint8_t)learn(known, value);
    }
    return known->by_class[id];
}

JSValue kind_call(kinds *known, JSValueConst object, const char *method) {
    JSContext *ctx = pristine(known);
    JSValue proto = JS_IsFunction(ctx, object) ? get_global(ctx, "Function")
                                               : JS_GetClassProto(ctx, JS_GetClassID(object));
    JSValue member = get_for(ctx, proto, JS_NewAtom(ctx, method), object);
    JS_FreeValue(ctx, proto);
    if (!JS_IsFunction(ctx, member)) {
        return member;
    }
    JSValue result = JS_Call(ctx, member, object, 0, NULL);
    JS_FreeValue(ctx, member);
    return result;
}

JSValue kind_call_global(kinds *known, const char *function, JSValueConst argument) {
    JSContext *ctx = pristine(known);
    JSValue callee = get_global(ctx, function);
    JSValue result = JS_Call(ctx, callee, JS_UNDEFINED, 1, &argument);
    JS_FreeValue(ctx, callee);
    return result;
}

bool kind_is_built_in(kinds *known, const char *name) {
    JSContext *ctx = pristine(known);
    JSValue value = get_global(ctx, name);
    bool found = JS_IsObject(value) && name[0] >= 'A' && name[0] <= 'Z';
    JS_FreeValue(ctx, value);
    return found;
}

JSValueConst kind_unwrap(kinds *known, JSValueConst value) {
    while (kind_of(known, value) == KIND_PROXY && known->proxy_is_open) {
        value = *(const JSValue *)JS_GetOpaque(value, JS_GetClassID(value));
    }
    return value;
}

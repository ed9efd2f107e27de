#include "app/model/script/bind/scope.h"

#include <stdlib.h>
#include <string.h>

#include "app/model/page/abandon.h"
#include "app/model/script/bind/internal.h"

enum { MAX_ARGUMENTS = 65535 };

// Only values that count references are held, which leaves other tags free to mark what is no
// value.
enum {
    HELD_TEXT = JS_TAG_CATCH_OFFSET,
    HELD_MEMORY = JS_TAG_UNINITIALIZED,
    HELD_KEY = JS_TAG_INT,
    HELD_KEYS = JS_TAG_NULL,
    HELD_BUFFER = JS_TAG_BOOL
};

void scope_begin(scope *s, engine *engine) {
    scope_open(s, bindings_of(engine));
}

JSValue scope_return(scope *s, JSValueConst result) {
    return scope_close(s, result);
}

void scope_end(scope *s) {
    if (s->failed) {
        engine_report_exception(s->engine);
    }
    scope_close(s, JS_UNDEFINED);
}

// Returns its index.
static size_t add_owned(owned_blocks *owned, void *memory, void (*release)(void *memory)) {
    abandon_forbid();
    LL_PUSH(owned, (owned_block){memory, release});
    abandon_allow();
    return owned->count - 1;
}

static void disown(owned_blocks *owned, size_t index) {
    owned_block block = owned->items[index];
    owned->items[index].memory = NULL;
    while (owned->count > 0 && !owned->items[owned->count - 1].memory) {
        owned->count--;
    }
    block.release(block.memory);
}

void owned_blocks_release(owned_blocks *owned) {
    for (size_t i = 0; i < owned->count; i++) {
        if (owned->items[i].memory) {
            owned->items[i].release(owned->items[i].memory);
        }
    }
    free(owned->items);
    *owned = (owned_blocks){0};
}

void scope_free_held(scope *s) {
    if (s->held != s->first_held) {
        disown(&s->bindings->owned, s->held_block);
    }
}

void scope_grow(scope *s) {
    JSValue *larger = ll_alloc(s->held_capacity *= 2, sizeof(JSValue));
    memcpy(larger, s->held, s->held_count * sizeof(JSValue));
    scope_free_held(s);
    s->held = larger;
    s->held_block = add_owned(&s->bindings->owned, larger, free);
}

static void *own(scope *s, void *memory, void (*release)(void *memory)) {
    if (memory) {
        size_t index = add_owned(&s->bindings->owned, memory, release);
        scope_add_held(s, JS_MKVAL(HELD_MEMORY, (int32_t)index));
    }
    return memory;
}

void *scope_own(scope *s, void *memory) {
    return own(s, memory, free);
}

static void free_source(void *source) {
    script_free(source);
}

script_source *scope_own_source(scope *s, script_source *source) {
    return own(s, source, free_source);
}

strbuf *scope_buffer(scope *s) {
    strbuf *text = ll_alloc(1, sizeof *text);
    scope_add_held(s, JS_MKPTR(HELD_BUFFER, text));
    return text;
}

JSAtom scope_hold_key(scope *s, JSAtom key) {
    s->failed |= key == JS_ATOM_NULL;
    scope_add_held(s, JS_MKVAL(HELD_KEY, (int32_t)key));
    return key;
}

key_list scope_own_keys(scope *s, JSValueConst object, int flags) {
    JSPropertyEnum *found = NULL;
    uint32_t count = 0;
    if (!s->failed && JS_IsObject(object)) {
        s->failed = JS_GetOwnPropertyNames(s->js, &found, &count, object, flags) < 0;
    }
    JSAtom *keys = ll_alloc((size_t)count + 1, sizeof *keys); // the last stays JS_ATOM_NULL
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = found[i].atom;
    }
    js_free(s->js, found);
    scope_add_held(s, JS_MKPTR(HELD_KEYS, keys));
    return (key_list){keys, count};
}

const char *scope_text(scope *s, JSValueConst value, size_t *length) {
    if (JS_IsSymbol(value)) {
        JSAtom key = scope_key(s, value);
        JSValueConst description = key ? scope_hold(s, JS_AtomToString(s->js, key)) : JS_UNDEFINED;
        value = scope_format(s, "Symbol(%s)", scope_text(s, description, NULL));
    }
    size_t size = 0;
    const char *text = s->failed ? NULL : JS_ToCStringLen(s->js, &size, value);
    if (length) {
        *length = size;
    }
    if (!text) {
        s->failed = true;
        return "";
    }
    scope_add_held(s, JS_MKPTR(HELD_TEXT, (void *)text));
    return text;
}

void scope_add_text(scope *s, strbuf *out, JSValueConst value) {
    size_t length = 0;
    const char *text = scope_text(s, value, &length);
    strbuf_append(out, text, length);
}

static void release(scope *s, JSValue held) {
    JSContext *js = s->js;
    void *pointer = JS_VALUE_GET_PTR(held);
    switch (JS_VALUE_GET_TAG(held)) {
    case HELD_TEXT:
        JS_FreeCString(js, pointer);
        return;
    case HELD_KEY:
        JS_FreeAtom(js, (JSAtom)JS_VALUE_GET_INT(held));
        return;
    case HELD_MEMORY:
        disown(&s->bindings->owned, (size_t)JS_VALUE_GET_INT(held));
        return;
    case HELD_KEYS:
        for (const JSAtom *key = pointer; *key != JS_ATOM_NULL; key++) {
            JS_FreeAtom(js, *key);
        }
        break;
    case HELD_BUFFER:
        strbuf_free(pointer);
        break;
    default:
        break;
    }
    free(pointer);
}

void scope_rewind(scope *s, size_t mark) {
    while (s->held_count > mark) {
        JSValue held = s->held[--s->held_count];
        if (JS_VALUE_HAS_REF_COUNT(held)) {
            JS_FreeValue(s->js, held);
        } else {
            release(s, held);
        }
    }
}

bool scope_goes_on(scope *s) {
    if (!s->failed && engine_is_stopping(s->engine)) {
        scope_hold(s, engine_throw_stop(s->engine));
    }
    return !s->failed;
}

void scope_store(scope *s, JSValue *slot, JSValueConst value) {
    value_store(s->js, slot, JS_DupValue(s->js, value));
}

JSValueConst scope_take(scope *s, JSValue *slot) {
    JSValue value = *slot;
    *slot = JS_UNDEFINED;
    return scope_hold(s, value);
}

JSValueConst scope_throw(scope *s, JSValueConst error) {
    return s->failed ? JS_UNDEFINED : scope_hold(s, JS_Throw(s->js, JS_DupValue(s->js, error)));
}

bool scope_catch(scope *s, JSValueConst *error) {
    if (!s->failed || engine_is_stopping(s->engine)) {
        return false;
    }
    s->failed = false;
    *error = scope_hold(s, JS_GetException(s->js));
    return true;
}

JSValueConst scope_call(scope *s, JSValueConst function, JSValueConst self, int count,
                        JSValueConst *arguments) {
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSValue callee = JS_DupValue(s->js, function);
    JSValue result = engine_try(s->engine, callee, self, count, arguments);
    JS_FreeValue(s->js, callee);
    return scope_hold(s, result);
}

JSValueConst scope_call_aside(scope *s, JSValueConst function, JSValueConst self, int count,
                              JSValueConst *arguments) {
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, JS_Call(s->js, function, self, count, arguments));
}

JSValueConst scope_call_original(scope *s, JSValueConst object, const char *member) {
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, kind_call(engine_kinds(s->engine), object, member));
}

JSValueConst scope_apply(scope *s, JSValueConst function, JSValueConst self, JSValueConst array) {
    uint32_t count = scope_length(s, array);
    if (count > MAX_ARGUMENTS) {
        return scope_hold(s, JS_ThrowRangeError(s->js, "too many arguments"));
    }
    JSValue *arguments = ll_alloc(count + 1, sizeof(JSValue));
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = scope_at(s, array, i);
    }
    JSValueConst result = scope_call(s, function, self, (int)count, arguments);
    free(arguments);
    return result;
}

JSValueConst scope_invoke_key(scope *s, JSValueConst object, JSAtom method, int count,
                              JSValueConst *arguments) {
    JSValueConst function = scope_get_key(s, object, method);
    if (!s->failed && !scope_is_function(s, function)) {
        const char *name = scope_text(s, scope_key_value(s, method), NULL);
        return scope_hold(s, JS_ThrowTypeError(s->js, "%s is not a function", name));
    }
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, engine_try(s->engine, function, object, count, arguments));
}

JSValueConst scope_construct(scope *s, JSValueConst constructor, int count,
                             JSValueConst *arguments) {
    return s->failed ? JS_UNDEFINED
                     : scope_hold(s, JS_CallConstructor(s->js, constructor, count, arguments));
}

// A scope lets C read like the JavaScript that it stands for. An API is full of calls that may
// throw, and the order of their effects is the whole point.
//
// The scope owns every value that it hands out, and frees them when it ends. The first exception
// marks it as failed; from then on nothing has an effect and every result is undefined.
#pragma once

#include "app/model/script/engine/engine.h"
#include "app/model/script/engine/values.h"
#include "loop/memory.h"

typedef struct bindings bindings;
typedef struct bind_class bind_class;
typedef struct bind_member bind_member;

enum { SCOPE_INLINE = 16 };

typedef struct {
    engine *engine;
    JSContext *js;
    bindings *bindings;
    bool failed;

    // Of the call that the scope serves.
    const bind_member *member; // NULL in a constructor or a closure
    const bind_class *type;    // whose member or constructor it is, or NULL
    JSValueConst self;
    void *data; // the struct behind `self`, or behind a closure's first captured value
    int count;
    JSValueConst *arguments;
    int magic;
    JSValueConst *captured;

    JSValue *held;
    size_t held_count;
    size_t held_capacity;
    size_t held_block; // where `held` is listed, once it has outgrown `first_held`
    JSValue first_held[SCOPE_INLINE];
} scope;

typedef JSValueConst native(scope *s);

// The `count, values` that calls take.
#define ARGS(...) (int)LL_COUNT(((JSValue[]){__VA_ARGS__})), ((JSValue[]){__VA_ARGS__})
#define NO_ARGS 0, NULL

void scope_begin(scope *s, engine *engine);
// Ends a scope that script called. Gives a new reference to the result, or JS_EXCEPTION.
JSValue scope_return(scope *s, JSValueConst result);
// Ends a scope that the loop called. An exception is uncaught.
void scope_end(scope *s);

void scope_grow(scope *s);

static inline void scope_add_held(scope *s, JSValue value) {
    if (s->held_count == s->held_capacity) {
        scope_grow(s);
    }
    s->held[s->held_count++] = value;
}

// Takes a value over; JS_EXCEPTION fails the scope.
static inline JSValueConst scope_hold(scope *s, JSValue value) {
    if (JS_VALUE_HAS_REF_COUNT(value)) {
        scope_add_held(s, value);
    } else if (JS_IsException(value)) {
        s->failed = true;
        return JS_UNDEFINED;
    }
    return value;
}

// Keeps a borrowed value alive, whatever script does to the place that it came from.
static inline JSValueConst scope_keep(scope *s, JSValueConst value) {
    return scope_hold(s, JS_DupValue(s->js, value));
}

// Takes over memory from malloc(), which may be NULL.
void *scope_own(scope *s, void *memory);
script_source *scope_own_source(scope *s, script_source *source);
#define scope_printf(s, ...) ((const char *)scope_own(s, ll_format(__VA_ARGS__)))
// An empty text, which the scope frees.
strbuf *scope_buffer(scope *s);
// For loops: frees what was handed out since `held_count` was `mark`.
void scope_rewind(scope *s, size_t mark);
// Whether a loop may go on: nothing has failed, and the script is not being stopped.
bool scope_goes_on(scope *s);
// Puts a reference in a struct's field.
void scope_store(scope *s, JSValue *slot, JSValueConst value);
// Empties a struct's field, and gives what was there.
JSValueConst scope_take(scope *s, JSValue *slot);

JSValueConst scope_throw(scope *s, JSValueConst error);
// Takes the exception, if there is one, and lets the scope go on. A stop cannot be caught.
bool scope_catch(scope *s, JSValueConst *error);

static inline JSValueConst scope_argument(const scope *s, int index) {
    return index >= 0 && index < s->count ? s->arguments[index] : JS_UNDEFINED;
}

// The arguments from `first` on, as `count, values`.
#define REST(s, first) ((s)->count > (first) ? (s)->count - (first) : 0), scope_rest(s, first)

static inline JSValueConst *scope_rest(const scope *s, int first) {
    return s->count > first ? s->arguments + first : NULL;
}

static inline bool is_nullish(JSValueConst value) {
    return JS_IsUndefined(value) || JS_IsNull(value);
}

// ---- Keys. They last as the scope's values do, and are JS_ATOM_NULL once it has failed.

JSAtom scope_key(scope *s, JSValueConst value);
JSAtom scope_named_key(scope *s, const char *name);
// Quicker, for a name that never changes or goes away.
JSAtom scope_literal_key(scope *s, const char *name);
#define SCOPE_KEY(s, name) \
    (__builtin_constant_p(name) ? scope_literal_key : scope_named_key)(s, name)
// Takes an atom over.
JSAtom scope_hold_key(scope *s, JSAtom key);
// The string or the symbol.
JSValueConst scope_key_value(scope *s, JSAtom key);

// ---- Properties. Those of a primitive are undefined, as with `?.`.

JSValueConst scope_get_key(scope *s, JSValueConst object, JSAtom key);
#define scope_get(s, object, name) scope_get_key(s, object, SCOPE_KEY(s, name))
#define scope_global(s, name) scope_get(s, engine_global((s)->engine), name)
JSValueConst scope_at(scope *s, JSValueConst object, uint32_t index);
JSValueConst scope_lookup(scope *s, JSValueConst object, JSValueConst key);
uint32_t scope_length(scope *s, JSValueConst object);
void scope_set_key(scope *s, JSValueConst object, JSAtom key, JSValueConst value);
#define scope_set(s, object, name, value) scope_set_key(s, object, SCOPE_KEY(s, name), value)
// `flags` are JS_PROP_C_W_E and the like.
void scope_define_key(scope *s, JSValueConst object, JSAtom key, JSValueConst value, int flags);
void scope_define(scope *s, JSValueConst object, JSValueConst key, JSValueConst value, int flags);
#define scope_put(s, object, name, value) \
    scope_define_key(s, object, SCOPE_KEY(s, name), value, JS_PROP_C_W_E)
#define scope_hide(s, object, name, value) \
    scope_define_key(s, object, SCOPE_KEY(s, name), value, JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE)
// Either function may be undefined.
void scope_define_accessor(scope *s, JSValueConst object, JSAtom key, JSValueConst getter,
                           JSValueConst setter, int flags);
void scope_delete(scope *s, JSValueConst object, JSValueConst key);
bool scope_has_own(scope *s, JSValueConst object, JSValueConst key);
void scope_put_at(scope *s, JSValueConst array, uint32_t index, JSValueConst value);
void scope_push(scope *s, JSValueConst array, JSValueConst value);
// The same for a struct's field, in which the array is made if there is none.
void scope_append(scope *s, JSValue *slot, JSValueConst value);
// Whether it has that own property, which `found`, unless it is NULL, then describes.
bool scope_descriptor(scope *s, JSValueConst object, JSAtom key, JSPropertyDescriptor *found);

typedef struct {
    const JSAtom *items;
    size_t count;
} key_list;

// Own keys, strings before symbols, and the same as an array. `flags` are
// JS_GetOwnPropertyNames()'s.
key_list scope_own_keys(scope *s, JSValueConst object, int flags);
JSValueConst scope_keys(scope *s, JSValueConst object, int flags);
// Up to `limit` values of a set, or [key, value] pairs of a map, as an array.
JSValueConst scope_entries(scope *s, JSValueConst collection, size_t limit);
JSValueConst scope_prototype(scope *s, JSValueConst object);
void scope_inherit(scope *s, JSValueConst object, JSValueConst prototype);
JSValueConst scope_freeze(scope *s, JSValueConst object);

// ---- Calls

JSValueConst scope_call(scope *s, JSValueConst function, JSValueConst self, int count,
                        JSValueConst *arguments);
// A call that does not count as running script, such as one to a function of the language's own.
JSValueConst scope_call_aside(scope *s, JSValueConst function, JSValueConst self, int count,
                              JSValueConst *arguments);
#define scope_call_builtin(s, which, ...) \
    scope_call_aside(s, engine_builtin((s)->engine, which), __VA_ARGS__)
// By kind_call().
JSValueConst scope_call_original(scope *s, JSValueConst object, const char *member);
// The arguments are in an array, or there are none.
JSValueConst scope_apply(scope *s, JSValueConst function, JSValueConst self, JSValueConst array);
JSValueConst scope_invoke_key(scope *s, JSValueConst object, JSAtom method, int count,
                              JSValueConst *arguments);
#define scope_invoke(s, object, method, ...) \
    scope_invoke_key(s, object, SCOPE_KEY(s, method), __VA_ARGS__)
JSValueConst scope_construct(scope *s, JSValueConst constructor, int count,
                             JSValueConst *arguments);

// ---- Making and reading values

JSValueConst scope_object(scope *s);
JSValueConst scope_dictionary(scope *s); // with no prototype
// The one in a struct's field, where it is made if there is none.
JSValueConst scope_dictionary_in(scope *s, JSValue *slot);
JSValueConst scope_array(scope *s, int count, JSValueConst *items);
#define scope_string(s, text) scope_key_value(s, SCOPE_KEY(s, text))
JSValueConst scope_substring(scope *s, const char *text, size_t length);
JSValueConst scope_format(scope *s, const char *format, ...) __attribute__((format(printf, 2, 3)));
// A string from UTF-8 that may be malformed, and a Uint8Array of a copy of the bytes.
JSValueConst scope_decode(scope *s, const void *bytes, size_t length);
JSValueConst scope_bytes(scope *s, const void *bytes, size_t length);
// Frees the text.
JSValueConst scope_string_from(scope *s, strbuf *text);
// Symbol[name], or else Symbol.for(name). The name must be a literal.
JSValueConst scope_symbol(scope *s, const char *name);

// String(value), which lasts as the scope's values do. Never NULL. `length` may be.
const char *scope_text(scope *s, JSValueConst value, size_t *length);
void scope_add_text(scope *s, strbuf *out, JSValueConst value);
double scope_number(scope *s, JSValueConst value);
// A number from `low` to `high`, without its fraction; `otherwise` for undefined.
double scope_clamp(scope *s, JSValueConst value, double low, double high, double otherwise);

static inline JSValueConst number_value(double number) {
    return JS_NewFloat64(NULL, number);
}

static inline JSValueConst bool_value(bool truth) {
    return JS_NewBool(NULL, truth);
}

static inline bool scope_truth(const scope *s, JSValueConst value) {
    return !JS_IsUndefined(value) && JS_ToBool(s->js, value) > 0;
}

static inline bool scope_is_function(const scope *s, JSValueConst value) {
    return JS_IsObject(value) && JS_IsFunction(s->js, value);
}

bool scope_same(const scope *s, JSValueConst a, JSValueConst b);
bool scope_is_key(scope *s, JSValueConst value, JSAtom key);
#define scope_is_string(s, value, text) scope_is_key(s, value, SCOPE_KEY(s, text))
bool scope_is_instance(scope *s, JSValueConst value, JSValueConst constructor);
value_kind scope_kind(const scope *s, JSValueConst value);

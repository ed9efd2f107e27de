// What the binding layer keeps for each engine, and what its files call in one another.
#pragma once

#include <stdlib.h>

#include "app/base/table.h"
#include "app/model/script/bind/bind.h"
#include "app/model/script/bind/labels.h"
#include "app/model/script/bind/life.h"
#include "app/model/script/engine/extensions.h"

// Past QuickJS's own, and the same in every runtime.
enum {
    BOUND_CLASS_ID = 200,
    NAMED_CLASS_ID,
    WATCHED_CLASS_ID,
    CONSTRUCTOR_CLASS_ID,
    CLOSURE_CLASS_ID
};
enum { CALLBACK_FAMILIES = 4 };

// What a native function is. Its magic number is its index.
typedef struct {
    const bind_member *member;
    const bind_class *type; // that `this` must be of, or NULL
    native *call;
} function_entry;

typedef struct {
    JSValue constructor;
    JSValue prototype;
    JSValue shape_keeper; // QuickJS frees a shape with its last object, so here is one that stays
} class_objects;

enum { FILTER_WORDS = 32 };

// An object that stands for one of the real engine's, and so knows what it lacks.
typedef struct watched watched;
struct watched {
    engine *engine;
    const char *name;
    bool is_prototype;
    // A bit for each key that may be real, by its low bits, to make the usual lookup quick.
    uint64_t filter[FILTER_WORDS];
    bool is_loaded;
    table real_keys;        // by atom; filled in when something is first not found
    const bind_class *type; // if it is a constructor
    watched *older;
};

typedef struct {
    void *memory; // NULL once it is freed
    void (*release)(void *memory);
} owned_block;

// What the open scopes own. It is listed here, so that a thread that is abandoned does not lose it.
typedef struct {
    owned_block *items;
    size_t count, capacity;
} owned_blocks;

void owned_blocks_release(owned_blocks *owned);
void scope_free_held(scope *s);

// It outlasts the runtime, whose finalizers use it.
struct bindings {
    engine *engine;
    JSContext *js;
    const bind_stepping *stepping;
    const bind_member *show;
    table literal_keys; // atoms, by the address of their text
    JSAtom own_key;     // that C is looking for, which says nothing of what the script wants

    owned_blocks owned;

    table classes;
    JSValue function_prototype;
    JSValue closure_shape_keeper;
    function_entry *entries;
    size_t entry_count, entry_capacity;
    table first_entries; // by table of members: the index of its first entry, plus one

    bind_object *newest_object;
    bind_object *global;   // the struct behind the global object, or NULL
    JSValue global_holder; // the bound object that owns that struct

    table callbacks; // by id
    uint32_t last_id[CALLBACK_FAMILIES];
    size_t callback_count;
    label_state labels;

    watched *newest_watched;
    bool is_checking;   // whether a missing member is inherited
    strbuf_list missed; // "Owner.member", for each that a script has looked for
    size_t missed_noted;
    strbuf missed_place; // of the first that has yet to be noted
};

static inline bindings *bindings_of(const engine *engine) {
    return JS_GetContextOpaque(engine_js(engine));
}

// scope_begin(), for the calls that script makes. Clearing the struct whole would take longer.
static inline void scope_open(scope *s, bindings *all) {
    s->engine = all->engine;
    s->js = all->js;
    s->bindings = all;
    s->failed = false;
    s->member = NULL;
    s->type = NULL;
    s->self = JS_UNDEFINED;
    s->data = NULL;
    s->count = 0;
    s->arguments = NULL;
    s->magic = 0;
    s->captured = NULL;
    s->held = s->first_held;
    s->held_count = 0;
    s->held_capacity = SCOPE_INLINE;
}

// scope_return(), likewise.
static inline JSValue scope_close(scope *s, JSValueConst result) {
    // Most natives hold only what they return.
    if (s->held_count == 1 && !s->failed && s->held == s->first_held &&
        JS_VALUE_HAS_REF_COUNT(result) &&
        JS_VALUE_GET_PTR(result) == JS_VALUE_GET_PTR(s->held[0]) &&
        JS_VALUE_HAS_REF_COUNT(s->held[0])) {
        return result;
    }
    JSValue owned = s->failed ? JS_EXCEPTION : JS_DupValue(s->js, result);
    if (s->held_count > 0) {
        scope_rewind(s, 0);
    }
    if (s->held != s->first_held) {
        scope_free_held(s);
    }
    return owned;
}

// callback.c
void callbacks_destroy(engine *engine);

// objects.c
void objects_start(engine *engine);
// NULL with an exception. Its `value` is the caller's reference.
bind_object *objects_create(bindings *all, const bind_class *type, JSValueConst prototype);
// As bindings_of(), but also when the context has gone.
bindings *objects_bindings(engine *engine);

// values.c: scope_symbol(), for a name that need not last
JSValueConst scope_well_known(scope *s, const char *name);

// closure.c
void closures_start(bindings *all);

// define.c: the key that a member's name stands for, to be freed
JSAtom bind_key(engine *engine, const char *name);

// unmodelled.c
void unmodelled_start(engine *engine, JSClassCall *call_constructor);
void unmodelled_destroy(engine *engine);
// A new object of one of the two classes above.
JSValueConst watched_create(scope *s, JSClassID id, JSValueConst prototype, watched fields);

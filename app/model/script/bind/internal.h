// What the binding layer keeps for each engine, and what its files call in one another.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/bind/names.h"
#include "app/model/script/engine/internal.h"

// Past QuickJS's own, and the same in every runtime.
enum { WATCHED_CLASS_ID = NAMED_CLASS_ID + 1, CONSTRUCTOR_CLASS_ID };

// What a native function is. Its magic number is its index.
typedef struct {
    const bind_member *member;
    const bind_class *type; // that `this` must be of, or NULL
    native *call;
    bind_native *old_call;
} function_entry;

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

struct bindings {
    name_cache names;
    JSAtom own_key; // that C is looking for, which says nothing of what the script wants

    table classes;
    function_entry *entries;
    size_t entry_count, entry_capacity;
    table first_entries; // by table of members: the index of its first entry, plus one

    watched *newest_watched;
    bool is_checking;   // whether a missing member is inherited
    strbuf_list missed; // "Owner.member", for each that a script has looked for
    size_t missed_noted;
    strbuf missed_place; // of the first that has yet to be noted
};

static inline bindings *bindings_of(const engine *engine) {
    return JS_GetContextOpaque(engine->js);
}

// scope_begin(), for the calls that script makes. Clearing the struct whole would take longer.
static inline void scope_open(scope *s, engine *engine) {
    s->engine = engine;
    s->js = engine->js;
    s->bindings = bindings_of(engine);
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

// unmodelled.c
void unmodelled_start(engine *engine, JSClassCall *call_constructor);
void unmodelled_destroy(engine *engine);
// A new object of one of the two classes above.
JSValueConst watched_create(scope *s, JSClassID id, JSValueConst prototype, watched fields);

void old_define_unmodelled(scope *s, JSValueConst prototype, const bind_class *type);

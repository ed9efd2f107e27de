// Private to this folder: one walk through a value and what it holds.
//
// It works as a scope of the bindings does, but lies below them, since the engine shows errors with
// it. The walk owns every value that it hands out.
//
// Reading a value may run script, which may throw. The first exception marks the walk as failed;
// from then on every read gives undefined, so that the callers need no checks of their own.
#pragma once

#include "app/model/script/console/inspect.h"

enum { WALK_MAX_NESTING = 200 };

typedef struct {
    inspector *inspector;
    JSContext *ctx;
    kinds *kinds;
    inspect_options options;
    bool failed;
    size_t indent;
    size_t written;
    int last_level; // of the object opened last, which tells how deep the one being closed went
    size_t nesting;
    JSValue *held;
    size_t held_count;
    size_t held_capacity;
    const void *open[WALK_MAX_NESTING];
    JSValue *circular; // the objects that were met inside themselves, in order of their numbers
    size_t circular_count;
    size_t circular_capacity;
} walk;

typedef struct {
    JSAtom *items;
    size_t count;
    size_t capacity;
} key_list;

// One object on its way to text: `base open entry, entry close`.
typedef struct {
    JSValueConst value;
    value_kind kind;
    int level;
    bool has_constructor;
    strbuf constructor;
    strbuf tag;
    key_list keys;
    strbuf base;
    strbuf open;
    const char *close;
    bool is_list; // its entries may be set in columns
    strbuf_list entries;
} outline;

typedef enum {
    STYLE_PLAIN = 0,
    STYLE_NULL = 1,
    STYLE_REGEXP = 31,
    STYLE_STRING = 32,
    STYLE_NUMBER = 33,
    STYLE_DATE = 35,
    STYLE_SPECIAL = 36,
    STYLE_ABSENT = 90,
} walk_style;

// ---- walk.c

void walk_begin(walk *w, inspector *self, const inspect_options *options);
// Returns whether all went well.
bool walk_end(walk *w);
// Takes a value over. An exception fails the walk, and gives undefined.
JSValueConst walk_hold(walk *w, JSValue value);
// Frees what was handed out since `held_count` was `mark`.
void walk_rewind(walk *w, size_t mark);
// By kind_call().
JSValueConst walk_call(walk *w, JSValueConst object, const char *member);
JSValueConst walk_at(walk *w, JSValueConst object, uint32_t index);
JSValueConst walk_get(walk *w, JSValueConst object, const char *name);
JSValueConst walk_get_atom(walk *w, JSValueConst object, JSAtom key);
JSValueConst walk_prototype(walk *w, JSValueConst object);
bool walk_own(walk *w, JSValueConst object, JSAtom key, JSPropertyDescriptor *found);
bool walk_has_own(walk *w, JSValueConst object, JSAtom key);
void walk_add_text(walk *w, strbuf *out, JSValueConst value);
double walk_number(walk *w, JSValueConst value);
// Own keys, strings before symbols. `flags` are JS_GetOwnPropertyNames()'s.
key_list walk_keys(walk *w, JSValueConst object, int flags);
void walk_free_keys(walk *w, key_list *keys);
// The key as an array index, or -1.
int64_t walk_index_of(walk *w, JSAtom key);
void walk_styled(const walk *w, strbuf *out, walk_style style, const char *text);

// ---- inspect.c

void walk_value(walk *w, strbuf *out, JSValueConst value, int level);
// The same, one indentation deeper.
void walk_inner(walk *w, strbuf *out, JSValueConst value, int level);
// Adds an entry for an own property, with its key unless it is an element.
void walk_property(walk *w, outline *o, JSAtom key, bool is_element);

// ---- primitives.c

void walk_primitive(walk *w, strbuf *out, JSValueConst value);
void walk_key(walk *w, strbuf *out, JSAtom key);

// ---- names.c

void outline_identify(walk *w, outline *o);
// "Name(size) [tag] ". `fallback` names an object that has no prototype.
void outline_prefix(const outline *o, strbuf *out, const char *fallback, const char *size);
void outline_function(walk *w, outline *o);
void outline_boxed(walk *w, outline *o);

// ---- errors.c

void outline_error(walk *w, outline *o);

// ---- contents.c

// How many elements or entries it holds.
double outline_size(walk *w, const outline *o);
void outline_contents(walk *w, outline *o);

// ---- layout.c

void outline_lay_out(walk *w, outline *o, strbuf *out);

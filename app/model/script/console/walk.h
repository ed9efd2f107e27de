// Private to this folder: one walk through a value and what it holds.
#pragma once

#include <string.h>

#include "app/base/table.h"
#include "app/model/script/console/inspect.h"

enum { WALK_MAX_NESTING = 200 };

typedef struct {
    scope *s;
    inspect_options options;
    size_t indent;
    size_t written;
    int last_level; // of the object opened last, which tells how deep the one being closed went
    size_t nesting;
    const void *open[WALK_MAX_NESTING];
    table numbers;    // of the objects that were met inside themselves
    JSValue numbered; // an array that keeps those alive
} walk;

// One object on its way to text: `base open entry, entry close`.
typedef struct {
    JSValueConst value;
    value_kind kind;
    int level;
    const char *constructor; // NULL for an object without a prototype
    const char *tag;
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

static inline bool is_made_by(const outline *o, const char *constructor) {
    return o->constructor && strcmp(o->constructor, constructor) == 0;
}

// ---- inspect.c

void walk_value(walk *w, strbuf *out, JSValueConst value, int level);
// The same, one indentation deeper.
void walk_inner(walk *w, strbuf *out, JSValueConst value, int level);
// Adds an entry for an own property, with its key unless it is an element.
void walk_property(walk *w, outline *o, JSAtom key, bool is_element);

// ---- primitives.c

void walk_primitive(walk *w, strbuf *out, JSValueConst value);
void walk_key(walk *w, strbuf *out, JSAtom key);
// The key as an array index, or -1.
int64_t walk_index_of(walk *w, JSAtom key);
void walk_styled(const walk *w, strbuf *out, walk_style style, const char *text);

// ---- names.c

void outline_identify(walk *w, outline *o);
// "Name(size) [tag]". `fallback` names an object that has no prototype.
const char *outline_prefix(walk *w, const outline *o, const char *fallback, const char *size);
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

// The atoms of the names that C asks for again and again. Looking one up by its text would cost
// more than the rest of most calls.
#pragma once

#include <quickjs/quickjs.h>

#include "app/base/table.h"

enum { NAMES_KEPT = 256, NAME_SIZE = 28 };

// A zeroed one is empty.
typedef struct {
    table literals; // by address
    struct {
        JSAtom atom;
        char text[NAME_SIZE];
    } kept[NAMES_KEPT];
} name_cache;

// Borrowed, for a text that never changes or goes away.
JSAtom names_literal(name_cache *self, JSContext *js, const char *text);
// As JS_NewAtom().
JSAtom names_atom(name_cache *self, JSContext *js, const char *text);
void names_clear(name_cache *self, JSContext *js);

// The atoms of the names that C asks for again and again. Looking one up by its text would cost
// more than the rest of most calls.
#pragma once

#include <quickjs/quickjs.h>

enum { NAMES_KEPT = 512, NAME_SIZE = 28 };

// A zeroed one is empty.
typedef struct {
    struct {
        JSAtom atom;
        char text[NAME_SIZE];
    } kept[NAMES_KEPT];
} name_cache;

// As JS_NewAtom().
JSAtom names_atom(name_cache *self, JSContext *js, const char *text);
void names_clear(name_cache *self, JSContext *js);

// Shorthands: one value that stands for several longhands.
#pragma once

#include "app/model/dom/css/value.h"

enum { CSS_MAX_LONGHANDS = 12 };

typedef struct {
    css_span texts[CSS_MAX_LONGHANDS]; // of each longhand; empty for its initial value
    css_writer normal;                 // of the whole
    css_writer composed;               // holds those of `texts` that are no piece of the shorthand
} css_expansion;

typedef struct css_shorthand css_shorthand;
struct css_shorthand {
    const char *name;
    css_outcome (*expand)(const css_shorthand *shorthand, css_span text, css_expansion *into);
    size_t count;
    css_property longhands[CSS_MAX_LONGHANDS];
};

// NULL if there is none.
const css_shorthand *css_find_shorthand(css_span name);
css_outcome css_expand(const css_shorthand *shorthand, css_span text, css_expansion *into);
// How many of its longhands are written, at most four: the sides of `border` are alike.
size_t css_shorthand_parts(const css_shorthand *shorthand);
// From the values of all its longhands. Not if the sides of `border` differ.
bool css_shorthand_can_express(const css_shorthand *shorthand, const char *const texts[]);
// The shortest way to write it, from the values of those longhands.
void css_write_shorthand(css_writer *out, const css_shorthand *shorthand,
                         const char *const texts[]);

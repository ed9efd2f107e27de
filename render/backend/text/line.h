// Sets one line of text. It is cut into runs of one direction, script and font; FriBidi orders the
// runs and HarfBuzz shapes them. Lengths are in ems.
//
// Proportional text takes its direction from its first letter, which may be a U+200E or U+200F, and
// code always runs from left to right. Digits are all as wide as a zero, so that figures do not
// jitter. A face's own font forms no optional ligatures, so `=>` stays two characters.
#pragma once

#include "render/backend/text/typeface.h"

typedef struct {
    uint32_t id;    // in the run's font
    uint32_t start; // in the line's `codes`, of the cluster that it belongs to
    float x, y;     // from the start of the baseline; y grows downwards
} placed_glyph;

typedef struct {
    const typeface *typeface;
    bool is_fallback; // the face's own font lacks these characters
    bool right_to_left;
    float x;                         // of its left end
    uint32_t start, end;             // in `codes`
    uint32_t first_glyph, end_glyph; // in `glyphs`
} text_run;

// Runs and glyphs go from left to right. There are none if there is no font.
typedef struct {
    float width;
    uint32_t *codes; // in reading order, with nothing that XML forbids
    text_run *runs;
    placed_glyph *glyphs;
    size_t code_count, run_count, glyph_count;
} text_line;

typedef struct line_setter line_setter;

line_setter *line_setter_create(typefaces *typefaces);
void line_setter_destroy(line_setter *self);

// The text is any bytes. The line is valid until the next call.
const text_line *line_set(line_setter *self, font_face face, const char *text, size_t length);

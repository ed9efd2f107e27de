// Sets text on a line, for measuring and for both back ends. Proportional text is kerned, digits
// are all as wide as a zero so that figures do not jitter, and there are no ligatures.
//
// One instance serves one thread at a time. It loads nothing until it is first used.
#pragma once

#include "render/backend/text/glyph.h"

typedef struct fonts fonts;

fonts *fonts_create(void);
void fonts_destroy(fonts *fonts);

// Lasts as long as the instance.
text_ruler *fonts_ruler(fonts *fonts);

// Loads the fonts, which takes some 10 ms that a real clock should not see. Returns NULL, or one
// line on why there are none: text then has a guessed width and is not drawn.
const char *fonts_check(fonts *fonts);

// ---- For back ends

// Walks along a line. Lengths are in ems.
typedef struct {
    fonts *fonts;
    font_face face;
    const char *text, *end;
    float width; // so far
    // The cluster that fonts_next() has just set.
    cluster cluster;
    typeface *typeface; // NULL if there is no font
    float x;
    bool spaced; // it is not where its font alone would put it
} text_pen;

text_pen fonts_pen(fonts *fonts, font_face face, const char *text, size_t length);
bool fonts_next(text_pen *pen);

enum { GLYPH_SHIFTS = 4 };

// The pen's cluster with an em of so many pixels, moved right by `shift` / GLYPH_SHIFTS of one.
// Valid until the next call.
const glyph *fonts_glyph(const text_pen *pen, float em, int shift);

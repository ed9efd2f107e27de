// The fonts of one thread: for measuring text, and for drawing it in both back ends.
//
// One instance serves one thread at a time. It loads nothing until it is first used.
#pragma once

#include "render/backend/glyph.h"
#include "render/backend/text/line.h"

typedef struct fonts fonts;

fonts *fonts_create(void);
void fonts_destroy(fonts *fonts);

// Lasts as long as the instance.
text_ruler *fonts_ruler(fonts *fonts);

// Loads the fonts, which takes some 10 ms that a real clock should not see. Returns NULL, or one
// line on why there are none: text then has a guessed width and is not drawn.
const char *fonts_check(fonts *fonts);

// ---- For back ends

// Each result is valid until that function, or the ruler, is next called.
const text_line *fonts_set_line(fonts *fonts, font_face face, const char *text, size_t length);
const glyph *fonts_glyph(fonts *fonts, const typeface *typeface, uint32_t id, float em, int shift);

// The name of the face's own font, or NULL if there is no font.
const char *fonts_family(fonts *fonts, font_face face);

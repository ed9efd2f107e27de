// How layout learns the size of text, without knowing who draws it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { FACE_SANS, FACE_SANS_BOLD, FACE_MONO, FACE_MONO_BOLD, FACE_COUNT } font_face;

typedef struct {
    font_face face;
    float size; // the em, in logical units, as CSS's font-size
} font;

// Each thread has an instance of its own. Widths are in logical units and do not depend on the
// scale of the picture, so a layout is the same at every size. Text is UTF-8, and may be invalid.
typedef struct text_ruler text_ruler;
struct text_ruler {
    float (*width)(text_ruler *ruler, font font, const char *text, size_t length);
};

static inline bool font_is_proportional(font_face face) {
    return face == FACE_SANS || face == FACE_SANS_BOLD;
}

// How far below the middle of a line its baseline lies, so that capitals look centred.
static inline float font_baseline_drop(font font) {
    return font.size * 0.364F;
}

#include "render/backend/fonts.h"

#include <stdlib.h>

#include "loop/memory.h"

struct fonts {
    text_ruler ruler; // first, so that it leads back here
    typefaces typefaces;
    line_setter *setter;
    memo glyphs;
};

const text_line *fonts_set_line(fonts *fonts, font_face face, const char *text, size_t length) {
    return line_set(fonts->setter, face, text, length);
}

const glyph *fonts_glyph(fonts *fonts, const typeface *typeface, uint32_t id, float em, int shift) {
    return glyph_find(&fonts->glyphs, typeface, id, em, shift);
}

const char *fonts_family(fonts *fonts, font_face face) {
    const typeface *own = typefaces_own(&fonts->typefaces, face);
    return own ? own->family : NULL;
}

static float text_width(text_ruler *ruler, font font, const char *text, size_t length) {
    return fonts_set_line((fonts *)ruler, font.face, text, length)->width * font.size;
}

fonts *fonts_create(void) {
    fonts *fonts = ll_alloc(1, sizeof *fonts);
    fonts->ruler.width = text_width;
    fonts->setter = line_setter_create(&fonts->typefaces);
    return fonts;
}

void fonts_destroy(fonts *fonts) {
    if (!fonts) {
        return;
    }
    line_setter_destroy(fonts->setter);
    typefaces_close(&fonts->typefaces);
    memo_free(&fonts->glyphs);
    free(fonts);
}

text_ruler *fonts_ruler(fonts *fonts) {
    return &fonts->ruler;
}

const char *fonts_check(fonts *fonts) {
    for (font_face face = 0; face < FACE_COUNT; face++) {
        if (!fonts_family(fonts, face)) {
            return "fontconfig finds no font: install Inter and JetBrains Mono, or any other";
        }
    }
    return NULL;
}

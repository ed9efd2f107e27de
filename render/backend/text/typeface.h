// Font files: fontconfig finds them, HarfBuzz shapes with them and FreeType draws them.
#pragma once

#include <fontconfig/fontconfig.h>
#include <hb.h>

#include "render/backend/text/memo.h"
#include "render/draw/text.h"

typedef struct {
    FcPattern *pattern;
    const char *family;
    hb_font_t *shaper; // with TYPEFACE_UNITS to the em
    struct FT_FaceRec_ *drawer;
} typeface;

enum { TYPEFACE_UNITS = 1 << 14, TYPEFACE_LIMIT = 64 };

// The files that one thread has open. Zero it to start.
typedef struct {
    typeface items[TYPEFACE_LIMIT];
    size_t count;
    struct FT_LibraryRec_ *freetype;
    FcConfig *config;
    FcFontSet *candidates[FACE_COUNT]; // best first
    memo choices;
} typefaces;

// The best font of that face that has the grapheme, or else the face's own. NULL if there is no
// font at all.
const typeface *typefaces_choose(typefaces *open, font_face face, const uint32_t *codes,
                                 size_t count);
// The one for Latin letters.
const typeface *typefaces_own(typefaces *open, font_face face);
void typefaces_close(typefaces *open);

// Font files: fontconfig finds them and SDL2_ttf reads them. Lengths are in ems.
//
// SDL2_ttf shapes whole strings in whole pixels, with every ligature on. So it is only ever given a
// cluster or two, very large, and fonts.c sets the line.
#pragma once

#include <fontconfig/fontconfig.h>

#include "render/backend/text/cluster.h"
#include "render/draw/text.h"

typedef struct typeface typeface;

// The files that one thread has open.
enum { TYPEFACE_LIMIT = 48 };
typedef struct {
    typeface *items[TYPEFACE_LIMIT];
    uint16_t count;
    FcConfig *config;
    FcFontSet *candidates[FACE_COUNT]; // best first
} typefaces;

// The index of the best font of that face that has the cluster, else of the face's own font.
// -1 if there is no font at all.
int typefaces_choose(typefaces *open, font_face face, const cluster *wanted);
void typefaces_close(typefaces *open);

const char *typeface_family(const typeface *typeface);
float typeface_advance(typeface *typeface, const cluster *cluster);
float typeface_kerning(typeface *typeface, const cluster *left, const cluster *right);

// A cluster in white, or in its own colours. ARGB, not premultiplied.
typedef struct {
    struct SDL_Surface *surface; // the caller frees; NULL if there is nothing to see
    float em;                    // in pixels: a font of bitmaps has its own size
    int origin_x, origin_y;      // where the baseline starts
    bool colored;
} typeface_picture;

typeface_picture typeface_render(typeface *typeface, const cluster *cluster, int em);

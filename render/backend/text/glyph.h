// A cluster as pixels. It is drawn several times too large and averaged down, which gives any size
// and any place between two pixels, where SDL2_ttf has only whole ones.
#pragma once

#include "render/backend/text/typeface.h"

typedef struct {
    int x, y; // of the top left pixel, from where the baseline starts
    int width, height;
    int channels; // 1: coverage. 4: blue, green, red and alpha, premultiplied
    uint8_t values[];
} glyph;

// `em` is in pixels, and `shift` is the part of a pixel to move right by. The caller frees.
glyph *glyph_create(typeface *typeface, const cluster *cluster, float em, float shift);

static inline size_t glyph_bytes(const glyph *glyph) {
    return (size_t)glyph->width * (size_t)glyph->height * (size_t)glyph->channels;
}

// A glyph as pixels: unhinted, at any size and any place between two pixels.
#pragma once

#include "render/backend/text/typeface.h"

typedef struct {
    int x, y; // of the top left pixel, from the glyph's origin
    int width, height;
    int channels; // 1: coverage. 4: premultiplied ARGB
    _Alignas(uint32_t) uint8_t values[];
} glyph;

enum { GLYPH_SHIFTS = 4 };

// The glyph with an em of so many pixels, moved right by `shift` / GLYPH_SHIFTS of one. Valid until
// the cache is next used.
const glyph *glyph_find(memo *cache, const typeface *typeface, uint32_t id, float em, int shift);

static inline size_t glyph_bytes(const glyph *glyph) {
    return (size_t)glyph->width * (size_t)glyph->height * (size_t)glyph->channels;
}

// Arithmetic on premultiplied ARGB pixels.
#pragma once

#include "render/draw/geometry.h"

// Loops of a fixed length are the ones that compilers turn into vector code at -O2.
enum { BLEND_BLOCK = 8 };

// Multiplies all four channels by `factor` / 255, rounding, two at a time.
static inline uint32_t blend_scale(uint32_t pixel, uint32_t factor) {
    uint32_t even = (pixel & 0xff00ff) * factor + 0x800080;
    uint32_t odd = (pixel >> 8 & 0xff00ff) * factor + 0x800080;
    return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) |
           ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

static inline uint32_t blend_premultiply(color c) {
    return blend_scale(0xff000000 | (uint32_t)c.r << 16 | (uint32_t)c.g << 8 | c.b, c.a);
}

static inline uint32_t blend_over(uint32_t top, uint32_t bottom) {
    return top + blend_scale(bottom, 0xff - (top >> 24));
}

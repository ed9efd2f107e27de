// Points, rectangles and colours, passed by value. Lengths are logical units.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float x, y;
} point;

typedef struct {
    float w, h;
} extent;

typedef struct {
    float x, y, w, h;
} rect;

// sRGB, not premultiplied.
typedef struct {
    uint8_t r, g, b, a;
} color;

#define RGB(hex) \
    { (hex) >> 16 & 0xff, (hex) >> 8 & 0xff, (hex)&0xff, 0xff }

static inline float clamp(float value, float low, float high) {
    return fmaxf(low, fminf(value, high));
}

static inline float rect_right(rect r) {
    return r.x + r.w;
}

static inline float rect_bottom(rect r) {
    return r.y + r.h;
}

static inline point rect_center(rect r) {
    return (point){r.x + r.w / 2, r.y + r.h / 2};
}

static inline bool rect_is_empty(rect r) {
    return !(r.w > 0 && r.h > 0);
}

static inline bool rect_contains(rect r, point p) {
    return p.x >= r.x && p.x < rect_right(r) && p.y >= r.y && p.y < rect_bottom(r);
}

static inline rect rect_inset(rect r, float dx, float dy) {
    return (rect){r.x + dx, r.y + dy, r.w - 2 * dx, r.h - 2 * dy};
}

static inline rect rect_intersect(rect a, rect b) {
    float x = fmaxf(a.x, b.x);
    float y = fmaxf(a.y, b.y);
    return (rect){x, y, fmaxf(0, fminf(rect_right(a), rect_right(b)) - x),
                  fmaxf(0, fminf(rect_bottom(a), rect_bottom(b)) - y)};
}

// Scaled, and then moved.
static inline rect rect_place(rect r, point offset, float scale) {
    return (rect){r.x * scale + offset.x, r.y * scale + offset.y, r.w * scale, r.h * scale};
}

// Layout by cutting: each takes a strip off one side of `*r`, and returns it.
static inline rect rect_cut_top(rect *r, float height) {
    height = clamp(height, 0, r->h);
    *r = (rect){r->x, r->y + height, r->w, r->h - height};
    return (rect){r->x, r->y - height, r->w, height};
}

static inline rect rect_cut_bottom(rect *r, float height) {
    height = clamp(height, 0, r->h);
    r->h -= height;
    return (rect){r->x, rect_bottom(*r), r->w, height};
}

static inline rect rect_cut_left(rect *r, float width) {
    width = clamp(width, 0, r->w);
    *r = (rect){r->x + width, r->y, r->w - width, r->h};
    return (rect){r->x - width, r->y, width, r->h};
}

static inline rect rect_cut_right(rect *r, float width) {
    width = clamp(width, 0, r->w);
    r->w -= width;
    return (rect){rect_right(*r), r->y, width, r->h};
}

// The strip of that height through the middle of `r`.
static inline rect rect_middle(rect r, float height) {
    return (rect){r.x, r.y + (r.h - height) / 2, r.w, height};
}

static inline color color_fade(color c, float opacity) {
    c.a = (uint8_t)((float)c.a * clamp(opacity, 0, 1) + 0.5F);
    return c;
}

// `share` of `top` over `bottom`, as one opaque colour.
static inline color color_mix(color bottom, color top, float share) {
    float t = clamp(share, 0, 1);
    return (color){(uint8_t)((float)bottom.r + (float)(top.r - bottom.r) * t + 0.5F),
                   (uint8_t)((float)bottom.g + (float)(top.g - bottom.g) * t + 0.5F),
                   (uint8_t)((float)bottom.b + (float)(top.b - bottom.b) * t + 0.5F), 0xff};
}

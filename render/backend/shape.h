// Where a list's items fall on the pixels. Both back ends ask here, so that their pictures agree.
// Every box, outline and line becomes one shape: a rounded box, perhaps hollow, perhaps turned.
//
// Tops, bottoms and baselines move to whole pixels. Sides do so only if they lie on whole logical
// units: a layout stays crisp at any scale, and what slides sideways does so smoothly. Nothing is
// thinner than a pixel. A bitmap always lies on whole pixels.
#pragma once

#include "render/draw/list.h"

typedef struct {
    int width, height;
} pixel_size;

typedef struct {
    double x, y;
} pixel_point;

// Right and bottom are just outside.
typedef struct {
    int left, top, right, bottom;
} pixel_rect;

static inline int pixel_min(int a, int b) {
    return a < b ? a : b;
}

static inline int pixel_max(int a, int b) {
    return a > b ? a : b;
}

static inline bool pixel_rect_is_empty(pixel_rect r) {
    return r.left >= r.right || r.top >= r.bottom;
}

static inline pixel_rect pixel_rect_intersect(pixel_rect a, pixel_rect b) {
    return (pixel_rect){pixel_max(a.left, b.left), pixel_max(a.top, b.top),
                        pixel_min(a.right, b.right), pixel_min(a.bottom, b.bottom)};
}

// The pixel that holds a coordinate, or one far off the picture on the same side.
static inline int pixel_at(double coordinate) {
    enum { FAR = 1 << 24 };
    if (coordinate >= FAR) {
        return FAR;
    }
    return coordinate > -FAR ? (int)(coordinate + FAR) - FAR : -FAR;
}

static inline pixel_rect pixels_around(double x, double y, double reach_x, double reach_y) {
    return (pixel_rect){pixel_at(x - reach_x), pixel_at(y - reach_y), -pixel_at(-x - reach_x),
                        -pixel_at(-y - reach_y)};
}

// In pixels.
typedef struct {
    double x, y; // the centre; for text, where the baseline starts
    double half_width, half_height;
    double radius;
    double stroke; // 0 if it is solid
    double angle;
    double em; // of text
    pixel_rect clip;
    pixel_rect bounds; // inside the clip; empty if nothing can be seen
} shape;

// The largest at which the whole list fits.
double shape_scale(const draw_list *list, pixel_size size);
shape shape_place(const draw_item *item, double scale, pixel_size size);

// Where a polygon's point falls, given the shape of its area.
pixel_point shape_point(const shape *box, point fraction);

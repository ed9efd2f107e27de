// Puts one shape, bitmap or line of text on pixels. What a pixel gets depends only on where it is,
// never on the `area` it was painted with, so a picture can be painted in any pieces.
#pragma once

#include "render/backend/fonts.h"
#include "render/backend/shape.h"

// A part of a picture in premultiplied ARGB.
typedef struct {
    uint32_t *pixels; // of the whole picture
    int stride;       // in pixels
    pixel_rect area;
} raster_target;

static inline uint32_t *raster_row(raster_target target, int y) {
    return target.pixels + (ptrdiff_t)y * target.stride;
}

void raster_clear(raster_target target, color color);
void raster_shape(raster_target target, const shape *shape, color color);
void raster_polygon(raster_target target, const shape *box, const point *points, size_t count,
                    color color);
void raster_bitmap(raster_target target, const shape *box, const bitmap *bitmap, uint8_t opacity);
void raster_text(raster_target target, const shape *text, color color, fonts *fonts,
                 const text_line *line);

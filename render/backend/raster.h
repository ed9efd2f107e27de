// Puts one shape or one line of text on pixels. What a pixel gets depends only on where it is,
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

void raster_clear(raster_target target, color color);
void raster_shape(raster_target target, const shape *shape, color color);
void raster_text(raster_target target, const shape *shape, color color, text_pen pen);

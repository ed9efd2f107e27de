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
} paint_target;

void paint_clear(paint_target target, color color);
void paint_shape(paint_target target, const shape *shape, color color);
void paint_text(paint_target target, const shape *shape, color color, text_pen pen);

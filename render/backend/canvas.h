// Draws display lists into pixels, in software: the window, PNG and video all show these.
// It keeps the picture, and paints again only the tiles whose items differ from the last list's.
#pragma once

#include "render/backend/fonts.h"
#include "render/backend/shape.h"

typedef struct canvas canvas;

// Valid until the next canvas_draw().
typedef struct {
    const uint32_t *pixels; // SDL_PIXELFORMAT_ARGB8888, premultiplied, rows with no padding
    pixel_size size;
    const pixel_rect *changed; // these do not overlap; the whole picture after a change of size
    size_t changed_count;
} canvas_frame;

// The fonts must outlive it, and belong to the thread that draws.
canvas *canvas_create(fonts *fonts);
void canvas_destroy(canvas *canvas);

// Scales the list to fit the size, which must be at least 1x1.
canvas_frame canvas_draw(canvas *canvas, const draw_list *list, pixel_size size);

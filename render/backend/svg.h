// Writes a display list as SVG with real text, on the same pixel grid as the canvas.
#pragma once

#include <stdio.h>

#include "render/backend/fonts.h"
#include "render/backend/shape.h"

void svg_write(FILE *file, const draw_list *list, pixel_size size, fonts *fonts);

// Says where a bitmap is to be found, for a caller that keeps them elsewhere.
typedef struct {
    void (*write_address)(void *context, FILE *file, const bitmap *bitmap);
    void *context;
} svg_linker;

// Only what is inside <svg>, each element on a line. Text has the class `face0` and so on, by its
// font_face, for the caller to style.
void svg_write_elements(FILE *file, const draw_list *list, pixel_size size, fonts *fonts,
                        const svg_linker *linker);

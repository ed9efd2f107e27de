// Writes a display list as SVG with real text, on the same pixel grid as the canvas.
#pragma once

#include <stdio.h>

#include "render/backend/fonts.h"
#include "render/backend/shape.h"

void svg_write(FILE *file, const draw_list *list, pixel_size size, fonts *fonts);

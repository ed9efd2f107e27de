// Writes a display list as a picture: SVG if the name ends in .svg, PNG if it ends in .png or has
// no extension. Errors are as in output.h.
#pragma once

#include "app/export/output.h"
#include "render/backend/canvas.h"

enum { IMAGE_LONGEST_SIDE = 8192 };

// The name, the size and the path: call it before any work is done. The path may be a pattern.
char *image_check(const char *path, pixel_size size);
// Only the name and the size, or only the size.
char *image_check_format(const char *path, pixel_size size);
char *image_check_size(const char *path, pixel_size size);

char *image_save(const char *path, const draw_list *list, pixel_size size, fonts *fonts);
// The same into an open output, which the caller then commits or discards.
char *image_write(output *output, const draw_list *list, pixel_size size, fonts *fonts);

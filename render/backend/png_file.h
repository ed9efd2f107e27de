// Writes pixels as a PNG file.
#pragma once

#include <stdio.h>

#include "render/backend/shape.h"

// The pixels are premultiplied ARGB, in rows with no padding. False if libpng fails; a failed write
// is left for the caller to find with ferror().
bool png_file_write(FILE *file, const uint32_t *pixels, pixel_size size, bool with_alpha);

// To red, green, blue and perhaps alpha, not premultiplied.
void pixels_to_bytes(const uint32_t *pixels, size_t count, bool with_alpha, uint8_t *bytes);

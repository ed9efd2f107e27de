// Reads and writes JPEG, as browsers send their pictures and traces keep their screenshots. Any
// thread.
#pragma once

#include <stdio.h>

#include "render/draw/bitmap.h"

// With a `least_height` above 0, it may be halved up to three times while it stays that high, which
// is much quicker. NULL if it is damaged, or has more pixels than an 8K screen.
bitmap *jpeg_decode(const void *bytes, size_t length, int least_height);
// Its alpha is ignored. A failed write is left for the caller to find with ferror().
void jpeg_write(FILE *file, const bitmap *bitmap, int quality);

// The pictures of slides.
#pragma once

#include "render/draw/bitmap.h"

// A PNG or JPEG file. NULL, with `*error` for the caller to free, if it cannot be read.
bitmap *picture_load(const char *path, char **error);

// The pictures of slides.
#pragma once

#include "app/base/loaded_file.h"

// Makes a bitmap of a PNG or JPEG file.
extern const file_loader picture_loader;

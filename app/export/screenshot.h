// Saves a picture of the live window in the background. The result comes from saver_poll().
#pragma once

#include "app/export/saver.h"
#include "render/backend/shape.h"

// Copies the list. With a NULL path the file is looplab-001.png, or the next such name that is
// free; a path with `%d` is numbered in the same way. False if the saver has too many jobs.
bool screenshot_take(saver *saver, const char *path, const draw_list *list, pixel_size size);

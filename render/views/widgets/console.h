// A page's console: its last lines, wrapped.
#pragma once

#include "loop/record.h"
#include "render/views/widgets/paint.h"

// Shows the end of `lines`, and sets off those from `fresh` on.
void paint_console(painter *p, rect area, float size, const ll_log_line *lines, size_t count,
                   size_t fresh);

// JavaScript, coloured.
#pragma once

#include "render/syntax/highlight.h"
#include "render/views/widgets/paint.h"

// A line without its newline. `kinds` are its part of what syntax_highlight() gave.
void paint_code_line(painter *p, rect row, float size, const char *line, const uint8_t *kinds,
                     size_t length);
// From the top, as many lines as fit. Takes them off `*area`.
void paint_code(painter *p, rect *area, float size, float line_height, const char *code);

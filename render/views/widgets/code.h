// JavaScript, coloured. It reads tokens only, which is all that colour needs.
#pragma once

#include "render/views/widgets/paint.h"

// What a line begins inside of.
typedef enum { CODE_PLAIN, CODE_COMMENT, CODE_TEMPLATE } code_state;

// The state after a line, for skipping those that are out of view.
code_state code_skip_line(const char *line, size_t length, code_state state);
// Draws a line without its newline, and returns the state after it.
code_state paint_code_line(painter *p, rect row, float size, const char *line, size_t length,
                           code_state state);
// From the top, as many lines as fit. Takes them off `*area`.
void paint_code(painter *p, rect *area, float size, float line_height, const char *code);

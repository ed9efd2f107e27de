// What functions are called on screen.
#pragma once

#include "loop/calls.h"
#include "render/views/widgets/label.h"

// Its name, or its place if it has none.
label function_label(const ll_function *function);
// "app.js:12"; empty if it has no file.
label function_place(const ll_function *function);
// With no control characters: a name from a trace must not steer the terminal.
label label_printable(const char *text);

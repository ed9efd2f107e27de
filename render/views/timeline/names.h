// What functions are called on screen.
#pragma once

#include "loop/calls.h"
#include "render/views/widgets/label.h"

// Its name, or its place if it has none.
label function_label(const ll_function *function);
// "app.js:12"; empty if it has no file.
label function_place(const ll_function *function);
// The start of a nameless function's text, on one line.
label label_of_code(const char *text, size_t length);
// Only what that does: "log('a')" for "() => { log('a'); }". Any other name stays as it is.
label code_without_opening(const char *code);
// "save({…}, […], 7)" for a call whose arguments are spelt out.
label call_in_outline(const char *call);
// A shorter way to say the same, or the same again if there is none: "crypto.pbkdf2" becomes
// "pbkdf2", "busy(250)" becomes "busy", and "microtasks" becomes "micro".
label label_shortened(const char *name);
// With no control characters: a name from a trace must not steer the terminal.
label label_printable(const char *text);

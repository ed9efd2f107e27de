// What SDL leaves undone on X11. Under any other video driver, these add nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Calls `body`, and returns true. If the X server or the window goes away meanwhile, Xlib would end
// the process. Then this abandons the call and returns false, and SDL must not be used again.
bool x11_call_guarded(void (*body)(void *context), void *context);

// The clipboard's text, which the caller frees. Its owner sends a long one in pieces, which SDL 2
// takes for none. It is cut short soon after `at_most` bytes. NULL leaves the job to SDL.
char *x11_clipboard_text(size_t at_most);

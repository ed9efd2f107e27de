// What a key press means, whatever the keyboard's layout. What the key types comes first, so AltGr
// and shifted digits work as they are printed. Where that is no action, a key of the digit row, or
// one with a letter of another alphabet, stands for the key that a US keyboard has there.
#pragma once

#include <SDL.h>

#include "render/views/widgets/label.h"

enum { KEYSTROKE_NAMES = 4 };

typedef struct {
    label names[KEYSTROKE_NAMES]; // to look for among the actions' keys, best first
    size_t name_count;
    const char *editing_key; // its name for the page, if it edits a text field and types nothing
    bool is_for_field;       // a text field that has the focus takes it
} keystroke;

// `text` is what the press types, or "". `alt_types` is for macOS, where Option serves as AltGr.
keystroke keys_translate(const SDL_Keysym *key, const char *text, bool alt_types);

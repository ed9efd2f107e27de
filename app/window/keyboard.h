// Hands each key to the editor, to an action, or to the page.
#pragma once

#include <SDL.h>

#include "app/session/session.h"

// Zero it to start, but for `session`.
typedef struct {
    session *session;
    SDL_Keysym key; // the last that went down; zero once one is up
    bool key_repeats;
    bool key_is_used; // so the text that it types is not used as well
    ll_time typed_at; // in wall time: when the page's text field last got a character
    label held_back;  // a letter that may be a clicker's key, or the start of a word
    char down_in_page[SDL_NUM_SCANCODES][sizeof((page_input){0}.key)]; // of a real page
    char *pasted_script; // for the caller to open, and free
} keyboard;

// Takes SDL's key and text events.
void keyboard_handle(keyboard *self, const SDL_Event *event);
// Before each frame. Returns whether it did something.
bool keyboard_poll(keyboard *self);

// SDL's modifiers as MODIFIER_SHIFT and the rest.
unsigned keyboard_modifiers(unsigned held);

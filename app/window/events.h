// Turns SDL's events into actions, and into input for the page.
#pragma once

#include "app/base/strbuf.h"
#include "app/session/session.h"
#include "app/window/screen.h"

// Zero what is not named to start.
typedef struct {
    session *session;
    screen *screen;
    ll_time first_text_at; // in play time: when code was first pasted or dropped, or LL_NEVER

    bool key_acted; // so the text that the same press types is not used as well
    bool key_repeats;
    ll_time typed_at;    // in wall time: when the text field last got a character
    label held_back;     // a letter that may be a clicker's key, or the start of a word
    strbuf dropped_text; // so far
} event_reader;

void events_handle(event_reader *reader, const SDL_Event *event);
// Before each frame. Returns whether it did something.
bool events_poll(event_reader *reader);
void events_free(event_reader *reader);

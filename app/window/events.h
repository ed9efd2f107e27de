// Turns SDL's events into actions, and into input for the page.
#pragma once

#include "app/session/session.h"
#include "app/window/screen.h"

typedef struct {
    session *session;
    screen *screen;
    bool key_acted; // so the text that the same press types is not used as well
    bool key_repeats;
    ll_time first_text_at; // in play time: when code was first pasted or dropped, or LL_NEVER
} event_reader;

void events_handle(event_reader *reader, const SDL_Event *event);

// Turns SDL's events into actions, and into input for the page.
#pragma once

#include "app/session/session.h"
#include "app/window/screen.h"

typedef struct {
    session *session;
    screen *screen;
    bool key_acted; // so the text that the same press types is not used as well
    bool key_repeats;
} event_reader;

void events_handle(event_reader *reader, const SDL_Event *event);

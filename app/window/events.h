// Turns SDL's events into actions, and into input for the page.
#pragma once

#include "app/base/strbuf.h"
#include "app/window/keyboard.h"
#include "app/window/screen.h"

typedef struct {
    session *session;
    screen *screen;
    keyboard keyboard;
    ll_time first_text_at; // in play time: when code was first pasted or dropped, or LL_NEVER
    strbuf dropped_text;   // so far
} event_reader;

void events_init(event_reader *reader, session *session, screen *screen);
void events_free(event_reader *reader);
void events_handle(event_reader *reader, const SDL_Event *event);

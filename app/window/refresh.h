// Keeps in step with the display that the window is on, which changes when a speaker drags it from
// a laptop to a projector.
#pragma once

#include "app/session/session.h"
#include "app/window/pacer.h"
#include "app/window/screen.h"

typedef struct {
    bool sets_page_rate; // no --hz was given
    int rate;            // the display's, or 0
    ll_time interval;    // of that, or a guess
    pacer pacer;
} refresh;

// Before the session is made. Connects the screen, and may choose the page's rate.
void refresh_start(refresh *refresh, screen *screen, session_setup *setup);
// Before each frame.
void refresh_follow(refresh *refresh, screen *screen, session *session);
// Takes the wall time at which a present began that has just returned.
void refresh_note_present(refresh *refresh, session *session, ll_time began);

// The speaker's own window, which is open while the session shows notes.
#pragma once

#include "app/session/session.h"
#include "app/window/screen.h"

// Zero it to start.
typedef struct {
    screen screen; // once made, it is only hidden
    bool is_shown;
    canvas *canvas;
    draw_list list;
    ll_time drawn; // in wall time
} notes_window;

// After each frame. With `at_once`, something has just happened that it may have to show.
void notes_follow(notes_window *self, session *session, const screen *main, bool at_once);
// Returns whether the event was this window's. Keys are left to the main one.
bool notes_handle(notes_window *self, session *session, const SDL_Event *event);
void notes_close(notes_window *self, bool display_is_lost);

#include "app/window/notes.h"

#include <stdlib.h>

// Often enough for its clock.
#define REDRAW_INTERVAL (250 * LL_MS)

static const pixel_size SIZE = {960, 540};

// The main window is for the projector.
static int other_display(const screen *main) {
    int count = SDL_GetNumVideoDisplays();
    int taken = SDL_GetWindowDisplayIndex(main->window);
    return count > 1 && taken >= 0 ? (taken + 1) % count : 0;
}

static void show(notes_window *self, session *session, const screen *main) {
    if (self->screen.window) {
        SDL_ShowWindow(self->screen.window);
        return;
    }
    char *error = screen_create_window(&self->screen, "Notes: looplab", SIZE, other_display(main));
    if (error) {
        session_complain(session, "%s", error);
        session_window(session)->shows_notes = false;
        free(error);
        return;
    }
    screen_connect(&self->screen, false);
    self->canvas = canvas_create(session_fonts(session));
}

void notes_follow(notes_window *self, session *session, const screen *main, bool at_once) {
    if (session_window(session)->shows_notes && !self->is_shown) {
        show(self, session, main);
    } else if (!session_window(session)->shows_notes && self->is_shown) {
        SDL_HideWindow(self->screen.window);
    }
    self->is_shown = session_window(session)->shows_notes;
    if (self->is_shown && (at_once || ll_wall_now() - self->drawn > REDRAW_INTERVAL)) {
        pixel_size pixels = screen_pixels(&self->screen);
        session_draw_notes(session, &self->list,
                           (extent){(float)pixels.width, (float)pixels.height});
        canvas_frame frame = canvas_draw(self->canvas, &self->list, pixels);
        screen_present(&self->screen, &frame);
        self->drawn = ll_wall_now();
    }
}

bool notes_handle(notes_window *self, session *session, const SDL_Event *event) {
    bool is_mouse = event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEWHEEL;
    // All of these have the window's id in the same place.
    if (!self->screen.window || !(is_mouse || event->type == SDL_WINDOWEVENT) ||
        event->window.windowID != SDL_GetWindowID(self->screen.window)) {
        return false;
    }
    if (!is_mouse) {
        session_window(session)->shows_notes &= event->window.event != SDL_WINDOWEVENT_CLOSE;
        self->screen.needs_everything = true;
        self->drawn = 0;
    }
    return true;
}

void notes_close(notes_window *self, bool display_is_lost) {
    if (self->screen.window) {
        self->screen.is_lost = display_is_lost;
        screen_hide(&self->screen);
        canvas_destroy(self->canvas);
        draw_list_free(&self->list);
    }
}

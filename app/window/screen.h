// The SDL window, and the way that a canvas's pixels get into it.
#pragma once

#include <SDL.h>

#include "render/backend/canvas.h"

typedef struct screen {
    SDL_Window *window;
    SDL_Renderer *renderer; // NULL where the pixels go straight to the window's surface
    SDL_Texture *texture;
    pixel_size texture_size;
    bool needs_everything; // what the window shows has been lost
    SDL_Rect caret;        // as the input method knows it
    bool wants_vsync;
    bool is_lost; // the display has gone, and only screen_close() may be called
} screen;

// Returns NULL, or why there can be no window, which the caller frees.
char *screen_open(screen *screen, pixel_size size);
// Another window, after screen_open(). It ends with screen_hide().
char *screen_create_window(screen *screen, const char *title, pixel_size size, int display);
void screen_hide(screen *screen);
// Calls `body`, which may use SDL. If the display goes away, the call ends there.
void screen_use(screen *screen, void (*body)(void *context), void *context);
// Once in a process.
void screen_close(screen *screen);

// Of the display that the window is on; 0 if it does not say.
int screen_refresh_rate(const screen *screen);
// Chooses how to present, and shows the window.
void screen_connect(screen *screen, bool wants_vsync);
// Replaces the renderer, if there is one: after it was lost, or to change whether it waits.
void screen_reconnect(screen *screen, bool wants_vsync);
// More than its size in points, on a HiDPI display.
pixel_size screen_pixels(screen *screen);
extent screen_points(const screen *screen);
void screen_present(screen *screen, const canvas_frame *frame);
void screen_set_full(screen *screen, bool full);
// Beside the caret, which is in the units of a picture of that size.
void screen_place_input_method(screen *screen, rect caret, extent picture);

// Ctrl-C ends the process at once, unless it is held. Returns whether one is waiting.
bool screen_hold_interrupt(bool holds);
void screen_release_interrupt(void);

#include "app/window/screen.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "app/window/x11.h"
#include "loop/memory.h"

static const pixel_size SMALLEST = {480, 270};

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static void set_hints(void) {
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    // The click that focuses is a click too.
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // The speaker's notes are on another screen.
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // Text input stays on, since only it tells what a key types. A held key must then repeat, and
    // not open macOS's menu of accents.
    SDL_SetHint("SDL_MAC_PRESS_AND_HOLD", "0");
    // Or what an input method is composing comes in pieces of 31 bytes.
    SDL_SetHint("SDL_IME_SUPPORT_EXTENDED_TEXT", "1");
    // sdl2-compat turns this on as it starts, and sizes are then in pixels instead of points.
    const char *in_pixels = "SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY";
    if (!getenv(in_pixels)) {
        SDL_SetHintWithPriority(in_pixels, "0", SDL_HINT_OVERRIDE);
    }
}

static void on_hang_up(int number) {
    (void)number;
    raise(SIGTERM);
}

// Ctrl-C abandons the run and its outputs. SIGTERM, which SDL takes, closes the window, and so does
// the loss of the terminal.
static void set_signals(void) {
    signal(SIGINT, SIG_DFL);
    if (signal(SIGHUP, on_hang_up) == SIG_IGN) {
        signal(SIGHUP, SIG_IGN);
    }
}

static volatile sig_atomic_t is_interrupted;

static void on_interrupt(int number) {
    is_interrupted = true;
    signal(number, SIG_DFL); // a second one does not wait
}

bool screen_hold_interrupt(bool holds) {
    static bool is_held;
    if (holds != is_held) {
        is_held = holds;
        signal(SIGINT, holds ? on_interrupt : SIG_DFL);
    }
    return is_interrupted;
}

void screen_release_interrupt(void) {
    if (screen_hold_interrupt(false)) {
        raise(SIGINT);
    }
}

char *screen_create_window(screen *screen, const char *title, pixel_size size, int display) {
    int middle = (int)SDL_WINDOWPOS_CENTERED_DISPLAY((unsigned)display);
    screen->window =
        SDL_CreateWindow(title, middle, middle, size.width, size.height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!screen->window) {
        return ll_format("cannot open a window: %s", SDL_GetError());
    }
    SDL_SetWindowMinimumSize(screen->window, SMALLEST.width, SMALLEST.height);
    return NULL;
}

char *screen_open(screen *screen, pixel_size size) {
    *screen = (struct screen){0};
    set_hints();
    // With no display, SDL falls back on a driver whose windows nobody can see.
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        (!getenv("SDL_VIDEODRIVER") && (driver_is("offscreen") || driver_is("dummy")))) {
        SDL_Quit();
        return ll_strdup("there is no display for a window; \"looplab run\" needs none");
    }
    set_signals();
    char *error = screen_create_window(screen, "looplab", size, 0);
    if (error) {
        SDL_Quit();
    }
    return error;
}

static void disconnect(screen *screen) {
    if (screen->renderer) {
        SDL_DestroyRenderer(screen->renderer); // and its texture
    }
    screen->renderer = NULL;
    screen->texture = NULL;
    screen->needs_everything = true;
}

// The window lasts until the process ends. SDL wakes itself through a second connection to an X
// server, and if the window is destroyed before that message arrives, Xlib ends the program.
static void hide(void *context) {
    screen *screen = context;
    disconnect(screen);
    SDL_HideWindow(screen->window);
}

void screen_use(screen *screen, void (*body)(void *context), void *context) {
    screen->is_lost = screen->is_lost || !x11_call_guarded(body, context);
}

void screen_hide(screen *screen) {
    screen_use(screen, hide, screen);
}

void screen_close(screen *screen) {
    screen_hide(screen);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
}

int screen_refresh_rate(const screen *screen) {
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(screen->window);
    return display >= 0 && SDL_GetCurrentDisplayMode(display, &mode) == 0 ? mode.refresh_rate : 0;
}

// Mesa draws OpenGL in software where there is no GPU, as in most virtual machines.
static bool draws_in_software(SDL_Renderer *renderer) {
    enum { GL_RENDERER_NAME = 0x1f01 };
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(renderer, &info) != 0 || strncmp(info.name, "opengl", 6) != 0) {
        return false;
    }
    const char *(*get_string)(unsigned) = SDL_GL_GetProcAddress("glGetString");
    const char *name = get_string ? get_string(GL_RENDERER_NAME) : NULL;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

static void create_renderer(screen *screen) {
    screen->renderer =
        SDL_CreateRenderer(screen->window, -1, screen->wants_vsync ? SDL_RENDERER_PRESENTVSYNC : 0);
}

void screen_connect(screen *screen, bool wants_vsync) {
    screen->wants_vsync = wants_vsync;
    // An X server takes the changed rectangles far more cheaply than OpenGL in software draws them.
    // One that knows no refresh rate, such as Xvfb or VNC, has no GPU to ask about.
    bool may_use_surface = driver_is("x11") && !SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    if (!may_use_surface || screen_refresh_rate(screen) > 0) {
        create_renderer(screen);
    }
    if (may_use_surface && (!screen->renderer || draws_in_software(screen->renderer))) {
        disconnect(screen);
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    screen->needs_everything = true;
    SDL_ShowWindow(screen->window);
}

void screen_reconnect(screen *screen, bool wants_vsync) {
    screen->wants_vsync = wants_vsync;
    if (screen->renderer) {
        disconnect(screen);
        create_renderer(screen);
    }
}

extent screen_points(const screen *screen) {
    int width = 0;
    int height = 0;
    SDL_GetWindowSize(screen->window, &width, &height);
    return (extent){(float)pixel_max(width, 1), (float)pixel_max(height, 1)};
}

pixel_size screen_pixels(screen *screen) {
    pixel_size size = {0, 0};
    const SDL_Surface *surface = screen->renderer ? NULL : SDL_GetWindowSurface(screen->window);
    if (surface) {
        size = (pixel_size){surface->w, surface->h};
    } else if (screen->renderer) {
        SDL_GetRendererOutputSize(screen->renderer, &size.width, &size.height);
    }
    return (pixel_size){pixel_max(size.width, 1), pixel_max(size.height, 1)};
}

static SDL_Rect *changed_rects(const screen *screen, const canvas_frame *frame, int *count) {
    const pixel_rect whole = {0, 0, frame->size.width, frame->size.height};
    *count = screen->needs_everything ? 1 : (int)frame->changed_count;
    SDL_Rect *rects = ll_alloc((size_t)*count, sizeof *rects);
    for (int i = 0; i < *count; i++) {
        pixel_rect r = screen->needs_everything ? whole : frame->changed[i];
        rects[i] = (SDL_Rect){r.left, r.top, r.right - r.left, r.bottom - r.top};
    }
    return rects;
}

static const uint32_t *corner_of(const canvas_frame *frame, const SDL_Rect *r) {
    return frame->pixels + (size_t)r->y * (size_t)frame->size.width + (size_t)r->x;
}

static bool present_on_surface(screen *screen, const canvas_frame *frame, const SDL_Rect *rects,
                               int count) {
    SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    if (!surface || surface->w != frame->size.width || surface->h != frame->size.height) {
        return false;
    }
    // The picture is opaque, so its alpha can be left out, and the usual surface needs only a copy.
    // SDL_ConvertPixels() is no use for a part of it: SDL 3's copies whole rows, and overruns.
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormatFrom(
        (void *)frame->pixels, surface->w, surface->h, 32, surface->w * 4, SDL_PIXELFORMAT_RGB888);
    for (const SDL_Rect *r = rects; r < rects + count; r++) {
        SDL_Rect target = *r;
        SDL_BlitSurface(picture, r, surface, &target);
    }
    SDL_FreeSurface(picture);
    return count == 0 || SDL_UpdateWindowSurfaceRects(screen->window, rects, count) == 0;
}

static bool present_on_texture(screen *screen, const canvas_frame *frame, const SDL_Rect *rects,
                               int count) {
    bool sent = screen->texture != NULL;
    for (const SDL_Rect *r = rects; r < rects + count && sent; r++) {
        sent =
            SDL_UpdateTexture(screen->texture, r, corner_of(frame, r), frame->size.width * 4) == 0;
    }
    sent = sent && SDL_RenderCopy(screen->renderer, screen->texture, NULL, NULL) == 0;
    SDL_RenderPresent(screen->renderer);
    return sent;
}

static void fit_texture(screen *screen, pixel_size size) {
    if (screen->texture && size.width == screen->texture_size.width &&
        size.height == screen->texture_size.height) {
        return;
    }
    if (screen->texture) {
        SDL_DestroyTexture(screen->texture);
    }
    screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_ARGB8888,
                                        SDL_TEXTUREACCESS_STREAMING, size.width, size.height);
    screen->texture_size = size;
    screen->needs_everything = true;
}

void screen_present(screen *screen, const canvas_frame *frame) {
    assert(!screen->is_lost);
    if (screen->renderer) {
        fit_texture(screen, frame->size);
    }
    int count = 0;
    SDL_Rect *rects = changed_rects(screen, frame, &count);
    bool shown = screen->renderer ? present_on_texture(screen, frame, rects, count)
                                  : present_on_surface(screen, frame, rects, count);
    free(rects);
    screen->needs_everything = !shown;
    if (!shown) {
        screen_reconnect(screen, screen->wants_vsync);
    }
}

void screen_set_full(screen *screen, bool full) {
    SDL_SetWindowFullscreen(screen->window, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void screen_place_input_method(screen *screen, rect caret, extent picture) {
    float scale = screen_points(screen).w / picture.w;
    SDL_Rect place = {(int)(caret.x * scale), (int)(caret.y * scale), 1, (int)(caret.h * scale)};
    if (!rect_is_empty(caret) && !SDL_RectEquals(&place, &screen->caret)) {
        screen->caret = place;
        SDL_SetTextInputRect(&place);
    }
}

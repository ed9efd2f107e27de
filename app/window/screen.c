#include "app/window/screen.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static const pixel_size SMALLEST = {480, 270};

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

char *screen_open(screen *screen, pixel_size size) {
    *screen = (struct screen){0};
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); // the click that focuses is a click too
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS,
                "0"); // the speaker's notes are on another screen
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // With no display, SDL falls back on a driver whose windows nobody can see.
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        (!getenv("SDL_VIDEODRIVER") && (driver_is("offscreen") || driver_is("dummy")))) {
        SDL_Quit();
        return ll_strdup("there is no display for a window; \"looplab run\" needs none");
    }
    signal(SIGINT, SIG_DFL); // Ctrl-C abandons the run and its outputs; SIGTERM closes the window
    screen->window = SDL_CreateWindow(
        "looplab", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
        SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!screen->window) {
        char *error = ll_format("cannot open a window: %s", SDL_GetError());
        SDL_Quit();
        return error;
    }
    SDL_SetWindowMinimumSize(screen->window, SMALLEST.width, SMALLEST.height);
    return NULL;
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
void screen_close(screen *screen) {
    disconnect(screen);
    SDL_HideWindow(screen->window);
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
    bool may_send = driver_is("x11") && !SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    if (!may_send || screen_refresh_rate(screen) > 0) {
        create_renderer(screen);
    }
    if (may_send && (!screen->renderer || draws_in_software(screen->renderer))) {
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
    *count = screen->needs_everything ? 1 : (int)frame->changed_count;
    SDL_Rect *rects = ll_alloc((size_t)*count, sizeof *rects);
    for (int i = 0; i < *count; i++) {
        pixel_rect r = screen->needs_everything
                           ? (pixel_rect){0, 0, frame->size.width, frame->size.height}
                           : frame->changed[i];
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
    for (const SDL_Rect *r = rects; r < rects + count; r++) {
        uint8_t *target = (uint8_t *)surface->pixels + r->y * surface->pitch +
                          r->x * surface->format->BytesPerPixel;
        // The picture is opaque, so its alpha can be left out, and the usual surface needs only a
        // copy.
        SDL_ConvertPixels(r->w, r->h, SDL_PIXELFORMAT_RGB888, corner_of(frame, r),
                          frame->size.width * 4, surface->format->format, target, surface->pitch);
    }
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
    if (screen->renderer) {
        fit_texture(screen, frame->size);
    }
    int count = 0;
    SDL_Rect *rects = changed_rects(screen, frame, &count);
    bool shown =
        (screen->renderer ? present_on_texture : present_on_surface)(screen, frame, rects, count);
    free(rects);
    screen->needs_everything = !shown;
    if (!shown) {
        screen_reconnect(screen, screen->wants_vsync);
    }
}

void screen_set_full(screen *screen, bool full) {
    SDL_SetWindowFullscreen(screen->window, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

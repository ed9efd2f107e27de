// SDL and Xlib, loaded at the first call. On Linux they bring some fifty libraries with them, and
// only the window uses them. The linker names a function that has no line.
#include <SDL.h>

#include "app/base/forward.h"

// clang-format off
#define LIBRARY "libSDL2-2.0.so.0"
FORWARD(int, SDL_ConvertPixels, (int width, int height, Uint32 src_format, const void *src,
        int src_pitch, Uint32 dst_format, void *dst, int dst_pitch), (width, height, src_format,
        src, src_pitch, dst_format, dst, dst_pitch))
FORWARD(SDL_Surface *, SDL_CreateRGBSurfaceWithFormatFrom, (void *pixels, int width, int height,
        int depth, int pitch, Uint32 format), (pixels, width, height, depth, pitch, format))
FORWARD(SDL_Renderer *, SDL_CreateRenderer, (SDL_Window *window, int index, Uint32 flags), (window,
        index, flags))
FORWARD(SDL_Texture *, SDL_CreateTexture, (SDL_Renderer *renderer, Uint32 format, int access, int w,
        int h), (renderer, format, access, w, h))
FORWARD(SDL_Window *, SDL_CreateWindow, (const char *title, int x, int y, int w, int h,
        Uint32 flags), (title, x, y, w, h, flags))
FORWARD_VOID(SDL_DestroyRenderer, (SDL_Renderer *renderer), (renderer))
FORWARD_VOID(SDL_DestroyTexture, (SDL_Texture *texture), (texture))
FORWARD_VOID(SDL_FreeSurface, (SDL_Surface *surface), (surface))
FORWARD(void *, SDL_GL_GetProcAddress, (const char *proc), (proc))
FORWARD(char *, SDL_GetClipboardText, (void), ())
FORWARD(int, SDL_GetCurrentDisplayMode, (int displayIndex, SDL_DisplayMode *mode), (displayIndex,
        mode))
FORWARD(const char *, SDL_GetCurrentVideoDriver, (void), ())
FORWARD(const char *, SDL_GetError, (void), ())
FORWARD(const char *, SDL_GetHint, (const char *name), (name))
FORWARD(SDL_Keymod, SDL_GetModState, (void), ())
FORWARD(int, SDL_GetNumVideoDisplays, (void), ())
FORWARD(int, SDL_GetRendererInfo, (SDL_Renderer *renderer, SDL_RendererInfo *info), (renderer,
        info))
FORWARD(int, SDL_GetRendererOutputSize, (SDL_Renderer *renderer, int *w, int *h), (renderer, w, h))
FORWARD(int, SDL_GetWindowDisplayIndex, (SDL_Window *window), (window))
FORWARD(Uint32, SDL_GetWindowFlags, (SDL_Window *window), (window))
FORWARD(Uint32, SDL_GetWindowID, (SDL_Window *window), (window))
FORWARD_VOID(SDL_GetWindowSize, (SDL_Window *window, int *w, int *h), (window, w, h))
FORWARD(SDL_Surface *, SDL_GetWindowSurface, (SDL_Window *window), (window))
FORWARD_VOID(SDL_HideWindow, (SDL_Window *window), (window))
FORWARD(int, SDL_Init, (Uint32 flags), (flags))
FORWARD(int, SDL_PeepEvents, (SDL_Event *events, int numevents, SDL_eventaction action,
        Uint32 minType, Uint32 maxType), (events, numevents, action, minType, maxType))
FORWARD(int, SDL_PollEvent, (SDL_Event *event), (event))
FORWARD_VOID(SDL_PumpEvents, (void), ())
FORWARD_VOID(SDL_Quit, (void), ())
FORWARD(int, SDL_RenderCopy, (SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
        const SDL_Rect *dstrect), (renderer, texture, srcrect, dstrect))
FORWARD_VOID(SDL_RenderPresent, (SDL_Renderer *renderer), (renderer))
FORWARD(int, SDL_SetClipboardText, (const char *text), (text))
FORWARD(SDL_bool, SDL_SetHint, (const char *name, const char *value), (name, value))
FORWARD(SDL_bool, SDL_SetHintWithPriority, (const char *name, const char *value,
        SDL_HintPriority priority), (name, value, priority))
FORWARD_VOID(SDL_SetTextInputRect, (const SDL_Rect *rect), (rect))
FORWARD(int, SDL_SetWindowFullscreen, (SDL_Window *window, Uint32 flags), (window, flags))
FORWARD_VOID(SDL_SetWindowMinimumSize, (SDL_Window *window, int min_w, int min_h), (window, min_w,
        min_h))
FORWARD_VOID(SDL_SetWindowTitle, (SDL_Window *window, const char *title), (window, title))
FORWARD_VOID(SDL_ShowWindow, (SDL_Window *window), (window))
FORWARD_VOID(SDL_StartTextInput, (void), ())
FORWARD(int, SDL_UpdateTexture, (SDL_Texture *texture, const SDL_Rect *rect, const void *pixels,
        int pitch), (texture, rect, pixels, pitch))
FORWARD(int, SDL_UpdateWindowSurfaceRects, (SDL_Window *window, const SDL_Rect *rects,
        int numrects), (window, rects, numrects))
FORWARD(int, SDL_UpperBlit, (SDL_Surface *src, const SDL_Rect *srcrect, SDL_Surface *dst,
        SDL_Rect *dstrect), (src, srcrect, dst, dstrect))
FORWARD(int, SDL_WaitEventTimeout, (SDL_Event *event, int timeout), (event, timeout))
FORWARD_VOID(SDL_free, (void *mem), (mem))
#undef LIBRARY

#ifdef LOOPLAB_X11
#include <X11/Xlib.h>

#define LIBRARY "libX11.so.6"
FORWARD(int, XCheckTypedEvent, (Display *display, int type, XEvent *event), (display, type, event))
FORWARD(int, XCloseDisplay, (Display *display), (display))
FORWARD(int, XConvertSelection, (Display *display, Atom selection, Atom target, Atom property,
        Window requestor, Time time), (display, selection, target, property, requestor, time))
FORWARD(Window, XCreateSimpleWindow, (Display *display, Window parent, int x, int y, unsigned w,
        unsigned h, unsigned border_width, unsigned long border, unsigned long background),
        (display, parent, x, y, w, h, border_width, border, background))
FORWARD(int, XFree, (void *data), (data))
FORWARD(int, XGetWindowProperty, (Display *display, Window window, Atom property, long offset,
        long length, Bool deletes, Atom wanted, Atom *type, int *format, unsigned long *count,
        unsigned long *left, unsigned char **bytes), (display, window, property, offset, length,
        deletes, wanted, type, format, count, left, bytes))
FORWARD(Atom, XInternAtom, (Display *display, const char *name, Bool only_if_exists), (display,
        name, only_if_exists))
FORWARD(Display *, XOpenDisplay, (const char *name), (name))
FORWARD(int, XSelectInput, (Display *display, Window window, long mask), (display, window, mask))
FORWARD(XErrorHandler, XSetErrorHandler, (XErrorHandler handler), (handler))
FORWARD(XIOErrorHandler, XSetIOErrorHandler, (XIOErrorHandler handler), (handler))
#endif
// clang-format on

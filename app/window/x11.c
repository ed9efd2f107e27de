#include "app/window/x11.h"

#ifdef LOOPLAB_X11

#include <SDL.h>
#include <X11/Xlib.h>
#include <assert.h>
#include <poll.h>
#include <setjmp.h>

#include "app/base/strbuf.h"
#include "loop/clock.h"
#include "loop/memory.h"

// For an owner of the clipboard that does not answer.
#define CLIPBOARD_TIMEOUT LL_SECOND

// Xlib's handlers take no context, and must not return.
static jmp_buf *guard;

static int on_lost_connection(Display *display) {
    (void)display;
    longjmp(*guard, 1);
}

static int on_error(Display *display, XErrorEvent *error) {
    (void)error;
    return on_lost_connection(display);
}

bool x11_call_guarded(void (*body)(void *context), void *context) {
    assert(!guard);
    XIOErrorHandler usual_io_handler = XSetIOErrorHandler(on_lost_connection);
    XErrorHandler usual_handler = XSetErrorHandler(on_error);
    jmp_buf start;
    guard = &start;
    volatile bool returned = false;
    if (setjmp(start) == 0) {
        body(context);
        returned = true;
    }
    guard = NULL;
    XSetErrorHandler(usual_handler);
    XSetIOErrorHandler(usual_io_handler);
    return returned;
}

// ---- The clipboard, by the ICCCM's sections 2.4 and 2.7.2

typedef struct {
    Display *display; // a connection of its own, so that SDL's events stay where they are
    Window window;
    Atom property;
    ll_time deadline;
} transfer;

static bool wait_for(const transfer *transfer, int type, XEvent *event) {
    while (!XCheckTypedEvent(transfer->display, type, event)) {
        if (ll_wall_now() > transfer->deadline) {
            return false;
        }
        SDL_PumpEvents(); // the owner may be this program
        struct pollfd server = {.fd = ConnectionNumber(transfer->display), .events = POLLIN};
        poll(&server, 1, 1);
    }
    return true;
}

// Appends the property's text and deletes it, which asks for the next piece. Returns its type.
static Atom take_property(const transfer *transfer, strbuf *text) {
    Atom type = None;
    int format = 0;
    unsigned long count = 0;
    unsigned long left = 0;
    unsigned char *bytes = NULL;
    XGetWindowProperty(transfer->display, transfer->window, transfer->property, 0, INT32_MAX / 4,
                       True, AnyPropertyType, &type, &format, &count, &left, &bytes);
    if (format == 8) {
        strbuf_append(text, (const char *)bytes, count);
    }
    XFree(bytes);
    return type;
}

// To the last piece, which is empty, since the owner may serve nobody else until then.
static bool take_pieces(transfer *transfer, strbuf *text, size_t at_most) {
    for (XEvent event; wait_for(transfer, PropertyNotify, &event);) {
        size_t before = text->length;
        if (event.xproperty.state != PropertyNewValue || take_property(transfer, text) == None) {
            continue;
        }
        if (text->length == before) {
            return true;
        }
        if (before > at_most) {
            strbuf_truncate(text, before);
        } else {
            transfer->deadline = ll_wall_now() + CLIPBOARD_TIMEOUT;
        }
    }
    return text->length > at_most;
}

char *x11_clipboard_text(size_t at_most) {
    Display *display = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        return NULL;
    }
    transfer transfer = {
        .display = display,
        .window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0),
        .property = XInternAtom(display, "LOOPLAB_PASTE", False),
        .deadline = ll_wall_now() + CLIPBOARD_TIMEOUT};
    XSelectInput(display, transfer.window, PropertyChangeMask);
    XConvertSelection(display, XInternAtom(display, "CLIPBOARD", False),
                      XInternAtom(display, "UTF8_STRING", False), transfer.property,
                      transfer.window, CurrentTime);
    XEvent event;
    bool answered = wait_for(&transfer, SelectionNotify, &event);
    bool refused = answered && event.xselection.property == None;
    strbuf text = {0};
    if (answered && take_property(&transfer, &text) == XInternAtom(display, "INCR", False) &&
        !take_pieces(&transfer, &text, at_most)) {
        strbuf_truncate(&text, 0); // half a script must not run
    }
    XCloseDisplay(display);
    char *whole = refused ? NULL : ll_strdup(strbuf_text(&text));
    strbuf_free(&text);
    return whole;
}

#else

bool x11_call_guarded(void (*body)(void *context), void *context) {
    body(context);
    return true;
}

char *x11_clipboard_text(size_t at_most) {
    (void)at_most;
    return NULL;
}

#endif

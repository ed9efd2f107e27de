// Drops text on an X window by the XDND protocol, as an editor does. Usage: drop WINDOW TEXT
#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>

static Display *display;

static Atom atom(const char *name) {
    return XInternAtom(display, name, False);
}

static void send_message(Window target, const char *type, const long data[5]) {
    XEvent event = {
        .xclient = {
            .type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
}

static void send_text(const XSelectionRequestEvent *request, const char *text) {
    XChangeProperty(display, request->requestor, request->property, request->target, 8,
                    PropModeReplace, (const unsigned char *)text, (int)strlen(text));
    XEvent answer = {.xselection = {.type = SelectionNotify,
                                    .requestor = request->requestor,
                                    .selection = request->selection,
                                    .target = request->target,
                                    .property = request->property,
                                    .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &answer);
}

int main(int count, char **arguments) {
    display = XOpenDisplay(NULL);
    if (!display || count != 3) {
        return 2;
    }
    Window target = strtoul(arguments[1], NULL, 10);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    const long from = (long)source;
    const long version = 5L << 24;
    send_message(target, "XdndEnter", (long[5]){from, version, (long)atom("text/plain")});
    send_message(target, "XdndPosition",
                 (long[5]){from, 0, 100 << 16 | 100, CurrentTime, (long)atom("XdndActionCopy")});
    for (XEvent event; XNextEvent(display, &event) == 0;) {
        Atom message = event.type == ClientMessage ? event.xclient.message_type : None;
        if (event.type == SelectionRequest) {
            send_text(&event.xselectionrequest, arguments[2]);
        } else if (message == atom("XdndStatus")) {
            send_message(target, "XdndDrop", (long[5]){from, 0, CurrentTime});
        } else if (message == atom("XdndFinished")) {
            break;
        }
    }
    XCloseDisplay(display);
    return 0;
}

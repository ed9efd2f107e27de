#include "app/window/events.h"

#include <stdlib.h>

#include "app/session/editing.h"

void events_init(event_reader *reader, session *session, screen *screen) {
    *reader = (event_reader){session, screen, {.session = session}, LL_NEVER};
}

static void open_text(event_reader *reader, const char *name, const char *text) {
    reader->first_text_at = ll_time_min(reader->first_text_at, session_play_time(reader->session));
    session_open_text(reader->session, name, text);
}

static void on_keyboard(event_reader *reader, const SDL_Event *event) {
    keyboard *keyboard = &reader->keyboard;
    keyboard_handle(keyboard, event);
    if (keyboard->pasted_script) {
        open_text(reader, "pasted.js", keyboard->pasted_script);
        free(keyboard->pasted_script);
        keyboard->pasted_script = NULL;
    }
}

static void move_pointer(event_reader *reader, int x, int y) {
    float scale = session_logical_size(reader->session).w / screen_points(reader->screen).w;
    session_window(reader->session)->pointer = (point){(float)x * scale, (float)y * scale};
}

static void send_pointer(session *session, pointer_event event, int clicks) {
    event.modifiers = keyboard_modifiers(SDL_GetModState());
    if (!editing_point(session, event, clicks)) {
        session_point(session, event);
    }
}

static void on_button(event_reader *reader, const SDL_MouseButtonEvent *event) {
    move_pointer(reader, event->x, event->y);
    if (event->button == SDL_BUTTON_LEFT) {
        bool is_press = event->state == SDL_PRESSED;
        send_pointer(reader->session,
                     (pointer_event){.kind = is_press ? POINTER_PRESS : POINTER_RELEASE},
                     event->clicks);
    }
}

static void on_window_event(event_reader *reader, const SDL_WindowEvent *event) {
    session *session = reader->session;
    if (event->event == SDL_WINDOWEVENT_LEAVE) {
        session_window(session)->pointer = NO_POINTER;
    }
    session_window(session)->quit |= event->event == SDL_WINDOWEVENT_CLOSE;
    session_window(session)->minimised =
        SDL_GetWindowFlags(reader->screen->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
    reader->screen->needs_everything |=
        event->event == SDL_WINDOWEVENT_EXPOSED || event->event == SDL_WINDOWEVENT_SIZE_CHANGED;
    session_sync(session);
}

static void on_drop(event_reader *reader, const SDL_DropEvent *event) {
    if (event->type == SDL_DROPFILE) {
        session_do(reader->session, "script", event->file);
    } else {
        strbuf_printf(&reader->dropped_text, "%s\n", event->file); // it comes a line at a time
    }
    SDL_free(event->file);
}

static void on_drop_complete(event_reader *reader) {
    if (reader->dropped_text.length > 0) {
        open_text(reader, "dropped.js", reader->dropped_text.data);
    }
    strbuf_truncate(&reader->dropped_text, 0);
}

void events_free(event_reader *reader) {
    strbuf_free(&reader->dropped_text);
}

void events_handle(event_reader *reader, const SDL_Event *event) {
    session *session = reader->session;
    switch (event->type) {
    case SDL_QUIT:
        session_window(session)->quit = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
    case SDL_TEXTEDITING:
#if SDL_VERSION_ATLEAST(2, 0, 22)
    case SDL_TEXTEDITING_EXT:
#endif
    case SDL_TEXTINPUT:
        on_keyboard(reader, event);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(reader, event->motion.x, event->motion.y);
        send_pointer(session, (pointer_event){.kind = POINTER_MOVE}, 0);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_button(reader, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        send_pointer(
            session,
            (pointer_event){.kind = POINTER_WHEEL, .wheel = clamp(event->wheel.preciseY, -5, 5)},
            0);
        break;
    case SDL_WINDOWEVENT:
        on_window_event(reader, &event->window);
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        on_drop(reader, &event->drop);
        break;
    case SDL_DROPCOMPLETE:
        on_drop_complete(reader);
        break;
    case SDL_RENDER_DEVICE_RESET:
        screen_reconnect(reader->screen, reader->screen->wants_vsync);
        break;
    default:
        break;
    }
}

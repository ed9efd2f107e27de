#include "app/window/events.h"

#include <ctype.h>

#include "loop/memory.h"

static const struct {
    const char *name;
    SDL_Keycode code;
    bool edits; // it goes to a text field that has the focus
} named_keys[] = {
    {"Escape", SDLK_ESCAPE, false}, {"Backspace", SDLK_BACKSPACE, true},
    {"Tab", SDLK_TAB, true},        {"Enter", SDLK_RETURN, true},
    {"Enter", SDLK_KP_ENTER, true}, {"Delete", SDLK_DELETE, true},
    {"ArrowLeft", SDLK_LEFT, true}, {"ArrowRight", SDLK_RIGHT, true},
    {"ArrowUp", SDLK_UP, true},     {"ArrowDown", SDLK_DOWN, true},
    {"Home", SDLK_HOME, true},      {"End", SDLK_END, true},
    {"PageUp", SDLK_PAGEUP, false}, {"PageDown", SDLK_PAGEDOWN, false},
    {"F1", SDLK_F1, false},         {"F11", SDLK_F11, false},
};

typedef struct {
    label name; // empty if it has none
    bool is_character;
    bool edits;
} key;

static key identify(const SDL_Keysym *keysym) {
    for (size_t i = 0; i < LL_COUNT(named_keys); i++) {
        if (named_keys[i].code == keysym->sym) {
            return (key){label_of("%s", named_keys[i].name), false, named_keys[i].edits};
        }
    }
    // The digit row gives digits on every layout, and a layout with no Latin letters gives them by
    // place.
    SDL_Scancode place = keysym->scancode;
    int code = keysym->sym;
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0 && !(keysym->mod & KMOD_SHIFT)) {
        code = (unsigned char)"1234567890"[place - SDL_SCANCODE_1];
    } else if (code > 0x7f && place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) {
        code = 'a' + (int)(place - SDL_SCANCODE_A);
    }
    return (key){code >= ' ' && code < 0x7f ? label_of("%c", code) : (label){""}, true, false};
}

static bool act_on_key(session *session, const char *name, bool repeated) {
    action action;
    if (!action_for_key(name, &action)) {
        return false;
    }
    if (repeated && !(action.row->flags & ACTION_REPEATS)) {
        return true;
    }
    // As with slides, the clicker first brings a blank screen back.
    bool is_clicker = action_is(&action, "next") || action_is(&action, "back");
    if (session_window(session)->blank && is_clicker) {
        session_window(session)->blank = false;
        return true;
    }
    session_window(session)->shows_help &= action_is(&action, "help") || action_is(&action, "shot");
    session_perform(session, &action);
    return true;
}

// A key that means nothing to looplab is the script's.
static void give_to_page(session *session, const char *name) {
    if (session_can(session, SUBJECT_HAS_PAGE) &&
        (session_is_typing(session) || session_subject(session)->name)) {
        session_do(session, "key", name);
    }
}

static void open_text(event_reader *reader, const char *name, const char *text) {
    reader->first_text_at = ll_time_min(reader->first_text_at, session_play_time(reader->session));
    session_open_text(reader->session, name, text);
}

static void paste(event_reader *reader) {
    char *text = SDL_GetClipboardText();
    if (*text) {
        open_text(reader, "pasted.js", text);
    } else {
        session_complain(reader->session, "there is no text to paste");
    }
    SDL_free(text);
}

static bool on_key(event_reader *reader, const SDL_KeyboardEvent *event) {
    session *session = reader->session;
    key key = identify(&event->keysym);
    const char *name = key.name.text;
    uint16_t held = event->keysym.mod;
    bool typing = session_is_typing(session) && !(held & KMOD_LALT);
    if (held & (KMOD_CTRL | KMOD_GUI) && !(held & KMOD_RALT)) {
        if (strcmp(name, "v") == 0 && !event->repeat) {
            paste(reader);
        }
        return act_on_key(session, label_of("Ctrl+%s", name).text, event->repeat);
    }
    if (strcmp(name, "Escape") == 0 && session_is_typing(session)) {
        give_to_page(session, name);
    }
    // What a punctuation key or a shifted digit types depends on the layout, so its text decides.
    bool shifted = held & KMOD_SHIFT;
    bool by_text = key.is_character && !(held & KMOD_LALT) && name[0] != ' ' &&
                   !isalpha((unsigned char)name[0]) &&
                   (shifted || !isdigit((unsigned char)name[0]));
    bool acted =
        !by_text && !(typing && (key.is_character || key.edits)) &&
        ((shifted && act_on_key(session, label_of("Shift+%s", name).text, event->repeat)) ||
         act_on_key(session, name, event->repeat));
    if (!acted && key.edits) {
        give_to_page(session, name);
    }
    return acted;
}

static void on_text(event_reader *reader, const char *text) {
    for (int length = 1; *text; text += length) {
        for (length = 1; (text[length] & 0xc0) == 0x80;) {
            length++;
        }
        label character = label_of("%.*s", length, text);
        if (session_is_typing(reader->session) ||
            !act_on_key(reader->session, character.text, reader->key_repeats)) {
            give_to_page(reader->session, character.text);
        }
    }
}

static unsigned modifiers(void) {
    SDL_Keymod held = SDL_GetModState();
    return (held & KMOD_SHIFT ? MODIFIER_SHIFT : 0U) | (held & KMOD_CTRL ? MODIFIER_CONTROL : 0U) |
           (held & KMOD_ALT ? MODIFIER_ALT : 0U) | (held & KMOD_GUI ? MODIFIER_META : 0U);
}

static void move_pointer(event_reader *reader, int x, int y) {
    float scale = session_logical_size(reader->session).w / screen_points(reader->screen).w;
    session_window(reader->session)->pointer = (point){(float)x * scale, (float)y * scale};
}

static void send_pointer(session *session, pointer_event event) {
    event.modifiers = modifiers();
    session_point(session, event);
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
        open_text(reader, "dropped.js", event->file);
    }
    SDL_free(event->file);
}

void events_handle(event_reader *reader, const SDL_Event *event) {
    session *session = reader->session;
    switch (event->type) {
    case SDL_QUIT:
        session_window(session)->quit = true;
        break;
    case SDL_KEYDOWN:
        reader->key_repeats = event->key.repeat;
        reader->key_acted = on_key(reader, &event->key);
        break;
    case SDL_KEYUP:
        reader->key_acted = false;
        break;
    case SDL_TEXTINPUT:
        on_text(reader, reader->key_acted ? "" : event->text.text);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(reader, event->motion.x, event->motion.y);
        send_pointer(session, (pointer_event){.kind = POINTER_MOVE});
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_pointer(reader, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT) {
            send_pointer(session, (pointer_event){.kind = event->type == SDL_MOUSEBUTTONDOWN
                                                              ? POINTER_PRESS
                                                              : POINTER_RELEASE});
        }
        break;
    case SDL_MOUSEWHEEL:
        send_pointer(session, (pointer_event){.kind = POINTER_WHEEL,
                                              .wheel = clamp(event->wheel.preciseY, -5, 5)});
        break;
    case SDL_WINDOWEVENT:
        on_window_event(reader, &event->window);
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        on_drop(reader, &event->drop);
        break;
    case SDL_RENDER_DEVICE_RESET:
        screen_reconnect(reader->screen, reader->screen->wants_vsync);
        break;
    default:
        break;
    }
}

#include "app/window/events.h"

#include <ctype.h>
#include <stdlib.h>

#include "app/window/keys.h"
#include "app/window/x11.h"
#include "render/draw/utf8.h"

#ifdef __APPLE__
#define ALT_TYPES true
#else
#define ALT_TYPES false
#endif

// The longest that one letter of a word is taken to follow another.
#define TYPING_GAP (400 * LL_MS)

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
    char *from_x11 = x11_clipboard_text(SCRIPT_MAX_BYTES);
    char *from_sdl = from_x11 ? NULL : SDL_GetClipboardText();
    const char *text = from_x11 ? from_x11 : from_sdl;
    if (text && *text) {
        open_text(reader, "pasted.js", text);
    } else {
        session_complain(reader->session, "there is no text to paste");
    }
    free(from_x11);
    SDL_free(from_sdl);
}

// A clicker is a keyboard, and in a talk it must work even while the text field has the focus.
static bool is_clicker_key(const session *session, const char *name) {
    action action;
    return session_stop_count(session) > 1 && action_for_key(name, &action) &&
           (action_is(&action, "next") || action_is(&action, "back") ||
            action_is(&action, "blank"));
}

// Some clickers blank the screen with a letter. It is typed if it has another beside it in time.
static bool take_clicker_key(event_reader *reader, const char *name, const char *text) {
    if (!is_clicker_key(reader->session, name)) {
        return false;
    }
    if (!isalpha((unsigned char)*text) || session_window(reader->session)->blank) {
        return act_on_key(reader->session, name, reader->key_repeats);
    }
    if (ll_wall_now() - reader->typed_at < 2 * TYPING_GAP) {
        return false;
    }
    reader->held_back = label_of("%s", name);
    reader->typed_at = ll_wall_now();
    return true;
}

static void release_held_back(event_reader *reader, bool is_typed) {
    if (*reader->held_back.text && is_typed) {
        give_to_page(reader->session, reader->held_back.text);
    } else if (*reader->held_back.text) {
        act_on_key(reader->session, reader->held_back.text, false);
    }
    reader->held_back = (label){""};
}

bool events_poll(event_reader *reader) {
    bool is_due = *reader->held_back.text && ll_wall_now() - reader->typed_at > TYPING_GAP;
    if (is_due) {
        release_held_back(reader, false);
    }
    return is_due;
}

// SDL queues the text that a press types right after it.
static label peek_typed_text(void) {
    SDL_Event next;
    bool types = SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) == 1 &&
                 next.type == SDL_TEXTINPUT;
    return label_of("%s", types ? next.text.text : "");
}

// Returns whether looplab has used the key.
static bool on_key(event_reader *reader, const SDL_Keysym *key) {
    session *session = reader->session;
    label typed = peek_typed_text();
    keystroke stroke = keys_translate(key, typed.text, ALT_TYPES);
    if (stroke.name_count > 0) {
        release_held_back(reader, *typed.text);
    }
    bool is_typing = session_is_typing(session);
    if (is_typing && key->sym == SDLK_ESCAPE) {
        give_to_page(session, "Escape");
    }
    bool acted = false;
    for (size_t i = 0; i < stroke.name_count && !acted; i++) {
        const char *name = stroke.names[i].text;
        if (is_typing && stroke.is_for_field) {
            // Only as itself: Shift+Left selects text, and ю is a letter though it is where . is.
            bool is_itself = i == 0 && (!*typed.text || strcmp(name, typed.text) == 0);
            acted = is_itself && take_clicker_key(reader, name, typed.text);
            continue;
        }
        if (strcmp(name, "Ctrl+v") == 0 && !reader->key_repeats) {
            paste(reader);
        }
        acted = act_on_key(session, name, reader->key_repeats);
    }
    if (!acted && stroke.editing_key) {
        give_to_page(session, stroke.editing_key);
    }
    return acted;
}

// An input method may send several characters, and with no key press.
static void on_text(event_reader *reader, const char *text) {
    release_held_back(reader, true);
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        utf8_next_printable(&text, end);
        label character = label_of("%.*s", (int)(text - start), start);
        if (session_is_typing(reader->session)) {
            reader->typed_at = ll_wall_now();
            give_to_page(reader->session, character.text);
        } else if (!act_on_key(reader->session, character.text, reader->key_repeats)) {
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

static void on_button(event_reader *reader, const SDL_MouseButtonEvent *event) {
    move_pointer(reader, event->x, event->y);
    if (event->button == SDL_BUTTON_LEFT) {
        bool is_press = event->state == SDL_PRESSED;
        send_pointer(reader->session,
                     (pointer_event){.kind = is_press ? POINTER_PRESS : POINTER_RELEASE});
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
        reader->key_repeats = event->key.repeat;
        reader->key_acted = on_key(reader, &event->key.keysym);
        break;
    case SDL_KEYUP:
        reader->key_acted = false;
        break;
    case SDL_TEXTINPUT:
        if (!reader->key_acted) {
            on_text(reader, event->text.text);
        }
        break;
    case SDL_MOUSEMOTION:
        move_pointer(reader, event->motion.x, event->motion.y);
        send_pointer(session, (pointer_event){.kind = POINTER_MOVE});
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_button(reader, &event->button);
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

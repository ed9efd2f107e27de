#include "app/window/keyboard.h"

#include <ctype.h>
#include <stdlib.h>

#include "app/session/editing.h"
#include "app/window/keys.h"
#include "app/window/x11.h"
#include "loop/memory.h"
#include "render/draw/utf8.h"

#ifdef __APPLE__
#define ALT_TYPES true
#else
#define ALT_TYPES false
#endif

// The longest that one letter of a word is taken to follow another.
#define TYPING_GAP (400 * LL_MS)

// Each character is a command to a real page.
enum { MOST_PASTED_INTO_PAGE = 4096 };

unsigned keyboard_modifiers(unsigned held) {
    return (held & KMOD_SHIFT ? MODIFIER_SHIFT : 0U) | (held & KMOD_CTRL ? MODIFIER_CONTROL : 0U) |
           (held & KMOD_ALT ? MODIFIER_ALT : 0U) | (held & KMOD_GUI ? MODIFIER_META : 0U);
}

static bool act_on_key(keyboard *self, const char *name) {
    return session_press_key(self->session, name, self->key_repeats);
}

// ---- The page

static bool shows_real_page(session *session) {
    return session_is_real(session) && session_can(session, SUBJECT_HAS_PAGE) &&
           session_settings(session)->view->is_live;
}

static void send_key(session *session, const char *name, unsigned parts, unsigned modifiers) {
    page_input input = {.kind = INPUT_KEY, .parts = parts, .modifiers = modifiers};
    snprintf(input.key, sizeof input.key, "%s", name);
    session_command(session, (subject_command){COMMAND_INPUT, .input = input});
}

static void release_in_page(keyboard *self, const SDL_Keysym *key) {
    char *name = self->down_in_page[key->scancode];
    if (*name && session_is_real(self->session)) {
        send_key(self->session, name, INPUT_RELEASE, keyboard_modifiers(key->mod));
    }
    *name = '\0';
}

// A key that means nothing to looplab is the script's. In a real page it stays down while it is
// held, since games look at that.
static void give_to_page(keyboard *self, const char *name) {
    session *session = self->session;
    if (!session_can(session, SUBJECT_HAS_PAGE) ||
        !(session_is_typing(session) || session_subject(session)->name)) {
        return;
    }
    if (!shows_real_page(session) || self->key.scancode == SDL_SCANCODE_UNKNOWN) {
        session_do(session, "key", name);
        return;
    }
    char *down = self->down_in_page[self->key.scancode];
    if (strcmp(down, name) != 0) {
        release_in_page(self, &self->key);
        snprintf(down, sizeof *self->down_in_page, "%s", name);
    }
    // AltGr and Option have made the character, and are no shortcut.
    unsigned modifiers = keyboard_modifiers(self->key.mod);
    modifiers &= page_key_is_character(name) ? ~(unsigned)MODIFIER_ALT : ~0U;
    send_key(session, name, INPUT_PRESS, modifiers);
    if (!self->key_repeats && !(modifiers & (MODIFIER_CONTROL | MODIFIER_META))) {
        session_log(session, "key", name);
    }
}

static label take_character(const char **text) {
    const char *start = *text;
    utf8_next_printable(text, start + strnlen(start, 4));
    return label_of("%.*s", (int)(*text - start), start);
}

static void type_character(keyboard *self, const char *character) {
    if (editing_has_keys(self->session)) {
        editing_type(self->session, character);
    } else {
        session_do(self->session, "key", character);
    }
}

// A clicker is a keyboard, and it must work even while a text field or the editor has the focus.
// Some blank the screen with a letter, which is typed if it has another beside it in time. So is a
// full stop in code.
static bool take_clicker_key(keyboard *self, const char *name, const char *typed) {
    action action;
    if (!session_key_action(self->session, name, &action) ||
        !(action_is(&action, "next") || action_is(&action, "back") ||
          action_is(&action, "blank"))) {
        return false;
    }
    bool may_be_text = editing_has_keys(self->session) ? *typed : isalpha((unsigned char)*typed);
    if (!may_be_text || session_window(self->session)->blank) {
        return act_on_key(self, name);
    }
    if (ll_wall_now() - self->typed_at < 2 * TYPING_GAP) {
        return false;
    }
    self->held_back = label_of("%s", name);
    self->typed_at = ll_wall_now();
    return true;
}

static void release_held_back(keyboard *self, bool is_typed) {
    if (*self->held_back.text && is_typed) {
        type_character(self, self->held_back.text);
    } else if (*self->held_back.text) {
        act_on_key(self, self->held_back.text);
    }
    self->held_back = (label){""};
}

bool keyboard_poll(keyboard *self) {
    bool is_due = *self->held_back.text && ll_wall_now() - self->typed_at > TYPING_GAP;
    if (is_due) {
        release_held_back(self, false);
    }
    return is_due;
}

// ---- The clipboard

static bool is_in_real_field(session *session) {
    return shows_real_page(session) && session_is_typing(session) &&
           !session_state(session).is_playing;
}

static void type_into_page(session *session, const char *text) {
    if (strlen(text) > MOST_PASTED_INTO_PAGE) {
        session_complain(session, "at most %d bytes can be pasted into a page",
                         MOST_PASTED_INTO_PAGE);
        return;
    }
    while (*text) {
        label character = take_character(&text);
        session_do(session, "key", iscntrl((unsigned char)*character.text) ? " " : character.text);
    }
}

static void paste(keyboard *self) {
    char *from_x11 = x11_clipboard_text(SCRIPT_MAX_BYTES);
    char *from_sdl = from_x11 ? NULL : SDL_GetClipboardText();
    const char *text = from_x11 ? from_x11 : from_sdl;
    if (!text || !*text) {
        session_complain(self->session, "there is no text to paste");
    } else if (editing_has_keys(self->session)) {
        editing_paste(self->session, text);
    } else if (is_in_real_field(self->session)) {
        type_into_page(self->session, text);
    } else {
        self->pasted_script = ll_strdup(text);
    }
    free(from_x11);
    SDL_free(from_sdl);
}

// Returns whether it was one of the clipboard's keys.
static bool use_clipboard(keyboard *self, const char *name) {
    bool cuts = strcmp(name, "Ctrl+x") == 0;
    if (cuts || strcmp(name, "Ctrl+c") == 0) {
        char *text = editing_copy(self->session, cuts);
        if (text && *text) {
            SDL_SetClipboardText(text);
        }
        free(text);
        return true;
    }
    bool pastes = strcmp(name, "Ctrl+v") == 0;
    if (pastes && (!self->key_repeats || editing_has_keys(self->session))) {
        paste(self);
    }
    return pastes;
}

// ---- Whose key it is

// SDL queues the text that a press types right after it.
static label peek_typed_text(void) {
    SDL_Event next;
    bool types = SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) == 1 &&
                 next.type == SDL_TEXTINPUT;
    return label_of("%s", types ? next.text.text : "");
}

static const char *without_modifier(const char *name) {
    const char *plus = strchr(name + 1, '+');
    return plus ? plus + 1 : name;
}

// Returns whether the page's keys come before looplab's for this one.
static bool is_real_pages_key(keyboard *self, const keystroke *stroke, const char *name) {
    session *session = self->session;
    bool is_arrow = strncmp(name, "Arrow", 5) == 0 && stroke->is_for_field;
    bool edits = strcmp(name, "Ctrl+a") == 0 || strcmp(name, "Ctrl+z") == 0;
    if (is_arrow && shows_real_page(session) && session_subject(session)->name) {
        return session_stop_count(session) < 2 && !(self->key.mod & KMOD_SHIFT);
    }
    return edits && is_in_real_field(session);
}

// Tries one of the names of the key. Returns whether that has used it.
static bool try_name(keyboard *self, const keystroke *stroke, size_t index, const char *typed) {
    session *session = self->session;
    const char *name = stroke->names[index].text;
    // Only as itself: Shift+Left selects text, and ю is a letter though it is where . is.
    bool is_itself = index == 0 && (!*typed || strcmp(name, typed) == 0);
    if (editing_lends_clicker_keys(session) && is_itself && take_clicker_key(self, name, typed)) {
        return true;
    }
    if (editing_key(session, without_modifier(name), keyboard_modifiers(self->key.mod)) ||
        use_clipboard(self, name)) {
        return true;
    }
    if (editing_has_keys(session)) {
        return !stroke->is_for_field && act_on_key(self, name);
    }
    if (is_real_pages_key(self, stroke, name)) {
        give_to_page(self, without_modifier(name));
        return true;
    }
    // A game leaves the digits to looplab, so that it can be frozen while it is played.
    bool is_looplabs = isdigit((unsigned char)*name) && session_state(session).is_playing;
    if (!session_is_typing(session) || !stroke->is_for_field || is_looplabs) {
        return act_on_key(self, name);
    }
    return is_itself && session_stop_count(session) > 1 && take_clicker_key(self, name, typed);
}

// Returns whether the text that the key types has been used.
static bool on_key(keyboard *self) {
    label typed = peek_typed_text();
    keystroke stroke = keys_translate(&self->key, typed.text, ALT_TYPES);
    if (stroke.name_count > 0) {
        release_held_back(self, *typed.text);
    }
    if (self->key.sym == SDLK_ESCAPE && session_is_typing(self->session)) {
        give_to_page(self, "Escape");
    }
    for (size_t i = 0; i < stroke.name_count; i++) {
        if (try_name(self, &stroke, i, typed.text)) {
            return !stroke.editing_key; // text after Enter is an input method's, and is wanted
        }
    }
    if (stroke.editing_key && !editing_has_keys(self->session)) {
        give_to_page(self, stroke.editing_key);
    }
    return false;
}

// An input method may send several characters, and with no key press.
static void on_text(keyboard *self, const char *text) {
    release_held_back(self, true);
    if (editing_has_keys(self->session)) {
        editing_type(self->session, text);
        return;
    }
    while (*text) {
        label character = take_character(&text);
        if (session_is_typing(self->session)) {
            self->typed_at = ll_wall_now();
            give_to_page(self, character.text);
        } else if (!act_on_key(self, character.text)) {
            give_to_page(self, character.text);
        }
    }
}

void keyboard_handle(keyboard *self, const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN) {
        self->key = event->key.keysym;
        self->key_repeats = event->key.repeat;
        self->key_is_used = on_key(self);
    } else if (event->type == SDL_KEYUP) {
        release_in_page(self, &event->key.keysym);
        self->key = (SDL_Keysym){0};
        self->key_repeats = false;
        self->key_is_used = false;
    } else if (event->type == SDL_TEXTEDITING) {
        editing_compose(self->session, event->edit.text);
#if SDL_VERSION_ATLEAST(2, 0, 22)
    } else if (event->type == SDL_TEXTEDITING_EXT) {
        editing_compose(self->session, event->editExt.text);
        SDL_free(event->editExt.text);
#endif
    } else if (!self->key_is_used) {
        on_text(self, event->text.text);
    }
}

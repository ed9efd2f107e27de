#include "app/window/keys.h"

#include <assert.h>
#include <ctype.h>
#include <utf8proc.h>

#include "loop/memory.h"

static const struct {
    const char *name;
    SDL_Keycode code;
    bool edits;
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

// SDL reports AltGr as either.
enum { ALT_GR = KMOD_RALT | KMOD_MODE };

static bool is_ascii(int code) {
    return code >= ' ' && code <= '~';
}

// Greek to Khmer: the alphabets that take over a keyboard's punctuation keys too.
static bool is_other_alphabet(int code) {
    return code >= 0x370 && code < 0x1800;
}

// What a US keyboard has in the key's place, if the key may stand for that; else 0.
static int us_character(SDL_Scancode place, int own) {
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0) {
        return "1234567890"[place - SDL_SCANCODE_1];
    }
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z && own > '~') {
        return 'a' + (int)(place - SDL_SCANCODE_A);
    }
    if (place >= SDL_SCANCODE_MINUS && place <= SDL_SCANCODE_SLASH && is_other_alphabet(own)) {
        return "-=[]\\\\;'`,./"[place - SDL_SCANCODE_MINUS];
    }
    return 0;
}

static bool is_control_held(const SDL_Keysym *key) {
    return key->mod & (KMOD_CTRL | KMOD_GUI) && !(key->mod & ALT_GR);
}

static void add_name(keystroke *stroke, const SDL_Keysym *key, const char *name) {
    assert(stroke->name_count + 2 <= KEYSTROKE_NAMES);
    if (is_control_held(key)) {
        stroke->names[stroke->name_count++] = label_of("Ctrl+%s", name);
        return;
    }
    if (key->mod & KMOD_SHIFT) {
        stroke->names[stroke->name_count++] = label_of("Shift+%s", name);
    }
    stroke->names[stroke->name_count++] = label_of("%s", name);
}

static void add_character(keystroke *stroke, const SDL_Keysym *key, int code) {
    if (is_ascii(code)) {
        add_name(stroke, key, (char[]){(char)tolower(code), '\0'});
    }
}

keystroke keys_translate(const SDL_Keysym *key, const char *text, bool alt_types) {
    bool is_shortcut = key->mod & KMOD_LALT || is_control_held(key);
    keystroke stroke = {0};
    for (size_t i = 0; i < LL_COUNT(named_keys); i++) {
        if (named_keys[i].code == key->sym) {
            add_name(&stroke, key, named_keys[i].name);
            if (named_keys[i].edits && !is_control_held(key)) {
                stroke.editing_key = named_keys[i].name;
                stroke.is_for_field = !is_shortcut;
            }
            return stroke;
        }
    }

    utf8proc_int32_t typed = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &typed);
    // Option+5 is [ on a German Mac. Option+S is ß, for which the shortcut is more likely meant.
    bool is_option_held = alt_types && key->mod & KMOD_LALT && !is_control_held(key);
    bool is_third_level = key->mod & ALT_GR || (is_option_held && is_ascii(typed) && typed != ' ');
    stroke.is_for_field = is_third_level || !is_shortcut;
    if (is_third_level) {
        add_character(&stroke, key, typed);
        return stroke;
    }

    // With no text, as with a dead key, only a letter is sure to be what its key code says.
    bool is_shifted = key->mod & KMOD_SHIFT;
    int own = typed > 0 && !is_option_held ? typed : key->sym;
    bool is_letter = is_ascii(own) && isalpha(own);
    if (own == typed || is_letter || own == ' ' || (is_shortcut && !is_shifted)) {
        add_character(&stroke, key, own);
    }
    int stand_in = us_character(key->scancode, own);
    if (stand_in != own && (!is_shifted || isalpha(stand_in))) {
        add_character(&stroke, key, stand_in);
    }
    return stroke;
}

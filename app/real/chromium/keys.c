#include "app/real/chromium/keys.h"

#include <ctype.h>
#include <stdio.h>

#include "loop/memory.h"

typedef struct {
    char code[16];
    int key_code;
} physical_key;

// A name is its own code. Punctuation is listed with what Shift makes of it.
static const struct {
    const char *keys;
    physical_key key;
} named[] = {
    {NULL, {"Backspace", 8}},     {NULL, {"Tab", 9}},          {NULL, {"Enter", 13}},
    {NULL, {"Escape", 27}},       {NULL, {"PageUp", 33}},      {NULL, {"PageDown", 34}},
    {NULL, {"End", 35}},          {NULL, {"Home", 36}},        {NULL, {"ArrowLeft", 37}},
    {NULL, {"ArrowUp", 38}},      {NULL, {"ArrowRight", 39}},  {NULL, {"ArrowDown", 40}},
    {NULL, {"Delete", 46}},       {" ", {"Space", 32}},        {";:", {"Semicolon", 186}},
    {"=+", {"Equal", 187}},       {",<", {"Comma", 188}},      {"-_", {"Minus", 189}},
    {".>", {"Period", 190}},      {"/?", {"Slash", 191}},      {"`~", {"Backquote", 192}},
    {"[{", {"BracketLeft", 219}}, {"\\|", {"Backslash", 220}}, {"]}", {"BracketRight", 221}},
    {"'\"", {"Quote", 222}},
};

static physical_key find_key(const char *key) {
    static const char shifted_digits[] = ")!@#$%^&*(";
    int character = key[0] && !key[1] ? (unsigned char)key[0] : -1;
    for (size_t i = 0; i < LL_COUNT(named); i++) {
        if (named[i].keys ? character > 0 && strchr(named[i].keys, character)
                          : strcmp(named[i].key.code, key) == 0) {
            return named[i].key;
        }
    }
    physical_key found = {"", 0};
    if (character < 0 || character > 'z') {
        return found;
    }
    const char *shifted = strchr(shifted_digits, character);
    found.key_code = shifted ? '0' + (int)(shifted - shifted_digits) : toupper(character);
    snprintf(found.code, sizeof found.code, isdigit(found.key_code) ? "Digit%c" : "Key%c",
             found.key_code);
    return found;
}

int keys_modifiers(unsigned modifiers) {
    return (modifiers & MODIFIER_ALT ? 1 : 0) | (modifiers & MODIFIER_CONTROL ? 2 : 0) |
           (modifiers & MODIFIER_META ? 4 : 0) | (modifiers & MODIFIER_SHIFT ? 8 : 0);
}

json_t *keys_event(const page_input *input, bool is_down) {
    physical_key key = find_key(input->key);
    const char *text = NULL;
    if (is_down && !(input->modifiers & (MODIFIER_CONTROL | MODIFIER_META))) {
        if (page_key_is_character(input->key)) {
            text = input->key;
        } else if (strcmp(input->key, "Enter") == 0) {
            text = "\r";
        }
    }
    return json_pack("{ss ss ss si si ss*}", "type", is_down ? "keyDown" : "keyUp", "key",
                     input->key, "code", key.code, "windowsVirtualKeyCode", key.key_code,
                     "modifiers", keys_modifiers(input->modifiers), "text", text);
}

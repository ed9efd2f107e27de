#include "app/base/input.h"

#include <ctype.h>
#include <stdio.h>

#include "loop/memory.h"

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

physical_key physical_key_of(const char *key) {
    static const char shifted_digits[] = ")!@#$%^&*(";
    int character = key[0] && !key[1] ? (unsigned char)key[0] : -1;
    for (size_t i = 0; i < LL_COUNT(named); i++) {
        if (named[i].keys ? character > 0 && strchr(named[i].keys, character)
                          : strcmp(named[i].key.code, key) == 0) {
            return named[i].key;
        }
    }
    physical_key found = {"", 0};
    if (character < ' ' || character > 'z') {
        return found;
    }
    const char *shifted = strchr(shifted_digits, character);
    found.key_code = shifted ? '0' + (int)(shifted - shifted_digits) : toupper(character);
    snprintf(found.code, sizeof found.code, isdigit(found.key_code) ? "Digit%c" : "Key%c",
             found.key_code);
    return found;
}

#include "app/real/chromium/keys.h"

int keys_modifiers(unsigned modifiers) {
    return (modifiers & MODIFIER_ALT ? 1 : 0) | (modifiers & MODIFIER_CONTROL ? 2 : 0) |
           (modifiers & MODIFIER_META ? 4 : 0) | (modifiers & MODIFIER_SHIFT ? 8 : 0);
}

json_t *keys_event(const page_input *input, bool is_down) {
    physical_key key = physical_key_of(input->key);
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

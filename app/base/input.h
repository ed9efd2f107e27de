// Real input to a page, as the compositor saw it.
#pragma once

#include <string.h>

#include "render/draw/geometry.h"

// What one input holds. A press that still waits when its release arrives takes it in.
enum { INPUT_PRESS = 1, INPUT_RELEASE = 2 };

enum { MODIFIER_SHIFT = 1, MODIFIER_CONTROL = 2, MODIFIER_ALT = 4, MODIFIER_META = 8 };

enum { ELEMENT_ID_BYTES = 64 };

typedef enum { INPUT_BUTTON, INPUT_MOVE, INPUT_WHEEL, INPUT_KEY } page_input_kind;

typedef struct {
    page_input_kind kind;
    unsigned parts; // of a button or key
    unsigned modifiers;
    point at;         // in the page's viewport
    float wheel;      // how far to scroll down
    char target[200]; // the element with this id or selector, wherever it is, instead of `at`
    char key[32];     // as KeyboardEvent.key: the character typed, or a name such as "Enter"
} page_input;

// A key's name is a capital and more letters; anything else is what the key types.
static inline bool page_key_is_character(const char *key) {
    return !(key[0] >= 'A' && key[0] <= 'Z' && key[1]);
}

// KeyboardEvent's `code` and `keyCode`. Both are empty for a key that a US keyboard lacks.
typedef struct {
    char code[16];
    int key_code;
} physical_key;

physical_key physical_key_of(const char *key);

static inline bool page_input_leaves_field(const page_input *input) {
    return input->kind == INPUT_KEY && strcmp(input->key, "Escape") == 0;
}

// What keys and clicks do to an open alert(), confirm() or prompt().
#pragma once

#include <string.h>

#include "app/base/input.h"
#include "app/base/strbuf.h"
#include "render/draw/picture.h"

typedef enum { DIALOG_OPEN, DIALOG_ACCEPTED, DIALOG_DISMISSED } dialog_outcome;

// As many whole characters as fit.
static inline void dialog_append(char *text, size_t size, const char *more) {
    size_t length = strlen(text);
    utf8_state state = UTF8_WHOLE;
    for (size_t step = 0; *more; more += step, length += step) {
        step = utf8_step((const uint8_t *)more, strnlen(more, 4), &state);
        if (state != UTF8_WHOLE || length + step >= size) {
            break;
        }
        memcpy(text + length, more, step);
    }
    text[length] = '\0';
}

static inline dialog_outcome dialog_react(page_dialog *dialog, const page_input *input,
                                          extent viewport) {
    if (input->kind == INPUT_BUTTON) {
        dialog_layout layout = page_dialog_layout(dialog, viewport);
        if (rect_contains(layout.accept, input->at)) {
            return DIALOG_ACCEPTED;
        }
        return rect_contains(layout.cancel, input->at) ? DIALOG_DISMISSED : DIALOG_OPEN;
    }
    if (input->kind != INPUT_KEY) {
        return DIALOG_OPEN;
    }
    if (strcmp(input->key, "Backspace") == 0) {
        char shorter[sizeof dialog->answer] = "";
        dialog_append(shorter, strlen(dialog->answer), dialog->answer);
        memcpy(dialog->answer, shorter, sizeof shorter);
    } else if (page_key_is_character(input->key)) {
        dialog_append(dialog->answer, sizeof dialog->answer, input->key);
    }
    return strcmp(input->key, "Enter") == 0 ? DIALOG_ACCEPTED : DIALOG_OPEN;
}

// alert(), confirm() and prompt(). The browser has no window to show them in, so the view draws
// them. Without a window of ours, each is printed and accepted.
#include <utf8proc.h>

#include "app/real/chromium/tab.h"

// Whole characters only.
static void append_fitting(char *text, size_t size, const char *more) {
    size_t length = strlen(text);
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t bytes = 0;
    while (*more &&
           (bytes = utf8proc_iterate((const utf8proc_uint8_t *)more, -1, &character)) > 0 &&
           length + (size_t)bytes < size) {
        memcpy(text + length, more, (size_t)bytes);
        length += (size_t)bytes;
        more += bytes;
    }
    text[length] = '\0';
}

static void erase_last_character(char *text) {
    char shorter[sizeof((page_dialog){0}).answer] = "";
    append_fitting(shorter, strlen(text), text);
    memcpy(text, shorter, sizeof shorter);
}

static page_dialog read_dialog(tab *self) {
    pthread_mutex_lock(&self->lock);
    page_dialog dialog = self->shared.dialog;
    pthread_mutex_unlock(&self->lock);
    return dialog;
}

static void show_dialog(tab *self, const page_dialog *dialog) {
    pthread_mutex_lock(&self->lock);
    self->shared.dialog = *dialog;
    pthread_mutex_unlock(&self->lock);
}

void dialog_on_closed(tab *self, json_t *params) {
    (void)params;
    show_dialog(self, &(page_dialog){0});
}

static void answer(tab *self, bool accepts, const char *text) {
    tab_call(self, "Page.handleJavaScriptDialog",
             json_pack("{sb ss}", "accept", accepts, "promptText", text), NULL, 0);
    dialog_on_closed(self, NULL);
}

void dialog_on_opening(tab *self, json_t *params) {
    const char *type = json_text_at(params, "type");
    const char *message = json_text_at(params, "message");
    const char *suggestion = json_text_at(params, "defaultPrompt");
    if (strcmp(type, "beforeunload") == 0) {
        answer(self, true, "");
        return;
    }
    tab_log(self, LL_LOG_OUTPUT, message, strlen(message));
    if (!self->setup.in_window) {
        answer(self, true, suggestion);
        return;
    }
    page_dialog dialog = {.kind = DIALOG_ALERT};
    if (strcmp(type, "confirm") == 0) {
        dialog.kind = DIALOG_CONFIRM;
    } else if (strcmp(type, "prompt") == 0) {
        dialog.kind = DIALOG_PROMPT;
    }
    append_fitting(dialog.message, sizeof dialog.message, message);
    append_fitting(dialog.answer, sizeof dialog.answer, suggestion);
    show_dialog(self, &dialog);
}

static void take_key(tab *self, page_dialog *dialog, const char *key) {
    if (strcmp(key, "Enter") == 0) {
        answer(self, true, dialog->answer);
        return;
    }
    if (strcmp(key, "Backspace") == 0) {
        erase_last_character(dialog->answer);
    } else if (page_key_is_character(key)) {
        append_fitting(dialog->answer, sizeof dialog->answer, key);
    }
    show_dialog(self, dialog);
}

bool dialog_take_input(tab *self, const page_input *input) {
    page_dialog dialog = read_dialog(self);
    // The button or key that opened it must still come up in the page.
    if (dialog.kind == DIALOG_NONE || input->parts == INPUT_RELEASE) {
        return false;
    }
    if (input->kind == INPUT_KEY) {
        take_key(self, &dialog, input->key);
    } else if (input->kind == INPUT_BUTTON) {
        dialog_layout layout = page_dialog_layout(&dialog, self->conditions.viewport);
        if (rect_contains(layout.accept, input->at) || rect_contains(layout.cancel, input->at)) {
            answer(self, rect_contains(layout.accept, input->at), dialog.answer);
        }
    }
    return true;
}

bool dialog_dismiss(tab *self) {
    bool is_open = read_dialog(self).kind != DIALOG_NONE;
    if (is_open) {
        answer(self, false, "");
    }
    return is_open;
}

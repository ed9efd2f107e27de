// alert(), confirm() and prompt(). The browser has no window to show them in, so the view draws
// them. Without a window of ours, each is noted and accepted.
#include "app/base/dialog.h"
#include "app/real/chromium/tab.h"
#include "loop/clock.h"

enum { MOST_DISMISSALS = 3 };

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
    if (workload_is_stopping(self)) {
        answer(self, false, ""); // it would keep the stop out
        return;
    }
    tab_note(self, "%s: %s", type, message);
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
    dialog_append(dialog.message, sizeof dialog.message, message);
    dialog_append(dialog.answer, sizeof dialog.answer, suggestion);
    show_dialog(self, &dialog);
}

void dialog_on_picker(tab *self, json_t *report) {
    (void)report;
    tab_note(self, "the browser's pickers of files, dates and colours cannot be shown here");
}

bool dialog_take_input(tab *self, const page_input *input) {
    page_dialog dialog = read_dialog(self);
    // The button or key that opened it must still come up in the page.
    if (dialog.kind == DIALOG_NONE || input->parts == INPUT_RELEASE) {
        return false;
    }
    dialog_outcome outcome = dialog_react(&dialog, input, self->conditions.viewport);
    if (outcome == DIALOG_OPEN) {
        show_dialog(self, &dialog);
    } else {
        answer(self, outcome == DIALOG_ACCEPTED, dialog.answer);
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

void dialog_take_stop(tab *self) {
    bool is_same_task = ll_wall_now() - self->dismissals.last_at < heartbeat_silence(self);
    self->dismissals.count = is_same_task ? self->dismissals.count + 1 : 1;
    self->dismissals.last_at = ll_wall_now();
    if (!dialog_dismiss(self) || self->dismissals.count >= MOST_DISMISSALS) {
        workload_stop(self);
    }
}

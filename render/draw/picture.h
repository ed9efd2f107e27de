// A page as the compositor presents it, for a view to draw.
#pragma once

#include "loop/time.h"
#include "render/draw/list.h"

enum { PICTURE_TRACERS = 3 };

// An alert(), confirm() or prompt() that is open.
typedef struct {
    enum { DIALOG_NONE, DIALOG_ALERT, DIALOG_CONFIRM, DIALOG_PROMPT } kind;
    char message[400];
    char answer[200];
} page_dialog;

// In the page's viewport. What its kind lacks is empty.
typedef struct {
    rect box, message, field, cancel, accept;
} dialog_layout;

// The view draws it there, and the subject takes clicks there.
static inline dialog_layout page_dialog_layout(const page_dialog *dialog, extent viewport) {
    float width = fminf(viewport.w, 480);
    float height = fminf(viewport.h, dialog->kind == DIALOG_PROMPT ? 206 : 160);
    dialog_layout layout = {{(viewport.w - width) / 2, (viewport.h - height) / 3, width, height}};
    layout.message = rect_inset(layout.box, 18, 14);
    rect buttons = rect_cut_bottom(&layout.message, 34);
    layout.accept = rect_cut_right(&buttons, 96);
    rect_cut_right(&buttons, 10);
    if (dialog->kind != DIALOG_ALERT) {
        layout.cancel = rect_cut_right(&buttons, 96);
    }
    if (dialog->kind == DIALOG_PROMPT) {
        rect_cut_bottom(&layout.message, 12);
        layout.field = rect_cut_bottom(&layout.message, 34);
    }
    return layout;
}

// Zero it to start, and free its `list`.
typedef struct {
    draw_list list; // in the page's viewport, on a transparent ground
    float widest;   // how far to the right the page has ever drawn
    // The boxes that leave a trail.
    struct {
        rect rect;
        ll_time moved_at;
    } tracers[PICTURE_TRACERS];
    size_t tracer_count;
    bool is_starting; // a real browser has no picture yet
    bool has_keys;    // a field or a game in a real page has taken the keyboard
    bool is_settling; // it is paused, and its trace is still being read
    page_dialog dialog;
} page_picture;

// The page's frames on their way to the screen: the main thread commits one, vsync latches it, and
// the window presents it, as often as it likes and even while the main thread is frozen.
#pragma once

#include "app/base/dialog.h"
#include "app/model/dom/document.h"
#include "app/model/page/content.h"
#include "render/draw/picture.h"

typedef struct compositor compositor;

// With `on_main_thread`, its own animations move only when the page presents a frame.
compositor *compositor_create(bool on_main_thread);
void compositor_destroy(compositor *self);

// The page's main thread.
void compositor_add_tracer(compositor *self, const page_tracer *tracer);
// Returns the new frame, which lasts until the next paint, or NULL if nothing has changed.
const draw_list *compositor_paint(compositor *self, dom_document *document);
// Presents what was painted without waiting for a vsync.
void compositor_show_now(compositor *self);
// Shows a dialog over the page, until it is closed. That gives what has been typed.
void compositor_open_dialog(compositor *self, const page_dialog *dialog);
dialog_outcome compositor_dialog_outcome(compositor *self);
void compositor_close_dialog(compositor *self, page_dialog *dialog);

// An ll_vsync_hook.
void compositor_vsync(void *context, ll_time vsync, ll_frame_outcome outcome);

// The compositor's thread.
void compositor_present(compositor *self, const theme *theme, page_picture *picture);
bool compositor_element_at(compositor *self, point at, char id[64]);
// Follows the focus by itself, since the page may be frozen.
void compositor_note_input(compositor *self, const page_input *input);
bool compositor_is_typing(compositor *self);
// Whether an open dialog has taken it.
bool compositor_give_to_dialog(compositor *self, const page_input *input);

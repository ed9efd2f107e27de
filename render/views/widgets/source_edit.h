// What editing adds to a source panel that has just been painted: selection, caret and error.
#pragma once

#include "render/views/widgets/source.h"

// Places are byte offsets into the text.
typedef struct {
    size_t caret, anchor;
    bool has_focus;
    size_t composing;  // bytes from `caret` on, which an input method has not committed yet
    const char *state; // a word beside the panel's title, or NULL
    const char *error; // or NULL
    size_t error_at;
} source_edit;

void paint_source_edit(painter *p, const source_panel *panel, const source_edit *edit);

// These go by how the panel was last painted.
// Empty if the place is out of sight.
rect source_caret_at(const painter *p, const source_panel *panel, size_t place);
// Above or below the rows, it is a place just outside them, so that dragging there scrolls.
size_t source_place_at(const painter *p, const source_panel *panel, point at);

// The page's panel is narrower than the windows that scripts are written for. When one puts a box
// beyond the viewport's edge, the picture zooms out to show it. Layout knows nothing of that.
#pragma once

#include "app/model/dom/paint/walk.h"

// The width that should be shown, for a box that is painted there in the picture. 0 if any will do.
float overview_width_for(const dom_document *document, rect painted, rect clip);
// Marks where the viewport ends.
void overview_paint_edge(const dom_document *document, draw_list *list);

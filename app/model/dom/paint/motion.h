// How paint notes the transitions that go on without the main thread.
#pragma once

#include "app/model/dom/paint/walk.h"

void motion_forget(dom_marks *marks);
// Around the items of any element, given as counts of the list. `area` is the box that is drawn.
void motion_begin(dom_marks *marks, const dom_node *element, const view *view, rect area,
                  size_t first);
void motion_end(dom_marks *marks, const dom_node *element, size_t end);

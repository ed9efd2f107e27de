// The shapes of a box's background and border.
#pragma once

#include "app/model/dom/paint/brush.h"

// The radii of a corner along x and y, reduced until the corners do not overlap.
extent border_radii(style_length radius, rect area);
void border_fill_box(const brush *b, rect area, extent radii, color color);
void border_paint(const brush *b, rect area, extent radii, const float widths[SIDE_COUNT],
                  const color colors[SIDE_COUNT]);

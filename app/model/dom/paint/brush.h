// Draws shapes and text, given in the document's coordinates, as a view shows them.
#pragma once

#include "app/model/dom/paint/walk.h"

enum { BRUSH_MAX_POINTS = 160 };

typedef struct {
    draw_list *list;
    const theme *theme;
    view view;
} brush;

bool brush_can_draw(font font);
bool brush_is_visible(const brush *b, rect area);
// With a stroke of 0 the shape is filled.
void brush_shape(const brush *b, rect area, float radius, float stroke, color color);
// The points lie inside `area`.
void brush_polygon(const brush *b, rect area, const point *points, size_t count, color color);
void brush_text(const brush *b, point baseline, float width, font font, color color,
                const char *text, size_t length);

// The ratio of WCAG 2, from 1 to 21.
float brush_contrast(color a, color b);
// The colour for text on the view's backdrop. A page that sets only one of text and backdrop
// assumes a browser's black on white for the other, so what it did not choose gives way.
color brush_text_color(const brush *b, css_color wanted);

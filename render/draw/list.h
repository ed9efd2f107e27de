// A display list: what to draw, in order and in logical units. Views and pages make them; the back
// ends turn them into pixels or SVG.
#pragma once

#include "render/draw/bitmap.h"
#include "render/draw/geometry.h"
#include "render/draw/text.h"

typedef enum { DRAW_BOX, DRAW_OUTLINE, DRAW_LINE, DRAW_TEXT, DRAW_POLYGON, DRAW_BITMAP } draw_kind;

typedef struct {
    draw_kind kind;
    color color; // of a bitmap, only the opacity counts
    // A box, outline, polygon or bitmap: its edges. A line: from (x, y) to (x + w, y + h), with
    // round ends. Text: (x, y) starts the baseline, and w is the measured width.
    rect rect;
    rect clip;
    float radius; // of the corners; at most half the shorter side is used
    float stroke; // of a line, or of an outline, which lies inside its edges
    float angle;  // radians, clockwise: text about (x, y), a shape about its centre
    font font;
    uint32_t text_start; // in the list's `text`, with a NUL after it
    uint32_t text_length;
    uint32_t point_start; // in the list's `points`
    uint32_t point_count;
    bitmap *bitmap; // the list holds a reference
} draw_item;

// Zero it to start.
typedef struct {
    extent size;
    color background; // may be transparent
    rect clip;        // given to the items that are added next
    draw_item *items;
    size_t count, capacity;
    char *text;
    size_t text_length, text_capacity;
    point *points;
    size_t point_count, point_capacity;
} draw_list;

// Empties the list, keeping its memory.
void draw_list_begin(draw_list *list, extent size, color background);
void draw_list_free(draw_list *list);

// Narrows the clip, and returns the old one for the caller to put back in `list->clip`.
rect draw_clip(draw_list *list, rect area);

// Each returns the new item, valid until the next is added, or NULL if it could not be seen.
draw_item *draw_box(draw_list *list, rect area, float radius, color color);
draw_item *draw_outline(draw_list *list, rect area, float radius, float stroke, color color);
draw_item *draw_line(draw_list *list, point from, point to, float stroke, color color);
draw_item *draw_text(draw_list *list, point baseline, float width, font font, color color,
                     const char *text, size_t length);
// The points are fractions of the area, from 0 to 1, so that it moves and turns as a box does. A
// hole is a part that winds the other way.
draw_item *draw_polygon(draw_list *list, rect area, const point *points, size_t count, color color);
// Stretched to fill the area, and never turned. It is copied pixel for pixel where the area comes
// to its own size, and filtered elsewhere. NULL draws nothing.
draw_item *draw_bitmap(draw_list *list, rect area, bitmap *bitmap);

// Adds `count` items of another list from `first` on, scaled and then moved by `offset`.
void draw_list_append(draw_list *list, const draw_list *source, size_t first, size_t count,
                      point offset, float scale);

static inline const char *draw_item_text(const draw_list *list, const draw_item *item) {
    return list->text + item->text_start;
}

static inline const point *draw_item_points(const draw_list *list, const draw_item *item) {
    return list->points + item->point_start;
}

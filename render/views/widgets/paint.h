// The pieces that every view is made of. Layout is arithmetic on rectangles, and text never leaves
// the rectangle that it is given: it ends in an ellipsis.
#pragma once

#include "render/draw/list.h"
#include "render/draw/theme.h"
#include "render/views/widgets/label.h"

// Nothing is smaller than TEXT_SMALL, which a room can still read at 1280x720.
static const float TEXT_SMALL = 14, TEXT_BODY = 15, TEXT_LARGE = 18, TEXT_TITLE = 26;
static const float MARGIN = 16, PANEL_GAP = 12, CHIP_HEIGHT = 24;

enum { TOOLTIP_LINES = 5 };

typedef struct {
    label lines[TOOLTIP_LINES]; // the first names the item
    size_t count;
} tooltip;

typedef struct {
    draw_list *list;
    text_ruler *ruler;
    const theme *theme;
    point pointer; // far outside if there is none
    tooltip tip;   // set by whatever the pointer is on, and drawn last
    bool is_bare;  // panels have no ground of their own, so that a slide's shows through
    struct source_panel *source_panel; // see source.h; may be NULL
} painter;

static const point NO_POINTER = {-1e6F, -1e6F};

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } alignment;

typedef struct {
    font font;
    color color;
    alignment align;
} pen;

static inline pen pen_of(font_face face, float size, color color) {
    return (pen){{face, size}, color, ALIGN_LEFT};
}

// For what is of lesser weight: names of rows, units, hints.
static inline pen pen_muted(const painter *p, float size) {
    return pen_of(FACE_SANS, size, p->theme->muted);
}

static inline pen pen_aligned(pen pen, alignment align) {
    pen.align = align;
    return pen;
}

static inline hue_colors paint_hue(const painter *p, hue hue) {
    return p->theme->hues[hue];
}

float text_width(const painter *p, font font, const char *text);
// How many bytes of the text make its first line at that width, broken after a space if it can be.
size_t text_line_length(const painter *p, font font, const char *text, float width);
size_t text_line_count(const painter *p, font font, const char *text, float width);

// One line, centred vertically. Returns its width.
float paint_text(painter *p, rect area, pen pen, const char *text);
// The same, and moves `*row` past the text and a gap.
void paint_word(painter *p, rect *row, pen pen, const char *text, float gap);
// Wrapped, from the top. Takes the lines that it used off `*area`.
void paint_paragraph(painter *p, rect *area, pen pen, float line_height, const char *text);

// The same in the middle of the area, in as many lines as fit.
void paint_paragraph_in_middle(painter *p, rect area, pen pen, float line_height, const char *text);

// Returns the room inside. With a title, that starts below it.
rect paint_panel(painter *p, rect area, const char *title);
// The line of a panel's title, for what stands to the right of it.
rect panel_title_row(rect area);
// In the middle of a panel that has nothing to show.
void paint_notice(painter *p, rect room, const char *text);

float chip_width(const painter *p, const char *text, bool solid);
// A queued item; `solid` if it is running. Moves `*row` past it.
void paint_chip(painter *p, rect *row, hue hue, bool solid, const char *text);
// As many of the `listed` texts as fit, then how many of `count` are left.
void paint_chips(painter *p, rect row, hue hue, const label *texts, size_t listed, size_t count);

float key_cap_width(const painter *p, const char *key);
void paint_key_cap(painter *p, rect *row, const char *key);
void paint_progress(painter *p, rect bar, hue hue, float share);
void paint_cross(painter *p, point center, float arm, color color);

// Whether the pointer is on the area, or close by. If so, starts the tooltip with this line.
bool paint_hover(painter *p, rect area, const char *title);
void tooltip_add(painter *p, label line);
void paint_tooltip(painter *p);

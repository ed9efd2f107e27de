// What layout leaves on a node.
#pragma once

#include <stddef.h>

#include "app/model/dom/css/computed.h"
#include "render/draw/text.h"

typedef enum {
    BOX_IN_FLOW,
    BOX_INDEPENDENT,      // margins do not collapse across its edges
    BOX_SIZED_BY_CONTENT, // likewise; `height` is ignored, and an imposed one is no base for %
} box_context;

// All that the layout of a box depends on from outside. NaN is an unknown length.
typedef struct {
    extent containing; // what percentages refer to
    extent size;       // of the border box; the height only if the parent imposes one
    box_context context;
} layout_constraint;

// Margins that collapse into one: the largest, and the most negative.
typedef struct {
    float positive, negative;
} margin_strut;

typedef struct {
    float least, most; // with every line break taken, and with none
} width_range;

typedef struct {
    point at; // from the border box of the nearest ancestor that is not inline
    extent size;
    float margin[SIDE_COUNT];
    float inset[SIDE_COUNT];             // border and padding
    float first_baseline, last_baseline; // from its top; NaN without a line
    margin_strut above, below;           // its own margins, with those of children that adjoin
    bool collapses_through;
    float content_drop; // a button's content is centred by this
    uint32_t ordinal;   // of a list item in normal flow; else 0
    float label_width;  // of a control's text, or of a list item's number

    rect page;          // the border box in the document, before transforms and scrolling
    extent scrollable;  // from the padding edge
    uint32_t placed_by; // which layout

    // Results that are kept until something inside changes.
    bool laid_out, measured, has_widths;
    layout_constraint laid_out_for, measured_for;
    float measured_height;
    width_range widths; // of the content
} layout_box;

typedef enum { GAP_NONE, GAP_SPACE, GAP_NEWLINE } word_gap;

typedef struct {
    uint32_t start;
    uint16_t length; // may be 0, to carry a gap at the end
    uint8_t gap;     // the word_gap before it
    float width;
} text_word;

// Words of one text node that share a line.
typedef struct {
    uint32_t start, length;
    point at; // the start of the baseline, from the same corner as a box's `at`
    float width;
} text_run;

typedef struct {
    font font;
    css_keyword white_space;
    char *text; // with white space collapsed
    float space_width;
    text_word *words;
    size_t word_count;
    text_run *runs;
    size_t run_count, run_capacity;
    point origin; // of that corner, in the document
} text_layout;

// Accepts NULL.
void text_layout_free(text_layout *text);

// They give a 16 px font the 18 px line that it has in Chromium, whatever the face.
static inline float font_ascent(font font) {
    return roundf(font.size * 0.9F);
}

static inline float font_descent(font font) {
    return roundf(font.size * 0.25F);
}

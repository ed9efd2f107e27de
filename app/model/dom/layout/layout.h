// Layout has two steps. The first sizes boxes and places each within its parent, and skips any
// subtree whose constraint is unchanged. The second, in place.c, finds where they lie in the
// document, and lays out what is positioned absolutely as it meets it.
#pragma once

#include "app/model/dom/tree/tree.h"

// Something on the line that is being filled.
typedef struct {
    dom_node *node;
    size_t run; // of a text node
} line_item;

typedef struct {
    text_ruler *ruler;
    // A stack, as an inline block is laid out in the middle of a line.
    line_item *items;
    size_t item_count, item_capacity;
} layout;

// The content box of a container, from its own border box. Its height may be unknown.
typedef struct {
    dom_node *element;
    rect area;
    bool top_adjoins, bottom_adjoins; // its children's margins collapse with its own
} layout_frame;

// ---- box.c

// Fills in margins, with 0 for auto, and insets.
void layout_edges(dom_node *element, float containing_width);
// A width or height property as a length of the border box, or NaN. Needs layout_edges().
float layout_outer(const dom_node *element, css_property property, float whole);
// Applies the minimum and maximum of CSS_WIDTH or CSS_HEIGHT.
float layout_limit(const dom_node *element, css_property axis, float length, float whole);
// The width of the border box, given room for it and its margins. An automatic width fills the
// room, or shrinks to the content. Calls layout_edges().
float layout_width(layout *pass, dom_node *element, float containing, float room, bool shrinks);
void layout_box_in(layout *pass, dom_node *element, layout_constraint constraint);
// The height that layout_box_in() would give, for a caller that lays it out afterwards.
float layout_measure(layout *pass, dom_node *element, layout_constraint constraint);

// ---- widths.c

width_range layout_content_widths(layout *pass, dom_node *element);
width_range layout_text_widths(layout *pass, dom_node *text);

// ---- flow.c and flex.c. Each returns the height of the content.

float layout_flow(layout *pass, const layout_frame *frame);
// A text node alone in the area, as an item of its flex parent.
float layout_text_alone(layout *pass, dom_node *text, rect area);
float layout_flex(layout *pass, const layout_frame *frame, float containing_height);

// ---- measure.c

// Also false inside an ancestor that was moved here since the last layout.
bool layout_has_box(const dom_node *element);

// ---- text.c

text_layout *layout_words(layout *pass, dom_node *text);
// What a control shows, or the end of it if it is very long.
const char *layout_label(dom_node *control);

static inline float layout_across(const float sides[SIDE_COUNT]) {
    return sides[SIDE_LEFT] + sides[SIDE_RIGHT];
}

static inline float layout_down(const float sides[SIDE_COUNT]) {
    return sides[SIDE_TOP] + sides[SIDE_BOTTOM];
}

static inline bool layout_is_auto(const dom_node *element, int property) {
    return isnan(element->style->lengths[property].px);
}

// KW_NONE for whatever is neither text nor a displayed element.
static inline css_keyword layout_display(const dom_node *node) {
    return node->kind == DOM_ELEMENT ? style_keyword(node->style, CSS_DISPLAY) : KW_NONE;
}

static inline bool layout_is_control(const dom_node *element) {
    return tag_table[element->defaults_row].natural.h > 0;
}

// How much of the spare room goes before what is aligned.
static inline float layout_leading_share(css_keyword align) {
    if (align == KW_END || align == KW_FLEX_END || align == KW_RIGHT) {
        return 1;
    }
    return align == KW_CENTER ? 0.5F : 0;
}

static inline bool layout_wraps(css_keyword white_space) {
    return white_space != KW_NOWRAP && white_space != KW_PRE;
}

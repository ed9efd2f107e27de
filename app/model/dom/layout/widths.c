// How narrow and how wide content can be, for boxes that shrink to fit it.
#include <string.h>

#include "app/model/dom/layout/layout.h"

typedef struct {
    width_range range;
    float line;  // so far, if nothing wraps
    float piece; // since the last place where it could
    float space; // waits for something to follow it
} width_sum;

static void end_line(width_sum *t) {
    t->line = t->piece = t->space = 0;
}

static void add(width_sum *t, width_range widths, bool may_break) {
    t->piece = (may_break ? 0 : t->piece + t->space) + widths.least;
    t->line += t->space + widths.most;
    t->space = 0;
    t->range = (width_range){fmaxf(t->range.least, t->piece), fmaxf(t->range.most, t->line)};
}

static void add_text(layout *pass, width_sum *t, dom_node *node) {
    const text_layout *text = layout_words(pass, node);
    for (size_t i = 0; i < text->word_count; i++) {
        const text_word *word = &text->words[i];
        if (word->gap == GAP_NEWLINE) {
            end_line(t);
        } else if (word->gap == GAP_SPACE && t->line > 0) {
            t->space = text->space_width;
        }
        if (word->length > 0) {
            add(t, (width_range){word->width, word->width},
                t->space > 0 && layout_wraps(text->white_space));
        }
    }
}

// With its margins. Percentages count as auto, as the width that they refer to is not known yet.
static width_range outer_widths(layout *pass, dom_node *element) {
    layout_edges(element, 0);
    float width = layout_outer(element, CSS_WIDTH, NAN);
    width_range range = {width, width};
    if (isnan(width)) {
        range = layout_content_widths(pass, element);
        float insets = layout_across(element->box.inset);
        range = (width_range){range.least + insets, range.most + insets};
    }
    float margins = layout_across(element->box.margin);
    return (width_range){layout_limit(element, CSS_WIDTH, range.least, NAN) + margins,
                         layout_limit(element, CSS_WIDTH, range.most, NAN) + margins};
}

static void add_children(layout *pass, width_sum *t, dom_node *parent) {
    for (dom_node *child = parent->first; child; child = child->next) {
        css_keyword display = layout_display(child);
        if (child->kind == DOM_TEXT) {
            add_text(pass, t, child);
        } else if (display == KW_NONE || style_is_out_of_flow(child->style)) {
            continue;
        } else if (tree_role(child) == ROLE_BREAK) {
            end_line(t);
        } else if (display == KW_INLINE) {
            layout_edges(child, 0);
            float edges = layout_across(child->box.inset) + layout_across(child->box.margin);
            if (edges != 0) {
                add(t, (width_range){edges, edges}, t->space > 0);
            }
            add_children(pass, t, child);
        } else if (display == KW_INLINE_BLOCK || display == KW_INLINE_FLEX) {
            add(t, outer_widths(pass, child),
                layout_wraps(style_keyword(parent->style, CSS_WHITE_SPACE)));
        } else {
            end_line(t);
            add(t, outer_widths(pass, child), true);
            end_line(t);
        }
    }
}

// Rounded up, so that the sum in another order cannot make text wrap in its own width.
static width_range rounded_up(width_range range) {
    return (width_range){ceilf(range.least * 64) / 64, ceilf(range.most * 64) / 64};
}

width_range layout_text_widths(layout *pass, dom_node *text) {
    width_sum t = {0};
    add_text(pass, &t, text);
    return rounded_up(t.range);
}

static void add_flex_items(layout *pass, width_sum *t, dom_node *parent) {
    const computed_style *style = parent->style;
    for (dom_node *child = parent->first; child; child = child->next) {
        bool is_box = layout_display(child) != KW_NONE && !style_is_out_of_flow(child->style);
        width_range widths = {0, 0};
        if (is_box || child->kind == DOM_TEXT) {
            widths = is_box ? outer_widths(pass, child) : layout_text_widths(pass, child);
        }
        if (is_box || widths.most > 0) {
            add(t, widths, style_keyword(style, CSS_FLEX_WRAP) == KW_WRAP);
            t->space = known_or(style_px(style, CSS_COLUMN_GAP, 0), 0);
        }
        if (style_keyword(style, CSS_FLEX_DIRECTION) == KW_COLUMN) {
            end_line(t);
        }
    }
}

width_range layout_content_widths(layout *pass, dom_node *element) {
    if (element->box.has_widths) {
        return element->box.widths;
    }
    width_sum t = {0};
    if (layout_is_control(element)) {
        const char *label = tree_role(element) == ROLE_PUSH_INPUT ? layout_label(element) : "";
        float width =
            *label ? pass->ruler->width(pass->ruler, element->style->font, label, strlen(label))
                   : tag_table[element->defaults_row].natural.w;
        t.range = (width_range){width, width};
    } else if (style_is_flex(element->style)) {
        add_flex_items(pass, &t, element);
    } else {
        add_children(pass, &t, element);
    }
    element->box.has_widths = true;
    element->box.widths = rounded_up(t.range);
    return element->box.widths;
}

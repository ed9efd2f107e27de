// The box model: from a style and a constraint to a size.
#include <string.h>

#include "app/model/dom/layout/layout.h"

void layout_edges(dom_node *element, float containing_width) {
    const computed_style *style = element->style;
    for (int side = 0; side < SIDE_COUNT; side++) {
        float padding = style_px(style, CSS_PADDING_TOP + side, containing_width);
        element->box.margin[side] =
            known_or(style_px(style, CSS_MARGIN_TOP + side, containing_width), 0);
        element->box.inset[side] =
            (padding > 0 ? padding : 0) + style->lengths[CSS_BORDER_TOP_WIDTH + side].px;
    }
}

static float insets_along(const dom_node *element, bool across) {
    return across ? layout_across(element->box.inset) : layout_down(element->box.inset);
}

float layout_outer(const dom_node *element, css_property property, float whole) {
    float length = style_px(element->style, (int)property, whole);
    if (isnan(length)) {
        return length;
    }
    bool across = property == CSS_FLEX_BASIS
                      ? style_keyword(element->parent->style, CSS_FLEX_DIRECTION) == KW_ROW
                      : (property - CSS_WIDTH) % 2 == 0;
    float insets = insets_along(element, across);
    bool inclusive = style_keyword(element->style, CSS_BOX_SIZING) == KW_BORDER_BOX;
    return fmaxf(inclusive ? length : length + insets, insets);
}

// fminf() and fmaxf() pass over a NaN.
float layout_limit(const dom_node *element, css_property axis, float length, float whole) {
    bool across = axis == CSS_WIDTH;
    length = fminf(length, layout_outer(element, across ? CSS_MAX_WIDTH : CSS_MAX_HEIGHT, whole));
    length = fmaxf(length, layout_outer(element, across ? CSS_MIN_WIDTH : CSS_MIN_HEIGHT, whole));
    return fmaxf(length, insets_along(element, across));
}

float layout_width(layout *pass, dom_node *element, float containing, float room, bool shrinks) {
    layout_edges(element, containing);
    float width = layout_outer(element, CSS_WIDTH, containing);
    if (isnan(width)) {
        width = room - layout_across(element->box.margin);
        if (shrinks || element->style->fits_content) {
            width_range content = layout_content_widths(pass, element);
            float insets = layout_across(element->box.inset);
            width = clamp(width, content.least + insets, content.most + insets);
        }
    }
    return layout_limit(element, CSS_WIDTH, width, containing);
}

static bool same_constraint(layout_constraint a, layout_constraint b) {
    return same_number(a.containing.w, b.containing.w) &&
           same_number(a.containing.h, b.containing.h) && same_number(a.size.w, b.size.w) &&
           same_number(a.size.h, b.size.h) && a.context == b.context;
}

static float layout_content(layout *pass, const layout_frame *frame, float containing_height) {
    dom_node *element = frame->element;
    if (layout_is_control(element)) {
        const char *label = layout_label(element);
        element->box.label_width =
            *label ? pass->ruler->width(pass->ruler, element->style->font, label, strlen(label))
                   : 0;
        return tag_table[element->defaults_row].natural.h;
    }
    return style_is_flex(element->style) ? layout_flex(pass, frame, containing_height)
                                         : layout_flow(pass, frame);
}

static void place_control_content(dom_node *element, float content_height) {
    layout_box *box = &element->box;
    tag_role role = tree_role(element);
    if (role == ROLE_BUTTON && !style_is_flex(element->style)) {
        box->content_drop = fmaxf(0, (box->size.h - layout_down(box->inset) - content_height) / 2);
        box->last_baseline = element->first ? box->last_baseline + box->content_drop
                                            : box->size.h - box->inset[SIDE_BOTTOM];
    } else if (role == ROLE_FIELD || role == ROLE_PUSH_INPUT) {
        box->last_baseline = box->size.h / 2 + font_baseline_drop(element->style->font);
    } else if (role == ROLE_CHECKBOX || role == ROLE_PROGRESS) {
        box->last_baseline = box->size.h - (role == ROLE_PROGRESS ? 3 : 0);
    }
}

void layout_box_in(layout *pass, dom_node *element, layout_constraint constraint) {
    layout_box *box = &element->box;
    layout_edges(element, constraint.containing.w);
    if (box->laid_out && same_constraint(box->laid_out_for, constraint)) {
        return;
    }
    meter_add(&element->document->meter, COST_BOX, 1);
    float whole = constraint.containing.h;
    float height = constraint.size.h;
    if (isnan(height) && constraint.context != BOX_SIZED_BY_CONTENT &&
        !isnan(layout_outer(element, CSS_HEIGHT, whole))) {
        height = layout_limit(element, CSS_HEIGHT, layout_outer(element, CSS_HEIGHT, whole), whole);
    }
    css_keyword display = layout_display(element);
    bool open = constraint.context == BOX_IN_FLOW &&
                (display == KW_BLOCK || display == KW_LIST_ITEM) &&
                tree_role(element) == ROLE_PLAIN && !tree_clips(element);
    layout_frame frame = {
        .element = element,
        .area = {box->inset[SIDE_LEFT], box->inset[SIDE_TOP],
                 constraint.size.w - layout_across(box->inset), height - layout_down(box->inset)},
        .top_adjoins = open && box->inset[SIDE_TOP] == 0,
        .bottom_adjoins = open && box->inset[SIDE_BOTTOM] == 0 && isnan(height),
    };
    if (constraint.context == BOX_SIZED_BY_CONTENT && !style_is_flex(element->style)) {
        frame.area.h = NAN;
    }
    box->above = box->below = (margin_strut){0, 0};
    box->first_baseline = box->last_baseline = NAN;
    box->collapses_through = false;
    box->content_drop = 0;
    float content_height = layout_content(pass, &frame, whole);
    if (isnan(height)) {
        float natural = content_height + layout_down(box->inset);
        height = layout_limit(element, CSS_HEIGHT, natural, whole);
        box->below = height == natural ? box->below : (margin_strut){0, 0};
    }
    box->size = (extent){constraint.size.w, height};
    box->collapses_through &= height == 0;
    place_control_content(element, content_height);
    box->laid_out = true;
    box->laid_out_for = constraint;
}

// Kept apart from the layout itself, or nested flex boxes would take exponential time.
float layout_measure(layout *pass, dom_node *element, layout_constraint constraint) {
    layout_box *box = &element->box;
    if (!box->measured || !same_constraint(box->measured_for, constraint)) {
        layout_box_in(pass, element, constraint);
        box->measured = true;
        box->measured_for = constraint;
        box->measured_height = box->size.h;
    }
    return box->measured_height;
}

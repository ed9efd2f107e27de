// The sizes that scripts read, and scrolling.
#include "app/model/dom/layout/layout.h"

bool layout_has_box(const dom_node *element) {
    return tree_is_displayed(element) && (tree_is_html(element) || layout_has_box(element->parent));
}

static rect client_box(const dom_node *element) {
    extent viewport = element->document->viewport;
    return tree_is_html(element) ? (rect){0, 0, viewport.w, viewport.h} : tree_padding_box(element);
}

static bool is_offset_parent(const dom_node *element) {
    return style_is_positioned(element->style) || style_is_transformed(element->style);
}

dom_sizes dom_measure(const dom_node *element) {
    dom_sizes sizes = {0};
    if (!layout_has_box(element)) {
        return sizes;
    }
    sizes.offset = element->box.page;
    if (layout_display(element) != KW_INLINE) {
        rect client = client_box(element);
        sizes.client =
            (rect){client.x - sizes.offset.x, client.y - sizes.offset.y, client.w, client.h};
        sizes.scroll = element->box.scrollable;
        const float *inset = element->box.inset;
        const style_length *border = &element->style->lengths[CSS_BORDER_TOP_WIDTH];
        sizes.border = sizes.offset;
        sizes.content =
            (rect){inset[SIDE_LEFT] - border[SIDE_LEFT].px, inset[SIDE_TOP] - border[SIDE_TOP].px,
                   sizes.offset.w - layout_across(inset), sizes.offset.h - layout_down(inset)};
    }
    const dom_node *body = dom_body(element->document);
    if (element == body) {
        sizes.offset.x = sizes.offset.y = 0;
    } else if (style_keyword(element->style, CSS_POSITION) != KW_FIXED) {
        dom_node *above = element->parent;
        while (above->style && above != body && !is_offset_parent(above)) {
            above = above->parent;
        }
        sizes.offset_parent = above->style ? above : NULL;
        if (above->style && is_offset_parent(above)) {
            sizes.offset.x -= tree_padding_box(above).x;
            sizes.offset.y -= tree_padding_box(above).y;
        }
    }
    return sizes;
}

point dom_scroll_position(const dom_node *element) {
    return element->scroll;
}

void dom_scroll_to(dom_node *element, point position) {
    if (!tree_is_displayed(element)) {
        return;
    }
    rect client = client_box(element);
    extent content =
        tree_is_html(element) || tree_clips(element) ? element->box.scrollable : (extent){0};
    position.x = roundf(clamp(known_or(position.x, 0), 0, content.w - client.w));
    position.y = roundf(clamp(known_or(position.y, 0), 0, content.h - client.h));
    if (position.x != element->scroll.x || position.y != element->scroll.y) {
        element->scroll = position;
        tree_invalidate_paint(element->document);
        tree_notify(&(dom_mutation){.kind = DOM_SCROLLED, .target = element});
    }
}

void dom_scroll_wheel(dom_node *target, float down) {
    for (; target && tree_is_displayed(target); target = target->parent) {
        css_keyword overflow = style_keyword(target->style, CSS_OVERFLOW_Y);
        point before = target->scroll;
        if (overflow != KW_HIDDEN && overflow != KW_CLIP) {
            dom_scroll_to(target, (point){before.x, before.y + down});
        }
        if (target->scroll.y != before.y) {
            return;
        }
    }
}

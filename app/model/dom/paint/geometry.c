// Questions about where things are: hit testing, rectangles and scrolling.
#include "app/model/dom/layout/layout.h"
#include "app/model/dom/paint/walk.h"

typedef struct {
    point at;
    dom_node *found;
} hit;

static size_t test_hit(void *context, dom_node *node, const view *view) {
    hit *h = context;
    if (node->kind != DOM_ELEMENT || !rect_contains(view->clip, h->at) ||
        style_keyword(node->style, CSS_VISIBILITY) != KW_VISIBLE ||
        style_keyword(node->style, CSS_POINTER_EVENTS) == KW_NONE) {
        return 0;
    }
    // What the audience sees can be clicked.
    placeholder shown = walk_placeholder(node, view);
    if (rect_contains(node->box.page, affine_apply(affine_invert(view->matrix), h->at)) ||
        (shown.exists &&
         rect_contains(shown.area, affine_apply(affine_invert(shown.matrix), h->at)))) {
        h->found = node;
    }
    return 0;
}

dom_node *dom_hit_test(dom_document *document, point at) {
    hit h = {{at.x * tree_zoom(document), at.y * tree_zoom(document)}, dom_html(document)};
    walk_document(document, &(walk_visitor){.context = &h, .enter = test_hit});
    return h.found;
}

// Also false inside an ancestor that was moved here since the last layout.
static bool has_box(const dom_node *element) {
    return tree_is_displayed(element) && (tree_is_html(element) || has_box(element->parent));
}

rect dom_bounding_rect(const dom_node *element) {
    return has_box(element) ? affine_bounds(walk_view_of(element).matrix, element->box.page)
                            : (rect){0};
}

static rect client_box(const dom_node *element) {
    extent viewport = element->document->viewport;
    return tree_is_html(element) ? (rect){0, 0, viewport.w, viewport.h} : tree_padding_box(element);
}

static bool is_offset_parent(const dom_node *element) {
    return style_keyword(element->style, CSS_POSITION) != KW_STATIC ||
           style_is_transformed(element->style);
}

dom_sizes dom_measure(const dom_node *element) {
    dom_sizes sizes = {0};
    if (!has_box(element)) {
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
        tree_notify((dom_mutation){.kind = DOM_SCROLLED, .target = element});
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

// Where things are on screen, after transforms and scrolling.
#include "app/model/dom/layout/layout.h"
#include "app/model/dom/paint/walk.h"
#include "app/model/dom/visible.h"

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

rect dom_bounding_rect(const dom_node *element) {
    return layout_has_box(element) ? affine_bounds(walk_view_of(element).matrix, element->box.page)
                                   : (rect){0};
}

bool dom_clip_rect(const dom_node *element, rect *clip) {
    if (!tree_is_displayed(element) || !tree_clips(element)) {
        return false;
    }
    rect outer = dom_bounding_rect(element);
    rect client = dom_measure(element).client;
    *clip = (rect){outer.x + client.x, outer.y + client.y, client.w, client.h};
    return true;
}

dom_node *dom_container_of(const dom_node *element) {
    css_keyword position = style_keyword(element->style, CSS_POSITION);
    for (dom_node *above = element->parent; above && above->style; above = above->parent) {
        if (!style_is_out_of_flow(element->style) || style_is_transformed(above->style) ||
            (position == KW_ABSOLUTE && style_is_positioned(above->style))) {
            return above;
        }
    }
    return NULL;
}

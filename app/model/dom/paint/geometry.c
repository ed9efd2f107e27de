// Where things are on screen, after transforms and scrolling.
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

rect dom_bounding_rect(const dom_node *element) {
    return layout_has_box(element) ? affine_bounds(walk_view_of(element).matrix, element->box.page)
                                   : (rect){0};
}

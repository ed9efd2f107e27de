// Painting order. Within a layer, boxes come in tree order. An element that is positioned,
// transformed or translucent is a layer of its own, and waits for its turn by z-index.
#include "app/model/dom/paint/walk.h"

#include <stdlib.h>

#include "app/model/dom/layout/layout.h"
#include "loop/memory.h"

typedef struct {
    dom_node *element;
    view view;
    float z;
    size_t order;
} layer;

typedef struct {
    const walk_visitor *visitor;
    layer *layers; // a stack: each layer's own lie above those of its parent
    size_t count, capacity;
} walk;

color walk_background(const dom_node *element) {
    const computed_style *style = element->style;
    css_color value = style->background.source == COLOR_CURRENT ? style->color : style->background;
    const theme *theme = element->document->theme;
    return value.source == COLOR_READABLE ? theme->text : css_color_in(value, theme);
}

const dom_node *walk_canvas_source(const dom_document *document) {
    const dom_node *html = dom_html(document);
    const dom_node *body = dom_body(document);
    return body && tree_is_displayed(body) && walk_background(html).a == 0 ? body : html;
}

affine walk_transform_within(const computed_style *style, rect area) {
    double x = area.x + style_resolve(style->origin_x, area.w);
    double y = area.y + style_resolve(style->origin_y, area.h);
    affine own = css_transform_for(&style->transform, (extent){area.w, area.h});
    return affine_multiply(affine_multiply(affine_translation(x, y), own),
                           affine_translation(-x, -y));
}

static bool is_transformed(const dom_node *element) {
    return style_is_transformed(element->style) && layout_display(element) != KW_INLINE;
}

static view screen_view(const dom_document *document, float zoom) {
    point scroll = dom_html(document)->scroll;
    return (view){.matrix = {zoom, 0, 0, zoom, -scroll.x * zoom, -scroll.y * zoom},
                  .zoom = zoom,
                  .clip = {0, 0, document->viewport.w, document->viewport.h},
                  .opacity = 1,
                  .backdrop = document->theme->panel};
}

// From the view that its parent gives its children.
static view own_view(const dom_node *element, view outer) {
    const computed_style *style = element->style;
    if (style_keyword(style, CSS_POSITION) == KW_FIXED && !outer.inside_transform) {
        extent viewport = element->document->viewport;
        outer.matrix = (affine){outer.zoom, 0, 0, outer.zoom, 0, 0};
        outer.clip = affine_bounds(outer.matrix, (rect){0, 0, viewport.w, viewport.h});
    }
    outer.untransformed = outer.matrix;
    if (is_transformed(element)) {
        outer.matrix =
            affine_multiply(outer.matrix, walk_transform_within(style, element->box.page));
        outer.inside_transform = true;
    }
    outer.opacity *= style->opacity;
    return outer;
}

view walk_inner_view(const dom_node *element, view own) {
    color background = walk_background(element);
    if (background.a > 0) {
        own.backdrop = color_mix(own.backdrop, background, (float)background.a / 255);
        if (background.a > 0x80) {
            own.backdrop_is_authored = element->style->background.source != COLOR_THEMED;
        }
    }
    if (tree_clips(element)) {
        own.clip = rect_intersect(own.clip, affine_bounds(own.matrix, tree_padding_box(element)));
        own.matrix =
            affine_multiply(own.matrix, affine_translation(-element->scroll.x, -element->scroll.y));
    }
    return own;
}

view walk_view_of(const dom_node *element) {
    return own_view(element, tree_is_html(element)
                                 ? screen_view(element->document, 1)
                                 : walk_inner_view(element->parent, walk_view_of(element->parent)));
}

static bool paints_nothing(const dom_node *element) {
    const style_length *border = &element->style->lengths[CSS_BORDER_TOP_WIDTH];
    return tree_role(element) == ROLE_PLAIN && layout_display(element) != KW_INLINE &&
           walk_background(element).a == 0 &&
           border[0].px + border[1].px + border[2].px + border[3].px == 0;
}

placeholder walk_placeholder(const dom_node *element, const view *view) {
    enum { SIDE = 48, BUTTON_WIDTH = 84, BUTTON_HEIGHT = 24 };
    const computed_style *style = element->style;
    rect area = element->box.page;
    if (element->first) {
        return (placeholder){0};
    }
    if (element->defaults_row == TAG_EMPTY_BUTTON && !element->next &&
        layout_is_auto(element, CSS_WIDTH) && layout_is_auto(element, CSS_HEIGHT) &&
        area.h < BUTTON_HEIGHT) {
        // It grows up from the foot of its line, so as to cover nothing below.
        area = (rect){area.x, fmaxf(0, rect_bottom(area) - BUTTON_HEIGHT), BUTTON_WIDTH,
                      BUTTON_HEIGHT};
        return (placeholder){true, area, view->matrix};
    }
    bool flat = area.h == 0 && layout_is_auto(element, CSS_HEIGHT);
    bool coloured = flat && walk_background(element).a > 0 && tree_role(element) == ROLE_PLAIN;
    if (!(style->moved_or_sized && paints_nothing(element)) && !coloured) {
        return (placeholder){0};
    }
    area.w =
        layout_is_auto(element, CSS_WIDTH) && (flat || area.w == 0) ? SIDE / view->zoom : area.w;
    area.h = flat ? SIDE / view->zoom : area.h;
    affine matrix = view->untransformed;
    return (placeholder){true, area,
                         is_transformed(element)
                             ? affine_multiply(matrix, walk_transform_within(style, area))
                             : matrix};
}

static void defer(walk *w, dom_node *element, const view *own) {
    float z = style_is_positioned(element->style) ? known_or(element->style->z_index, 0) : 0;
    LL_APPEND(w->layers, w->count, w->capacity, (layer){element, *own, z, w->count});
}

static void leave(const walk *w, const dom_node *element, size_t token) {
    if (w->visitor->leave) {
        w->visitor->leave(w->visitor->context, element, token);
    }
}

static void walk_children(walk *w, dom_node *parent, const view *own) {
    if (!parent->first || layout_is_control(parent)) {
        return;
    }
    view inner = walk_inner_view(parent, *own);
    for (dom_node *child = parent->first; child; child = child->next) {
        if (child->kind == DOM_TEXT && child->text) {
            w->visitor->enter(w->visitor->context, child, &inner);
        }
        if (!tree_is_displayed(child)) {
            continue;
        }
        view next = own_view(child, inner);
        if (style_is_positioned(child->style) || is_transformed(child) ||
            child->style->opacity < 1) {
            defer(w, child, &next);
        } else {
            size_t token = w->visitor->enter(w->visitor->context, child, &next);
            walk_children(w, child, &next);
            leave(w, child, token);
        }
    }
}

static int compare_layers(const void *a, const void *b) {
    const layer *first = a;
    const layer *second = b;
    return first->z != second->z ? LL_COMPARE(first->z, second->z)
                                 : LL_COMPARE(first->order, second->order);
}

static void walk_layer(walk *w, layer current) {
    size_t start = w->count;
    size_t token = w->visitor->enter(w->visitor->context, current.element, &current.view);
    walk_children(w, current.element, &current.view);
    size_t end = w->count;
    for (size_t i = start + 1; i < end; i++) {
        if (w->layers[i].z < w->layers[i - 1].z) {
            qsort(w->layers + start, end - start, sizeof *w->layers, compare_layers);
            break;
        }
    }
    for (size_t i = start; i < end; i++) {
        walk_layer(w, w->layers[i]);
    }
    w->count = start;
    leave(w, current.element, token);
}

void walk_document(dom_document *document, const walk_visitor *visitor) {
    dom_node *html = dom_html(document);
    if (html && tree_is_displayed(html)) {
        walk w = {.visitor = visitor};
        walk_layer(&w, (layer){.element = html,
                               .view = own_view(html, screen_view(document, tree_zoom(document)))});
        free(w.layers);
    }
}

#include "app/model/dom/paint/overview.h"

#include <stdio.h>

// It zooms out in two steps and never back in, since a changing zoom would hide how a box moves.
static const float usual_width = 800;
static const float greatest_width = 1200;
static const float harmless_overhang = 64;

void dom_allow_overview(dom_document *document) {
    document->allows_overview = true;
}

point dom_point_under(const dom_document *document, point in_picture) {
    return (point){in_picture.x / tree_zoom(document), in_picture.y / tree_zoom(document)};
}

static bool hides_overflow(const dom_node *element) {
    css_keyword overflow =
        element && element->style ? style_keyword(element->style, CSS_OVERFLOW_X) : KW_VISIBLE;
    return overflow == KW_HIDDEN || overflow == KW_CLIP;
}

float overview_width_for(const dom_document *document, rect painted, rect clip) {
    float edge = document->viewport.w;
    bool is_lost = painted.x >= edge || rect_right(painted) > edge + harmless_overhang;
    float zoom = tree_zoom(document);
    if (!is_lost || !document->allows_overview || rect_right(clip) < edge ||
        painted.x / zoom >= greatest_width || hides_overflow(dom_html(document)) ||
        hides_overflow(dom_body(document))) {
        return 0;
    }
    return rect_right(painted) / zoom <= usual_width ? usual_width : greatest_width;
}

void overview_paint_edge(const dom_document *document, draw_list *list) {
    if (tree_zoom(document) == 1) {
        return;
    }
    float x = roundf(document->viewport.w * tree_zoom(document));
    font font = {FACE_MONO, 13};
    char label[32];
    size_t length = (size_t)snprintf(label, sizeof label, "%.0f px", document->viewport.w);
    float width = walk_mono_width(font, length);
    draw_box(list, (rect){x, 0, 1, list->size.h}, 0, document->theme->rule);
    draw_text(list, (point){x - width - 6, list->size.h - 6}, width, font, document->theme->muted,
              label, length);
}

// The paint pass: backgrounds, borders, text and the faces of controls, and the marks that tell
// the compositor where named elements are.
#include <stdio.h>
#include <string.h>

#include "app/model/dom/layout/layout.h"
#include "app/model/dom/paint/border.h"
#include "app/model/dom/paint/motion.h"
#include "app/model/dom/paint/overview.h"

typedef struct {
    draw_list *list;
    dom_marks *marks;
    const dom_node *canvas_source;
    float wanted_width; // to show all that was met
} painter;

enum { NO_MARK = DOM_MAX_MARKS };

// A clip is always square, so a bar that fills the height of a rounded track takes on its corners.
static extent radii_of(const dom_node *element, rect area) {
    const dom_node *track = element->parent;
    if (element->style->radius.px == 0 && element->style->radius.percent == 0 && track->style &&
        tree_clips(track) && area.h >= tree_padding_box(track).h) {
        element = track;
    }
    return border_radii(element->style->radius, area);
}

static color border_color(const brush *b, const computed_style *style, int side) {
    css_color value = style->border_colors[side];
    // A plain black line is meant to be seen, like text.
    bool black = value.source == COLOR_LITERAL && value.rgba.r + value.rgba.g + value.rgba.b == 0;
    if (value.source == COLOR_CURRENT || black) {
        return brush_text_color(b, black ? value : style->color);
    }
    return css_color_in(value, b->theme);
}

static void paint_borders(const brush *b, const computed_style *style, rect area, extent radii) {
    float widths[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        widths[side] = style->lengths[CSS_BORDER_TOP_WIDTH + side].px;
    }
    if (layout_across(widths) + layout_down(widths) == 0) {
        return;
    }
    color colors[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        colors[side] = border_color(b, style, side);
    }
    border_paint(b, area, radii, widths, colors);
}

static void paint_outline(const brush *b, rect area, extent radii, float width, color ink) {
    border_paint(b, area, radii, (float[]){width, width, width, width},
                 (color[]){ink, ink, ink, ink});
}

static void paint_box(const brush *b, const dom_node *element, rect area, bool has_background) {
    const dom_document *document = element->document;
    extent radii = radii_of(element, area);
    color background = has_background ? walk_background(element) : (color){0};
    if (element == document->pressed) {
        background = color_mix(background, b->theme->hues[HUE_INPUT].fill, 0.4F);
    }
    border_fill_box(b, area, radii, background);
    // A dark box that stood out from a browser's white would be lost on a dark backdrop.
    if (background.a == 0xff && element->style->background.source == COLOR_LITERAL &&
        !b->view.backdrop_is_authored && b->theme != &theme_light &&
        background.r + background.g + background.b < 150) {
        paint_outline(b, area, radii, 1, b->theme->muted);
    }
    paint_borders(b, element->style, area, radii);
    if (element == document->focused && layout_is_control(element)) {
        paint_outline(b, area, radii, 2, b->theme->hues[HUE_INPUT].ink);
    }
}

static void paint_label(brush inner, dom_node *element) {
    const float least_inset = 10;
    const layout_box *box = &element->box;
    font font = element->style->font;
    bool field = tree_role(element) == ROLE_FIELD;
    bool prompt = field && !*dom_value(element);
    rect area =
        rect_inset(box->page, fmaxf(box->inset[SIDE_LEFT], fminf(least_inset, box->page.w / 8)), 0);
    float spare = area.w - box->label_width;
    point start = {area.x, rect_center(area).y + font_baseline_drop(font)};
    if (!prompt) { // a field shows the end of its text, and a button centres it
        start.x += field ? fminf(0, spare) : spare / 2;
    }
    color ink = brush_text_color(&inner, element->style->color);
    if (field && element == element->document->focused) {
        rect caret = {start.x + (prompt ? -2 : box->label_width + 1), area.y, 2, area.h};
        brush_shape(&inner, rect_middle(caret, fminf(font.size * 1.25F, area.h)), 0, 0, ink);
    }
    inner.view.clip = rect_intersect(inner.view.clip, affine_bounds(inner.view.matrix, area));
    const char *label = layout_label(element);
    brush_text(&inner, start, box->label_width, font,
               prompt ? color_mix(inner.view.backdrop, ink, 0.62F) : ink, label, strlen(label));
}

static void paint_control(const brush *b, dom_node *element) {
    rect area = element->box.page;
    color accent = b->theme->hues[HUE_RENDERING].fill;
    if (tree_role(element) == ROLE_PROGRESS) {
        dom_progress_state gauge = dom_progress(element);
        area.w *= (float)(gauge.value / gauge.max);
        border_fill_box(b, area, radii_of(element, area), accent);
    } else if (tree_role(element) != ROLE_CHECKBOX) {
        paint_label((brush){b->list, b->theme, walk_inner_view(element, b->view)}, element);
    } else if (dom_is_checked(element)) {
        border_fill_box(b, area, radii_of(element, area), accent);
    }
}

static void paint_list_marker(const brush *b, const dom_node *element) {
    const layout_box *box = &element->box;
    font font = element->style->font;
    css_keyword type = style_keyword(element->style, CSS_LIST_STYLE_TYPE);
    point end = {box->page.x - font.size / 2,
                 box->page.y + known_or(box->first_baseline, font_ascent(font))};
    color ink = brush_text_color(b, element->style->color);
    if (type == KW_DECIMAL) {
        char label[16];
        int length = snprintf(label, sizeof label, "%u.", box->ordinal);
        brush_text(b, (point){end.x - box->label_width, end.y}, box->label_width, font, ink, label,
                   (size_t)length);
    } else if (type == KW_DISC) {
        float side = font.size * 0.35F;
        brush_shape(b, (rect){end.x - side, end.y - side * 1.4F, side, side}, side, 0, ink);
    }
}

// Labelled with the element's id.
static void paint_placeholder(brush b, const dom_node *element, placeholder shown) {
    const hue_colors *colors = &b.theme->hues[HUE_RENDERING];
    rect area = shown.area;
    b.view.matrix = shown.matrix;
    color fill = walk_background(element);
    if (tree_role(element) == ROLE_BUTTON) {
        paint_box(&b, element, area, true);
    } else {
        bool large = fminf(area.w, area.h) > 160;
        if (fill.a == 0) {
            fill = large ? colors->tint : colors->fill;
        }
        extent radii = radii_of(element, area);
        border_fill_box(&b, area, radii.w > 6 ? radii : (extent){6, 6}, fill);
    }
    b.view.backdrop = fill;
    font font = {FACE_MONO, tree_role(element) == ROLE_BUTTON ? 14 : 14 / b.view.zoom};
    size_t length = strlen(dom_id(element));
    float width = walk_mono_width(font, length);
    if (width + 8 <= area.w && font.size + 4 <= area.h) {
        point center = rect_center(area);
        brush_text(&b, (point){center.x - width / 2, center.y + font_baseline_drop(font)}, width,
                   font, brush_text_color(&b, (css_color){.source = COLOR_READABLE}),
                   dom_id(element), length);
    }
}

static void paint_text(const brush *b, const dom_node *node) {
    const text_layout *text = node->text;
    color ink = {0};
    for (size_t i = 0; i < text->run_count; i++) {
        const text_run *run = &text->runs[i];
        point at = {text->origin.x + run->at.x, text->origin.y + run->at.y};
        if (brush_is_visible(
                b, (rect){at.x, at.y - text->font.size, run->width, 2 * text->font.size})) {
            ink = ink.a > 0 ? ink : brush_text_color(b, node->parent->style->color);
            brush_text(b, at, run->width, text->font, ink, text->text + run->start, run->length);
        }
    }
}

static size_t add_mark(painter *p, dom_node *element, rect shown, rect clip) {
    bool editable = tree_role(element) == ROLE_FIELD && !dom_is_disabled(element);
    rect grown = rect_inset(shown, -1, -1); // an empty box has a place too
    if ((!element->id && !editable) || rect_is_empty(rect_intersect(grown, clip))) {
        return NO_MARK;
    }
    size_t slot = p->marks->count;
    if (slot < DOM_MAX_MARKS) {
        p->marks->count++;
    } else {
        // The last that is neither a field nor still open, as its ancestors are.
        while (editable && slot > 0 &&
               (slot == NO_MARK || p->marks->items[slot].editable ||
                p->marks->items[slot].count == SIZE_MAX)) {
            slot--;
        }
        if (slot == NO_MARK || slot == 0) {
            return NO_MARK;
        }
    }
    dom_mark *mark = &p->marks->items[slot];
    *mark = (dom_mark){.rect = shown,
                       .first = p->list->count,
                       .count = SIZE_MAX,
                       .editable = editable,
                       .focused = element == element->document->focused};
    snprintf(mark->id, sizeof mark->id, "%s", dom_id(element));
    snprintf(mark->tag, sizeof mark->tag, "%s", dom_tag(element));
    return slot;
}

static size_t enter(void *context, dom_node *node, const view *view) {
    painter *p = context;
    brush b = {p->list, node->document->theme, *view};
    dom_node *element = node->kind == DOM_TEXT ? node->parent : node;
    if (style_keyword(element->style, CSS_VISIBILITY) != KW_VISIBLE) {
        return NO_MARK;
    }
    b.view.opacity *= tree_role(element) != ROLE_PLAIN && dom_is_disabled(element) ? 0.45F : 1;
    if (node->kind == DOM_TEXT) {
        paint_text(&b, node);
        return NO_MARK;
    }
    placeholder shown = node == p->canvas_source ? (placeholder){0} : walk_placeholder(node, view);
    rect area = node->box.page;
    rect bounds =
        shown.exists ? affine_bounds(shown.matrix, shown.area) : affine_bounds(view->matrix, area);
    size_t mark = add_mark(p, node, bounds, view->clip);
    if (layout_display(node) != KW_INLINE && style_keyword(node->style, CSS_POSITION) != KW_FIXED) {
        p->wanted_width =
            fmaxf(p->wanted_width, overview_width_for(node->document, bounds, view->clip));
    }
    motion_begin(p->marks, node, view, shown.exists ? shown.area : area, p->list->count);
    if (shown.exists) {
        paint_placeholder(b, node, shown);
    } else if (brush_is_visible(&b, (rect){area.x, area.y, area.w + 1, area.h + 1})) {
        paint_box(&b, node, area, node != p->canvas_source);
        if (layout_is_control(node)) {
            paint_control(&b, node);
        } else if (layout_display(node) == KW_LIST_ITEM && node->box.ordinal > 0) {
            paint_list_marker(&b, node);
        }
    }
    return mark;
}

static void leave(void *context, const dom_node *element, size_t slot) {
    painter *p = context;
    motion_end(p->marks, element, p->list->count);
    if (slot != NO_MARK) {
        p->marks->items[slot].count = p->list->count - p->marks->items[slot].first;
    }
}

static void paint_scrollbar(draw_list *list, const dom_node *html) {
    float share = list->size.h / html->box.scrollable.h;
    if (share < 1) {
        float length = fmaxf(24, list->size.h * share);
        float progress = html->scroll.y / (html->box.scrollable.h - list->size.h);
        draw_box(list, (rect){list->size.w - 7, (list->size.h - length) * progress, 5, length},
                 2.5F, color_fade(html->document->theme->muted, 0.6F));
    }
}

// Returns the width that it would have liked to show.
static float paint_page(dom_document *document, draw_list *list, dom_marks *marks) {
    draw_list_begin(list, document->viewport, document->theme->panel);
    marks->count = 0;
    motion_forget(marks);
    const dom_node *html = dom_html(document);
    if (!html || !tree_is_displayed(html)) {
        return 0;
    }
    rect screen = list->clip;
    painter p = {list, marks, walk_canvas_source(document), 0};
    draw_box(list, screen, 0, walk_background(p.canvas_source));
    walk_document(document, &(walk_visitor){&p, enter, leave});
    list->clip = screen;
    overview_paint_edge(document, list);
    paint_scrollbar(list, html);
    return p.wanted_width;
}

bool dom_paint(dom_document *document, draw_list *list, dom_marks *marks) {
    if (!document->needs_paint) {
        return false;
    }
    document->needs_paint = false;
    float wanted_width = paint_page(document, list, marks);
    if (wanted_width > fmaxf(document->shown_width, document->viewport.w)) {
        document->shown_width = wanted_width;
        paint_page(document, list, marks);
    }
    return true;
}

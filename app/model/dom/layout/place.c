// The layout pass, and its second step: from positions within parents to positions in the
// document, with offsets, absolute boxes and how far each box can scroll.
#include <assert.h>
#include <stdlib.h>

#include "app/model/dom/layout/layout.h"

typedef struct {
    point origin;         // what the children's `at` starts from
    extent containing;    // for relative offsets
    rect absolute, fixed; // the containing blocks of each
} placement;

// An empty one has `low` above `high`, so that the first point sets both.
typedef struct {
    point low, high;
} bounds;

static const bounds nothing = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void include(bounds *b, rect area) {
    point far = {rect_right(area), rect_bottom(area)};
    b->low = (point){area.x < b->low.x ? area.x : b->low.x, area.y < b->low.y ? area.y : b->low.y};
    b->high = (point){far.x > b->high.x ? far.x : b->high.x, far.y > b->high.y ? far.y : b->high.y};
}

// The start of an absolute box along one axis, from the start of its containing block.
static float absolute_start(const dom_node *element, int near, int far, float room, float length,
                            float otherwise) {
    const float *margin = element->box.margin;
    float from_near = style_px(element->style, CSS_TOP + near, room);
    float from_far = style_px(element->style, CSS_TOP + far, room);
    if (isnan(from_near)) {
        return isnan(from_far) ? otherwise + margin[near] : room - from_far - margin[far] - length;
    }
    float spare = known_or(room - from_near - from_far - margin[near] - margin[far] - length, 0);
    float share = layout_is_auto(element, CSS_MARGIN_TOP + far) ? 0.5F : 1;
    return from_near + margin[near] +
           (layout_is_auto(element, CSS_MARGIN_TOP + near) ? spare * share : 0);
}

// In a flex container, it rests where it would if it were the only item.
static point static_alignment(const dom_node *element, extent room) {
    const computed_style *parent = element->parent->style;
    if (!parent || !style_is_flex(parent)) {
        return (point){0, 0};
    }
    const layout_box *box = &element->box;
    css_keyword own = style_keyword(element->style, CSS_ALIGN_SELF);
    float along = layout_leading_share(style_keyword(parent, CSS_JUSTIFY_CONTENT));
    float across =
        layout_leading_share(own == KW_AUTO ? style_keyword(parent, CSS_ALIGN_ITEMS) : own);
    bool row = style_keyword(parent, CSS_FLEX_DIRECTION) == KW_ROW;
    return (point){(room.w - box->size.w - layout_across(box->margin)) * (row ? along : across),
                   (room.h - box->size.h - layout_down(box->margin)) * (row ? across : along)};
}

static point place_absolute(layout *pass, dom_node *element, const placement *outer) {
    const computed_style *style = element->style;
    layout_box *box = &element->box;
    rect block = style_keyword(style, CSS_POSITION) == KW_FIXED ? outer->fixed : outer->absolute;
    point static_at = {outer->origin.x + box->at.x - block.x,
                       outer->origin.y + box->at.y - block.y};
    float left = style_px(style, CSS_LEFT, block.w);
    float right = style_px(style, CSS_RIGHT, block.w);
    float room = block.w - known_or(left, isnan(right) ? static_at.x : 0) - known_or(right, 0);
    float width = layout_width(pass, element, block.w, room, isnan(left + right));
    float height = block.h - style_px(style, CSS_TOP, block.h) -
                   style_px(style, CSS_BOTTOM, block.h) - layout_down(box->margin);
    bool stretched = !isnan(height) && layout_is_auto(element, CSS_HEIGHT);
    height = stretched ? layout_limit(element, CSS_HEIGHT, height, block.h) : NAN;
    layout_box_in(pass, element,
                  (layout_constraint){{block.w, block.h}, {width, height}, BOX_INDEPENDENT});
    point shift = static_alignment(element, outer->containing);
    static_at = (point){static_at.x + shift.x, static_at.y + shift.y};
    return (point){
        block.x + absolute_start(element, SIDE_LEFT, SIDE_RIGHT, block.w, width, static_at.x),
        block.y +
            absolute_start(element, SIDE_TOP, SIDE_BOTTOM, block.h, box->size.h, static_at.y)};
}

static point relative_shift(const computed_style *style, extent whole) {
    if (style_keyword(style, CSS_POSITION) != KW_RELATIVE) {
        return (point){0, 0};
    }
    return (point){known_or(style_px(style, CSS_LEFT, whole.w),
                            known_or(-style_px(style, CSS_RIGHT, whole.w), 0)),
                   known_or(style_px(style, CSS_TOP, whole.h),
                            known_or(-style_px(style, CSS_BOTTOM, whole.h), 0))};
}

static void place_text(dom_node *node, point origin, bounds *content) {
    text_layout *text = node->text;
    text->origin = origin;
    float ascent = font_ascent(text->font);
    for (size_t i = 0; i < text->run_count; i++) {
        const text_run *run = &text->runs[i];
        include(content, (rect){origin.x + run->at.x, origin.y + run->at.y - ascent, run->width,
                                ascent + font_descent(text->font)});
    }
}

static void place(layout *pass, dom_node *element, const placement *outer, bounds *overflow);

// `content` grows to hold the children in flow, and `overflow` to hold all that can be scrolled to.
static void place_children(layout *pass, dom_node *parent, const placement *inner, bounds *content,
                           bounds *overflow) {
    for (dom_node *child = parent->first; child; child = child->next) {
        if (child->kind == DOM_TEXT) {
            place_text(child, inner->origin, content);
        } else if (layout_display(child) != KW_NONE) {
            bounds ignored = nothing;
            bool fixed = style_keyword(child->style, CSS_POSITION) == KW_FIXED;
            place(pass, child, inner, fixed ? &ignored : overflow);
            include(style_is_out_of_flow(child->style) ? &ignored : content, child->box.page);
        }
    }
}

static void place_inline(layout *pass, dom_node *element, placement inner, bounds *overflow) {
    layout_box *box = &element->box;
    point start = {inner.origin.x + box->at.x, inner.origin.y + box->at.y};
    float ascent = font_ascent(element->style->font);
    if (style_is_positioned(element->style)) {
        inner.absolute = (rect){start.x, start.y - ascent, 0, 0};
    }
    bounds content = nothing;
    place_children(pass, element, &inner, &content, overflow);
    if (content.low.x > content.high.x) {
        content.low = content.high = (point){start.x + box->inset[SIDE_LEFT], start.y};
    }
    box->page = (rect){content.low.x - box->inset[SIDE_LEFT], content.low.y - box->inset[SIDE_TOP],
                       content.high.x - content.low.x + layout_across(box->inset),
                       content.high.y - content.low.y + layout_down(box->inset)};
    box->size = box->scrollable = (extent){box->page.w, box->page.h};
}

static void place_block(layout *pass, dom_node *element, placement inner, point at,
                        bounds *overflow) {
    const computed_style *style = element->style;
    layout_box *box = &element->box;
    box->page = (rect){at.x, at.y, box->size.w, box->size.h};
    rect padding = tree_padding_box(element);
    inner.origin = (point){at.x, at.y + box->content_drop};
    inner.containing =
        (extent){box->size.w - layout_across(box->inset), box->size.h - layout_down(box->inset)};
    inner.fixed = style_is_transformed(style) ? padding : inner.fixed;
    if (style_is_transformed(style) || style_is_positioned(style)) {
        inner.absolute = padding;
    }
    bounds content = nothing;
    bounds inside = nothing;
    if (!layout_is_control(element)) {
        place_children(pass, element, &inner, &content, &inside);
    }
    bool clips = tree_clips(element);
    float end_padding = box->inset[SIDE_BOTTOM] - style->lengths[CSS_BORDER_BOTTOM_WIDTH].px;
    point far = {fmaxf(inside.high.x, content.high.x),
                 fmaxf(inside.high.y, content.high.y + (clips ? end_padding : 0))};
    box->scrollable =
        (extent){fmaxf(padding.w, far.x - padding.x), fmaxf(padding.h, far.y - padding.y)};
    if (!clips) {
        include(overflow, (rect){padding.x, padding.y, box->scrollable.w, box->scrollable.h});
    }
}

static void place(layout *pass, dom_node *element, const placement *outer, bounds *overflow) {
    meter_add(&element->document->meter, COST_PLACED, 1);
    layout_box *box = &element->box;
    placement inner = *outer;
    point shift = relative_shift(element->style, outer->containing);
    inner.origin = (point){outer->origin.x + shift.x, outer->origin.y + shift.y};
    box->placed_by = element->document->layout_count;
    if (layout_display(element) == KW_INLINE) {
        place_inline(pass, element, inner, overflow);
    } else if (style_is_out_of_flow(element->style)) {
        place_block(pass, element, inner, place_absolute(pass, element, outer), overflow);
    } else {
        place_block(pass, element, inner,
                    (point){inner.origin.x + box->at.x, inner.origin.y + box->at.y}, overflow);
    }
    include(overflow, box->page);
    if (!tree_is_html(element) && (element->scroll.x != 0 || element->scroll.y != 0)) {
        dom_scroll_to(element, element->scroll);
    }
}

bool dom_update_layout(dom_document *document, text_ruler *ruler) {
    dom_update_style(document);
    if (!document->needs_layout) {
        return false;
    }
    document->needs_layout = false;
    document->layout_count++;
    dom_node *html = dom_html(document);
    if (!html || layout_display(html) == KW_NONE) {
        return true;
    }
    layout pass = {.ruler = ruler};
    extent viewport = document->viewport;
    rect screen = {0, 0, viewport.w, viewport.h};
    float width = layout_width(&pass, html, viewport.w, viewport.w, false);
    layout_box_in(&pass, html, (layout_constraint){viewport, {width, NAN}, BOX_INDEPENDENT});
    html->box.at = (point){html->box.margin[SIDE_LEFT], html->box.margin[SIDE_TOP]};
    bounds overflow = nothing;
    include(&overflow, screen);
    place(&pass, html, &(placement){.containing = viewport, .absolute = screen, .fixed = screen},
          &overflow);
    html->box.scrollable = (extent){overflow.high.x, overflow.high.y};
    dom_scroll_to(html, html->scroll);
    assert(pass.item_count == 0); // every line was ended
    free(pass.items);
    return true;
}

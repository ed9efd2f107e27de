// Flex rows and columns, after CSS Flexbox section 9. Sizes along the direction are "main", and
// those across it "cross".
#include <stdlib.h>

#include "app/model/dom/layout/layout.h"
#include "loop/memory.h"

typedef struct {
    dom_node *node;
    float base, least, most; // of the border box
    float grow, shrink;
    float insets;
    float main, cross;
    float main_margins, cross_margins;
    bool frozen;
} flex_item;

typedef struct {
    flex_item *items;
    size_t count;
    float cross;
} flex_line;

typedef struct {
    layout *pass;
    const computed_style *style;
    rect area;
    bool row, wraps;
    float main, cross; // of the content box; NaN if unknown
    float main_gap, cross_gap;
} flex;

static const computed_style *style_of(const flex_item *item) {
    return item->node->kind == DOM_ELEMENT ? item->node->style : NULL;
}

// `far` picks the right or bottom margin.
static bool margin_is_auto(const flex_item *item, bool across, bool far) {
    static const int sides[2][2] = {{SIDE_TOP, SIDE_BOTTOM}, {SIDE_LEFT, SIDE_RIGHT}};
    int side = sides[across][far];
    return style_of(item) && layout_is_auto(item->node, CSS_MARGIN_TOP + side);
}

static css_keyword alignment(const flex *f, const flex_item *item) {
    bool near = margin_is_auto(item, !f->row, false);
    bool far = margin_is_auto(item, !f->row, true);
    if (near && far) {
        return KW_CENTER;
    }
    if (near || far) {
        return near ? KW_END : KW_START;
    }
    css_keyword own = style_of(item) ? style_keyword(style_of(item), CSS_ALIGN_SELF) : KW_AUTO;
    css_keyword align = own == KW_AUTO ? style_keyword(f->style, CSS_ALIGN_ITEMS) : own;
    return align == KW_NORMAL ? KW_STRETCH : align;
}

static float height_at(const flex *f, dom_node *node, float width) {
    if (node->kind == DOM_TEXT) {
        return layout_text_alone(f->pass, node, (rect){0, 0, width, NAN});
    }
    float height = layout_outer(node, CSS_HEIGHT, f->area.h);
    if (isnan(height)) {
        height = layout_measure(
            f->pass, node, (layout_constraint){{f->area.w, NAN}, {width, NAN}, BOX_INDEPENDENT});
    }
    return layout_limit(node, CSS_HEIGHT, height, f->area.h);
}

static flex_item text_item(const flex *f, dom_node *node, width_range widths) {
    flex_item item = {
        .node = node, .base = widths.most, .least = widths.least, .most = INFINITY, .shrink = 1};
    if (!f->row) {
        item.cross = alignment(f, &item) == KW_STRETCH ? f->cross
                                                       : clamp(f->cross, widths.least, widths.most);
        item.base = item.least = height_at(f, node, item.cross);
    }
    return item;
}

static flex_item box_item(const flex *f, dom_node *node) {
    const computed_style *style = node->style;
    flex_item item = {.node = node, .grow = style->flex_grow, .shrink = style->flex_shrink};
    css_property axis = f->row ? CSS_WIDTH : CSS_HEIGHT;
    layout_edges(node, f->area.w);
    float insets = f->row ? layout_across(node->box.inset) : layout_down(node->box.inset);
    item.insets = insets;
    item.main_margins = f->row ? layout_across(node->box.margin) : layout_down(node->box.margin);
    item.cross_margins = f->row ? layout_down(node->box.margin) : layout_across(node->box.margin);
    float stated = layout_outer(node, axis, f->main);
    width_range content;
    if (f->row) {
        content = layout_content_widths(f->pass, node);
        content = (width_range){content.least + insets, content.most + insets};
    } else {
        bool fills = alignment(f, &item) == KW_STRETCH && !f->wraps;
        item.cross = layout_width(f->pass, node, f->area.w, f->area.w, !fills);
        content.least = content.most = layout_measure(
            f->pass, node,
            (layout_constraint){{f->area.w, NAN}, {item.cross, NAN}, BOX_SIZED_BY_CONTENT});
    }
    item.base =
        known_or(layout_outer(node, CSS_FLEX_BASIS, f->main), known_or(stated, content.most));
    item.base = style->basis_is_percentage && isnan(f->main) ? content.most : item.base;
    item.most = layout_limit(node, axis, INFINITY, f->main);
    item.least = layout_limit(node, axis, 0, f->main);
    if (layout_is_auto(node, f->row ? CSS_MIN_WIDTH : CSS_MIN_HEIGHT) && !tree_clips(node)) {
        item.least = fminf(fminf(content.least, stated), item.most);
    }
    return item;
}

static flex_line collect(const flex *f, dom_node *parent) {
    flex_line all = {0};
    size_t capacity = 0;
    for (dom_node *child = parent->first; child; child = child->next) {
        flex_item item = {0};
        if (child->kind == DOM_TEXT) {
            width_range widths = layout_text_widths(f->pass, child);
            child->text->run_count = 0;
            item = widths.most > 0 ? text_item(f, child, widths) : item;
        } else if (layout_display(child) != KW_NONE) {
            child->box.at = (point){f->area.x, f->area.y};
            child->box.ordinal = 0;
            item = style_is_out_of_flow(child->style) ? item : box_item(f, child);
        }
        if (item.node) {
            item.main = clamp(item.base, item.least, item.most);
            LL_APPEND(all.items, all.count, capacity, item);
        }
    }
    return all;
}

static float used_length(const flex *f, flex_line line) {
    float used = line.count > 0 ? -f->main_gap : 0;
    for (size_t i = 0; i < line.count; i++) {
        used += line.items[i].main + line.items[i].main_margins + f->main_gap;
    }
    return used;
}

static float weight_of(const flex_item *item, bool growing) {
    return growing ? item->grow : item->shrink * (item->base - item->insets);
}

// One round of section 9.7. Returns whether another is needed.
static bool resolve_flexible_lengths(const flex *f, flex_line line, bool growing) {
    float factors = 0;
    float weights = 0;
    for (flex_item *item = line.items; item < line.items + line.count; item++) {
        if (!item->frozen) {
            item->main = item->base;
            factors += growing ? item->grow : item->shrink;
            weights += weight_of(item, growing);
        }
    }
    float spare = (f->main - used_length(f, line)) * fminf(factors, 1);
    float violation = 0;
    for (flex_item *item = line.items; item < line.items + line.count; item++) {
        if (!item->frozen) {
            float weight = weight_of(item, growing);
            float wanted = item->base + (weights > 0 ? spare * weight / weights : 0);
            item->main = clamp(wanted, item->least, item->most);
            violation += item->main - wanted;
        }
    }
    for (flex_item *item = line.items; item < line.items + line.count; item++) {
        item->frozen |= item->main == (violation > 0 ? item->least : item->most);
    }
    return violation != 0;
}

static void size_line(const flex *f, flex_line *line) {
    enum { MAX_ROUNDS = 16 };
    bool growing = used_length(f, *line) < f->main;
    for (flex_item *item = line->items; item < line->items + line->count; item++) {
        item->frozen = growing ? item->grow == 0 : item->shrink == 0;
    }
    for (int round = 0; round < MAX_ROUNDS && resolve_flexible_lengths(f, *line, growing);) {
        round++;
    }
    for (flex_item *item = line->items; item < line->items + line->count; item++) {
        item->main = style_resolve((style_length){item->main, 0}, 0);
        item->cross = f->row ? height_at(f, item->node, item->main) : item->cross;
        line->cross = fmaxf(line->cross, item->cross + item->cross_margins);
    }
}

static void place_item(const flex *f, flex_item *item, float main_at, float cross_at, float room) {
    dom_node *node = item->node;
    css_keyword align = alignment(f, item);
    css_property cross_axis = f->row ? CSS_HEIGHT : CSS_WIDTH;
    bool stretched = align == KW_STRETCH && style_of(item) &&
                     layout_is_auto(node, (int)cross_axis) &&
                     (f->row || !node->style->fits_content);
    if (stretched) {
        item->cross = layout_limit(node, cross_axis, room - item->cross_margins, f->cross);
    }
    float spare = room - item->cross - item->cross_margins;
    cross_at += (margin_is_auto(item, !f->row, false) ? fmaxf(spare, 0) : spare) *
                layout_leading_share(align);
    rect area = f->row ? (rect){main_at, cross_at, item->main, item->cross}
                       : (rect){cross_at, main_at, item->cross, item->main};
    area = (rect){area.x + f->area.x, area.y + f->area.y, area.w, area.h};
    if (node->kind == DOM_TEXT) {
        layout_text_alone(f->pass, node, area);
        return;
    }
    bool definite = f->row || !isnan(f->area.h) || !isnan(layout_outer(node, CSS_HEIGHT, NAN));
    extent size = {area.w, stretched || !f->row ? area.h : NAN};
    box_context context = definite ? BOX_INDEPENDENT : BOX_SIZED_BY_CONTENT;
    layout_box_in(f->pass, node, (layout_constraint){{f->area.w, f->area.h}, size, context});
    node->box.at =
        (point){area.x + node->box.margin[SIDE_LEFT], area.y + node->box.margin[SIDE_TOP]};
    layout_box *parent = &node->parent->box;
    parent->first_baseline =
        known_or(parent->first_baseline, node->box.at.y + node->box.first_baseline);
}

static void place_line(const flex *f, flex_line line, float cross_at) {
    float spare = f->main - used_length(f, line);
    float auto_margins = 0;
    for (size_t i = 0; i < line.count && spare > 0; i++) {
        auto_margins += (float)(margin_is_auto(&line.items[i], f->row, false) +
                                margin_is_auto(&line.items[i], f->row, true));
    }
    float auto_margin = auto_margins > 0 ? spare / auto_margins : 0;
    spare = auto_margins > 0 ? 0 : spare;
    css_keyword justify = style_keyword(f->style, CSS_JUSTIFY_CONTENT);
    float at = spare * layout_leading_share(justify);
    float between = 0;
    if (justify >= KW_SPACE_BETWEEN && spare > 0) {
        float ends = (float)(justify - KW_SPACE_BETWEEN); // in gaps: 0, 1 for around, 2 for evenly
        between = spare / fmaxf((float)line.count - 1 + ends, 1);
        at = between * ends / 2;
    }
    for (flex_item *item = line.items; item < line.items + line.count; item++) {
        at += margin_is_auto(item, f->row, false) ? auto_margin : 0;
        place_item(f, item, at, cross_at, line.cross);
        at += margin_is_auto(item, f->row, true) ? auto_margin : 0;
        at += item->main + item->main_margins + f->main_gap + between;
    }
}

static size_t break_lines(const flex *f, flex_line all, flex_line *lines) {
    size_t count = 0;
    float used = 0;
    for (size_t i = 0; i < all.count; i++) {
        float outer = all.items[i].main + all.items[i].main_margins;
        if (count == 0 || (f->wraps && used + outer > f->main)) {
            lines[count++].items = &all.items[i];
            used = 0;
        }
        lines[count - 1].count++;
        used += outer + f->main_gap;
    }
    return count;
}

// The height of the content box, for content of that height.
static float limited_height(const dom_node *element, float content, float whole) {
    float insets = layout_down(element->box.inset);
    return layout_limit(element, CSS_HEIGHT, content + insets, whole) - insets;
}

float layout_flex(layout *pass, const layout_frame *frame, float containing_height) {
    dom_node *element = frame->element;
    const computed_style *style = element->style;
    bool row = style_keyword(style, CSS_FLEX_DIRECTION) == KW_ROW;
    float column_gap = known_or(style_px(style, CSS_COLUMN_GAP, frame->area.w), 0);
    float row_gap = known_or(style_px(style, CSS_ROW_GAP, frame->area.h), 0);
    flex f = {.pass = pass,
              .style = style,
              .area = frame->area,
              .row = row,
              .wraps = style_keyword(style, CSS_FLEX_WRAP) == KW_WRAP,
              .main = row ? frame->area.w : frame->area.h,
              .cross = row ? frame->area.h : frame->area.w,
              .main_gap = row ? column_gap : row_gap,
              .cross_gap = row ? row_gap : column_gap};
    flex_line all = collect(&f, element);
    if (!row && isnan(f.main)) {
        f.main = limited_height(element, used_length(&f, all), containing_height);
    }
    flex_line *lines = ll_alloc(all.count, sizeof *lines);
    size_t count = break_lines(&f, all, lines);
    float used = count > 0 ? -f.cross_gap : 0;
    for (size_t i = 0; i < count; i++) {
        size_line(&f, &lines[i]);
        used += lines[i].cross + f.cross_gap;
    }
    float spare = known_or(f.cross, limited_height(element, used, containing_height)) - used;
    float at = 0;
    for (size_t i = 0; i < count; i++) {
        lines[i].cross += f.wraps ? fmaxf(spare, 0) / (float)count : spare;
        element->box.first_baseline = i == 0 ? NAN : element->box.first_baseline;
        place_line(&f, lines[i], at);
        at += lines[i].cross + f.cross_gap;
    }
    element->box.last_baseline = element->box.first_baseline;
    free(lines);
    free(all.items);
    return row ? used : f.main;
}

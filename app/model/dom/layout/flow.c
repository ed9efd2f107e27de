// Normal flow: blocks one below the other with their margins collapsed, and between them lines of
// words and inline blocks on a shared baseline.
#include <stdio.h>

#include "app/model/dom/layout/layout.h"
#include "loop/memory.h"

enum { LONGEST_RUN = 200 };

typedef struct {
    layout *pass;
    const layout_frame *frame;
    float y;
    margin_strut pending; // below `y`, and still growing
    bool started;         // something with a height is placed
    uint32_t list_items;
    // The line that is being filled. Its items lie on the pass's stack from `first_item` on.
    size_t first_item;
    bool has_content;
    float pen, space;
    float ascent, descent;
} flow;

static const float slack = 0.01F;

static margin_strut join(margin_strut a, margin_strut b) {
    return (margin_strut){fmaxf(a.positive, b.positive), fminf(a.negative, b.negative)};
}

static margin_strut with_margin(margin_strut strut, float margin) {
    return join(strut, (margin_strut){margin, margin});
}

static bool margins_escape(const flow *f) {
    return !f->started && f->frame->top_adjoins;
}

// Where the next content would start.
static float next_top(const flow *f) {
    return margins_escape(f) ? f->y : f->y + f->pending.positive + f->pending.negative;
}

static void commit_margins(flow *f) {
    f->y = next_top(f);
    if (margins_escape(f)) {
        f->frame->element->box.above = f->pending;
    }
    f->pending = (margin_strut){0, 0};
    f->started = true;
}

static void note_baselines(flow *f, float first, float last) {
    layout_box *box = &f->frame->element->box;
    box->first_baseline = known_or(box->first_baseline, first);
    box->last_baseline = known_or(last, box->last_baseline);
}

// ---- Lines

static void raise_line(flow *f, float ascent, float descent) {
    f->ascent = f->has_content ? fmaxf(f->ascent, ascent) : ascent;
    f->descent = f->has_content ? fmaxf(f->descent, descent) : descent;
    f->has_content = true;
}

static void raise_line_for_text(flow *f, const computed_style *style) {
    float natural = font_ascent(style->font) + font_descent(style->font);
    float height =
        known_or(style->line_height, known_or(style->line_factor * style->font.size, natural));
    float ascent = font_ascent(style->font) + floorf((height - natural) / 2);
    raise_line(f, ascent, height - ascent);
}

static point *item_position(line_item item) {
    return item.node->kind == DOM_TEXT ? &item.node->text->runs[item.run].at : &item.node->box.at;
}

// The position is from the start of the line's baseline, until the line ends.
static void push_item(flow *f, line_item item, point at) {
    layout *pass = f->pass;
    LL_APPEND(pass->items, pass->item_count, pass->item_capacity, item);
    *item_position(item) = at;
}

static void end_line(flow *f) {
    const computed_style *style = f->frame->element->style;
    point start = {f->frame->area.x, next_top(f)};
    if (f->has_content) {
        raise_line_for_text(f, style);
        commit_margins(f);
        start.y += f->ascent;
        f->y = start.y + f->descent;
        note_baselines(f, start.y, start.y);
        float share = layout_leading_share(style_keyword(style, CSS_TEXT_ALIGN));
        start.x += fmaxf(0, f->frame->area.w - f->pen) * share;
    }
    for (size_t i = f->first_item; i < f->pass->item_count; i++) {
        point *at = item_position(f->pass->items[i]);
        *at = (point){at->x + start.x, at->y + start.y};
    }
    f->pass->item_count = f->first_item;
    f->has_content = false;
    f->pen = f->space = 0;
}

static void break_line(flow *f, const computed_style *style) {
    raise_line_for_text(f, style);
    end_line(f);
}

// Moves the pen to where something of that width goes. Returns false if that is on a new line.
static bool make_room(flow *f, float width, bool may_break) {
    bool stays =
        !may_break || !f->has_content || f->pen + f->space + width <= f->frame->area.w + slack;
    if (!stays) {
        end_line(f);
    }
    f->pen += f->space;
    f->space = 0;
    return stays;
}

static void add_text(flow *f, dom_node *node) {
    text_layout *text = layout_words(f->pass, node);
    text->run_count = 0;
    text_run *run = NULL;
    for (size_t i = 0; i < text->word_count; i++) {
        const text_word *word = &text->words[i];
        if (word->gap == GAP_NEWLINE) {
            break_line(f, node->parent->style);
            run = NULL;
        } else if (word->gap == GAP_SPACE && f->has_content) {
            f->space = text->space_width;
        }
        if (word->length == 0) {
            continue;
        }
        bool may_break = layout_wraps(text->white_space) && f->space > 0;
        if (!make_room(f, word->width, may_break) || !run || run->length > LONGEST_RUN) {
            text->runs =
                ll_reserve(text->runs, &text->run_capacity, text->run_count + 1, sizeof *run);
            run = &text->runs[text->run_count];
            run->start = word->start;
            push_item(f, (line_item){node, text->run_count++}, (point){f->pen, 0});
            raise_line_for_text(f, node->parent->style);
        }
        f->pen += word->width;
        run->length = word->start + word->length - run->start;
        run->width = f->pen - run->at.x;
    }
}

static void add_inline_block(flow *f, dom_node *element) {
    rect area = f->frame->area;
    layout_box *box = &element->box;
    float width = layout_width(f->pass, element, area.w, area.w, true);
    layout_box_in(f->pass, element,
                  (layout_constraint){{area.w, area.h}, {width, NAN}, BOX_INDEPENDENT});
    float outer = width + layout_across(box->margin);
    make_room(f, outer, layout_wraps(style_keyword(element->parent->style, CSS_WHITE_SPACE)));
    float bottom = box->size.h + box->margin[SIDE_BOTTOM];
    float baseline = tree_clips(element) ? bottom : known_or(box->last_baseline, bottom);
    push_item(f, (line_item){element, 0}, (point){f->pen + box->margin[SIDE_LEFT], -baseline});
    raise_line(f, baseline + box->margin[SIDE_TOP], bottom - baseline);
    f->pen += outer;
}

static void add_children(flow *f, dom_node *parent);

// Its `at` marks where it starts; place.c draws its box around what it holds.
static void add_inline(flow *f, dom_node *element) {
    layout_box *box = &element->box;
    layout_edges(element, f->frame->area.w);
    push_item(f, (line_item){element, 0}, (point){f->pen + f->space + box->margin[SIDE_LEFT], 0});
    f->pen += box->margin[SIDE_LEFT] + box->inset[SIDE_LEFT];
    if (tree_role(element) == ROLE_BREAK) {
        break_line(f, element->style);
    }
    add_children(f, element);
    f->pen += box->margin[SIDE_RIGHT] + box->inset[SIDE_RIGHT];
}

// ---- Blocks

static void number_list_item(flow *f, dom_node *element, bool changed) {
    if (element->box.ordinal == ++f->list_items && !changed) {
        return;
    }
    element->box.ordinal = f->list_items;
    char label[16];
    int length = snprintf(label, sizeof label, "%u.", element->box.ordinal);
    text_ruler *ruler = f->pass->ruler;
    if (style_keyword(element->style, CSS_LIST_STYLE_TYPE) == KW_DECIMAL) {
        element->box.label_width = ruler->width(ruler, element->style->font, label, (size_t)length);
    }
}

static void add_block(flow *f, dom_node *element) {
    end_line(f);
    rect area = f->frame->area;
    layout_box *box = &element->box;
    bool changed = !box->laid_out;
    float width = layout_width(f->pass, element, area.w, area.w, tree_role(element) != ROLE_PLAIN);
    layout_box_in(f->pass, element,
                  (layout_constraint){{area.w, area.h}, {width, NAN}, BOX_IN_FLOW});
    bool left = layout_is_auto(element, CSS_MARGIN_LEFT);
    bool right = layout_is_auto(element, CSS_MARGIN_RIGHT);
    float spare = fmaxf(0, area.w - width - layout_across(box->margin)) / (left && right ? 2 : 1);
    box->margin[SIDE_LEFT] += left ? spare : 0;
    box->margin[SIDE_RIGHT] += right ? spare : 0;
    if (layout_display(element) == KW_LIST_ITEM) {
        number_list_item(f, element, changed);
    }

    f->pending = join(f->pending, with_margin(box->above, box->margin[SIDE_TOP]));
    box->at = (point){area.x + box->margin[SIDE_LEFT], next_top(f)};
    if (!box->collapses_through) {
        commit_margins(f);
        f->y += box->size.h;
        note_baselines(f, box->at.y + box->first_baseline, box->at.y + box->last_baseline);
    }
    f->pending = join(f->pending, with_margin(box->below, box->margin[SIDE_BOTTOM]));
}

// Where it would have been: the place of a side whose offset is auto.
static void note_static_position(flow *f, dom_node *element) {
    bool below = !element->style->was_inline;
    element->box.ordinal = 0;
    float y = next_top(f) + (below && f->has_content ? f->ascent + f->descent : 0);
    element->box.at = (point){f->frame->area.x + (below ? 0 : f->pen), y};
}

static void add_children(flow *f, dom_node *parent) {
    for (dom_node *child = parent->first; child; child = child->next) {
        css_keyword display = layout_display(child);
        if (child->kind == DOM_TEXT) {
            add_text(f, child);
        } else if (display == KW_NONE) {
            continue;
        } else if (style_is_out_of_flow(child->style)) {
            note_static_position(f, child);
        } else if (display == KW_INLINE) {
            add_inline(f, child);
        } else if (display == KW_INLINE_BLOCK || display == KW_INLINE_FLEX) {
            add_inline_block(f, child);
        } else {
            add_block(f, child);
        }
    }
}

static flow begin(layout *pass, const layout_frame *frame) {
    return (flow){.pass = pass, .frame = frame, .y = frame->area.y, .first_item = pass->item_count};
}

float layout_flow(layout *pass, const layout_frame *frame) {
    flow f = begin(pass, frame);
    layout_box *box = &frame->element->box;
    add_children(&f, frame->element);
    end_line(&f);
    box->collapses_through = margins_escape(&f);
    if (frame->bottom_adjoins && !margins_escape(&f)) {
        box->below = f.pending;
    } else {
        commit_margins(&f);
    }
    return f.y - frame->area.y;
}

float layout_text_alone(layout *pass, dom_node *text, rect area) {
    layout_frame frame = {.element = text->parent, .area = area};
    flow f = begin(pass, &frame);
    add_text(&f, text);
    end_line(&f);
    return f.y - area.y;
}

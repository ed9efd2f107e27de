// The style pass: for each element that may have changed, picks the winning declaration of each
// property, computes it, and finds out whether the difference calls for layout.
#include <string.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/style/animation.h"
#include "app/model/dom/style/transition.h"
#include "app/model/dom/style/variables.h"
#include "loop/memory.h"

typedef struct {
    const css_declaration *winners[CSS_PROPERTY_COUNT];
    uint64_t weights[CSS_PROPERTY_COUNT]; // of each winner
    animation_cascade animation;
    const css_declaration *aspect_ratio; // NULL if none is declared
    uint64_t aspect_ratio_weight;
    dom_node *element;
    const computed_style *parent;
    computed_style initial;
    css_scale scale;
    computed_style style;
} cascade;

static void set_keyword(computed_style *style, css_property property, css_keyword keyword) {
    style->keywords[(int)property - STYLE_FIRST_KEYWORD] = (uint8_t)keyword;
}

static computed_style initial_style(void) {
    computed_style style = {.flex_shrink = 1,
                            .font = {FACE_SANS, 16},
                            .font_weight = 400,
                            .line_height = NAN,
                            .line_factor = NAN,
                            .color.source = COLOR_READABLE,
                            .origin_x.percent = 50,
                            .origin_y.percent = 50,
                            .rendered = true,
                            .opacity = 1,
                            .z_index = NAN};
    for (int i = 0; i < STYLE_LENGTHS; i++) {
        style.lengths[i].px = i >= CSS_MARGIN_TOP && i < CSS_WIDTH ? 0 : NAN;
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        style.lengths[CSS_BORDER_TOP_WIDTH + side].px = 3;
        style.border_colors[side].source = COLOR_CURRENT;
    }
    // A property's first keyword is its initial one.
    for (css_property i = CSS_BORDER_TOP_STYLE; i <= CSS_LIST_STYLE_TYPE; i++) {
        css_span keywords = css_span_of(css_properties[i].keywords);
        css_value value;
        if (css_try_value(i, css_take(&keywords, " "), &value, NULL)) {
            set_keyword(&style, i, value.keyword);
        }
    }
    return style;
}

static void copy_property(computed_style *to, const computed_style *from, css_property property) {
    style_slot slot = style_slot_of(property);
    memcpy((char *)to + slot.offset, (const char *)from + slot.offset, slot.size);
}

static style_length compute_length(const cascade *c, const css_value *value) {
    static const style_length keywords[KW_COUNT] = {
        [KW_THIN] = {1, 0},          [KW_MEDIUM] = {3, 0},  [KW_THICK] = {5, 0},
        [KW_CENTER] = {0, 50},       [KW_RIGHT] = {0, 100}, [KW_BOTTOM] = {0, 100},
        [KW_AUTO] = {NAN, 0},        [KW_NONE] = {NAN, 0},  [KW_NORMAL] = {NAN, 0},
        [KW_FIT_CONTENT] = {NAN, 0},
    };
    if (value->kind == VALUE_KEYWORD) {
        return keywords[value->keyword];
    }
    return (style_length){css_length_px(value->length, &c->scale), value->length.of[UNIT_PERCENT]};
}

static float compute_font_size(const cascade *c, const css_value *value) {
    static const float sizes[KW_COUNT] = {
        [KW_SMALL] = 13, [KW_MEDIUM] = 16, [KW_LARGE] = 18, [KW_X_LARGE] = 24, [KW_XX_LARGE] = 32};
    float inherited = c->parent->font.size;
    if (value->kind == VALUE_LENGTH) {
        style_length size = compute_length(c, value);
        return size.px + size.percent * inherited / 100;
    }
    if (value->keyword == KW_SMALLER || value->keyword == KW_LARGER) {
        return value->keyword == KW_LARGER ? inherited * 1.2F : inherited / 1.2F;
    }
    return sizes[value->keyword];
}

// CSS Fonts 4, section 2.2.1.
static float compute_font_weight(const css_value *value, float inherited) {
    if (value->kind == VALUE_NUMBER) {
        return value->number;
    }
    if (value->keyword == KW_BOLDER) {
        if (inherited < 350) {
            return 400;
        }
        return inherited < 550 ? 700 : fmaxf(inherited, 900);
    }
    if (value->keyword == KW_LIGHTER) {
        if (inherited < 550) {
            return fminf(inherited, 100);
        }
        return inherited < 750 ? 400 : 700;
    }
    return value->keyword == KW_BOLD ? 700 : 400;
}

static void compute_font(cascade *c, const css_declaration *declaration) {
    computed_style *style = &c->style;
    const css_value *value = &declaration->value;
    bool number = value->kind == VALUE_NUMBER;
    if (declaration->property == CSS_FONT_SIZE) {
        style->font.size = clamp(compute_font_size(c, value), 0, STYLE_LARGEST_FONT);
    } else if (declaration->property == CSS_FONT_WEIGHT) {
        style->font_weight = compute_font_weight(value, c->parent->font_weight);
    } else if (declaration->property == CSS_FONT_FAMILY) {
        const char *family = declaration->text;
        bool mono = strcasestr(family, "mono") || strcasestr(family, "courier") ||
                    strcasestr(family, "consolas") || strcasestr(family, "menlo");
        style->font.face = mono ? FACE_MONO : FACE_SANS;
    } else {
        style->line_factor = number ? value->number : NAN;
        style->line_height =
            number ? NAN : style_resolve(compute_length(c, value), style->font.size);
    }
}

static void compute_rest(cascade *c, const css_declaration *declaration) {
    computed_style *style = &c->style;
    const css_value *value = &declaration->value;
    switch (declaration->property) {
    case CSS_FLEX_GROW:
        style->flex_grow = value->number;
        break;
    case CSS_FLEX_SHRINK:
        style->flex_shrink = value->number;
        break;
    case CSS_COLOR:
        style->color = value->color.source == COLOR_CURRENT ? c->parent->color : value->color;
        break;
    case CSS_BACKGROUND_COLOR:
        style->background = value->color;
        break;
    case CSS_BORDER_RADIUS:
        style->radius = compute_length(c, value);
        break;
    case CSS_OPACITY:
        style->opacity = clamp(value->number, 0, 1);
        break;
    case CSS_Z_INDEX:
        style->z_index = value->kind == VALUE_NUMBER ? value->number : NAN;
        break;
    case CSS_TRANSFORM:
        if (value->kind == VALUE_TEXT) {
            css_parse_transform(css_span_of(declaration->text), &c->scale, &style->transform, NULL);
        }
        break;
    case CSS_ORIGIN_X:
        style->origin_x = compute_length(c, value);
        break;
    case CSS_ORIGIN_Y:
        style->origin_y = compute_length(c, value);
        break;
    default:
        style->border_colors[declaration->property - CSS_BORDER_TOP_COLOR] = value->color;
    }
}

// A page may give one of the theme's names a value of its own.
static bool needs_variables(const cascade *c, css_property property) {
    const css_value *value = &c->winners[property]->value;
    return value->kind == VALUE_PENDING ||
           (value->kind == VALUE_COLOR && value->color.source == COLOR_THEMED &&
            c->weights[property] > 0 && c->element->document->has_variables);
}

static void compute_property(cascade *c, css_property property) {
    const css_declaration *declaration = c->winners[property];
    if (!declaration) {
        if (style_inherits(property)) {
            copy_property(&c->style, c->parent, property);
            c->style.moving |= c->parent->moving & style_bit(property);
        }
        return;
    }
    css_declaration resolved;
    css_writer text;
    if (needs_variables(c, property)) {
        resolved = css_resolve(c->element, declaration, &text);
        declaration = &resolved;
    }
    const css_value *value = &declaration->value;
    if (value->kind == VALUE_INHERIT || value->kind == VALUE_INITIAL) {
        copy_property(&c->style, value->kind == VALUE_INHERIT ? c->parent : &c->initial, property);
    } else if (property <= CSS_FLEX_BASIS) {
        c->style.lengths[property] = compute_length(c, value);
        c->style.basis_is_percentage |=
            property == CSS_FLEX_BASIS && strchr(declaration->text, '%');
        c->style.fits_content |= property == CSS_WIDTH && value->kind == VALUE_KEYWORD &&
                                 value->keyword == KW_FIT_CONTENT;
    } else if (css_properties[property].takes == 0) {
        set_keyword(&c->style, property, value->keyword);
    } else if (property >= CSS_FONT_SIZE && property <= CSS_LINE_HEIGHT) {
        compute_font(c, declaration);
    } else {
        compute_rest(c, declaration);
    }
}

static void adjust_borders(computed_style *style) {
    for (css_property side = 0; side < 4; side++) {
        css_keyword line = style_keyword(style, CSS_BORDER_TOP_STYLE + side);
        style_length *width = &style->lengths[CSS_BORDER_TOP_WIDTH + side];
        bool drawn = line != KW_NONE && line != KW_HIDDEN && width->px > 0;
        *width = (style_length){drawn ? fmaxf(1, floorf(width->px)) : 0, 0};
    }
}

// A box that scrolls along one axis does along both.
static void adjust_overflow(computed_style *style, css_property axis, css_property other) {
    css_keyword own = style_keyword(style, axis);
    bool scrolls =
        style_keyword(style, other) != KW_VISIBLE && style_keyword(style, other) != KW_CLIP;
    if (scrolls && (own == KW_VISIBLE || own == KW_CLIP)) {
        set_keyword(style, axis, own == KW_CLIP ? KW_HIDDEN : KW_AUTO);
    }
}

// What follows from several properties together.
static void adjust(computed_style *style, const computed_style *parent, const dom_node *element) {
    adjust_borders(style);
    adjust_overflow(style, CSS_OVERFLOW_X, CSS_OVERFLOW_Y);
    adjust_overflow(style, CSS_OVERFLOW_Y, CSS_OVERFLOW_X);
    bool mono = style->font.face >= FACE_MONO;
    style->font.face = (mono ? FACE_MONO : FACE_SANS) + (style->font_weight >= 600);

    css_keyword display = style_keyword(style, CSS_DISPLAY);
    tag_role role = tree_role(element);
    if (display == KW_INLINE && role != ROLE_PLAIN && role != ROLE_BREAK) {
        display = KW_INLINE_BLOCK;
    }
    if (style_is_out_of_flow(style) || style_is_flex(parent) || tree_is_html(element)) {
        style->was_inline = display == KW_INLINE || display == KW_INLINE_BLOCK;
        display = display == KW_INLINE_FLEX ? KW_FLEX : display;
        display = style->was_inline ? KW_BLOCK : display;
    }
    set_keyword(style, CSS_DISPLAY, display);
    style->rendered = parent->rendered && display != KW_NONE;
}

// A tag's defaults weigh 0. Of equal weights, the later wins.
static void cascade_block(cascade *c, const css_block *block, uint32_t match) {
    for (size_t i = 0; i < block->count; i++) {
        css_property property = block->items[i].property;
        uint64_t weight = css_weight(&block->items[i], match);
        if (property == CSS_PROPERTY_COUNT) {
            animation_cascade_add(&c->animation, &block->items[i], weight);
            if (weight >= c->aspect_ratio_weight &&
                strcmp(block->items[i].name, "aspect-ratio") == 0) {
                c->aspect_ratio = &block->items[i];
                c->aspect_ratio_weight = weight;
            }
        } else if (weight >= c->weights[property]) {
            c->weights[property] = weight;
            c->winners[property] = &block->items[i];
            c->style.moved_or_sized |=
                weight > 0 &&
                (property <= CSS_LEFT || property == CSS_MARGIN_LEFT || property == CSS_WIDTH ||
                 property == CSS_HEIGHT || property == CSS_TRANSFORM);
        }
    }
}

static const css_block *defaults(dom_document *document, size_t row) {
    css_block *block = &document->defaults[row];
    if (block->count == 0) {
        css_block_parse(&(css_edit){.block = block}, css_span_of(tag_table[row].css), NULL, NULL);
    }
    return block;
}

static uint8_t defaults_row(dom_node *element) {
    if (dom_input_is(element, "checkbox radio")) {
        return dom_input_is(element, "radio") ? TAG_RADIO : TAG_CHECKBOX;
    }
    if (dom_input_is(element, "button submit reset")) {
        return TAG_PUSH_INPUT;
    }
    bool empty_button = tag_table[element->tag_row].role == ROLE_BUTTON && !element->first;
    return empty_button ? TAG_EMPTY_BUTTON : element->tag_row;
}

// Only where the other side has a fixed length, as a spinner's has.
static void apply_aspect_ratio(cascade *c) {
    css_writer text;
    css_substitute(c->element, css_span_of(c->aspect_ratio->text), &text);
    css_span rest = css_span_of(text.text);
    style_length *width = &c->style.lengths[CSS_WIDTH];
    style_length *height = &c->style.lengths[CSS_HEIGHT];
    if (css_span_is(rest, "auto") || (!isnan(width->px) && !isnan(height->px))) {
        return;
    }
    float across = 0;
    float down = 1;
    bool is_ratio = css_parse_number(css_take(&rest, "/"), &across, NULL) &&
                    (rest.length == 0 || css_parse_number(css_trim(rest), &down, NULL)) &&
                    across > 0 && down > 0;
    if (is_ratio && !isnan(width->px) && width->percent == 0) {
        *height = (style_length){width->px * down / across, 0};
    } else if (is_ratio && !isnan(height->px) && height->percent == 0) {
        *width = (style_length){height->px * across / down, 0};
    } else {
        tree_report(c->element->document, CSS_COSMETIC, css_span_of("aspect-ratio"),
                    css_span_of(text.text));
    }
}

static void compute(cascade *c, dom_node *element) {
    dom_document *document = element->document;
    c->parent = element->parent->style ? element->parent->style : &c->initial;
    c->element = element;
    c->style = c->initial;
    memset(c->winners, 0, sizeof c->winners);
    memset(c->weights, 0, sizeof c->weights);
    c->animation = (animation_cascade){0};
    c->aspect_ratio = NULL;
    c->aspect_ratio_weight = 0;
    cascade_block(c, defaults(document, element->defaults_row), 0);
    if (dom_attribute(element, "hidden") || dom_input_is(element, "hidden")) {
        cascade_block(c, defaults(document, TAG_HIDDEN), 0);
    }
    for (size_t i = 0; i < document->sheet.count; i++) {
        const css_rule *rule = &document->sheet.rules[i];
        uint32_t weight = dom_selector_match(rule->selector, element, NULL);
        if (weight > 0) {
            cascade_block(c, &rule->block, weight);
        }
    }
    cascade_block(c, &element->inline_style, CSS_INLINE);

    c->scale.em = c->parent->font.size;
    c->scale.rem =
        tree_is_html(element) ? c->initial.font.size : dom_html(document)->style->font.size;
    compute_property(c, CSS_FONT_SIZE);
    c->scale.em = c->style.font.size;
    for (css_property property = 0; property < CSS_TRANSITION_PROPERTY; property++) {
        if (property != CSS_FONT_SIZE) {
            compute_property(c, property);
        }
    }
    if (c->aspect_ratio) {
        apply_aspect_ratio(c);
    }
    adjust(&c->style, c->parent, element);
}

static bool same_layout(const computed_style *a, const computed_style *b) {
    for (int i = 0; i < STYLE_LENGTHS; i++) {
        if (!same_number(a->lengths[i].px, b->lengths[i].px) ||
            a->lengths[i].percent != b->lengths[i].percent) {
            return false;
        }
    }
    return memcmp(a->keywords, b->keywords, CSS_COLOR - STYLE_FIRST_KEYWORD) == 0 &&
           a->flex_grow == b->flex_grow && a->flex_shrink == b->flex_shrink &&
           a->font.face == b->font.face && a->font.size == b->font.size &&
           same_number(a->line_height, b->line_height) &&
           same_number(a->line_factor, b->line_factor) && a->fits_content == b->fits_content &&
           a->basis_is_percentage == b->basis_is_percentage && a->was_inline == b->was_inline &&
           style_keyword(a, CSS_LIST_STYLE_TYPE) == style_keyword(b, CSS_LIST_STYLE_TYPE);
}

// Whether children that say `inherit` nowhere would compute the same.
static bool same_inherited(const computed_style *a, const computed_style *b) {
    return memcmp(a->keywords, b->keywords, sizeof a->keywords) == 0 &&
           a->rendered == b->rendered && a->moving == b->moving &&
           memcmp(&a->color, &b->color, sizeof a->color) == 0 && a->font.face == b->font.face &&
           a->font.size == b->font.size && a->font_weight == b->font_weight &&
           same_number(a->line_height, b->line_height) &&
           same_number(a->line_factor, b->line_factor);
}

// A transformed element is the containing block of what is out of flow inside it.
static bool holds_out_of_flow(const dom_node *element) {
    for (const dom_node *at = element->first; at; at = dom_following(at, element)) {
        if (at->style && style_is_out_of_flow(at->style)) {
            return true;
        }
    }
    return false;
}

// Lengths in em follow a font size that is in transition, unless they have a transition too.
static void follow_font_size(cascade *c, const css_timing_list lists[TIMING_LISTS]) {
    c->scale.em = c->style.font.size;
    for (css_property property = 0; property < CSS_TRANSITION_PROPERTY; property++) {
        css_timing timing;
        if (css_properties[property].takes & (TAKES_LENGTH | TAKES_TRANSFORM) &&
            property != CSS_FONT_SIZE && c->winners[property] &&
            !(css_find_timing(lists, property, &timing) && timing.duration + timing.delay > 0)) {
            compute_property(c, property);
        }
    }
    adjust_borders(&c->style);
}

static void update_transitions(cascade *c, dom_node *element) {
    css_timing_list lists[TIMING_LISTS];
    css_writer texts[TIMING_LISTS];
    for (css_property i = 0; i < (css_property)TIMING_LISTS; i++) {
        lists[i] = css_timing_list_of(element, c->winners[CSS_TRANSITION_PROPERTY + i], &texts[i]);
    }
    float final_font_size = c->style.font.size;
    css_update_transitions(element, &c->style, lists);
    if (c->style.font.size != final_font_size) {
        follow_font_size(c, lists);
    }
}

static style_value compute_keyframe(void *context, const css_declaration *declaration) {
    cascade *c = context;
    css_property property = declaration->property;
    const css_declaration *winner = c->winners[property];
    style_value own = blend_read(&c->style, property);
    copy_property(&c->style, &c->initial, property);
    c->winners[property] = declaration;
    compute_property(c, property);
    style_value value = blend_read(&c->style, property);
    c->winners[property] = winner;
    blend_write(&c->style, property, &own);
    return value;
}

// A property that an animation has been changing starts no transition.
static void copy_animated(computed_style *to, const computed_style *from, const dom_node *element) {
    for (const dom_animation *each = css_animations_of(element); each; each = each->next) {
        for (size_t i = 0; i < each->track_count; i++) {
            copy_property(to, from, each->tracks[i].property);
        }
    }
}

// Returns whether its children must follow.
static bool restyle(cascade *c, dom_node *element) {
    meter_add(&element->document->meter, COST_STYLED, 1);
    uint8_t old_row = element->defaults_row;
    element->defaults_row = defaults_row(element);
    compute(c, element);
    computed_style *old = element->style;
    if (old && (element->transitions || c->winners[CSS_TRANSITION_DURATION] ||
                c->winners[CSS_TRANSITION_DELAY])) {
        computed_style shown = *old;
        copy_animated(old, &c->style, element);
        update_transitions(c, element);
        *old = shown;
    }
    if (element->document->sheet.keyframes_count > 0 || css_animations_of(element)) {
        css_update_animations(element, &c->animation, c->style.rendered);
    }
    if (css_animations_of(element)) {
        css_apply_animations(element, &c->style, compute_keyframe, c);
        adjust(&c->style, c->parent, element);
    }
    bool inherited_changed = !old || !same_inherited(old, &c->style);
    if (!old || old_row != element->defaults_row || !same_layout(old, &c->style) ||
        (style_is_transformed(old) != style_is_transformed(&c->style) &&
         holds_out_of_flow(element))) {
        tree_invalidate_layout(element);
    }
    element->style = old ? old : ll_alloc(1, sizeof *old);
    *element->style = c->style;
    element->has_explicit_inherit = false;
    for (css_property property = 0; property < CSS_PROPERTY_COUNT; property++) {
        element->has_explicit_inherit |=
            c->winners[property] && c->winners[property]->value.kind == VALUE_INHERIT;
    }
    return inherited_changed;
}

typedef enum { RESTYLE_MARKED, RESTYLE_INHERITING, RESTYLE_CHILDREN, RESTYLE_ALL } restyle_scope;

static void visit(cascade *c, dom_node *parent, restyle_scope which) {
    parent->child_needs_style = false;
    for (dom_node *child = parent->first; child; child = child->next) {
        if (child->kind != DOM_ELEMENT) {
            continue;
        }
        restyle_scope below =
            which == RESTYLE_ALL || child->subtree_needs_style ? RESTYLE_ALL : RESTYLE_MARKED;
        child->subtree_needs_style = false;
        if (child->needs_style || which >= RESTYLE_CHILDREN ||
            (which == RESTYLE_INHERITING && child->has_explicit_inherit)) {
            child->needs_style = false;
            // Anything may be sized in rem.
            restyle_scope changed = tree_is_html(child) ? RESTYLE_ALL : RESTYLE_CHILDREN;
            restyle_scope needed = restyle(c, child) ? changed : RESTYLE_INHERITING;
            below = needed > below ? needed : below;
        }
        if (below != RESTYLE_MARKED || child->child_needs_style) {
            visit(c, child, below);
        }
    }
}

bool dom_update_style(dom_document *document) {
    if (!document->restyle_all && !document->root->child_needs_style) {
        return false;
    }
    css_sheet_refresh(document);
    cascade c = {.initial = document->initial_style, .scale.viewport = document->viewport};
    if (c.initial.opacity == 0) {
        c.initial = document->initial_style = initial_style();
    }
    dom_selector_begin_search(document);
    visit(&c, document->root, document->restyle_all ? RESTYLE_ALL : RESTYLE_MARKED);
    document->restyle_all = false;
    return true;
}

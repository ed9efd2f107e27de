// Computed values as text, in the form that getComputedStyle() gives them.
#include <assert.h>
#include <string.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/layout/layout.h"
#include "app/model/dom/style/animation.h"
#include "app/model/dom/style/variables.h"
#include "loop/memory.h"

static void write_length(css_writer *out, style_length length, const char *automatic) {
    if (isnan(length.px)) {
        css_write(out, "%s", automatic);
    } else if (length.percent == 0) {
        css_write(out, "%gpx", length.px);
    } else if (length.px == 0) {
        css_write(out, "%g%%", length.percent);
    } else {
        css_write(out, "calc(%g%% %c %gpx)", length.percent, length.px < 0 ? '-' : '+',
                  fabsf(length.px));
    }
}

static float used_offset(const dom_node *element, int side) {
    const computed_style *style = element->style;
    const layout_box *box = &element->box;
    extent whole = box->laid_out_for.containing;
    float length = side % 2 == SIDE_TOP ? whole.h : whole.w;
    float stated = style_px(style, CSS_TOP + side, length);
    if (!style_is_out_of_flow(style)) {
        return known_or(stated, known_or(0 - style_px(style, CSS_TOP + (side ^ 2), length), 0));
    }
    dom_sizes sizes = dom_measure(element);
    float starts[SIDE_COUNT] = {sizes.offset.y, whole.w - rect_right(sizes.offset),
                                whole.h - rect_bottom(sizes.offset), sizes.offset.x};
    return known_or(stated, starts[side] - box->margin[side]);
}

// What layout made of a length, or NaN where the computed value stands.
static float used_length(const dom_node *element, css_property property) {
    const computed_style *style = element->style;
    const layout_box *box = &element->box;
    int side = (int)property % SIDE_COUNT;
    if (property <= CSS_LEFT) {
        return style_keyword(style, CSS_POSITION) == KW_STATIC ? NAN : used_offset(element, side);
    }
    if (property <= CSS_MARGIN_LEFT) {
        return style->lengths[property].percent == 0 && !layout_is_auto(element, (int)property)
                   ? NAN
                   : box->margin[side];
    }
    if (property <= CSS_PADDING_LEFT) {
        return style->lengths[property].percent == 0
                   ? NAN
                   : box->inset[side] - style->lengths[CSS_BORDER_TOP_WIDTH + side].px;
    }
    if ((property != CSS_WIDTH && property != CSS_HEIGHT) || layout_display(element) == KW_INLINE) {
        return NAN;
    }
    float inner = (float)(style_keyword(style, CSS_BOX_SIZING) == KW_CONTENT_BOX);
    return property == CSS_WIDTH ? box->size.w - inner * layout_across(box->inset)
                                 : box->size.h - inner * layout_down(box->inset);
}

static void write_box_length(css_writer *out, const dom_node *element, css_property property) {
    float used = tree_is_displayed(element) ? used_length(element, property) : NAN;
    const char *automatic = "auto";
    if (property == CSS_FLEX_BASIS && element->style->basis_is_percentage) {
        css_write(out, "%g%%", element->style->lengths[property].percent);
        return;
    }
    if (property == CSS_MIN_WIDTH || property == CSS_MIN_HEIGHT) {
        automatic = "0px";
    } else if (property >= CSS_MAX_WIDTH && property <= CSS_COLUMN_GAP) {
        automatic = css_properties[property].keywords;
    }
    write_length(out, isnan(used) ? element->style->lengths[property] : (style_length){used, 0},
                 automatic);
}

// Scripts read a browser's black text, whatever the theme draws.
static void write_color(css_writer *out, const dom_node *element, css_color value) {
    value = value.source == COLOR_CURRENT ? element->style->color : value;
    css_write_color(out, css_color_in(value, element->document->theme));
}

static void write_transform(css_writer *out, const dom_node *element) {
    if (!style_is_transformed(element->style) || !tree_is_displayed(element)) {
        css_write(out, "none");
        return;
    }
    affine m = css_transform_for(&element->style->transform, element->box.size);
    css_write(out, "matrix(%g, %g, %g, %g, %g, %g)", m.a + 0, m.b + 0, m.c + 0, m.d + 0, m.e + 0,
              m.f + 0);
}

// The list that was asked for, or else the face that is drawn.
static void write_font_family(css_writer *out, dom_node *element) {
    bool mono = element->style->font.face >= FACE_MONO;
    for (dom_node *at = element; at->style && (at->style->font.face >= FACE_MONO) == mono;
         at = at->parent) {
        const css_declaration *declared = css_cascaded(at, "font-family");
        if (declared && declared->value.kind == VALUE_TEXT) {
            for (css_span rest = css_span_of(declared->text); rest.length > 0;) {
                css_span name = css_take(&rest, ",");
                css_write(out, "%.*s%s", (int)name.length, name.start, rest.length > 0 ? ", " : "");
            }
            return;
        }
    }
    css_write(out, mono ? "monospace" : "sans-serif");
}

static void write_other(css_writer *out, dom_node *element, css_property property) {
    const computed_style *style = element->style;
    const float numbers[CSS_PROPERTY_COUNT] = {
        [CSS_FLEX_GROW] = style->flex_grow,     [CSS_FLEX_SHRINK] = style->flex_shrink,
        [CSS_FONT_WEIGHT] = style->font_weight, [CSS_OPACITY] = style->opacity,
        [CSS_Z_INDEX] = style->z_index,
    };
    switch (property) {
    case CSS_FONT_SIZE:
        css_write(out, "%gpx", style->font.size);
        break;
    case CSS_FONT_FAMILY:
        write_font_family(out, element);
        break;
    case CSS_LINE_HEIGHT:
        write_length(
            out,
            (style_length){known_or(style->line_height, style->line_factor * style->font.size), 0},
            "normal");
        break;
    case CSS_BORDER_RADIUS:
        write_length(out, style->radius, "");
        break;
    case CSS_TRANSFORM:
        write_transform(out, element);
        break;
    case CSS_ORIGIN_X:
        css_write(out, "%gpx", style_resolve(style->origin_x, element->box.size.w));
        break;
    case CSS_ORIGIN_Y:
        css_write(out, "%gpx", style_resolve(style->origin_y, element->box.size.h));
        break;
    default:
        css_write(out, isnan(numbers[property]) ? "auto" : "%g", numbers[property]);
    }
}

static void write_property(css_writer *out, dom_node *element, css_property property) {
    const computed_style *style = element->style;
    if (property <= CSS_FLEX_BASIS) {
        write_box_length(out, element, property);
    } else if (property >= CSS_TRANSITION_PROPERTY) {
        css_writer room;
        const css_declaration *winner = css_cascaded(element, css_properties[property].name);
        css_write_computed_timing_list(property, css_timing_list_of(element, winner, &room), out);
    } else if (css_properties[property].takes == 0) {
        css_write(out, "%s", css_keyword_names[style_keyword(style, property)]);
    } else if (property == CSS_COLOR || property == CSS_BACKGROUND_COLOR) {
        write_color(out, element, property == CSS_COLOR ? style->color : style->background);
    } else if (css_properties[property].takes == TAKES_COLOR) {
        write_color(out, element, style->border_colors[property - CSS_BORDER_TOP_COLOR]);
    } else {
        write_other(out, element, property);
    }
}

static void write_shorthand(css_writer *out, dom_node *element, const css_shorthand *shorthand) {
    css_writer parts[CSS_MAX_LONGHANDS];
    const char *texts[CSS_MAX_LONGHANDS];
    assert(shorthand->count > 0);
    for (size_t i = 0; i < shorthand->count; i++) {
        css_write_begin(&parts[i]);
        write_property(&parts[i], element, shorthand->longhands[i]);
        texts[i] = parts[i].text;
    }
    // With the initial values of the longhands that are not modelled.
    if (strcmp(shorthand->name, "background") == 0) {
        css_write(out, "%s none repeat scroll 0%% 0%% / auto padding-box border-box", texts[0]);
    } else if (strcmp(shorthand->name, "list-style") == 0) {
        css_write(out, "outside none %s", texts[0]);
    } else if (css_shorthand_can_express(shorthand, texts)) {
        css_write_shorthand(out, shorthand, texts);
    }
}

bool dom_style_depends_on_layout(const char *name) {
    name = css_unprefixed(css_span_of(name)).start;
    const css_shorthand *shorthand = css_find_shorthand(css_span_of(name));
    css_property property =
        shorthand ? shorthand->longhands[0] : css_find_property(css_span_of(name));
    return property <= CSS_PADDING_LEFT || property == CSS_WIDTH || property == CSS_HEIGHT ||
           property == CSS_TRANSFORM || property == CSS_ORIGIN_X;
}

// Of a property that is kept as text, or not modelled. NULL where that depends on the element.
static const char *initial_text(const char *name) {
    static const struct {
        const char *names, *text;
    } rows[] = {
        {"backdrop-filter background-image box-shadow clear clip-path contain filter float "
         "perspective rotate scale translate",
         "none"},
        {"aspect-ratio isolation touch-action will-change", "auto"},
        {"order", "0"},
        {"zoom", "1"},
        {"direction", "ltr"},
    };
    for (size_t i = 0; i < LL_COUNT(rows); i++) {
        if (css_span_among(css_span_of(name), rows[i].names)) {
            return rows[i].text;
        }
    }
    return name[0] == '-' ? "" : NULL;
}

char *dom_style_computed(dom_node *element, const char *name) {
    if (!element->connected) {
        return ll_strdup("");
    }
    name = css_unprefixed(css_span_of(name)).start;
    css_property property = css_find_property(css_span_of(name));
    const css_shorthand *shorthand = css_find_shorthand(css_span_of(name));
    css_writer out;
    css_write_begin(&out);
    dom_selector_begin_search(element->document);
    if (shorthand) {
        write_shorthand(&out, element, shorthand);
    } else if (property < CSS_PROPERTY_COUNT) {
        write_property(&out, element, property);
    } else if (!css_write_computed_animation(element, name, &out)) {
        const css_declaration *declared = css_cascaded(element, name);
        const char *text = declared ? declared->text : initial_text(name);
        if (!text) {
            return NULL;
        }
        css_substitute(element, css_span_of(text), &out);
    }
    return ll_strdup(out.text);
}

// Shares the words of a shorthand out among its longhands.
#include "app/model/dom/css/shorthand.h"

#include <string.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/css/timing.h"
#include "loop/memory.h"

static bool fits(css_property property, css_span word) {
    css_value value;
    return css_try_value(property, word, &value, NULL);
}

static css_outcome refuse(css_property property, css_span text) {
    if (!css_may_be_valid(property, text)) {
        return CSS_IGNORED;
    }
    return property >= CSS_COLOR ? CSS_COSMETIC : CSS_UNMODELLED;
}

// Left stands in for right, and any other side for the top.
static size_t fallback_side(size_t side) {
    return side == 3 ? 1 : 0;
}

static css_outcome expand_sides(const css_shorthand *shorthand, css_span text,
                                css_expansion *into) {
    css_span rest = text;
    for (size_t i = 0; i < shorthand->count; i++) {
        css_span word = css_take(&rest, DOM_SPACE);
        into->texts[i] = word.length > 0 ? word : into->texts[fallback_side(i)];
        if (!fits(shorthand->longhands[i], into->texts[i])) {
            return refuse(shorthand->longhands[i], text);
        }
    }
    return css_take(&rest, DOM_SPACE).length > 0 ? CSS_IGNORED : CSS_APPLIED;
}

// Each word goes to every longhand that takes it and has none yet.
static css_outcome expand_any_order(const css_shorthand *shorthand, css_span text,
                                    css_expansion *into) {
    css_span rest = text;
    for (css_span word; (word = css_take(&rest, DOM_SPACE)).length > 0;) {
        bool used = false;
        for (size_t i = 0; i < shorthand->count; i++) {
            if (into->texts[i].length == 0 && fits(shorthand->longhands[i], word)) {
                into->texts[i] = word;
                used = true;
            }
        }
        if (!used) {
            return refuse(shorthand->longhands[0], text);
        }
    }
    return CSS_APPLIED;
}

// Of a picture or a gradient, only the first colour is drawn.
static css_outcome expand_background(const css_shorthand *shorthand, css_span text,
                                     css_expansion *into) {
    if (css_span_is(text, "none")) {
        return CSS_APPLIED;
    }
    css_outcome outcome = expand_any_order(shorthand, text, into);
    css_span name;
    css_span rest;
    if (outcome == CSS_COSMETIC && css_split_call(text, &name, &rest)) {
        for (css_span word; into->texts[0].length == 0 && rest.length > 0;) {
            word = css_take(&rest, "," DOM_SPACE);
            into->texts[0] = fits(CSS_BACKGROUND_COLOR, word) ? word : into->texts[0];
        }
    }
    return outcome;
}

static css_outcome expand_flex(const css_shorthand *shorthand, css_span text, css_expansion *into) {
    bool rigid = css_span_is(text, "none");
    into->texts[0] = into->texts[1] = css_span_of(rigid ? "0" : "1");
    into->texts[2] = css_span_of(rigid ? "auto" : "0%");
    css_span rest = rigid ? css_span_of("") : text;
    size_t next = 0;
    for (css_span word; (word = css_take(&rest, DOM_SPACE)).length > 0; next++) {
        next = next < 2 && !fits(CSS_FLEX_GROW, word) ? 2 : next;
        if (next > 2 || !fits(shorthand->longhands[next], word)) {
            return refuse(CSS_FLEX_BASIS, text);
        }
        into->texts[next] = word;
    }
    return CSS_APPLIED;
}

// [italic] [weight] size[/line-height] family
static css_outcome expand_font(const css_shorthand *shorthand, css_span text, css_expansion *into) {
    css_outcome outcome = CSS_APPLIED;
    css_span rest = text;
    css_span word = css_take(&rest, DOM_SPACE);
    for (; word.length > 0; word = css_take(&rest, DOM_SPACE)) {
        if (fits(CSS_FONT_WEIGHT, word)) {
            into->texts[0] = word;
        } else if (css_span_among(word, "italic oblique small-caps")) {
            outcome = CSS_COSMETIC;
        } else {
            break;
        }
    }
    into->texts[1] = css_take(&word, "/");
    into->texts[2] = word;
    into->texts[3] = css_trim(rest);
    bool valid = fits(CSS_FONT_SIZE, into->texts[1]) && into->texts[3].length > 0 &&
                 (word.length == 0 || fits(CSS_LINE_HEIGHT, word));
    return valid ? outcome : refuse(shorthand->longhands[0], text);
}

static css_outcome expand_origin(const css_shorthand *shorthand, css_span text,
                                 css_expansion *into) {
    css_span rest = text;
    css_span first = css_take(&rest, DOM_SPACE);
    css_span second = css_take(&rest, DOM_SPACE);
    second = second.length > 0 ? second : css_span_of("center");
    bool in_order = fits(CSS_ORIGIN_X, first) && fits(CSS_ORIGIN_Y, second);
    into->texts[0] = in_order ? first : second;
    into->texts[1] = in_order ? second : first;
    bool valid = fits(CSS_ORIGIN_X, into->texts[0]) && fits(CSS_ORIGIN_Y, into->texts[1]);
    return valid ? CSS_APPLIED : refuse(shorthand->longhands[0], text);
}

#define SIDES(prefix, suffix) \
    prefix##TOP##suffix, prefix##RIGHT##suffix, prefix##BOTTOM##suffix, prefix##LEFT##suffix
#define LINE(side) CSS_BORDER_##side##_WIDTH, CSS_BORDER_##side##_STYLE, CSS_BORDER_##side##_COLOR

static const css_shorthand shorthands[] = {
    {"inset", expand_sides, 4, {SIDES(CSS_, )}},
    {"margin", expand_sides, 4, {SIDES(CSS_MARGIN_, )}},
    {"padding", expand_sides, 4, {SIDES(CSS_PADDING_, )}},
    {"border-width", expand_sides, 4, {SIDES(CSS_BORDER_, _WIDTH)}},
    {"border-style", expand_sides, 4, {SIDES(CSS_BORDER_, _STYLE)}},
    {"border-color", expand_sides, 4, {SIDES(CSS_BORDER_, _COLOR)}},
    {"overflow", expand_sides, 2, {CSS_OVERFLOW_X, CSS_OVERFLOW_Y}},
    {"gap", expand_sides, 2, {CSS_ROW_GAP, CSS_COLUMN_GAP}},
    {"border", expand_any_order, 12, {LINE(TOP), LINE(RIGHT), LINE(BOTTOM), LINE(LEFT)}},
    {"border-top", expand_any_order, 3, {LINE(TOP)}},
    {"border-right", expand_any_order, 3, {LINE(RIGHT)}},
    {"border-bottom", expand_any_order, 3, {LINE(BOTTOM)}},
    {"border-left", expand_any_order, 3, {LINE(LEFT)}},
    {"list-style", expand_any_order, 1, {CSS_LIST_STYLE_TYPE}},
    {"background", expand_background, 1, {CSS_BACKGROUND_COLOR}},
    {"flex", expand_flex, 3, {CSS_FLEX_GROW, CSS_FLEX_SHRINK, CSS_FLEX_BASIS}},
    {"font", expand_font, 4, {CSS_FONT_WEIGHT, CSS_FONT_SIZE, CSS_LINE_HEIGHT, CSS_FONT_FAMILY}},
    {"transform-origin", expand_origin, 2, {CSS_ORIGIN_X, CSS_ORIGIN_Y}},
    {"transition",
     css_expand_transition,
     4,
     {CSS_TRANSITION_PROPERTY, CSS_TRANSITION_DURATION, CSS_TRANSITION_TIMING_FUNCTION,
      CSS_TRANSITION_DELAY}},
};

const css_shorthand *css_find_shorthand(css_span name) {
    for (size_t i = 0; i < LL_COUNT(shorthands); i++) {
        if (css_span_is(name, shorthands[i].name)) {
            return &shorthands[i];
        }
    }
    return NULL;
}

size_t css_shorthand_parts(const css_shorthand *shorthand) {
    return shorthand->count > 4 ? 3 : shorthand->count;
}

bool css_shorthand_can_express(const css_shorthand *shorthand, const char *const texts[]) {
    size_t parts = css_shorthand_parts(shorthand);
    for (size_t i = parts; i < shorthand->count; i++) {
        if (strcmp(texts[i], texts[i - parts]) != 0) {
            return false;
        }
    }
    return true;
}

void css_write_shorthand(css_writer *out, const css_shorthand *shorthand,
                         const char *const texts[]) {
    if (shorthand->expand == css_expand_transition) {
        css_write_transition(out, texts);
        return;
    }
    size_t count = css_shorthand_parts(shorthand);
    while (shorthand->expand == expand_sides && count > 1 &&
           strcmp(texts[count - 1], texts[fallback_side(count - 1)]) == 0) {
        count--;
    }
    for (size_t i = 0; i < count; i++) {
        const char *gap = shorthand->longhands[i] == CSS_LINE_HEIGHT ? " / " : " ";
        if (*texts[i] && strcmp(texts[i], "initial") != 0) {
            css_write(out, "%s%s", out->length > 0 ? gap : "", texts[i]);
        }
    }
}

static void write_normal_form(const css_shorthand *shorthand, css_expansion *expansion) {
    css_writer parts[4];
    const char *texts[4] = {"", "", "", ""};
    for (size_t i = 0; i < css_shorthand_parts(shorthand); i++) {
        css_value value;
        css_write_begin(&parts[i]);
        css_try_value(shorthand->longhands[i], expansion->texts[i], &value, &parts[i]);
        texts[i] = parts[i].text;
    }
    css_write_shorthand(&expansion->normal, shorthand, texts);
}

css_outcome css_expand(const css_shorthand *shorthand, css_span text, css_expansion *into) {
    bool whole = css_span_among(text, "inherit initial unset");
    for (size_t i = 0; i < CSS_MAX_LONGHANDS; i++) {
        into->texts[i] = whole ? text : css_span_of("");
    }
    css_write_begin(&into->normal);
    css_outcome outcome = whole ? CSS_APPLIED : shorthand->expand(shorthand, text, into);
    if (outcome == CSS_APPLIED && !whole) {
        write_normal_form(shorthand, into);
    }
    if (into->normal.length == 0) {
        css_write_span(&into->normal, text);
    }
    return outcome;
}

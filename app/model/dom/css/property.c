// The table of properties, and the reading of one longhand's value.
#include "app/model/dom/css/property.h"

#include <string.h>

#include "app/model/dom/css/computed.h"
#include "app/model/dom/css/timing.h"

#define OFFSET_VALUES TAKES_LENGTH | TAKES_NEGATIVE, "auto"
#define SIZE_VALUES TAKES_LENGTH, "auto fit-content"
#define LINE_WIDTH_VALUES TAKES_LENGTH, "thin medium thick"
#define LINE_STYLE_VALUES 0, "none hidden solid dashed dotted"
#define OVERFLOW_VALUES 0, "visible hidden clip scroll auto"
#define ALIGNMENTS "normal start end flex-start flex-end center stretch"

const css_property_info css_properties[CSS_PROPERTY_COUNT] = {
    [CSS_TOP] = {"top", OFFSET_VALUES},
    [CSS_RIGHT] = {"right", OFFSET_VALUES},
    [CSS_BOTTOM] = {"bottom", OFFSET_VALUES},
    [CSS_LEFT] = {"left", OFFSET_VALUES},
    [CSS_MARGIN_TOP] = {"margin-top", OFFSET_VALUES},
    [CSS_MARGIN_RIGHT] = {"margin-right", OFFSET_VALUES},
    [CSS_MARGIN_BOTTOM] = {"margin-bottom", OFFSET_VALUES},
    [CSS_MARGIN_LEFT] = {"margin-left", OFFSET_VALUES},
    [CSS_PADDING_TOP] = {"padding-top", TAKES_LENGTH, ""},
    [CSS_PADDING_RIGHT] = {"padding-right", TAKES_LENGTH, ""},
    [CSS_PADDING_BOTTOM] = {"padding-bottom", TAKES_LENGTH, ""},
    [CSS_PADDING_LEFT] = {"padding-left", TAKES_LENGTH, ""},
    [CSS_BORDER_TOP_WIDTH] = {"border-top-width", LINE_WIDTH_VALUES},
    [CSS_BORDER_RIGHT_WIDTH] = {"border-right-width", LINE_WIDTH_VALUES},
    [CSS_BORDER_BOTTOM_WIDTH] = {"border-bottom-width", LINE_WIDTH_VALUES},
    [CSS_BORDER_LEFT_WIDTH] = {"border-left-width", LINE_WIDTH_VALUES},
    [CSS_WIDTH] = {"width", SIZE_VALUES},
    [CSS_HEIGHT] = {"height", SIZE_VALUES},
    [CSS_MIN_WIDTH] = {"min-width", TAKES_LENGTH, "auto"},
    [CSS_MIN_HEIGHT] = {"min-height", TAKES_LENGTH, "auto"},
    [CSS_MAX_WIDTH] = {"max-width", TAKES_LENGTH, "none"},
    [CSS_MAX_HEIGHT] = {"max-height", TAKES_LENGTH, "none"},
    [CSS_ROW_GAP] = {"row-gap", TAKES_LENGTH, "normal"},
    [CSS_COLUMN_GAP] = {"column-gap", TAKES_LENGTH, "normal"},
    [CSS_FLEX_BASIS] = {"flex-basis", TAKES_LENGTH, "auto"},
    [CSS_FLEX_GROW] = {"flex-grow", TAKES_NUMBER, ""},
    [CSS_FLEX_SHRINK] = {"flex-shrink", TAKES_NUMBER, ""},
    [CSS_BORDER_TOP_STYLE] = {"border-top-style", LINE_STYLE_VALUES},
    [CSS_BORDER_RIGHT_STYLE] = {"border-right-style", LINE_STYLE_VALUES},
    [CSS_BORDER_BOTTOM_STYLE] = {"border-bottom-style", LINE_STYLE_VALUES},
    [CSS_BORDER_LEFT_STYLE] = {"border-left-style", LINE_STYLE_VALUES},
    [CSS_DISPLAY] = {"display", 0,
                     "inline none block inline-block list-item flow-root flex inline-flex"},
    [CSS_POSITION] = {"position", 0, "static relative absolute fixed"},
    [CSS_BOX_SIZING] = {"box-sizing", 0, "content-box border-box"},
    [CSS_OVERFLOW_X] = {"overflow-x", OVERFLOW_VALUES},
    [CSS_OVERFLOW_Y] = {"overflow-y", OVERFLOW_VALUES},
    [CSS_FLEX_DIRECTION] = {"flex-direction", 0, "row column"},
    [CSS_FLEX_WRAP] = {"flex-wrap", 0, "nowrap wrap"},
    [CSS_JUSTIFY_CONTENT] = {"justify-content", 0,
                             ALIGNMENTS " space-between space-around space-evenly"},
    [CSS_ALIGN_ITEMS] = {"align-items", 0, ALIGNMENTS},
    [CSS_ALIGN_SELF] = {"align-self", 0, "auto " ALIGNMENTS},
    [CSS_FONT_SIZE] = {"font-size", TAKES_LENGTH,
                       "small medium large x-large xx-large smaller larger"},
    [CSS_FONT_WEIGHT] = {"font-weight", TAKES_NUMBER, "normal bold bolder lighter"},
    [CSS_FONT_FAMILY] = {"font-family", TAKES_TEXT, ""},
    [CSS_LINE_HEIGHT] = {"line-height", TAKES_LENGTH | TAKES_NUMBER, "normal"},
    [CSS_TEXT_ALIGN] = {"text-align", 0, "start end left right center"},
    [CSS_WHITE_SPACE] = {"white-space", 0, "normal nowrap pre pre-wrap pre-line"},
    [CSS_COLOR] = {"color", TAKES_COLOR, ""},
    [CSS_VISIBILITY] = {"visibility", 0, "visible hidden"},
    [CSS_POINTER_EVENTS] = {"pointer-events", 0, "auto none all"},
    [CSS_LIST_STYLE_TYPE] = {"list-style-type", 0, "disc none decimal"},
    [CSS_BACKGROUND_COLOR] = {"background-color", TAKES_COLOR, ""},
    [CSS_BORDER_TOP_COLOR] = {"border-top-color", TAKES_COLOR, ""},
    [CSS_BORDER_RIGHT_COLOR] = {"border-right-color", TAKES_COLOR, ""},
    [CSS_BORDER_BOTTOM_COLOR] = {"border-bottom-color", TAKES_COLOR, ""},
    [CSS_BORDER_LEFT_COLOR] = {"border-left-color", TAKES_COLOR, ""},
    [CSS_BORDER_RADIUS] = {"border-radius", TAKES_LENGTH, ""},
    [CSS_OPACITY] = {"opacity", TAKES_NUMBER | TAKES_NEGATIVE, ""},
    [CSS_Z_INDEX] = {"z-index", TAKES_NUMBER | TAKES_NEGATIVE, "auto"},
    [CSS_TRANSFORM] = {"transform", TAKES_TRANSFORM, "none"},
    // A browser has only the shorthand, so no name can reach these two.
    [CSS_ORIGIN_X] = {"", TAKES_LENGTH | TAKES_NEGATIVE, "left center right"},
    [CSS_ORIGIN_Y] = {"", TAKES_LENGTH | TAKES_NEGATIVE, "top center bottom"},
    [CSS_TRANSITION_PROPERTY] = {"transition-property", TAKES_TIMING, ""},
    [CSS_TRANSITION_DURATION] = {"transition-duration", TAKES_TIMING, ""},
    [CSS_TRANSITION_TIMING_FUNCTION] = {"transition-timing-function", TAKES_TIMING, ""},
    [CSS_TRANSITION_DELAY] = {"transition-delay", TAKES_TIMING, ""},
};

// Hints to a browser's own machinery, and what style/ reads for itself: these stay text.
static const char hints[] =
    "animation animation-delay animation-direction animation-duration animation-fill-mode "
    "animation-iteration-count animation-name animation-play-state animation-timing-function "
    "aspect-ratio cursor will-change touch-action user-select";

static const char cosmetic[] =
    "accent-color appearance backdrop-filter backface-visibility "
    "background-attachment background-blend-mode background-clip background-image "
    "background-origin background-position background-repeat background-size "
    "border-bottom-left-radius border-bottom-right-radius border-collapse border-image "
    "border-spacing border-top-left-radius border-top-right-radius box-shadow caret-color "
    "content-visibility "
    "clip-path color-scheme contain fill filter font-feature-settings font-kerning "
    "font-stretch font-style font-variant font-variant-numeric hyphens image-rendering isolation "
    "letter-spacing list-style-image list-style-position mask mix-blend-mode object-fit "
    "object-position outline outline-color outline-offset outline-style outline-width "
    "overflow-wrap overscroll-behavior perspective resize scroll-behavior scrollbar-color "
    "scrollbar-width stroke tab-size text-decoration text-decoration-color text-decoration-line "
    "text-indent text-overflow text-rendering text-shadow text-transform text-wrap "
    "transform-style transition-behavior vertical-align word-break word-spacing word-wrap";

static const char unmodelled[] =
    "align-content all block-size border-block border-inline clear column-count "
    "column-width columns container content direction flex-flow float grid grid-area "
    "grid-auto-columns grid-auto-flow grid-auto-rows grid-column grid-gap grid-row grid-template "
    "grid-template-areas grid-template-columns grid-template-rows inline-size inset-block "
    "inset-inline justify-items justify-self margin-block margin-block-end margin-block-start "
    "margin-inline margin-inline-end margin-inline-start max-block-size max-inline-size "
    "min-block-size min-inline-size offset order padding-block padding-inline "
    "padding-inline-end padding-inline-start place-content place-items place-self rotate scale "
    "grid-column-end grid-column-gap grid-column-start grid-row-end grid-row-gap grid-row-start "
    "inset-block-end inset-block-start inset-inline-end inset-inline-start offset-distance "
    "offset-path padding-block-end padding-block-start table-layout translate writing-mode zoom";

css_span css_unprefixed(css_span name) {
    static const char aliased[] =
        "animation animation-delay animation-direction animation-duration animation-fill-mode "
        "animation-iteration-count animation-name animation-play-state animation-timing-function "
        "align-items align-self border-radius box-sizing flex flex-basis flex-direction flex-grow "
        "flex-shrink flex-wrap justify-content opacity transform transform-origin transition "
        "transition-delay transition-duration transition-property transition-timing-function";
    const size_t prefix = strlen("-webkit-");
    if (name.length <= prefix || !css_span_is((css_span){name.start, prefix}, "-webkit-")) {
        return name;
    }
    css_span rest = {name.start + prefix, name.length - prefix};
    return css_span_among(rest, aliased) ? rest : name;
}

css_property css_find_property(css_span name) {
    css_property property = name.length > 0 ? 0 : CSS_PROPERTY_COUNT;
    while (property < CSS_PROPERTY_COUNT &&
           (css_properties[property].name[0] != (name.start[0] | 0x20) ||
            !css_span_is(name, css_properties[property].name))) {
        property++;
    }
    return property;
}

css_outcome css_classify_other(css_span name) {
    if (css_is_custom(name) || css_span_among(name, hints)) {
        return CSS_APPLIED;
    }
    if (css_span_among(name, cosmetic) || (name.length > 8 && !memcmp(name.start, "-webkit-", 8))) {
        return CSS_COSMETIC;
    }
    return css_span_among(name, unmodelled) ? CSS_UNMODELLED : CSS_IGNORED;
}

static bool try_keyword(css_span text, const char *keywords, css_value *value, css_writer *out) {
    if (!css_span_among(text, keywords)) {
        return false;
    }
    *value = (css_value){.kind = VALUE_KEYWORD};
    while (!css_span_is(text, css_keyword_names[value->keyword])) {
        value->keyword++;
    }
    css_write_text(out, css_keyword_names[value->keyword]);
    return true;
}

static bool is_in_range(css_property property, float number) {
    if (property == CSS_FONT_WEIGHT) {
        return number >= 1 && number <= 1000;
    }
    return property != CSS_Z_INDEX || number == floorf(number);
}

bool css_try_value(css_property property, css_span text, css_value *value, css_writer *out) {
    unsigned takes = css_properties[property].takes;
    if (takes & TAKES_TIMING) {
        value->kind = VALUE_TEXT;
        return css_parse_timing_list(property, text, out);
    }
    if (text.length == 0 || (text.start[0] == '-' && !(takes & (TAKES_NEGATIVE | TAKES_TEXT)))) {
        return false;
    }
    if (try_keyword(text, css_properties[property].keywords, value, out)) {
        return true;
    }
    if (takes & TAKES_NUMBER && (property == CSS_OPACITY ? css_parse_factor : css_parse_number)(
                                    text, &value->number, out)) {
        value->kind = VALUE_NUMBER;
        return is_in_range(property, value->number);
    }
    if (takes & TAKES_LENGTH) {
        value->kind = VALUE_LENGTH;
        return css_parse_length(text, &value->length, out);
    }
    if (takes & TAKES_COLOR) {
        value->kind = VALUE_COLOR;
        return css_parse_color(text, &value->color, out);
    }
    value->kind = VALUE_TEXT;
    if (takes & TAKES_TRANSFORM) {
        css_transform unused;
        return css_parse_transform(text, &(css_scale){0}, &unused, out);
    }
    css_write_span(takes & TAKES_TEXT ? out : NULL, text);
    return takes & TAKES_TEXT;
}

static bool word_may_be_valid(css_span word) {
    static const char functions[] =
        "var env calc min max clamp url color color-mix light-dark hwb lab lch oklab oklch "
        "linear-gradient radial-gradient conic-gradient repeating-linear-gradient "
        "skew skewx skewy matrix3d perspective rotate3d scalez linear";
    static const char keywords[] =
        "grid inline-grid table inline-table table-row table-cell contents sticky row-reverse "
        "column-reverse wrap-reverse baseline justify break-spaces collapse min-content "
        "max-content fit-content content stretch x-small xx-small xxx-large double groove ridge "
        "inset outset square circle lower-alpha upper-alpha lower-roman upper-roman revert "
        "allow-discrete";
    css_span name;
    css_span rest;
    float number = 0;
    if (css_split_call(word, &name, &rest)) {
        return css_span_among(name, functions) || memchr(rest.start, '(', rest.length);
    }
    if (css_parse_dimension(word, &number, &rest)) {
        return css_span_among(rest, "ex lh pc q vmin vmax svh lvh dvw cqw cqh");
    }
    return css_span_among(word, keywords);
}

bool css_may_be_valid(css_property property, css_span text) {
    size_t count = 0;
    for (css_span word; (word = css_take(&text, DOM_SPACE)).length > 0; count++) {
        if (word_may_be_valid(word)) {
            return true;
        }
    }
    return (property == CSS_BORDER_RADIUS && count > 1) ||
           (property == CSS_TRANSFORM && count > CSS_MAX_STEPS);
}

css_outcome css_parse_value(css_property property, css_span text, css_value *value,
                            css_writer *out) {
    css_outcome outcome = CSS_APPLIED;
    css_write_begin(out);
    if (css_span_among(text, "inherit initial unset")) {
        bool inherits = css_span_is(text, "inherit") ||
                        (style_inherits(property) && css_span_is(text, "unset"));
        value->kind = inherits ? VALUE_INHERIT : VALUE_INITIAL;
    } else if (css_try_value(property, text, value, out)) {
        return out->overflowed ? CSS_UNMODELLED : CSS_APPLIED;
    } else if (!css_may_be_valid(property, text)) {
        return CSS_IGNORED;
    } else {
        value->kind = VALUE_INITIAL;
        outcome = property >= CSS_COLOR ? CSS_COSMETIC : CSS_UNMODELLED;
    }
    css_write_begin(out);
    css_write_span(out, text);
    return outcome;
}

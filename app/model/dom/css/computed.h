// The computed style of an element: what the style pass leaves for layout and paint.
#pragma once

#include "app/model/dom/css/transform.h"
#include "render/draw/text.h"

enum { SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDE_COUNT };

enum {
    STYLE_LENGTHS = CSS_FLEX_BASIS + 1,
    STYLE_FIRST_KEYWORD = CSS_BORDER_TOP_STYLE,
    STYLE_KEYWORDS = CSS_LIST_STYLE_TYPE + 1 - STYLE_FIRST_KEYWORD,
};

enum { STYLE_LARGEST_FONT = 10000 };

// `px` is NaN for auto.
typedef struct {
    float px, percent;
} style_length;

typedef struct {
    style_length lengths[STYLE_LENGTHS];
    uint8_t keywords[STYLE_KEYWORDS];
    float flex_grow, flex_shrink;
    font font;
    float font_weight;
    float line_height;        // NaN for normal
    float line_factor;        // if it was a number, which is inherited as one; else NaN
    bool fits_content;        // width: fit-content
    bool basis_is_percentage; // flex-basis is a percentage, even 0%
    bool was_inline;          // before being positioned made it a block
    // The rest needs no layout.
    bool rendered;       // in the document, and not inside `display: none`
    uint16_t moving;     // the inherited properties that a transition is changing, by style_bit()
    bool moved_or_sized; // by more than the defaults of its tag
    css_color color, background, border_colors[SIDE_COUNT];
    style_length radius, origin_x, origin_y;
    float opacity;
    float z_index; // NaN for auto
    css_transform transform;
} computed_style;

// Where a property lives in a computed style.
typedef struct {
    size_t offset, size;
} style_slot;

style_slot style_slot_of(css_property property);

static inline bool style_inherits(css_property property) {
    return property >= CSS_FONT_SIZE && property <= CSS_LIST_STYLE_TYPE;
}

// 0 for a property that is not inherited.
static inline uint16_t style_bit(css_property property) {
    return (uint16_t)(style_inherits(property) ? 1U << (property - CSS_FONT_SIZE) : 0);
}

static inline bool style_is_transformed(const computed_style *style) {
    return style->transform.count > 0;
}

static inline css_keyword style_keyword(const computed_style *style, css_property property) {
    return style->keywords[(int)property - STYLE_FIRST_KEYWORD];
}

// NaN for auto, and for a percentage of an unknown `whole`. Browsers lay out in 64ths of a pixel.
static inline float style_resolve(style_length length, float whole) {
    if (length.px == 0 && length.percent == 0) {
        return 0;
    }
    float px = length.percent == 0 ? length.px : length.px + length.percent * whole / 100;
    return fabsf(px) > 3e7F ? copysignf(3e7F, px) : truncf(px * 64) / 64;
}

static inline float style_px(const computed_style *style, int property, float whole) {
    return style_resolve(style->lengths[property], whole);
}

static inline float known_or(float value, float fallback) {
    return isnan(value) ? fallback : value;
}

static inline bool same_number(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

static inline bool style_is_positioned(const computed_style *style) {
    return style_keyword(style, CSS_POSITION) != KW_STATIC;
}

static inline bool style_is_out_of_flow(const computed_style *style) {
    css_keyword position = style_keyword(style, CSS_POSITION);
    return position == KW_ABSOLUTE || position == KW_FIXED;
}

static inline bool style_is_flex(const computed_style *style) {
    css_keyword display = style_keyword(style, CSS_DISPLAY);
    return display == KW_FLEX || display == KW_INLINE_FLEX;
}

static inline bool style_clips(const computed_style *style) {
    return style_keyword(style, CSS_OVERFLOW_X) != KW_VISIBLE ||
           style_keyword(style, CSS_OVERFLOW_Y) != KW_VISIBLE;
}

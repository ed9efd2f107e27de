#include "app/model/dom/css/computed.h"

#include "app/model/dom/css/property.h"

// From one member of a computed style up to and including another.
#define SLOT(first, last)                                                      \
    {                                                                          \
        offsetof(computed_style, first), offsetof(computed_style, last) -      \
                                             offsetof(computed_style, first) + \
                                             sizeof((computed_style *)0)->last \
    }

style_slot style_slot_of(css_property property) {
    static const style_slot slots[CSS_PROPERTY_COUNT] = {
        [CSS_FLEX_GROW] = SLOT(flex_grow, flex_grow),
        [CSS_FLEX_SHRINK] = SLOT(flex_shrink, flex_shrink),
        [CSS_FONT_SIZE] = SLOT(font.size, font.size),
        [CSS_FONT_WEIGHT] = SLOT(font_weight, font_weight),
        [CSS_FONT_FAMILY] = SLOT(font.face, font.face),
        [CSS_LINE_HEIGHT] = SLOT(line_height, line_factor),
        [CSS_COLOR] = SLOT(color, color),
        [CSS_BACKGROUND_COLOR] = SLOT(background, background),
        [CSS_BORDER_TOP_COLOR] = SLOT(border_colors[SIDE_TOP], border_colors[SIDE_TOP]),
        [CSS_BORDER_RIGHT_COLOR] = SLOT(border_colors[SIDE_RIGHT], border_colors[SIDE_RIGHT]),
        [CSS_BORDER_BOTTOM_COLOR] = SLOT(border_colors[SIDE_BOTTOM], border_colors[SIDE_BOTTOM]),
        [CSS_BORDER_LEFT_COLOR] = SLOT(border_colors[SIDE_LEFT], border_colors[SIDE_LEFT]),
        [CSS_BORDER_RADIUS] = SLOT(radius, radius),
        [CSS_OPACITY] = SLOT(opacity, opacity),
        [CSS_Z_INDEX] = SLOT(z_index, z_index),
        [CSS_TRANSFORM] = SLOT(transform, transform),
        [CSS_ORIGIN_X] = SLOT(origin_x, origin_y), // they are only ever set together
    };
    if (property <= CSS_FLEX_BASIS) {
        size_t size = sizeof(style_length);
        return (style_slot){offsetof(computed_style, lengths) + property * size, size};
    }
    if (css_properties[property].takes == 0) {
        return (style_slot){offsetof(computed_style, keywords) + property - STYLE_FIRST_KEYWORD, 1};
    }
    return slots[property];
}

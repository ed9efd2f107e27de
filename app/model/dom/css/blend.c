// Interpolation, after CSS Values 4, section 3.
#include "app/model/dom/css/blend.h"

#include <string.h>

#include "app/model/dom/css/property.h"
#include "loop/memory.h"

static bool is_color(css_property property) {
    return css_properties[property].takes == TAKES_COLOR;
}

bool blend_applies_to(css_property property) {
    unsigned blending = TAKES_LENGTH | TAKES_NUMBER | TAKES_COLOR | TAKES_TRANSFORM;
    return property == CSS_VISIBILITY ||
           (css_properties[property].takes & blending && style_slot_of(property).size > 0);
}

style_value blend_read(const computed_style *style, css_property property) {
    style_slot slot = style_slot_of(property);
    style_value value = {0};
    memcpy(&value, (const char *)style + slot.offset, slot.size);
    return value;
}

void blend_write(computed_style *style, css_property property, const style_value *value) {
    style_slot slot = style_slot_of(property);
    memcpy((char *)style + slot.offset, value, slot.size);
}

static bool same_numbers(const float *a, const float *b, size_t count) {
    size_t i = 0;
    while (i < count && same_number(a[i], b[i])) {
        i++;
    }
    return i == count;
}

static bool same_transform(const css_transform *a, const css_transform *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->steps[i].kind == b->steps[i].kind &&
               same_numbers(a->steps[i].terms, b->steps[i].terms, CSS_STEP_TERMS);
    }
    return same;
}

bool blend_same(css_property property, const style_value *a, const style_value *b,
                const theme *theme) {
    if (is_color(property)) {
        color first = css_color_in(a->color, theme);
        color second = css_color_in(b->color, theme);
        return (a->color.source == COLOR_CURRENT) == (b->color.source == COLOR_CURRENT) &&
               memcmp(&first, &second, sizeof first) == 0;
    }
    if (property == CSS_TRANSFORM) {
        return same_transform(&a->transform, &b->transform);
    }
    return property == CSS_VISIBILITY ? a->keyword == b->keyword
                                      : same_numbers(a->numbers, b->numbers, LL_COUNT(a->numbers));
}

bool blend_possible(css_property property, const style_value *a, const style_value *b) {
    if (property == CSS_TRANSFORM) {
        return css_transforms_blend(&a->transform, &b->transform);
    }
    return is_color(property) || property == CSS_VISIBILITY ||
           (!isnan(a->numbers[0]) == !isnan(b->numbers[0]) &&
            !isnan(a->numbers[1]) == !isnan(b->numbers[1]));
}

static float mix(float from, float to, double share) {
    return (float)(from + (to - from) * share);
}

// Each end counts by its opacity, so that `transparent` lends no black.
static css_color blend_colors(css_color from, css_color to, double share,
                              const blend_context *context) {
    color a =
        css_color_in(from.source == COLOR_CURRENT ? context->text_color : from, context->theme);
    color b = css_color_in(to.source == COLOR_CURRENT ? context->text_color : to, context->theme);
    float alpha = mix(a.a, b.a, share);
    double weight = alpha > 0 ? b.a * share / alpha : 0;
    float channels[] = {mix(a.r, b.r, weight), mix(a.g, b.g, weight), mix(a.b, b.b, weight), alpha};
    uint8_t bytes[LL_COUNT(channels)];
    for (size_t i = 0; i < LL_COUNT(channels); i++) {
        bytes[i] = (uint8_t)roundf(clamp(channels[i], 0, 0xff));
    }
    return (css_color){.rgba = {bytes[0], bytes[1], bytes[2], bytes[3]}};
}

static void keep_in_range(css_property property, float numbers[2]) {
    if (property == CSS_OPACITY) {
        numbers[0] = clamp(numbers[0], 0, 1);
    } else if (property == CSS_FONT_SIZE) {
        numbers[0] = clamp(numbers[0], 0, STYLE_LARGEST_FONT);
    } else if (property == CSS_Z_INDEX) {
        numbers[0] = floorf(numbers[0] + 0.5F);
    } else if (property >= CSS_BORDER_TOP_WIDTH && property <= CSS_BORDER_LEFT_WIDTH) {
        numbers[0] = fmaxf(0, floorf(numbers[0]));
    } else if (!(css_properties[property].takes & TAKES_NEGATIVE) && numbers[0] <= 0 &&
               numbers[1] <= 0) {
        numbers[0] = numbers[1] = 0;
    }
}

style_value blend_values(css_property property, const style_value *from, const style_value *to,
                         double share, const blend_context *context) {
    style_value value = share == 0 ? *from : *to;
    if (share == 0 || share == 1) {
        return value;
    }
    if (is_color(property)) {
        value.color = blend_colors(from->color, to->color, share, context);
    } else if (property == CSS_TRANSFORM) {
        value.transform =
            css_blend_transforms(&from->transform, &to->transform, share, context->size);
    } else if (property == CSS_VISIBILITY) {
        const style_value *nearest = share < 0 ? from : to;
        value.keyword = share > 0 && share < 1 ? KW_VISIBLE : nearest->keyword;
    } else {
        for (size_t i = 0; i < LL_COUNT(value.numbers); i++) {
            value.numbers[i] = mix(from->numbers[i], to->numbers[i], share);
        }
        keep_in_range(property, value.numbers);
    }
    return value;
}

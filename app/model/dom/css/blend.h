// The computed value of any one property, and the values that lie between two.
#pragma once

#include "app/model/dom/css/computed.h"

typedef union {
    css_transform transform;
    float numbers[4]; // as they lie in the style: a length is two, and NaN is a keyword
    css_color color;
    uint8_t keyword;
} style_value;

// What a value needs of its element.
typedef struct {
    const theme *theme;
    css_color text_color;
    extent size;
} blend_context;

bool blend_applies_to(css_property property);
style_value blend_read(const computed_style *style, css_property property);
void blend_write(computed_style *style, css_property property, const style_value *value);
bool blend_same(css_property property, const style_value *a, const style_value *b,
                const theme *theme);
// Whether there are values between them.
bool blend_possible(css_property property, const style_value *a, const style_value *b);
// The share may overshoot.
style_value blend_values(css_property property, const style_value *from, const style_value *to,
                         double share, const blend_context *context);

// The properties that are modelled, with the values that each takes, and the names of the rest.
#pragma once

#include "app/model/dom/css/value.h"

enum {
    TAKES_LENGTH = 1,
    TAKES_NUMBER = 2,
    TAKES_NEGATIVE = 4,
    TAKES_COLOR = 8,
    TAKES_TRANSFORM = 16,
    TAKES_TEXT = 32,
    TAKES_TIMING = 64,
};

typedef struct {
    const char *name;
    unsigned takes;
    const char *keywords; // separated by spaces
} css_property_info;

extern const css_property_info css_properties[CSS_PROPERTY_COUNT];

// The standard name, if this is its "-webkit-" alias.
css_span css_unprefixed(css_span name);
// CSS_PROPERTY_COUNT if it is not a modelled longhand.
css_property css_find_property(css_span name);
// What setting a property that is not modelled comes to.
css_outcome css_classify_other(css_span name);

// With CSS_COSMETIC, the value is the initial one and `out` holds the text as it was given.
css_outcome css_parse_value(css_property property, css_span text, css_value *value,
                            css_writer *out);
// As css_parse_value(), but only for what is modelled, and without inherit and its kin.
bool css_try_value(css_property property, css_span text, css_value *value, css_writer *out);
// For text that could not be read: whether a browser might have read it.
bool css_may_be_valid(css_property property, css_span text);

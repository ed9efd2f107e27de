// The `transition` properties: four lists side by side, which say what moves and how.
#pragma once

#include "app/model/dom/css/block.h"
#include "app/model/dom/css/easing.h"

// In the order of their properties, from CSS_TRANSITION_PROPERTY on.
enum { TIMING_PROPERTY, TIMING_DURATION, TIMING_EASING, TIMING_DELAY, TIMING_LISTS };

typedef struct {
    double duration, delay; // in milliseconds
    css_easing easing;
} css_timing;

// A valid list as a declaration holds it, or NULL for the initial value.
typedef const char *css_timing_list;

bool css_parse_time(css_span span, double *ms, css_writer *out);
bool css_parse_timing_list(css_property property, css_span text, css_writer *out);
void css_write_computed_timing_list(css_property property, css_timing_list list, css_writer *out);
// False if the lists do not name the property.
bool css_find_timing(const css_timing_list lists[TIMING_LISTS], css_property property,
                     css_timing *timing);

// The shorthand.
css_outcome css_expand_transition(const css_shorthand *shorthand, css_span text,
                                  css_expansion *into);
void css_write_transition(css_writer *out, const char *const lists[TIMING_LISTS]);

// Easing functions: from the share of the time that has passed to the share of the way.
#pragma once

#include "app/model/dom/css/value.h"

typedef struct {
    float x1, y1, x2, y2; // of a cubic Bézier curve, unless there are steps
    int steps;
    bool jumps_at_start, jumps_at_end;
} css_easing;

bool css_parse_easing(css_span span, css_easing *easing, css_writer *out);
double css_ease(const css_easing *easing, double share);

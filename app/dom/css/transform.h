// Two-dimensional transforms.
#pragma once

#include "app/dom/css/value.h"

// (x, y) goes to (a x + c y + e, b x + d y + f), as with CSS's matrix().
typedef struct {
    double a, b, c, d, e, f;
} affine;

// Percentages wait for the size of the box.
typedef struct {
    affine matrix;
    point per_width, per_height;
} css_transform;

static inline affine affine_translation(double x, double y) {
    return (affine){1, 0, 0, 1, x, y};
}

static inline point affine_apply(affine m, point p) {
    return (point){(float)(m.a * p.x + m.c * p.y + m.e), (float)(m.b * p.x + m.d * p.y + m.f)};
}

// `inner` acts first.
affine affine_multiply(affine outer, affine inner);
// The upright rectangle around the transformed one.
rect affine_bounds(affine m, rect area);
// The point that goes to `p`; not finite if the plane is flattened.
point affine_undo(affine m, point p);

bool css_parse_transform(css_span span, const css_scale *scale, css_transform *transform,
                         css_writer *out);
affine css_transform_for(const css_transform *transform, extent size);

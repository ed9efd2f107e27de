// Two-dimensional transforms. They stay lists of steps, since percentages wait for the size of the
// box, and a transition goes step by step.
#pragma once

#include "app/model/dom/css/affine.h"
#include "app/model/dom/css/value.h"

typedef enum {
    STEP_MOVE,
    STEP_SCALE,
    STEP_TURN,
    STEP_TURN_X,
    STEP_TURN_Y,
    STEP_MATRIX
} css_step_kind;

enum { CSS_MAX_STEPS = 8, CSS_STEP_TERMS = 6 };

typedef struct {
    css_step_kind kind;
    // Of a move: x and y in pixels, then in percent. Of a scale: x and y. Of a turn: degrees.
    float terms[CSS_STEP_TERMS];
} css_step;

// Zeroed, it is `none`.
typedef struct {
    uint32_t count;
    css_step steps[CSS_MAX_STEPS];
} css_transform;

bool css_parse_transform(css_span span, const css_scale *scale, css_transform *transform,
                         css_writer *out);
affine css_transform_for(const css_transform *transform, extent size);
bool css_transforms_blend(const css_transform *from, const css_transform *to);
css_transform css_blend_transforms(const css_transform *from, const css_transform *to, double share,
                                   extent size);

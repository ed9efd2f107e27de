// Matrices of the plane.
#pragma once

#include "render/draw/geometry.h"

// (x, y) goes to (a x + c y + e, b x + d y + f), as with CSS's matrix().
typedef struct {
    double a, b, c, d, e, f;
} affine;

static inline affine affine_translation(double x, double y) {
    return (affine){1, 0, 0, 1, x, y};
}

static inline point affine_apply(affine m, point p) {
    return (point){(float)(m.a * p.x + m.c * p.y + m.e), (float)(m.b * p.x + m.d * p.y + m.f)};
}

// `inner` acts first.
affine affine_multiply(affine outer, affine inner);
// Not finite if the plane is flattened.
affine affine_invert(affine m);
// The upright rectangle around the transformed one.
rect affine_bounds(affine m, rect area);
// That share of the way, with turning, scaling, shearing and moving each at its own pace.
// Not finite if either flattens the plane.
affine affine_blend(affine from, affine to, double share);

// A matrix as two scales and then a turn, which is exact for all but a shear.
typedef struct {
    float x, y, angle;
} pose;

pose affine_pose(affine m);
// Where a rectangle goes, scaled by the pose and still to be turned about its centre.
rect affine_place(affine m, pose p, rect area);

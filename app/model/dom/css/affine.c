#include "app/model/dom/css/affine.h"

affine affine_multiply(affine outer, affine inner) {
    return (affine){outer.a * inner.a + outer.c * inner.b,
                    outer.b * inner.a + outer.d * inner.b,
                    outer.a * inner.c + outer.c * inner.d,
                    outer.b * inner.c + outer.d * inner.d,
                    outer.a * inner.e + outer.c * inner.f + outer.e,
                    outer.b * inner.e + outer.d * inner.f + outer.f};
}

rect affine_bounds(affine m, rect area) {
    point corner = affine_apply(m, (point){area.x, area.y});
    point across = {(float)(m.a * area.w), (float)(m.b * area.w)};
    point down = {(float)(m.c * area.h), (float)(m.d * area.h)};
    return (rect){corner.x + fminf(across.x, 0) + fminf(down.x, 0),
                  corner.y + fminf(across.y, 0) + fminf(down.y, 0), fabsf(across.x) + fabsf(down.x),
                  fabsf(across.y) + fabsf(down.y)};
}

affine affine_invert(affine m) {
    double determinant = m.a * m.d - m.b * m.c;
    affine linear = {
        m.d / determinant, -m.b / determinant, -m.c / determinant, m.a / determinant, 0, 0};
    return affine_multiply(linear, affine_translation(-m.e, -m.f));
}

// A scale, then a shear along x, then a turn: Chromium's way to take a matrix apart.
typedef struct {
    double x, y, shear, angle;
} parts;

static parts decompose(affine m) {
    double determinant = m.a * m.d - m.b * m.c;
    double x = hypot(m.a, m.b) * (determinant < 0 && m.a < m.d ? -1 : 1);
    return (parts){x, determinant / x, (m.a * m.c + m.b * m.d) / determinant,
                   atan2(m.b / x, m.a / x)};
}

affine affine_blend(affine from, affine to, double share) {
    parts a = decompose(from);
    parts b = decompose(to);
    double x = a.x + (b.x - a.x) * share;
    double y = a.y + (b.y - a.y) * share;
    double shear = a.shear + (b.shear - a.shear) * share;
    double angle = a.angle + remainder(b.angle - a.angle, 2 * M_PI) * share;
    affine turn = {cos(angle),
                   sin(angle),
                   -sin(angle),
                   cos(angle),
                   from.e + (to.e - from.e) * share,
                   from.f + (to.f - from.f) * share};
    return affine_multiply(turn, (affine){x, 0, shear * y, y, 0, 0});
}

pose affine_pose(affine m) {
    if (m.b == 0 && m.c == 0 && (m.a >= 0 || m.d >= 0)) {
        return (pose){(float)fabs(m.a), (float)fabs(m.d), 0};
    }
    double x = hypot(m.a, m.b);
    return (pose){(float)x, (float)(fabs(m.a * m.d - m.b * m.c) / x), (float)atan2(m.b, m.a)};
}

rect affine_place(affine m, pose p, rect area) {
    point center = affine_apply(m, rect_center(area));
    extent size = {area.w * p.x, area.h * p.y};
    return (rect){center.x - size.w / 2, center.y - size.h / 2, size.w, size.h};
}

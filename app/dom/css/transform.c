// Reads a list of transform functions into one matrix.
#include "app/dom/css/transform.h"

#include "loop/memory.h"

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

point affine_undo(affine m, point p) {
    double determinant = m.a * m.d - m.b * m.c;
    double x = p.x - m.e;
    double y = p.y - m.f;
    return (point){(float)((m.d * x - m.c * y) / determinant),
                   (float)((m.a * y - m.b * x) / determinant)};
}

// What an argument sets. A turn about x or y, seen without perspective, is a squeeze.
//   x y z  a translation     X Y  a scale, and S of both     r  a turn; p and q, about x and y
//   a to f  a term of the matrix
static const struct {
    const char *name;
    const char *arguments;
    size_t required;
} functions[] = {
    {"translate", "xy", 1},  {"translateX", "x", 1},    {"translateY", "y", 1},
    {"translateZ", "z", 1},  {"translate3d", "xyz", 3}, {"scale", "SY", 1},
    {"scaleX", "X", 1},      {"scaleY", "Y", 1},        {"rotate", "r", 1},
    {"rotateZ", "r", 1},     {"rotateX", "p", 1},       {"rotateY", "q", 1},
    {"matrix", "abcdef", 6},
};

static bool read_shift(char role, css_span span, const css_scale *scale, css_transform *step,
                       css_writer *out) {
    css_length length;
    if (!css_parse_length(span, &length, out)) {
        return false;
    }
    if (role == 'x') {
        step->matrix.e = css_length_px(length, scale);
        step->per_width.x = length.of[UNIT_PERCENT] / 100;
    } else if (role == 'y') {
        step->matrix.f = css_length_px(length, scale);
        step->per_height.y = length.of[UNIT_PERCENT] / 100;
    }
    return true;
}

// A quarter turn gives exact zeros.
static double rounded(double term) {
    return fabs(term) < 1e-9 ? 0 : term;
}

static bool read_turn(char role, css_span span, affine *m, css_writer *out) {
    double angle = 0;
    if (!css_parse_angle(span, &angle, out)) {
        return false;
    }
    double sine = role == 'r' ? rounded(sin(angle)) : 0;
    double cosine = rounded(cos(angle));
    *m = (affine){role == 'p' ? 1 : cosine, sine, 0 - sine, role == 'q' ? 1 : cosine, 0, 0};
    return true;
}

static bool read_argument(char role, css_span span, const css_scale *scale, css_transform *step,
                          css_writer *out) {
    affine *m = &step->matrix;
    float number = 0;
    if (role >= 'x') {
        return read_shift(role, span, scale, step, out);
    }
    if (role >= 'p') {
        return read_turn(role, span, m, out);
    }
    if (!css_parse_number(span, &number, out)) {
        return false;
    }
    if (role >= 'a') {
        double *terms[] = {&m->a, &m->b, &m->c, &m->d, &m->e, &m->f};
        *terms[role - 'a'] = number;
    } else {
        m->a = role == 'Y' ? m->a : number;
        m->d = role == 'X' ? m->d : number;
    }
    return true;
}

static bool read_function(css_span call, const css_scale *scale, css_transform *step,
                          css_writer *out) {
    css_span name;
    css_span rest;
    if (!css_split_call(call, &name, &rest)) {
        return false;
    }
    for (size_t i = 0; i < LL_COUNT(functions); i++) {
        if (!css_span_is(name, functions[i].name)) {
            continue;
        }
        css_write_text(out, functions[i].name);
        css_write_text(out, "(");
        size_t count = 0;
        for (css_span argument; (argument = css_take(&rest, ",")).length > 0; count++) {
            char role = functions[i].arguments[count];
            css_write_text(out, count > 0 ? ", " : "");
            if (!role || !read_argument(role, argument, scale, step, out)) {
                return false;
            }
        }
        css_write_text(out, ")");
        return count >= functions[i].required;
    }
    return false;
}

bool css_parse_transform(css_span span, const css_scale *scale, css_transform *transform,
                         css_writer *out) {
    *transform = (css_transform){.matrix = affine_translation(0, 0)};
    size_t count = 0;
    for (css_span call; (call = css_take(&span, CSS_SPACE)).length > 0; count++) {
        css_transform step = {.matrix = affine_translation(0, 0)};
        css_write_text(out, count > 0 ? " " : "");
        if (!read_function(call, scale, &step, out)) {
            return false;
        }
        affine so_far = transform->matrix;
        transform->per_width.x += (float)so_far.a * step.per_width.x;
        transform->per_width.y += (float)so_far.b * step.per_width.x;
        transform->per_height.x += (float)so_far.c * step.per_height.y;
        transform->per_height.y += (float)so_far.d * step.per_height.y;
        transform->matrix = affine_multiply(so_far, step.matrix);
    }
    return count > 0;
}

affine css_transform_for(const css_transform *transform, extent size) {
    affine m = transform->matrix;
    m.e += transform->per_width.x * size.w + transform->per_height.x * size.h;
    m.f += transform->per_width.y * size.w + transform->per_height.y * size.h;
    return m;
}

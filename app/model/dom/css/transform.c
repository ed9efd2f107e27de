// Reads lists of transform functions, and finds the matrix of one, or of a moment between two.
#include "app/model/dom/css/transform.h"

#include "loop/memory.h"

// A digit is the term that an argument sets; S sets the first two, and z none.
static const struct {
    const char *name;
    css_step_kind kind;
    const char *arguments;
    size_t required;
} functions[] = {
    {"translate", STEP_MOVE, "01", 1},    {"translateX", STEP_MOVE, "0", 1},
    {"translateY", STEP_MOVE, "1", 1},    {"translateZ", STEP_MOVE, "z", 1},
    {"translate3d", STEP_MOVE, "01z", 3}, {"scale", STEP_SCALE, "S1", 1},
    {"scaleX", STEP_SCALE, "0", 1},       {"scaleY", STEP_SCALE, "1", 1},
    {"scale3d", STEP_SCALE, "01z", 3},    {"rotate", STEP_TURN, "0", 1},
    {"rotateZ", STEP_TURN, "0", 1},       {"rotateX", STEP_TURN_X, "0", 1},
    {"rotateY", STEP_TURN_Y, "0", 1},     {"matrix", STEP_MATRIX, "012345", 6},
};

static css_step identity_step(css_step_kind kind) {
    float scales = kind == STEP_SCALE;
    float is_matrix = kind == STEP_MATRIX;
    return (css_step){kind, {scales + is_matrix, scales, 0, is_matrix}};
}

static bool read_argument(char role, css_span span, const css_scale *scale, css_step *step,
                          css_writer *out) {
    css_length length = {0};
    double radians = 0;
    float number = 0;
    bool valid = false;
    if (step->kind == STEP_MOVE) {
        valid = css_parse_length(span, &length, out);
        number = css_length_px(length, scale);
    } else if (step->kind == STEP_SCALE || step->kind == STEP_MATRIX) {
        valid = css_parse_factor(span, &number, out);
    } else {
        valid = css_parse_angle(span, &radians, out);
        number = (float)(radians * 180 / M_PI);
    }
    if (role == 'S') {
        step->terms[0] = step->terms[1] = number;
    } else if (role != 'z') {
        step->terms[role - '0'] = number;
    }
    if (role != 'z' && step->kind == STEP_MOVE) {
        step->terms[role - '0' + 2] = length.of[UNIT_PERCENT];
    }
    return valid;
}

static bool read_function(css_span call, const css_scale *scale, css_step *step, css_writer *out) {
    css_span name;
    css_span rest;
    if (!css_split_call(call, &name, &rest)) {
        return false;
    }
    for (size_t i = 0; i < LL_COUNT(functions); i++) {
        if (!css_span_is(name, functions[i].name)) {
            continue;
        }
        *step = identity_step(functions[i].kind);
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

// No space is needed between two.
static css_span take_function(css_span *rest) {
    *rest = css_trim(*rest);
    size_t length = css_piece_length(*rest, "(");
    if (length < rest->length) {
        length++;
        length += css_piece_length((css_span){rest->start + length, rest->length - length}, ")");
        length += length < rest->length;
    }
    css_span call = {rest->start, length};
    *rest = (css_span){rest->start + length, rest->length - length};
    return call;
}

bool css_parse_transform(css_span span, const css_scale *scale, css_transform *transform,
                         css_writer *out) {
    transform->count = 0;
    for (css_span call; (call = take_function(&span)).length > 0; transform->count++) {
        css_write_text(out, transform->count > 0 ? " " : "");
        if (transform->count == CSS_MAX_STEPS ||
            !read_function(call, scale, &transform->steps[transform->count], out)) {
            return false;
        }
    }
    return transform->count > 0;
}

// A quarter turn gives exact zeros.
static double rounded(double term) {
    return fabs(term) < 1e-9 ? 0 : term;
}

static affine matrix_of_step(const css_step *step, extent size) {
    const float *terms = step->terms;
    if (step->kind == STEP_MOVE) {
        return affine_translation(terms[0] + terms[2] / 100 * size.w,
                                  terms[1] + terms[3] / 100 * size.h);
    }
    if (step->kind == STEP_SCALE) {
        return (affine){terms[0], 0, 0, terms[1], 0, 0};
    }
    if (step->kind == STEP_MATRIX) {
        return (affine){terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]};
    }
    // A turn about x or y, seen without perspective, is a squeeze.
    double sine = step->kind == STEP_TURN ? rounded(sin(terms[0] * M_PI / 180)) : 0;
    double cosine = rounded(cos(terms[0] * M_PI / 180));
    return (affine){step->kind == STEP_TURN_X ? 1 : cosine, sine, 0 - sine,
                    step->kind == STEP_TURN_Y ? 1 : cosine, 0,    0};
}

static affine matrix_from(const css_transform *transform, size_t first, extent size) {
    affine m = affine_translation(0, 0);
    for (size_t i = first; i < transform->count; i++) {
        m = affine_multiply(m, matrix_of_step(&transform->steps[i], size));
    }
    return m;
}

affine css_transform_for(const css_transform *transform, extent size) {
    return matrix_from(transform, 0, size);
}

// CSS Transforms 1, section 9: step by step while their kinds agree, and the rest as matrices.
css_transform css_blend_transforms(const css_transform *from, const css_transform *to, double share,
                                   extent size) {
    css_transform blend = {0};
    for (size_t i = 0; i < from->count || i < to->count; i++) {
        css_step a = i < from->count ? from->steps[i] : identity_step(to->steps[i].kind);
        css_step b = i < to->count ? to->steps[i] : identity_step(a.kind);
        if (a.kind != b.kind || a.kind == STEP_MATRIX) {
            affine m = affine_blend(matrix_from(from, i, size), matrix_from(to, i, size), share);
            blend.steps[blend.count++] = (css_step){
                STEP_MATRIX,
                {(float)m.a, (float)m.b, (float)m.c, (float)m.d, (float)m.e, (float)m.f}};
            break;
        }
        for (size_t term = 0; term < CSS_STEP_TERMS; term++) {
            a.terms[term] += (float)((b.terms[term] - a.terms[term]) * share);
        }
        blend.steps[blend.count++] = a;
    }
    return blend;
}

bool css_transforms_blend(const css_transform *from, const css_transform *to) {
    css_transform halfway = css_blend_transforms(from, to, 0.5, (extent){0, 0});
    return isfinite(css_transform_for(&halfway, (extent){0, 0}).c);
}

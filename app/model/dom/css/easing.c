// After CSS Easing Functions, level 1.
#include "app/model/dom/css/easing.h"

#include "loop/memory.h"

static const struct {
    const char *name;
    css_easing easing;
} named[] = {
    {"linear", {.x2 = 1, .y2 = 1}},
    {"ease", {.x1 = 0.25F, .y1 = 0.1F, .x2 = 0.25F, .y2 = 1}},
    {"ease-in", {.x1 = 0.42F, .x2 = 1, .y2 = 1}},
    {"ease-out", {.x2 = 0.58F, .y2 = 1}},
    {"ease-in-out", {.x1 = 0.42F, .x2 = 0.58F, .y2 = 1}},
    {"step-start", {.steps = 1, .jumps_at_start = true}},
    {"step-end", {.steps = 1, .jumps_at_end = true}},
};

static bool parse_curve(css_span rest, css_easing *easing, css_writer *out) {
    float *numbers[] = {&easing->x1, &easing->y1, &easing->x2, &easing->y2};
    for (size_t i = 0; i < LL_COUNT(numbers); i++) {
        css_write_text(out, i == 0 ? "cubic-bezier(" : ", ");
        if (!css_parse_number(css_take(&rest, ","), numbers[i], out)) {
            return false;
        }
    }
    css_write_text(out, ")");
    return rest.length == 0 && fminf(easing->x1, easing->x2) >= 0 &&
           fmaxf(easing->x1, easing->x2) <= 1;
}

static bool parse_steps(css_span rest, css_easing *easing, css_writer *out) {
    float count = 0;
    css_write_text(out, "steps(");
    if (!css_parse_number(css_take(&rest, ","), &count, out) || count != floorf(count)) {
        return false;
    }
    css_span position = css_trim(rest);
    bool usual = position.length == 0 || css_span_among(position, "end jump-end");
    bool level = css_span_is(position, "jump-none");
    easing->steps = (int)count;
    easing->jumps_at_start = css_span_among(position, "start jump-start jump-both");
    easing->jumps_at_end = usual || css_span_is(position, "jump-both");
    css_write(out, "%s%.*s)", usual ? "" : ", ", usual ? 0 : (int)position.length, position.start);
    return level ? count >= 2 : count >= 1 && (easing->jumps_at_start || easing->jumps_at_end);
}

bool css_parse_easing(css_span span, css_easing *easing, css_writer *out) {
    for (size_t i = 0; i < LL_COUNT(named); i++) {
        if (css_span_is(span, named[i].name)) {
            *easing = named[i].easing;
            css_write_text(out, named[i].name);
            return true;
        }
    }
    *easing = (css_easing){0};
    css_span name;
    css_span arguments;
    if (!css_split_call(span, &name, &arguments)) {
        return false;
    }
    return css_span_is(name, "steps")
               ? parse_steps(arguments, easing, out)
               : css_span_is(name, "cubic-bezier") && parse_curve(arguments, easing, out);
}

// One coordinate of a curve from 0 to 1.
static double along_curve(double first, double second, double t) {
    return 3 * t * (1 - t) * ((1 - t) * first + t * second) + t * t * t;
}

double css_ease(const css_easing *easing, double share) {
    if (easing->steps > 0) {
        double jumps = easing->steps - 1 + easing->jumps_at_start + easing->jumps_at_end;
        return fmin(1, (floor(share * easing->steps) + easing->jumps_at_start) / jumps);
    }
    if (share <= 0 || share >= 1 || (easing->x1 == easing->y1 && easing->x2 == easing->y2)) {
        return share;
    }
    // x only ever grows, so halving finds its place.
    double t = 0.5;
    for (int halvings = 2; halvings < 26; halvings++) {
        t += ldexp(along_curve(easing->x1, easing->x2, t) < share ? 1 : -1, -halvings);
    }
    return along_curve(easing->y1, easing->y2, t);
}

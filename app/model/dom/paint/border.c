// After CSS Backgrounds and Borders 3, section 4. What is more than a box or an even outline is a
// polygon: clockwise along the outer edge, and back along the inner one.
#include "app/model/dom/paint/border.h"

#include <assert.h>
#include <string.h>

enum { SEGMENTS = 16 }; // in a quarter of an ellipse

// Corner `n` comes before side `n`, so the first is at the top left.
typedef struct {
    point center;
    extent radii;
    float split; // the angle at which the two sides meet, clockwise from the start of the curve
} corner;

typedef struct {
    corner corners[SIDE_COUNT];
} edge;

typedef struct {
    point points[BRUSH_MAX_POINTS];
    size_t count;
} path;

extent border_radii(style_length radius, rect area) {
    extent radii = {style_resolve(radius, area.w), style_resolve(radius, area.h)};
    if (radii.w <= 0 || radii.h <= 0) {
        return (extent){0, 0};
    }
    float scale = fminf(1, fminf(area.w / radii.w, area.h / radii.h) / 2);
    return (extent){radii.w * scale, radii.h * scale};
}

// Sides meet on the line from the box's corner in the direction of their `widths`. This is the
// angle, from the vertical side, at which it crosses an ellipse that far from the corner.
static float split_angle(extent widths, point center, extent radii) {
    double dx = widths.w / radii.w;
    double dy = widths.h / radii.h;
    double x = center.x / radii.w;
    double y = center.y / radii.h;
    double a = dx * dx + dy * dy;
    if (a == 0) {
        return 0;
    }
    double b = x * dx + y * dy;
    double along = (b - sqrt(fmax(0, b * b - a * (x * x + y * y - 1)))) / a;
    return (float)atan2(fmax(0, y - along * dy), fmax(0, x - along * dx));
}

static edge edge_of(rect area, extent radii, const float widths[SIDE_COUNT], bool inner) {
    edge result;
    for (int i = 0; i < SIDE_COUNT; i++) {
        bool left = i == 0 || i == 3;
        bool top = i < 2;
        extent meeting = {widths[left ? SIDE_LEFT : SIDE_RIGHT],
                          widths[top ? SIDE_TOP : SIDE_BOTTOM]};
        extent inset = inner ? meeting : (extent){0, 0};
        corner c = {.center = {inset.w, inset.h}};
        if (radii.w > inset.w && radii.h > inset.h) {
            c.center = (point){radii.w, radii.h};
            c.radii = (extent){radii.w - inset.w, radii.h - inset.h};
            c.split = split_angle(meeting, c.center, c.radii);
        }
        if (left != top) { // the curve starts on a horizontal side
            c.split = (float)M_PI_2 - c.split;
        }
        c.center.x = left ? area.x + c.center.x : rect_right(area) - c.center.x;
        c.center.y = top ? area.y + c.center.y : rect_bottom(area) - c.center.y;
        result.corners[i] = c;
    }
    return result;
}

static void add_arc(path *p, const edge *e, int index, double from, double to) {
    const corner *c = &e->corners[index % SIDE_COUNT];
    int segments = c->radii.w > 0 ? (int)fmax(1, ceil((to - from) / M_PI_2 * SEGMENTS)) : 0;
    for (int i = 0; i <= segments; i++) {
        double angle = M_PI + index * M_PI_2 + from + (i > 0 ? (to - from) * i / segments : 0);
        assert(p->count < BRUSH_MAX_POINTS);
        p->points[p->count++] = (point){c->center.x + c->radii.w * (float)cos(angle),
                                        c->center.y + c->radii.h * (float)sin(angle)};
    }
}

// The part of an edge that belongs to the sides from `first` up to `end`.
static void add_sides(path *p, const edge *e, int first, int end) {
    for (int i = first; i <= end; i++) {
        float split = e->corners[i % SIDE_COUNT].split;
        add_arc(p, e, i, i == first ? split : 0, i == end ? split : M_PI_2);
    }
}

static bool is_circular(extent radii) {
    return fabsf(radii.w - radii.h) < 0.25F;
}

void border_fill_box(const brush *b, rect area, extent radii, color color) {
    if (is_circular(radii)) {
        brush_shape(b, area, radii.w, 0, color);
        return;
    }
    edge outer = edge_of(area, radii, (float[SIDE_COUNT]){0}, false);
    path p = {.count = 0};
    add_sides(&p, &outer, 0, SIDE_COUNT);
    brush_polygon(b, area, p.points, p.count, color);
}

static bool same_color(color a, color b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

// Neighbours of one colour make one polygon, so that no seam shows between them.
static void paint_polygons(const brush *b, rect area, extent radii, const float widths[SIDE_COUNT],
                           const color colors[SIDE_COUNT]) {
    edge outer = edge_of(area, radii, widths, false);
    edge inner = edge_of(area, radii, widths, true);
    int start = 1;
    while (start < SIDE_COUNT && same_color(colors[start], colors[start - 1])) {
        start++;
    }
    for (int first = start, end = start; first < start + SIDE_COUNT; first = end) {
        color color = colors[first % SIDE_COUNT];
        float thickest = 0;
        for (; end < start + SIDE_COUNT && same_color(colors[end % SIDE_COUNT], color); end++) {
            thickest = fmaxf(thickest, widths[end % SIDE_COUNT]);
        }
        path p = {.count = 0};
        path back = {.count = 0};
        add_sides(&p, &outer, first, end);
        add_sides(&back, &inner, first, end);
        assert(p.count + back.count <= BRUSH_MAX_POINTS);
        while (back.count > 0) {
            p.points[p.count++] = back.points[--back.count];
        }
        if (thickest > 0) {
            brush_polygon(b, area, p.points, p.count, color);
        }
    }
}

void border_paint(const brush *b, rect area, extent radii, const float widths[SIDE_COUNT],
                  const color colors[SIDE_COUNT]) {
    bool even = true;
    bool mitred = false;
    for (int side = 0; side < SIDE_COUNT; side++) {
        int next = (side + 1) % SIDE_COUNT;
        bool alike = same_color(colors[side], colors[next]);
        even &= alike && widths[side] == widths[next];
        mitred |= !alike && widths[side] > 0 && widths[next] > 0;
    }
    if (even && is_circular(radii)) {
        brush_shape(b, area, radii.w, widths[0], colors[0]);
    } else if (mitred || radii.w > 0) {
        paint_polygons(b, area, radii, widths, colors);
    } else {
        brush_shape(b, rect_cut_top(&area, widths[SIDE_TOP]), 0, 0, colors[SIDE_TOP]);
        brush_shape(b, rect_cut_bottom(&area, widths[SIDE_BOTTOM]), 0, 0, colors[SIDE_BOTTOM]);
        brush_shape(b, rect_cut_left(&area, widths[SIDE_LEFT]), 0, 0, colors[SIDE_LEFT]);
        brush_shape(b, rect_cut_right(&area, widths[SIDE_RIGHT]), 0, 0, colors[SIDE_RIGHT]);
    }
}

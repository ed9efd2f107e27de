#include "loop/memory.h"
#include "render/views/loop/stations.h"

#define PI ((float)M_PI)

// Of the radius.
static const float MICROTASK_LOOP = 0.21F, CHECKPOINT_LOOP = 0.095F;
// Of the way through the rendering, each straight takes this much of `along`.
static const float STRAIGHT = 0.16F;
// Below this radius there is room only for brief names.
static const float LARGE = 110;

// ---- Geometry

static bool is_large(const ring_shape *shape) {
    return shape->radius >= LARGE;
}

typedef struct {
    point at;
    point out;   // away from the middle
    point ahead; // both have length 1
} track_point;

static point moved(point from, point direction, float by) {
    return (point){from.x + direction.x * by, from.y + direction.y * by};
}

static rect square_around(point center, float radius) {
    return (rect){center.x - radius, center.y - radius, 2 * radius, 2 * radius};
}

static track_point track_at(const ring_shape *shape, float along, bool long_way) {
    point center = shape->center;
    if (long_way && along > 1) {
        float straight = fminf(along - 1, 2 - along) / STRAIGHT;
        center.x += shape->stretch * fminf(straight, 1);
        along = 1 + clamp((along - 1 - STRAIGHT) / (1 - 2 * STRAIGHT), 0, 1);
    }
    point out = {-sinf(along * PI), cosf(along * PI)};
    return (track_point){moved(center, out, shape->radius), out, {-out.y, out.x}};
}

static track_point station_at(const ring_shape *shape, loop_station station) {
    return track_at(shape, station_middle(station), station < STATION_OUTSIDE);
}

point ring_station_point(const ring_shape *shape, loop_station station, float outwards) {
    track_point middle = station_at(shape, station);
    return moved(middle.at, middle.out, outwards);
}

float ring_band(const ring_shape *shape) {
    return clamp(shape->radius * 0.21F, shape->text_size > 0 ? 9 : 6, 36);
}

static float line_width(const ring_shape *shape) {
    return clamp(shape->radius * 0.035F, 2, 6);
}

static float edge_width(const ring_shape *shape) {
    return is_large(shape) ? 2.5F : 1.2F;
}

// Negative for a loop on the inside.
static float loop_radius(const ring_shape *shape, float along, bool is_node) {
    bool is_outside = !is_node && fabsf(along - station_middle(STATION_MICROTASKS)) < 0.1F;
    if (is_outside) {
        return shape->radius * MICROTASK_LOOP * (is_large(shape) ? 1 : 1.25F);
    }
    return -shape->radius * CHECKPOINT_LOOP * (is_large(shape) ? 1 : 2);
}

// A loop on the inside stands clear of its station's band.
static float loop_offset(const ring_shape *shape, float radius) {
    return radius < 0 ? -ring_band(shape) * 0.62F : 0;
}

static point marker_point(const ring_shape *shape, ring_marker marker, bool is_node) {
    track_point on = track_at(shape, marker.along, marker.takes_long_way && !is_node);
    float radius = loop_radius(shape, marker.along, is_node);
    float angle = marker.curl * 2 * PI;
    float entered = clamp(8 * fminf(marker.curl, 1 - marker.curl), 0, 1);
    float outwards = loop_offset(shape, radius) * entered + radius * (1 - cosf(angle));
    return moved(moved(on.at, on.out, outwards), on.ahead, fabsf(radius) * sinf(angle));
}

// ---- Colours

// From 0 for a station that is passed by, to 1.
static float heat_of(const ring_state *state, loop_station station) {
    if (state->is_blurred) {
        return sqrtf(clamp(state->shares[station], 0, 1));
    }
    bool works_there = state->place.station == station && !state->is_asleep;
    if (works_there && state->place.in_checkpoint) {
        return 0.3F;
    }
    return works_there ? 1 : 0;
}

static color fill_of(const painter *p, const ring_state *state, loop_station station) {
    hue_colors colors = paint_hue(p, stations[station].hue);
    return color_mix(colors.tint, colors.fill, heat_of(state, station));
}

static color track_color(const painter *p, bool is_open) {
    return color_mix(p->theme->panel, p->theme->muted, is_open ? 0.62F : 0.2F);
}

// ---- Parts

void paint_chevron(painter *p, point tip, point direction, float size, color color) {
    point back = moved(tip, direction, -size);
    point across = {direction.y, -direction.x};
    float stroke = fmaxf(2, size / 2.6F);
    draw_line(p->list, moved(back, across, size * 0.85F), tip, stroke, color);
    draw_line(p->list, moved(back, across, -size * 0.85F), tip, stroke, color);
}

static void paint_arrows(painter *p, const ring_shape *shape, const float *places, size_t count,
                         bool long_way, color color) {
    float size = clamp(shape->radius * 0.062F, 4, 11);
    for (size_t i = 0; i < count; i++) {
        track_point on = track_at(shape, places[i], long_way);
        paint_chevron(p, moved(on.at, on.ahead, size / 2), on.ahead, size, color);
    }
}

static void paint_track(painter *p, const ring_shape *shape, const ring_state *state) {
    static const float node_arrows[] = {0.12F, 0.56F, 1, 1.42F, 1.68F, 1.92F};
    static const float circle_arrows[] = {0.19F, 0.72F, 0.93F, 1.25F, 1.5F, 1.75F};
    static const float long_way_arrows[] = {1.18F, 1.83F, 1.92F};
    float width = line_width(shape);
    rect circle = square_around(shape->center, shape->radius + width / 2);
    if (state->is_node) {
        draw_outline(p->list, circle, circle.h / 2, width, track_color(p, true));
        paint_arrows(p, shape, node_arrows, LL_COUNT(node_arrows), false, p->theme->text);
        return;
    }
    // Of the two ways down, the one that the loop will take next is the brighter.
    bool is_open = state->frame_is_due;
    bool takes_both = state->is_blurred;
    rect whole = {circle.x, circle.y, circle.w + shape->stretch, circle.h};
    rect dim = is_open ? circle : whole;
    rect bright = is_open ? whole : circle;
    draw_outline(p->list, dim, dim.h / 2, width, track_color(p, is_open && takes_both));
    draw_outline(p->list, bright, bright.h / 2, width, track_color(p, true));
    paint_arrows(p, shape, circle_arrows, 3, false, p->theme->text);
    paint_arrows(p, shape, circle_arrows + 3, 3, false,
                 is_open && !takes_both ? track_color(p, true) : p->theme->text);
    paint_arrows(p, shape, long_way_arrows, LL_COUNT(long_way_arrows), true,
                 is_open ? p->theme->text : track_color(p, true));
}

// Two leaves across the long way, which swing open when a frame is due.
static void paint_gate(painter *p, const ring_shape *shape, const ring_state *state) {
    float length = ring_band(shape) * 0.62F;
    point on_track = track_at(shape, 1 + STRAIGHT * 0.72F, true).at;
    hue hue = state->is_stuck ? HUE_BAD : HUE_RENDERING;
    color ink = state->frame_is_due ? paint_hue(p, hue).ink : p->theme->text;
    for (int side = -1; side <= 1; side += 2) {
        point hinge = {on_track.x, on_track.y + (float)side * length};
        point leaf =
            state->frame_is_due ? (point){0.97F, -0.22F * (float)side} : (point){0, -(float)side};
        draw_line(p->list, hinge, moved(hinge, leaf, length), line_width(shape) * 0.9F, ink);
        rect post = square_around(hinge, line_width(shape));
        draw_box(p->list, post, post.w, ink);
    }
}

static void paint_band(painter *p, const ring_shape *shape, loop_station station, float inset,
                       color color) {
    enum { STEPS = 14 };
    const station_info *info = &stations[station];
    point points[2 * (STEPS + 1)];
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < LL_COUNT(points); i++) {
        bool is_outer = i <= STEPS;
        float share = (float)(is_outer ? i : LL_COUNT(points) - 1 - i) / STEPS;
        track_point on = track_at(shape, info->from + (info->to - info->from) * share,
                                  station < STATION_OUTSIDE);
        float reach = ring_band(shape) / 2 - inset;
        points[i] = moved(on.at, on.out, is_outer ? reach : -reach);
        points[i] = moved(points[i], on.ahead, inset * (1 - 2 * share));
        low = (point){fminf(low.x, points[i].x), fminf(low.y, points[i].y)};
        high = (point){fmaxf(high.x, points[i].x), fmaxf(high.y, points[i].y)};
    }
    rect box = {low.x, low.y, high.x - low.x, high.y - low.y};
    for (size_t i = 0; i < LL_COUNT(points); i++) {
        points[i] = (point){(points[i].x - box.x) / box.w, (points[i].y - box.y) / box.h};
    }
    draw_polygon(p->list, box, points, LL_COUNT(points), color);
}

static void paint_small_loop(painter *p, const ring_shape *shape, const ring_state *state,
                             loop_station station) {
    track_point on = station_at(shape, station);
    float radius = loop_radius(shape, station_middle(station), state->is_node);
    bool is_main = station == STATION_MICROTASKS;
    bool is_current = state->place.in_checkpoint && state->place.station == station;
    if (!is_main && !is_current && (!is_large(shape) || station == STATION_OUTSIDE)) {
        return;
    }
    float width = ring_band(shape) * (is_main ? 0.5F : 0.17F);
    rect circle = square_around(moved(on.at, on.out, loop_offset(shape, radius) + radius),
                                fabsf(radius) + width / 2);
    color edge = paint_hue(p, HUE_MICROTASK).fill;
    draw_outline(p->list, circle, circle.w / 2, width,
                 is_main || is_current ? edge : color_mix(p->theme->panel, edge, 0.65F));
    if (is_main) {
        draw_outline(p->list, rect_inset(circle, edge_width(shape), edge_width(shape)),
                     circle.w / 2, width - 2 * edge_width(shape), fill_of(p, state, station));
    }
}

static void paint_station(painter *p, const ring_shape *shape, const ring_state *state,
                          loop_station station) {
    const station_info *info = &stations[station];
    if (info->has_checkpoint || station == STATION_MICROTASKS) {
        paint_small_loop(p, shape, state, station);
    }
    if (info->to > info->from) {
        paint_band(p, shape, station, 0, paint_hue(p, info->hue).fill);
        paint_band(p, shape, station, edge_width(shape), fill_of(p, state, station));
    } else if (station != STATION_MICROTASKS) {
        rect stop = square_around(station_at(shape, station).at, ring_band(shape) * 0.34F);
        draw_box(p->list, stop, stop.w, p->theme->panel);
        draw_outline(p->list, stop, stop.w, line_width(shape) * 0.8F, p->theme->muted);
    }
}

static void paint_marker(painter *p, const ring_shape *shape, const ring_state *state,
                         ring_marker marker) {
    float radius = clamp(shape->radius * 0.095F, shape->text_size > 0 ? 6 : 4, 17);
    for (int i = 6; state->circles && marker.curl > 0 && i > 0; i--) {
        ring_marker earlier = marker;
        earlier.curl -= (float)i * 0.055F;
        rect dot = square_around(marker_point(shape, earlier, state->is_node),
                                 radius * (0.8F - 0.09F * (float)i));
        draw_box(p->list, dot, dot.w, color_fade(p->theme->text, 0.7F - 0.09F * (float)i));
    }
    point at = marker_point(shape, marker, state->is_node);
    if (state->is_stuck) {
        rect halo = square_around(at, radius * 1.75F);
        draw_box(p->list, halo, halo.w, paint_hue(p, HUE_BAD).fill);
    }
    rect rim = square_around(at, radius * 1.25F);
    draw_box(p->list, rim, rim.w, p->theme->panel);
    draw_box(p->list, square_around(at, radius), radius,
             state->is_asleep ? p->theme->muted : p->theme->text);
}

// ---- Names

static const char *name_of(const ring_shape *shape, loop_station station) {
    return is_large(shape) ? stations[station].name : stations[station].brief;
}

static font name_font(const ring_shape *shape) {
    return (font){FACE_SANS_BOLD, shape->text_size};
}

rect ring_label_box(const painter *p, const ring_shape *shape, loop_station station) {
    rect box = {0, 0, text_width(p, name_font(shape), name_of(shape, station)) + 1,
                shape->text_size * 1.2F};
    float gap = ring_band(shape) / 2 + clamp(shape->radius * 0.08F, 6, 16);
    track_point on = station_at(shape, station);
    if (station == STATION_TASK && is_large(shape)) { // the queues come in at its middle
        on = track_at(shape, stations[station].from - 0.09F, false);
        gap = 18;
    }
    point anchor = moved(on.at, on.out, gap);
    if (station == STATION_MICROTASKS) {
        float radius = loop_radius(shape, station_middle(station), false);
        point center = moved(on.at, on.out, radius);
        box.x = is_large(shape) ? center.x + radius + gap : center.x - radius - gap + 3 - box.w;
        box.y = center.y - (is_large(shape) ? radius + box.h / 2 : box.h / 2);
    } else if (stations[station].from == stations[station].to) {
        box.x = anchor.x - box.w / 2;
        box.y = on.at.y + (is_large(shape) ? 17 : 4 + shape->radius * 0.09F);
    } else {
        box.x = on.out.x < 0 ? anchor.x - box.w : anchor.x;
        box.y = anchor.y - box.h / 2;
    }
    return box;
}

static void paint_name(painter *p, const ring_shape *shape, const ring_state *state,
                       loop_station station) {
    bool is_quiet = stations[station].hue == HUE_NEUTRAL && state->place.station != station;
    color ink = is_quiet ? p->theme->muted : paint_hue(p, stations[station].hue).ink;
    rect box = ring_label_box(p, shape, station);
    paint_text(p, box, (pen){name_font(shape), ink}, name_of(shape, station));

    double percent = 100 * (double)state->shares[station];
    if (is_large(shape) && state->is_blurred && percent > 0.001) {
        bool is_beside = station == STATION_PAINT || station == STATION_FRAME_CALLBACKS;
        bool is_above = state->is_node && rect_bottom(box) < shape->center.y; // clear of the ring
        rect place = {box.x, box.y + (is_above ? 4 - box.h : box.h - 4), box.w + 20, box.h};
        if (is_beside) {
            place = (rect){rect_right(box) + 8, box.y, 70, box.h};
        }
        pen pen = pen_of(FACE_SANS, shape->text_size - 3, p->theme->text);
        if (station == STATION_MICROTASKS) { // inside its loop
            float radius = shape->radius * MICROTASK_LOOP;
            place = square_around(ring_station_point(shape, station, radius), radius);
            pen.font.size = TEXT_LARGE;
            pen.align = ALIGN_CENTER;
        }
        paint_text(p, place, pen, percent < 1 ? "<1%" : label_of("%.0f%%", percent).text);
    }
}

void paint_ring(painter *p, const ring_shape *shape, const ring_state *state, ring_marker marker) {
    paint_track(p, shape, state);
    if (!state->is_node) {
        paint_gate(p, shape, state);
    }
    loop_station first = state->is_node ? STATION_OUTSIDE : STATION_SLEEP;
    loop_station end = state->is_node ? STATION_COUNT : STATION_OUTSIDE;
    for (loop_station station = first; station < end; station++) {
        paint_station(p, shape, state, station);
        if (shape->text_size > 0) {
            paint_name(p, shape, state, station);
        }
    }
    paint_marker(p, shape, state, marker);
}

void paint_compact_ring(painter *p, rect area, const ring_state *state, ring_marker marker) {
    float size = floorf(clamp(fminf(area.h / 10, area.w / 21), TEXT_SMALL, TEXT_LARGE));
    if (area.h < 80 || area.w < 200) {
        size = 0;
    }
    // The names at the left and the right, and the one below.
    rect_cut_left(&area, size * (state->is_node ? 4.4F : 6.2F));
    rect_cut_right(&area, size * 4.2F);
    rect_cut_bottom(&area, size * 1.2F + 4 + area.h * 0.04F);
    float above = state->is_node ? 0.14F : 0.46F; // of the radius, for the microtasks and the gate
    float radius = fminf(area.h / (2 + above), area.w / (state->is_node ? 2.1F : 2.9F));
    radius = floorf(fminf(radius, LARGE - 1));
    float stretch = state->is_node ? 0 : fminf(area.w - 2.1F * radius, 1.5F * radius);
    point middle = rect_center(area);
    ring_shape shape = {
        {middle.x - stretch / 2, middle.y + radius * above / 2}, radius, stretch, size};
    if (radius >= 12) {
        paint_ring(p, &shape, state, marker);
    }
}

#include "render/backend/shape.h"

// Edges are brought in to here, where a double still tells parts of a pixel apart.
#define FAR 1e9
// Larger text is drawn this large, in pixels.
#define LARGEST_EM 2048.0

typedef struct {
    double from, to;
} interval;

// NaN gives `low`.
static double limit(double value, double low, double high) {
    if (value > high) {
        return high;
    }
    return value > low ? value : low;
}

static double nearest(double value) {
    return floor(value + 0.5);
}

static bool is_whole(float value) {
    return value == floorf(value);
}

static interval place_edges(float start, float length, double scale, bool snap) {
    double from = limit(start * scale, -FAR, FAR);
    double to = limit(((double)start + length) * scale, -FAR, FAR);
    if (to - from < 1) {
        from = (from + to - 1) / 2;
        to = from + 1;
    }
    return snap ? (interval){nearest(from), nearest(to)} : (interval){from, to};
}

static shape box_between(interval across, interval down) {
    return (shape){.x = (across.from + across.to) / 2,
                   .y = (down.from + down.to) / 2,
                   .half_width = (across.to - across.from) / 2,
                   .half_height = (down.to - down.from) / 2};
}

static shape place_box(const draw_item *item, double scale) {
    rect area = item->rect;
    bool upright = item->angle == 0;
    bool at_rest = upright && is_whole(area.x) && is_whole(area.w);
    shape box = box_between(place_edges(area.x, area.w, scale, at_rest),
                            place_edges(area.y, area.h, scale, upright));
    double most = box.half_width < box.half_height ? box.half_width : box.half_height;
    box.radius = limit(item->radius * scale, 0, most);
    box.angle = item->angle;
    if (item->kind == DRAW_OUTLINE) {
        double stroke = limit(nearest(item->stroke * scale), 1, FAR);
        box.stroke = stroke < most ? stroke : 0;
    }
    return box;
}

// The length is rounded by itself, so that a bitmap keeps its size wherever it is put.
static interval place_pixels(float start, float length, double scale) {
    double from = nearest(limit(start * scale, -FAR, FAR));
    return (interval){from, from + nearest(limit(length * scale, 1, 2 * FAR))};
}

static shape place_bitmap(const draw_item *item, double scale) {
    return box_between(place_pixels(item->rect.x, item->rect.w, scale),
                       place_pixels(item->rect.y, item->rect.h, scale));
}

static shape place_line(const draw_item *item, double scale) {
    double run = item->rect.w * scale;
    double rise = item->rect.h * scale;
    double thickness = limit(item->stroke * scale, 1, FAR);
    double x = item->rect.x * scale;
    double y = item->rect.y * scale;
    shape line;
    if (run == 0 || rise == 0) {
        thickness = nearest(thickness);
        double left = rise == 0 ? x - thickness / 2 : nearest(x - thickness / 2);
        double top = nearest(y - thickness / 2);
        line = box_between((interval){limit(left + fmin(run, 0), -FAR, FAR),
                                      limit(left + fmax(run, 0) + thickness, -FAR, FAR)},
                           (interval){limit(top + fmin(rise, 0), -FAR, FAR),
                                      limit(top + fmax(rise, 0) + thickness, -FAR, FAR)});
    } else {
        line = (shape){.x = x + run / 2,
                       .y = y + rise / 2,
                       .half_width = (sqrt(run * run + rise * rise) + thickness) / 2,
                       .half_height = thickness / 2,
                       .angle = atan2(rise, run)};
    }
    line.radius = thickness / 2;
    return line;
}

static pixel_rect shape_bounds(const shape *box) {
    if (box->angle == 0) {
        return pixels_around(box->x, box->y, box->half_width, box->half_height);
    }
    double along = fabs(cos(box->angle));
    double across = fabs(sin(box->angle));
    return pixels_around(box->x, box->y, box->half_width * along + box->half_height * across + 1,
                         box->half_width * across + box->half_height * along + 1);
}

static shape place_text(const draw_item *item, double scale) {
    shape text = {.x = item->rect.x * scale,
                  .y = item->rect.y * scale,
                  .angle = item->angle,
                  .em = limit(item->font.size * scale, 0, LARGEST_EM)};
    // Room for overhangs, stacked accents and descenders.
    double half_width = item->rect.w * scale / 2 + text.em / 2 + 1;
    double half_height = text.em + 1;
    if (item->angle == 0) {
        text.y = nearest(text.y);
        text.bounds = pixels_around(text.x + item->rect.w * scale / 2, text.y - text.em * 0.35,
                                    half_width, half_height);
    } else {
        double reach = 2 * (half_width + half_height);
        text.bounds = pixels_around(text.x, text.y, reach, reach);
    }
    return text.em >= 1 ? text : (shape){0};
}

double shape_scale(const draw_list *list, pixel_size size) {
    double scale = fmin(size.width / (double)list->size.w, size.height / (double)list->size.h);
    return limit(scale, 0, FAR);
}

shape shape_place(const draw_item *item, double scale, pixel_size size) {
    bool stroked = item->kind == DRAW_LINE || item->kind == DRAW_OUTLINE;
    if (!isfinite(item->angle) || (stroked && !(item->stroke > 0))) {
        return (shape){0};
    }
    shape placed;
    switch (item->kind) {
    case DRAW_TEXT:
        placed = place_text(item, scale);
        break;
    case DRAW_LINE:
        placed = place_line(item, scale);
        break;
    case DRAW_BITMAP:
        placed = place_bitmap(item, scale);
        break;
    default:
        placed = place_box(item, scale);
    }
    if (item->kind != DRAW_TEXT) {
        placed.bounds = shape_bounds(&placed);
    }
    rect clip = item->clip;
    placed.clip = pixel_rect_intersect((pixel_rect){0, 0, size.width, size.height},
                                       (pixel_rect){pixel_at(clip.x * scale + 0.5),
                                                    pixel_at(clip.y * scale + 0.5),
                                                    pixel_at(rect_right(clip) * scale + 0.5),
                                                    pixel_at(rect_bottom(clip) * scale + 0.5)});
    placed.bounds = pixel_rect_intersect(placed.bounds, placed.clip);
    return placed;
}

pixel_point shape_point(const shape *box, point fraction) {
    double x = (2.0 * fraction.x - 1) * box->half_width;
    double y = (2.0 * fraction.y - 1) * box->half_height;
    double cosine = cos(box->angle);
    double sine = sin(box->angle);
    return (pixel_point){box->x + x * cosine - y * sine, box->y + x * sine + y * cosine};
}

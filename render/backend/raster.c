#include "render/backend/raster.h"

#include "render/backend/blend.h"

static void fill_span(uint32_t *row, int from, int to, uint32_t pixel) {
    uint32_t *at = row + from;
    for (; row + to - at >= BLEND_BLOCK; at += BLEND_BLOCK) {
        for (size_t i = 0; i < BLEND_BLOCK; i++) {
            at[i] = pixel;
        }
    }
    for (; at < row + to; at++) {
        *at = pixel;
    }
}

static void blend_span(uint32_t *row, int from, int to, uint32_t pixel) {
    if (pixel >> 24 == 0xff) {
        fill_span(row, from, to, pixel);
    } else if (pixel != 0) {
        uint32_t *at = row + from;
        for (; row + to - at >= BLEND_BLOCK; at += BLEND_BLOCK) {
            for (size_t i = 0; i < BLEND_BLOCK; i++) {
                at[i] = blend_over(pixel, at[i]);
            }
        }
        for (; at < row + to; at++) {
            *at = blend_over(pixel, *at);
        }
    }
}

void raster_clear(raster_target target, color color) {
    for (int y = target.area.top; y < target.area.bottom; y++) {
        fill_span(raster_row(target, y), target.area.left, target.area.right,
                  blend_premultiply(color));
    }
}

// ---- Shapes

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

// How much of a pixel a rounded box covers, from how far the pixel lies beyond its two edges.
static inline double box_coverage(double beyond_x, double beyond_y, double radius) {
    double x = beyond_x + radius;
    double y = beyond_y + radius;
    double distance = x > 0 && y > 0 ? sqrt(x * x + y * y) - radius : larger(beyond_x, beyond_y);
    return distance < -0.5 ? 1 : larger(0.5 - distance, 0);
}

// From 0 to 255, for a pixel's centre measured from the shape's own, along its own axes.
static inline uint32_t coverage(const shape *box, double x, double y) {
    double beyond_x = fabs(x) - box->half_width;
    double beyond_y = fabs(y) - box->half_height;
    double covered = box_coverage(beyond_x, beyond_y, box->radius);
    if (box->stroke > 0) {
        covered -= box_coverage(beyond_x + box->stroke, beyond_y + box->stroke,
                                larger(box->radius - box->stroke, 0));
    }
    return (uint32_t)(larger(covered, 0) * 255 + 0.5);
}

static void raster_edge(raster_target rows, int from, int to, const shape *box, double y,
                        uint32_t ink) {
    for (int x = from; x < to; x++) {
        uint32_t pixel = blend_scale(ink, coverage(box, x + 0.5 - box->x, y));
        for (int row = rows.area.top; row < rows.area.bottom; row++) {
            raster_row(rows, row)[x] = blend_over(pixel, raster_row(rows, row)[x]);
        }
    }
}

// Half the width of a circle, that far from its middle; 0 beyond it.
static double half_chord(double radius, double away) {
    return radius > away ? sqrt(radius * radius - away * away) : 0;
}

// The rows are all covered as the first is, which is evenly between its two ends.
static void raster_like_rows(raster_target rows, const shape *box, uint32_t ink) {
    pixel_rect area = rows.area;
    double down = area.top + 0.5 - box->y;
    double into_corner = fabs(down) - (box->half_height - box->radius);
    double even = box->half_width - larger(into_corner > 0 ? box->radius : 0, box->stroke);
    if (into_corner > 0 && box->radius > box->stroke) {
        // Most of a large corner is even too, or lies outside the curve.
        double reach = even + half_chord(box->radius + 1, into_corner) + 1;
        area.left = pixel_min(pixel_max(area.left, pixel_at(box->x - reach)), area.right);
        area.right = pixel_max(pixel_min(area.right, pixel_at(box->x + reach) + 1), area.left);
        even += half_chord(box->radius - box->stroke - 1, into_corner);
    }
    int from = pixel_min(pixel_max(-pixel_at(even - box->x), area.left), area.right);
    int to = pixel_max(pixel_min(pixel_at(box->x + even), area.right), from);
    uint32_t pixel = blend_scale(ink, coverage(box, 0, down));
    raster_edge(rows, area.left, from, box, down, ink);
    for (int y = area.top; y < area.bottom; y++) {
        blend_span(raster_row(rows, y), from, to, pixel);
    }
    raster_edge(rows, to, area.right, box, down, ink);
}

// Away from the top and bottom every row is the same, and a timeline is mostly such rows.
static void raster_upright(raster_target target, const shape *box, uint32_t ink) {
    double straight = box->half_height - larger(box->radius, box->stroke + 0.5);
    int straight_end = pixel_min(pixel_at(box->y + straight + 0.5), target.area.bottom);
    for (raster_target rows = target; rows.area.top < target.area.bottom;
         rows.area.top = rows.area.bottom) {
        bool is_straight = fabs(rows.area.top + 0.5 - box->y) <= straight;
        rows.area.bottom = pixel_max(rows.area.top + 1, is_straight ? straight_end : 0);
        raster_like_rows(rows, box, ink);
    }
}

static void raster_turned(raster_target target, const shape *box, uint32_t ink) {
    double cosine = cos(box->angle);
    double sine = sin(box->angle);
    for (int y = target.area.top; y < target.area.bottom; y++) {
        double down = y + 0.5 - box->y;
        // A long line crosses only a little of each row.
        double middle = box->x + down * cosine / sine;
        double reach = (box->half_height + 1) / fabs(sine);
        int from = pixel_max(pixel_at(middle - reach), target.area.left);
        int to = pixel_min(pixel_at(middle + reach) + 1, target.area.right);
        uint32_t *row = raster_row(target, y);
        for (int x = from; x < to; x++) {
            double across = x + 0.5 - box->x;
            uint32_t covered =
                coverage(box, across * cosine + down * sine, down * cosine - across * sine);
            row[x] = blend_over(blend_scale(ink, covered), row[x]);
        }
    }
}

void raster_shape(raster_target target, const shape *shape, color color) {
    if (shape->angle == 0) {
        raster_upright(target, shape, blend_premultiply(color));
    } else {
        raster_turned(target, shape, blend_premultiply(color));
    }
}

// ---- Text

static inline uint32_t glyph_pixel(const glyph *glyph, int x, int y, uint32_t ink) {
    const uint8_t *at = glyph->values + (y * glyph->width + x) * glyph->channels;
    if (glyph->channels == 1) {
        return blend_scale(ink, *at);
    }
    return blend_scale(*(const uint32_t *)at, ink >> 24);
}

static void raster_glyph(raster_target target, const glyph *glyph, int left, int top,
                         uint32_t ink) {
    pixel_rect area = pixel_rect_intersect(
        target.area, (pixel_rect){left, top, left + glyph->width, top + glyph->height});
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = raster_row(target, y);
        for (int x = area.left; x < area.right; x++) {
            row[x] = blend_over(glyph_pixel(glyph, x - left, y - top, ink), row[x]);
        }
    }
}

// Between the four nearest pixels. The weights add up to 256.
static uint32_t glyph_sample(const glyph *glyph, double x, double y, uint32_t ink) {
    int left = pixel_at(x);
    int top = pixel_at(y);
    if (left < -1 || left >= glyph->width || top < -1 || top >= glyph->height) {
        return 0;
    }
    uint32_t right = (uint32_t)((x - left) * 16 + 0.5);
    uint32_t below = (uint32_t)((y - top) * 16 + 0.5);
    uint32_t even = 0;
    uint32_t odd = 0;
    for (int row = pixel_max(top, 0); row < pixel_min(top + 2, glyph->height); row++) {
        for (int column = pixel_max(left, 0); column < pixel_min(left + 2, glyph->width);
             column++) {
            uint32_t weight =
                (column > left ? right : 16 - right) * (row > top ? below : 16 - below);
            uint32_t pixel = glyph_pixel(glyph, column, row, ink);
            even += (pixel & 0xff00ff) * weight;
            odd += (pixel >> 8 & 0xff00ff) * weight;
        }
    }
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}

// No glyph is taken to reach further than this from its origin, in ems.
#define GLYPH_REACH 3

static void raster_turned_glyph(raster_target target, const shape *text, fonts *fonts,
                                const typeface *typeface, const placed_glyph *placed,
                                uint32_t ink) {
    const glyph *glyph = fonts_glyph(fonts, typeface, placed->id, (float)text->em, 0);
    double cosine = cos(text->angle);
    double sine = sin(text->angle);
    double left = placed->x * text->em + glyph->x;
    double top = placed->y * text->em + glyph->y;
    double along = left + glyph->width / 2.0;
    double below = top + glyph->height / 2.0;
    double reach = hypot(glyph->width, glyph->height) / 2 + 2;
    pixel_rect area = pixel_rect_intersect(
        target.area, pixels_around(text->x + along * cosine - below * sine,
                                   text->y + along * sine + below * cosine, reach, reach));
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = raster_row(target, y);
        for (int x = area.left; x < area.right; x++) {
            double across = x + 0.5 - text->x;
            double down = y + 0.5 - text->y;
            row[x] = blend_over(glyph_sample(glyph, across * cosine + down * sine - left - 0.5,
                                             down * cosine - across * sine - top - 0.5, ink),
                                row[x]);
        }
    }
}

static void raster_upright_glyph(raster_target target, const shape *text, fonts *fonts,
                                 const typeface *typeface, const placed_glyph *placed,
                                 uint32_t ink) {
    double x = text->x + placed->x * text->em + 0.5 / GLYPH_SHIFTS;
    double reach = GLYPH_REACH * text->em + 2;
    if (x - reach > target.area.right || x + reach < target.area.left) {
        return;
    }
    int left = pixel_at(x);
    int shift = pixel_min(pixel_at((x - left) * GLYPH_SHIFTS), GLYPH_SHIFTS - 1);
    const glyph *glyph = fonts_glyph(fonts, typeface, placed->id, (float)text->em, shift);
    int baseline = pixel_at(text->y + placed->y * text->em + 0.5);
    raster_glyph(target, glyph, left + glyph->x, baseline + glyph->y, ink);
}

void raster_text(raster_target target, const shape *text, color color, fonts *fonts,
                 const text_line *line) {
    uint32_t ink = blend_premultiply(color);
    for (size_t i = 0; i < line->run_count; i++) {
        const text_run *run = &line->runs[i];
        for (uint32_t at = run->first_glyph; at < run->end_glyph; at++) {
            if (text->angle == 0) {
                raster_upright_glyph(target, text, fonts, run->typeface, &line->glyphs[at], ink);
            } else {
                raster_turned_glyph(target, text, fonts, run->typeface, &line->glyphs[at], ink);
            }
        }
    }
}

// Fills a polygon by signed areas: in each row, an edge covers everything to its right by as much
// as it descends, and uncovers it by as much as it climbs. The sums are of integers, so they do not
// depend on where the painted area starts.
#include <stdlib.h>

#include "loop/memory.h"
#include "render/backend/blend.h"
#include "render/backend/raster.h"

enum { FULL_COVER = 1 << 16 };

// How much of the pixel from x to x + 1 is right of an edge that crosses it from `low` to `high`.
static double share_right_of(double low, double high, int x) {
    if (high - low < 1e-6) {
        return fmax(0, fmin(x + 1 - low, 1));
    }
    double from = fmax(low, fmin(x, high));
    double to = fmax(low, fmin(x + 1, high));
    return (from - low + (to - from) * (x + 1 - (from + to) / 2)) / (high - low);
}

// `steps` holds, for each pixel of the area, how its cover differs from its left neighbour's.
static void add_edge(int *steps, pixel_rect area, pixel_point from, pixel_point to) {
    if (from.y == to.y) {
        return;
    }
    double slope = (to.x - from.x) / (to.y - from.y);
    double top = fmin(from.y, to.y);
    double bottom = fmax(from.y, to.y);
    int cover = to.y > from.y ? FULL_COVER : -FULL_COVER;
    for (int y = pixel_max(pixel_at(top), area.top); y < area.bottom && y < bottom; y++) {
        double enter = fmax(top, y);
        double leave = fmin(bottom, y + 1);
        double enter_x = from.x + (enter - from.y) * slope;
        double leave_x = from.x + (leave - from.y) * slope;
        double low = fmin(enter_x, leave_x);
        double high = fmax(enter_x, leave_x);
        int *row = steps + (ptrdiff_t)(y - area.top) * (area.right - area.left);
        int last = pixel_max(pixel_at(high) + 1, area.left);
        int given = 0;
        for (int x = pixel_max(pixel_at(low), area.left); x <= last && x < area.right; x++) {
            double share = x > high ? 1 : share_right_of(low, high, x);
            int covered = (int)(cover * (leave - enter) * share);
            row[x - area.left] += covered - given;
            given = covered;
        }
    }
}

void raster_polygon(raster_target target, const shape *box, const point *points, size_t count,
                    color color) {
    pixel_rect area = target.area;
    int *steps = ll_alloc((size_t)(area.right - area.left) * (size_t)(area.bottom - area.top),
                          sizeof *steps);
    pixel_point from = shape_point(box, points[count - 1]);
    for (size_t i = 0; i < count; i++) {
        pixel_point to = shape_point(box, points[i]);
        add_edge(steps, area, from, to);
        from = to;
    }
    uint32_t ink = blend_premultiply(color);
    const int *step = steps;
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = raster_row(target, y);
        int cover = 0;
        for (int x = area.left; x < area.right; x++) {
            cover += *step++;
            int level = (pixel_min(abs(cover), FULL_COVER) * 0xff + FULL_COVER / 2) / FULL_COVER;
            if (level > 0) {
                row[x] = blend_over(blend_scale(ink, (uint32_t)level), row[x]);
            }
        }
    }
    free(steps);
}

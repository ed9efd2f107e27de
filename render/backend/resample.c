// Each pixel is the mean of the part of the bitmap that it covers, taken as at least one of the
// bitmap's pixels wide. That copies at 1:1, averages areas when it reduces, and is bilinear when it
// enlarges. Rows are mixed first and then columns, with weights that add up to 256, so that a
// channel's sum fits in 16 bits.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/backend/blend.h"
#include "render/backend/raster.h"

// For each of a range of pixels, the `taps` rows or columns of the bitmap that make it.
typedef struct {
    int taps;
    int *first;
    uint16_t *weights;
} filter;

// The bitmap's `length` pixels are drawn from `start` on, `size` long. `from` to `to` are wanted.
static filter filter_create(int length, double start, double size, int from, int to) {
    double step = length / size;
    double width = fmax(step, 1);
    // Where the step is whole, no pixel of the bitmap is shared between two.
    int taps = (int)ceil(width) + (step != floor(step));
    filter made = {.taps = pixel_min(taps, length)};
    made.first = ll_alloc((size_t)(to - from), sizeof *made.first);
    made.weights = ll_alloc((size_t)(to - from) * (size_t)made.taps, sizeof *made.weights);
    uint16_t *weight = made.weights;
    for (int at = from; at < to; at++) {
        double low = (at + 0.5 - start) * step - width / 2;
        int first = pixel_max(0, pixel_min(pixel_at(low), length - made.taps));
        int given = 0;
        for (int tap = 1; tap < made.taps; tap++) {
            int share = pixel_at((first + tap - low) / width * 256 + 0.5);
            share = pixel_max(0, pixel_min(share, 256));
            *weight++ = (uint16_t)(share - given);
            given = share;
        }
        *weight++ = (uint16_t)(256 - given);
        made.first[at - from] = first;
    }
    return made;
}

static void filter_free(filter *filter) {
    free(filter->first);
    free(filter->weights);
}

static void add_row(uint16_t *restrict sums, const uint8_t *restrict channels, size_t count,
                    uint16_t weight) {
    enum { BLOCK = 4 * BLEND_BLOCK };
    size_t at = 0;
    for (; count - at >= BLOCK; at += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[at + i] = (uint16_t)(sums[at + i] + channels[at + i] * weight);
        }
    }
    for (; at < count; at++) {
        sums[at] = (uint16_t)(sums[at] + channels[at] * weight);
    }
}

// One pixel's channels, which the compiler keeps in one vector register.
typedef uint16_t wide_pixel __attribute__((vector_size(8)));
typedef uint8_t narrow_pixel __attribute__((vector_size(4)));

// `sums` starts at the filter's first column.
static void mix_columns(uint32_t *pixels, int count, const uint16_t *sums, const filter *columns) {
    const uint16_t *weight = columns->weights;
    int taps = columns->taps;
    for (int x = 0; x < count; x++) {
        const uint16_t *source = sums + (ptrdiff_t)4 * (columns->first[x] - columns->first[0]);
        wide_pixel sum = {128, 128, 128, 128};
        for (int tap = 0; tap < taps; tap++, source += 4) {
            wide_pixel channels;
            memcpy(&channels, source, sizeof channels);
            sum += ((channels + 128) >> 8) * *weight++;
        }
        narrow_pixel mean = __builtin_convertvector(sum >> 8, narrow_pixel);
        memcpy(&pixels[x], &mean, sizeof mean);
    }
}

static bool is_opaque(const uint32_t *pixels, int count) {
    uint32_t all = UINT32_MAX;
    for (; count >= BLEND_BLOCK; count -= BLEND_BLOCK, pixels += BLEND_BLOCK) {
        for (size_t i = 0; i < BLEND_BLOCK; i++) {
            all &= pixels[i];
        }
    }
    for (; count > 0; count--) {
        all &= *pixels++;
    }
    return all >> 24 == 0xff;
}

static void blend_row(raster_target target, int y, const uint32_t *pixels, uint8_t opacity) {
    uint32_t *row = raster_row(target, y) + target.area.left;
    int count = target.area.right - target.area.left;
    if (opacity == 0xff && is_opaque(pixels, count)) {
        memcpy(row, pixels, (size_t)count * sizeof *row);
        return;
    }
    for (int x = 0; x < count; x++) {
        row[x] = blend_over(blend_scale(pixels[x], opacity), row[x]);
    }
}

static const uint32_t *pixel_of(const bitmap *bitmap, int x, int y) {
    return bitmap->pixels + (ptrdiff_t)y * bitmap->width + x;
}

static void raster_scaled(raster_target target, const shape *box, const bitmap *bitmap,
                          uint8_t opacity) {
    pixel_rect area = target.area;
    int count = area.right - area.left;
    filter columns = filter_create(bitmap->width, box->x - box->half_width, 2 * box->half_width,
                                   area.left, area.right);
    filter rows = filter_create(bitmap->height, box->y - box->half_height, 2 * box->half_height,
                                area.top, area.bottom);
    int left = columns.first[0];
    size_t channels = 4 * (size_t)(columns.first[count - 1] + columns.taps - left);
    uint16_t *sums = ll_alloc(channels, sizeof *sums);
    uint32_t *pixels = ll_alloc((size_t)count, sizeof *pixels);
    const uint16_t *weight = rows.weights;
    for (int y = area.top; y < area.bottom; y++) {
        memset(sums, 0, channels * sizeof *sums);
        for (int tap = 0; tap < rows.taps; tap++, weight++) {
            if (*weight > 0) {
                const uint32_t *source = pixel_of(bitmap, left, rows.first[y - area.top] + tap);
                add_row(sums, (const uint8_t *)source, channels, *weight);
            }
        }
        mix_columns(pixels, count, sums, &columns);
        blend_row(target, y, pixels, opacity);
    }
    free(pixels);
    free(sums);
    filter_free(&rows);
    filter_free(&columns);
}

void raster_bitmap(raster_target target, const shape *box, const bitmap *bitmap, uint8_t opacity) {
    if (2 * box->half_width != bitmap->width || 2 * box->half_height != bitmap->height) {
        raster_scaled(target, box, bitmap, opacity);
        return;
    }
    int left = pixel_at(box->x - box->half_width);
    int top = pixel_at(box->y - box->half_height);
    for (int y = target.area.top; y < target.area.bottom; y++) {
        blend_row(target, y, pixel_of(bitmap, target.area.left - left, y - top), opacity);
    }
}

#include "render/backend/text/glyph.h"

#include <SDL_surface.h>

#include "loop/memory.h"
#include "render/backend/shape.h"

enum { OVERSAMPLING = 4, FINE_ENOUGH_EM = 256 };

static const uint32_t *row_of(const SDL_Surface *surface, int y) {
    return (const uint32_t *)surface->pixels + y * (surface->pitch / 4);
}

static pixel_rect inked_part(const SDL_Surface *surface) {
    pixel_rect ink = {surface->w, surface->h, 0, 0};
    for (int y = 0; y < surface->h; y++) {
        const uint32_t *row = row_of(surface, y);
        for (int x = 0; x < surface->w; x++) {
            if (row[x] >> 24) {
                ink = (pixel_rect){pixel_min(ink.left, x), pixel_min(ink.top, y),
                                   pixel_max(ink.right, x + 1), y + 1};
            }
        }
    }
    return ink;
}

// How much of pixel `at` lies between `from` and `to`.
static float overlap(int at, float from, float to) {
    float low = (float)at > from ? (float)at : from;
    float high = (float)at + 1 < to ? (float)at + 1 : to;
    return high - low;
}

// The mean of a square of the picture, which is empty outside `ink`.
static void average(const SDL_Surface *surface, pixel_rect ink, rect square, int channels,
                    uint8_t *values) {
    float sums[4] = {0};
    int right = pixel_min(ink.right, (int)rect_right(square) + 1);
    int bottom = pixel_min(ink.bottom, (int)rect_bottom(square) + 1);
    for (int y = pixel_max(ink.top, (int)square.y); y < bottom; y++) {
        float height = overlap(y, square.y, rect_bottom(square));
        for (int x = pixel_max(ink.left, (int)square.x); x < right; x++) {
            uint32_t pixel = row_of(surface, y)[x];
            float alpha = (float)(pixel >> 24) * height * overlap(x, square.x, rect_right(square));
            sums[channels - 1] += alpha;
            for (int c = 0; c < channels - 1; c++) {
                sums[c] += alpha * (float)(pixel >> 8 * c & 0xff) / 255;
            }
        }
    }
    for (int c = 0; c < channels; c++) {
        float mean = sums[c] / (square.w * square.h) + 0.5F;
        values[c] = (uint8_t)pixel_max(0, pixel_min((int)mean, 0xff));
    }
}

static glyph *reduce(const typeface_picture *picture, pixel_rect ink, float em, float shift) {
    float step = picture->em / em;
    point origin = {(float)picture->origin_x - shift * step, (float)picture->origin_y};
    glyph layout = {.x = (int)floorf(((float)ink.left - origin.x) / step),
                    .y = (int)floorf(((float)ink.top - origin.y) / step),
                    .channels = picture->colored ? 4 : 1};
    layout.width = (int)ceilf(((float)ink.right - origin.x) / step) - layout.x;
    layout.height = (int)ceilf(((float)ink.bottom - origin.y) / step) - layout.y;
    glyph *reduced = ll_alloc(1, sizeof layout + glyph_bytes(&layout));
    *reduced = layout;
    uint8_t *values = reduced->values;
    for (int y = layout.y; y < layout.y + layout.height; y++) {
        for (int x = layout.x; x < layout.x + layout.width; x++) {
            rect square = {origin.x + (float)x * step, origin.y + (float)y * step, step, step};
            average(picture->surface, ink, square, layout.channels, values);
            values += layout.channels;
        }
    }
    return reduced;
}

glyph *glyph_create(typeface *typeface, const cluster *cluster, float em, float shift) {
    float factor = floorf(clamp(FINE_ENOUGH_EM / em, 1, OVERSAMPLING));
    typeface_picture picture = typeface_render(typeface, cluster, (int)ceilf(em * factor));
    pixel_rect ink = picture.surface ? inked_part(picture.surface) : (pixel_rect){0};
    glyph *created =
        pixel_rect_is_empty(ink) ? ll_alloc(1, sizeof *created) : reduce(&picture, ink, em, shift);
    SDL_FreeSurface(picture.surface);
    return created;
}

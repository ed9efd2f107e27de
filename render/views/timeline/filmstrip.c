#include "render/views/timeline/filmstrip.h"

#include <stdlib.h>

#include "render/draw/hash.h"
#include "render/draw/jpeg.h"

static const float TILE_GAP = 3;

void thumbnails_clear(thumbnails *cache) {
    for (size_t i = 0; i < THUMBNAILS_KEPT; i++) {
        bitmap_release(cache->slots[i].bitmap);
    }
    *cache = (thumbnails){0};
}

// The cache owns it. NULL if the screenshot is damaged.
static bitmap *thumbnail_of(thumbnails *cache, ll_record *record, size_t index, float height) {
    int pixels = 2 * (int)height; // enough for a dense screen
    ll_screenshot shot = ll_record_screenshot(record, index);
    uint64_t identity[] = {(uint64_t)shot.at, shot.length, (uint64_t)pixels};
    uint64_t key = hash_bytes(0, identity, sizeof identity);
    size_t slot = 0;
    while (slot < THUMBNAILS_KEPT && cache->slots[slot].key != key) {
        slot++;
    }
    if (slot == THUMBNAILS_KEPT) {
        slot = cache->next++ % THUMBNAILS_KEPT;
        bitmap_release(cache->slots[slot].bitmap);
        cache->slots[slot].key = key;
        cache->slots[slot].bitmap = shot.jpeg ? jpeg_decode(shot.jpeg, shot.length, pixels) : NULL;
    }
    free(shot.jpeg);
    return cache->slots[slot].bitmap;
}

static void paint_tile(painter *p, rect tile, bitmap *picture) {
    float scale = fminf(tile.w / (float)picture->width, tile.h / (float)picture->height);
    rect fitted = rect_inset(tile, (tile.w - scale * (float)picture->width) / 2,
                             (tile.h - scale * (float)picture->height) / 2);
    draw_bitmap(p->list, fitted, picture);
    draw_outline(p->list, fitted, 0, 1, p->theme->rule);
}

// Tiles lie on a grid of time, so that they move with the rest.
static void paint_tiles(painter *p, const time_axis *axis, rect row, ll_record *record,
                        thumbnails *cache) {
    const bitmap *first = thumbnail_of(cache, record, 0, row.h);
    float shape = first ? clamp((float)first->width / (float)first->height, 0.5F, 2.5F) : 1.6F;
    float width = floorf(row.h * shape);
    double share = (double)((width + TILE_GAP) / fmaxf(1, axis->w));
    ll_time length = ll_time_max(1, (ll_time)((double)(axis->to - axis->from) * share));
    ll_time end = ll_time_min(axis->to, axis->now);
    for (ll_time start = axis->from / length * length; start < end; start += length) {
        size_t taken = ll_record_screenshots_until(record, start + length / 2);
        if (taken == 0 && ll_record_screenshots_until(record, start + length) == 0) {
            continue;
        }
        bitmap *picture = thumbnail_of(cache, record, taken > 0 ? taken - 1 : 0, row.h);
        float x = axis->x + (width + TILE_GAP) * (float)(start - axis->from) / (float)length;
        if (picture) {
            paint_tile(p, (rect){roundf(x), row.y, width, row.h}, picture);
        }
    }
}

void paint_filmstrip_row(painter *p, const time_axis *axis, rect row, ll_record *record,
                         thumbnails *cache) {
    thumbnails for_now = {0};
    paint_tiles(p, axis, row, record, cache ? cache : &for_now);
    thumbnails_clear(&for_now);
}

// Each tile has a fingerprint of the items that touch it, in order. A row of tiles is painted at a
// time, so that its pixels stay in the processor's cache while layer goes over layer.
#include "render/backend/canvas.h"

#include <stdlib.h>

#include "loop/memory.h"
#include "render/backend/raster.h"
#include "render/draw/hash.h"

enum { TILE_WIDTH = 64, TILE_HEIGHT = 32 };

typedef struct {
    uint64_t painted;
    uint64_t wanted;
} tile;

// The items that touch one row of tiles.
typedef struct {
    size_t *items;
    size_t count, capacity;
} band;

struct canvas {
    fonts *fonts;
    pixel_size size;
    uint32_t *pixels;
    int columns, rows;
    tile *tiles;
    band *bands;
    shape *shapes; // one for each item
    size_t shape_capacity;
    pixel_rect *changed;
    size_t changed_count;
};

canvas *canvas_create(fonts *fonts) {
    canvas *canvas = ll_alloc(1, sizeof *canvas);
    canvas->fonts = fonts;
    return canvas;
}

static void free_picture(canvas *canvas) {
    for (int row = 0; row < canvas->rows; row++) {
        free(canvas->bands[row].items);
    }
    free(canvas->bands);
    free(canvas->tiles);
    free(canvas->changed);
    free(canvas->pixels);
}

void canvas_destroy(canvas *canvas) {
    if (canvas) {
        free_picture(canvas);
        free(canvas->shapes);
        free(canvas);
    }
}

static void resize(canvas *canvas, pixel_size size) {
    free_picture(canvas);
    canvas->size = size;
    canvas->columns = (size.width + TILE_WIDTH - 1) / TILE_WIDTH;
    canvas->rows = (size.height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    size_t tiles = (size_t)canvas->columns * (size_t)canvas->rows;
    canvas->pixels = ll_alloc((size_t)size.width * (size_t)size.height, sizeof *canvas->pixels);
    canvas->tiles = ll_alloc(tiles, sizeof *canvas->tiles);
    canvas->changed = ll_alloc(tiles, sizeof *canvas->changed);
    canvas->bands = ll_alloc((size_t)canvas->rows, sizeof *canvas->bands);
}

static uint64_t fingerprint(const draw_list *list, const draw_item *item, const shape *shape) {
    const double geometry[] = {shape->x,      shape->y,      shape->half_width, shape->half_height,
                               shape->radius, shape->stroke, shape->angle,      shape->em};
    uint64_t hash = hash_bytes(item->font.face, geometry, sizeof geometry);
    hash = hash_bytes(hash, &shape->bounds, sizeof shape->bounds);
    hash = hash_bytes(hash, &item->color, sizeof item->color);
    if (item->kind == DRAW_TEXT) {
        return hash_bytes(hash, draw_item_text(list, item), item->text_length);
    }
    if (item->kind == DRAW_BITMAP) {
        return hash_bytes(hash, &item->bitmap->id, sizeof item->bitmap->id);
    }
    if (item->kind == DRAW_POLYGON) {
        return hash_bytes(hash, draw_item_points(list, item), item->point_count * sizeof(point));
    }
    return hash;
}

static void add_to_tiles(canvas *canvas, size_t index, uint64_t hash) {
    pixel_rect bounds = canvas->shapes[index].bounds;
    for (int row = bounds.top / TILE_HEIGHT; row * TILE_HEIGHT < bounds.bottom; row++) {
        band *band = &canvas->bands[row];
        LL_PUSH(band, index);
        for (int column = bounds.left / TILE_WIDTH; column * TILE_WIDTH < bounds.right; column++) {
            tile *tile = &canvas->tiles[row * canvas->columns + column];
            tile->wanted = hash_mix(tile->wanted, hash);
        }
    }
}

static void place_items(canvas *canvas, const draw_list *list) {
    uint64_t background = hash_bytes(0, &list->background, sizeof list->background);
    for (int i = 0; i < canvas->rows * canvas->columns; i++) {
        canvas->tiles[i].wanted = background;
    }
    for (int row = 0; row < canvas->rows; row++) {
        canvas->bands[row].count = 0;
    }
    canvas->shapes =
        ll_reserve(canvas->shapes, &canvas->shape_capacity, list->count, sizeof *canvas->shapes);
    double scale = shape_scale(list, canvas->size);
    for (size_t i = 0; i < list->count; i++) {
        canvas->shapes[i] = shape_place(&list->items[i], scale, canvas->size);
        if (!pixel_rect_is_empty(canvas->shapes[i].bounds)) {
            add_to_tiles(canvas, i, fingerprint(list, &list->items[i], &canvas->shapes[i]));
        }
    }
}

static void repaint(canvas *canvas, const draw_list *list, const band *band, pixel_rect area) {
    raster_target target = {canvas->pixels, canvas->size.width, area};
    raster_clear(target, list->background);
    for (size_t i = 0; i < band->count; i++) {
        const draw_item *item = &list->items[band->items[i]];
        const shape *shape = &canvas->shapes[band->items[i]];
        target.area = pixel_rect_intersect(area, shape->bounds);
        if (pixel_rect_is_empty(target.area)) {
            continue;
        }
        if (item->kind == DRAW_TEXT) {
            raster_text(target, shape, item->color, canvas->fonts,
                        fonts_set_line(canvas->fonts, item->font.face, draw_item_text(list, item),
                                       item->text_length));
        } else if (item->kind == DRAW_POLYGON) {
            raster_polygon(target, shape, draw_item_points(list, item), item->point_count,
                           item->color);
        } else if (item->kind == DRAW_BITMAP) {
            raster_bitmap(target, shape, item->bitmap, item->color.a);
        } else {
            raster_shape(target, shape, item->color);
        }
    }
}

// Joins it to a rectangle right above, so that there are few to upload.
static void report_change(canvas *canvas, pixel_rect area) {
    for (size_t i = 0; i < canvas->changed_count; i++) {
        pixel_rect *above = &canvas->changed[i];
        if (above->bottom == area.top && above->left == area.left && above->right == area.right) {
            above->bottom = area.bottom;
            return;
        }
    }
    canvas->changed[canvas->changed_count++] = area;
}

static void repaint_row(canvas *canvas, const draw_list *list, int row) {
    tile *tiles = &canvas->tiles[row * canvas->columns];
    for (int column = 0; column < canvas->columns; column++) {
        int first = column;
        for (; column < canvas->columns && tiles[column].painted != tiles[column].wanted;
             column++) {
            tiles[column].painted = tiles[column].wanted;
        }
        if (column > first) {
            pixel_rect area = {first * TILE_WIDTH, row * TILE_HEIGHT,
                               pixel_min(column * TILE_WIDTH, canvas->size.width),
                               pixel_min((row + 1) * TILE_HEIGHT, canvas->size.height)};
            repaint(canvas, list, &canvas->bands[row], area);
            report_change(canvas, area);
        }
    }
}

canvas_frame canvas_draw(canvas *canvas, const draw_list *list, pixel_size size) {
    if (size.width != canvas->size.width || size.height != canvas->size.height) {
        resize(canvas, size);
    }
    place_items(canvas, list);
    canvas->changed_count = 0;
    for (int row = 0; row < canvas->rows; row++) {
        repaint_row(canvas, list, row);
    }
    return (canvas_frame){canvas->pixels, size, canvas->changed, canvas->changed_count};
}

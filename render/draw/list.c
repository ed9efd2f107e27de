#include "render/draw/list.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static void release_bitmaps(draw_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        bitmap_release(list->items[i].bitmap);
    }
}

void draw_list_begin(draw_list *list, extent size, color background) {
    release_bitmaps(list);
    list->size = size;
    list->background = background;
    list->clip = (rect){0, 0, size.w, size.h};
    list->count = 0;
    list->text_length = 0;
    list->point_count = 0;
}

void draw_list_free(draw_list *list) {
    release_bitmaps(list);
    free(list->items);
    free(list->text);
    free(list->points);
    *list = (draw_list){0};
}

rect draw_clip(draw_list *list, rect area) {
    rect outer = list->clip;
    list->clip = rect_intersect(outer, area);
    return outer;
}

static draw_item *add(draw_list *list, draw_item item) {
    bool finite = isfinite(item.rect.x + item.rect.y + item.rect.w + item.rect.h);
    if (item.color.a == 0 || rect_is_empty(item.clip) || !finite) {
        return NULL;
    }
    list->items = ll_reserve(list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count] = item;
    bitmap_retain(item.bitmap);
    return &list->items[list->count++];
}

static draw_item *add_text(draw_list *list, draw_item item, const char *text) {
    item.text_start = (uint32_t)list->text_length;
    draw_item *added = item.text_length > 0 ? add(list, item) : NULL;
    if (added) {
        list->text_length += item.text_length + 1;
        list->text = ll_reserve(list->text, &list->text_capacity, list->text_length, 1);
        memcpy(list->text + item.text_start, text, item.text_length);
        list->text[list->text_length - 1] = '\0';
    }
    return added;
}

static draw_item *add_polygon(draw_list *list, draw_item item, const point *points) {
    item.point_start = (uint32_t)list->point_count;
    draw_item *added = add(list, item);
    if (added) {
        list->point_count += item.point_count;
        list->points =
            ll_reserve(list->points, &list->point_capacity, list->point_count, sizeof *points);
        for (size_t i = 0; i < item.point_count; i++) {
            list->points[item.point_start + i] =
                (point){clamp(points[i].x, 0, 1), clamp(points[i].y, 0, 1)};
        }
    }
    return added;
}

static draw_item shape(const draw_list *list, draw_kind kind, rect area, color color) {
    return (draw_item){.kind = kind, .color = color, .rect = area, .clip = list->clip};
}

draw_item *draw_box(draw_list *list, rect area, float radius, color color) {
    draw_item item = shape(list, DRAW_BOX, area, color);
    item.radius = radius;
    return rect_is_empty(area) ? NULL : add(list, item);
}

draw_item *draw_outline(draw_list *list, rect area, float radius, float stroke, color color) {
    draw_item item = shape(list, DRAW_OUTLINE, area, color);
    item.radius = radius;
    item.stroke = stroke;
    return rect_is_empty(area) ? NULL : add(list, item);
}

draw_item *draw_line(draw_list *list, point from, point to, float stroke, color color) {
    rect run = {from.x, from.y, to.x - from.x, to.y - from.y};
    draw_item item = shape(list, DRAW_LINE, run, color);
    item.stroke = stroke;
    return add(list, item);
}

draw_item *draw_text(draw_list *list, point baseline, float width, font font, color color,
                     const char *text, size_t length) {
    draw_item item = shape(list, DRAW_TEXT, (rect){baseline.x, baseline.y, width, 0}, color);
    item.font = font;
    item.text_length = (uint32_t)length;
    return add_text(list, item, text);
}

draw_item *draw_polygon(draw_list *list, rect area, const point *points, size_t count,
                        color color) {
    draw_item item = shape(list, DRAW_POLYGON, area, color);
    item.point_count = (uint32_t)count;
    return count < 3 || rect_is_empty(area) ? NULL : add_polygon(list, item, points);
}

draw_item *draw_bitmap(draw_list *list, rect area, bitmap *bitmap) {
    draw_item item = shape(list, DRAW_BITMAP, area, (color)RGB(0xffffff));
    item.bitmap = bitmap;
    return !bitmap || rect_is_empty(area) ? NULL : add(list, item);
}

void draw_list_append(draw_list *list, const draw_list *source, size_t first, size_t count,
                      point offset, float scale) {
    for (size_t i = first; i < first + count; i++) {
        draw_item item = source->items[i];
        item.rect = rect_place(item.rect, offset, scale);
        item.clip = rect_intersect(list->clip, rect_place(item.clip, offset, scale));
        item.radius *= scale;
        item.stroke *= scale;
        item.font.size *= scale;
        if (item.kind == DRAW_TEXT) {
            add_text(list, item, draw_item_text(source, &item));
        } else if (item.kind == DRAW_POLYGON) {
            add_polygon(list, item, draw_item_points(source, &item));
        } else {
            add(list, item);
        }
    }
}

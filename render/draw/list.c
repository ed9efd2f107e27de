#include "render/draw/list.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

void draw_list_begin(draw_list *list, extent size, color background) {
    list->size = size;
    list->background = background;
    list->clip = (rect){0, 0, size.w, size.h};
    list->count = 0;
    list->text_length = 0;
}

void draw_list_free(draw_list *list) {
    free(list->items);
    free(list->text);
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
        } else {
            add(list, item);
        }
    }
}

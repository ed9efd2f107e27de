#include "app/model/script/web/dom/held.h"

#include <stdlib.h>

#include "loop/memory.h"

void held_add(held_list *list, void *object) {
    list->items = ll_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (held_object){bind_value(object), object};
}

JSValue held_remove(held_list *list, size_t index) {
    JSValue value = list->items[index].value;
    list->items[index] = list->items[--list->count];
    return value;
}

held_list held_take(held_list *list) {
    held_list taken = *list;
    *list = (held_list){0};
    return taken;
}

void held_clear(JSContext *js, held_list *list) {
    held_list taken = held_take(list);
    for (size_t i = 0; i < taken.count; i++) {
        JS_FreeValue(js, taken.items[i].value);
    }
    free(taken.items);
}

JSValue held_to_array(JSContext *js, held_list *list) {
    JSValue array = JS_NewArray(js);
    for (size_t i = 0; i < list->count && !JS_IsException(array); i++) {
        bind_put_index(js, array, (uint32_t)i, JS_DupValue(js, list->items[i].value));
    }
    held_clear(js, list);
    return array;
}

void held_trace(held_list *list, bind_tracer *tracer) {
    for (size_t i = 0; i < list->count; i++) {
        bind_trace(tracer, &list->items[i].value);
    }
}

#include "app/model/script/web/dom/held.h"

#include <assert.h>

void held_add(held_list *list, void *object) {
    const bind_object *added = object;
    LL_PUSH(list, (held_object){JS_DupValue(engine_js(added->engine), added->value), object});
}

void held_remove(scope *s, held_list *list, size_t index) {
    assert(index < list->count);
    scope_hold(s, list->items[index].value);
    list->items[index] = list->items[--list->count];
}

held_list held_take(scope *s, held_list *list) {
    held_list taken = *list;
    *list = (held_list){0};
    if (taken.items) {
        scope_own(s, taken.items);
        for (size_t i = 0; i < taken.count; i++) {
            scope_hold(s, taken.items[i].value);
        }
    }
    return taken;
}

JSValueConst held_take_array(scope *s, held_list *list) {
    held_list taken = held_take(s, list);
    JSValueConst array = scope_array(s, NO_ARGS);
    for (size_t i = 0; i < taken.count; i++) {
        scope_put_at(s, array, (uint32_t)i, taken.items[i].value);
    }
    return array;
}

void held_trace(held_list *list, bind_tracer *tracer) {
    for (size_t i = 0; i < list->count; i++) {
        bind_trace(tracer, &list->items[i].value);
    }
}

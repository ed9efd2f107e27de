// What MutationObserver and ResizeObserver have in common.
#include "app/model/script/web/dom/bindings.h"

JSValueConst observer_construct(scope *s) {
    observer *self = s->data;
    scope_store(s, &self->callback, idl_function_argument(s, 0));
    self->serial = ++dom_of(s)->observer_count;
    return JS_UNDEFINED;
}

void observer_list(observer *self, held_list *list) {
    if (!self->listed) {
        self->listed = true;
        held_add(list, self);
    }
}

static int compare_ages(const void *a, const void *b) {
    const observer *first = ((const held_object *)a)->object;
    const observer *second = ((const held_object *)b)->object;
    return first->serial < second->serial ? -1 : 1;
}

held_list observer_take_sorted(scope *s, held_list *list) {
    held_list taken = held_take(s, list);
    if (taken.count > 1) {
        qsort(taken.items, taken.count, sizeof *taken.items, compare_ages);
    }
    for (size_t i = 0; i < taken.count; i++) {
        ((observer *)taken.items[i].object)->listed = false;
    }
    return taken;
}

void observer_call(observer *self, held_list *entries) {
    scope s;
    scope_begin(&s, self->object.engine);
    if (entries->count > 0) {
        JSValueConst array = held_take_array(&s, entries);
        if (!s.failed) {
            engine_invoke(s.engine, self->callback, value_of(self), ARGS(array, value_of(self)));
        }
    }
    scope_end(&s);
}

// What MutationObserver and ResizeObserver have in common.
#include "app/model/script/web/dom/world.h"

JSValue observer_construct(const bind_call *call) {
    if (!bind_function_argument(call, 0)) {
        return JS_EXCEPTION;
    }
    observer *self = call->data;
    self->world = world_of(call->engine);
    self->callback = JS_DupValue(call->js, call->arguments[0]);
    self->serial = ++self->world->observers_made;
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

held_list observer_take_sorted(held_list *list) {
    held_list taken = held_take(list);
    if (taken.count > 1) {
        qsort(taken.items, taken.count, sizeof *taken.items, compare_ages);
    }
    for (size_t i = 0; i < taken.count; i++) {
        ((observer *)taken.items[i].object)->listed = false;
    }
    return taken;
}

void observer_call(observer *self, held_list *entries) {
    if (entries->count == 0) {
        return;
    }
    JSValue arguments[] = {held_to_array(self->world->js, entries), self->object.value};
    if (JS_IsException(arguments[0])) {
        engine_report_exception(self->world->engine);
        return;
    }
    engine_invoke(self->world->engine, self->callback, self->object.value, 2, arguments);
    JS_FreeValue(self->world->js, arguments[0]);
}

JSValue observer_describe_entry(const bind_call *call) {
    JSValue plain = JS_NewObject(call->js);
    const bind_member *member = ((bind_object *)call->data)->type->members;
    for (; member->kind == BIND_KIND_ACCESSOR && !JS_IsException(plain); member++) {
        bind_call getting = *call;
        getting.magic = member->magic;
        bind_put(call->js, plain, member->name, member->call(&getting));
    }
    return plain;
}

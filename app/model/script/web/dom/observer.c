// What the DOM's observers have in common.
#include "app/model/script/web/dom/element_observer.h"

#include "loop/browser.h"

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

// ---- Observers of elements

static void index_at(element_observer *self, size_t index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table only keeps it
    table_put(&self->indices, (uintptr_t)self->items[index].element, (void *)(index + 1));
}

void observations_compact(element_observer *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].element && kept++ != i) {
            self->items[kept - 1] = self->items[i];
            index_at(self, kept - 1);
        }
    }
    self->count = kept;
}

observation *observation_find(element_observer *self, const node_object *element) {
    uintptr_t place = (uintptr_t)table_get(&self->indices, (uintptr_t)element);
    return place ? &self->items[place - 1] : NULL;
}

void observation_forget(scope *s, element_observer *self, observation *at) {
    if (at && at->element) {
        table_take(&self->indices, (uintptr_t)at->element);
        at->element = NULL;
        scope_take(s, &at->value);
    }
}

void observation_add(scope *s, element_observer *self, held_list *list, observation added) {
    if (self->count > 2 * self->indices.count) {
        observations_compact(self);
    }
    added.value = JS_DupValue(s->js, value_of(added.element));
    LL_PUSH(self, added);
    index_at(self, self->count - 1);
    observer_list(&self->base, list);
    ll_request_rendering(engine_loop(s->engine));
}

JSValueConst element_observer_unobserve(scope *s) {
    const node_object *element = idl_data_argument(s, 0, &element_class);
    observation_forget(s, s->data, observation_find(s->data, element));
    return JS_UNDEFINED;
}

JSValueConst element_observer_disconnect(scope *s) {
    element_observer *self = s->data;
    for (size_t i = 0; i < self->count; i++) {
        observation_forget(s, self, &self->items[i]);
    }
    self->count = 0;
    return JS_UNDEFINED;
}

void element_observer_trace(void *data, bind_tracer *tracer) {
    element_observer *self = data;
    bind_trace(tracer, &self->base.callback);
    for (size_t i = 0; i < self->count; i++) {
        bind_trace(tracer, &self->items[i].value);
    }
}

void element_observer_finalize(void *data) {
    element_observer *self = data;
    free(self->items);
    table_clear(&self->indices);
}

#include "app/model/script/node/modules/listeners.h"

#include <assert.h>
#include <stdlib.h>

#include "app/base/table.h"

enum { LONGEST_ARRAY = 200 };

// An entry is in two rings: that of all, and that of those with the same unwrapped function.
typedef enum { RING_ALL, RING_SAME, RINGS } ring;

typedef struct entry {
    JSValue listener;
    uint64_t function; // the unwrapped one's key
    struct entry *before[RINGS], *after[RINGS];
} entry;

typedef struct {
    bind_object object;
    entry *first;
    uint32_t count;
    table by_function; // the first entry of each RING_SAME
    table by_wrapper;
} indexed_list;

enum { ENTRY_WEIGHT = sizeof(entry) + 4 * sizeof(table_slot) };

static uint64_t key_of(JSValueConst function) {
    return JS_IsObject(function) ? (uintptr_t)JS_VALUE_GET_PTR(function) : 0;
}

// Both give the ring's first entry from now on, which is NULL for an empty one.
static entry *ring_add(entry *first, ring which, entry *added, bool in_front) {
    added->after[which] = first ? first : added;
    added->before[which] = first ? first->before[which] : added;
    added->before[which]->after[which] = added->after[which]->before[which] = added;
    return first && !in_front ? first : added;
}

static entry *ring_remove(entry *first, ring which, const entry *removed) {
    removed->before[which]->after[which] = removed->after[which];
    removed->after[which]->before[which] = removed->before[which];
    if (first != removed) {
        return first;
    }
    return removed->after[which] == removed ? NULL : removed->after[which];
}

static void trace(void *data, bind_tracer *tracer) {
    const indexed_list *self = data;
    entry *each = self->first;
    for (uint32_t i = 0; i < self->count; i++, each = each->after[RING_ALL]) {
        bind_trace(tracer, &each->listener);
    }
}

static void finalize(void *data) {
    indexed_list *self = data;
    engine_account(self->object.engine, -(ptrdiff_t)self->count * ENTRY_WEIGHT);
    for (; self->count > 0; self->count--) {
        entry *freed = self->first;
        self->first = freed->after[RING_ALL];
        free(freed);
    }
    table_clear(&self->by_function);
    table_clear(&self->by_wrapper);
}

static const bind_class indexed_class = {
    .name = "Listeners", .size = sizeof(indexed_list), .trace = trace, .finalize = finalize};

static void add_entry(scope *s, indexed_list *self, JSValueConst listener, bool in_front) {
    uint64_t function = key_of(listener_unwrap(s, listener));
    entry *added = ll_alloc(1, sizeof(*added));
    *added = (entry){.listener = JS_DupValue(s->js, listener), .function = function};
    self->first = ring_add(self->first, RING_ALL, added, in_front);
    self->count++;
    table_put(&self->by_function, function,
              ring_add(table_get(&self->by_function, function), RING_SAME, added, in_front));
    if (function != key_of(listener)) {
        table_put(&self->by_wrapper, key_of(listener), added);
    }
    engine_account(s->engine, ENTRY_WEIGHT);
}

static JSValueConst remove_entry(scope *s, indexed_list *self, JSValueConst listener) {
    entry *found = table_get(&self->by_wrapper, key_of(listener));
    if (!found) {
        const entry *first = table_get(&self->by_function, key_of(listener));
        if (!first) {
            return JS_UNDEFINED;
        }
        found = first->before[RING_SAME];
    }
    entry *same = table_take(&self->by_function, found->function);
    assert(same && self->count > 0);
    same = ring_remove(same, RING_SAME, found);
    if (same) {
        table_put(&self->by_function, found->function, same);
    }
    table_take(&self->by_wrapper, key_of(found->listener));
    self->first = ring_remove(self->first, RING_ALL, found);
    self->count--;
    JSValue removed = found->listener;
    free(found);
    engine_account(s->engine, -ENTRY_WEIGHT);
    return scope_hold(s, removed);
}

JSValueConst listener_unwrap(scope *s, JSValueConst listener) {
    JSValueConst inner = scope_get(s, listener, "listener");
    return JS_IsUndefined(inner) ? listener : inner;
}

uint32_t listeners_count(scope *s, JSValueConst stored) {
    const indexed_list *indexed = class_data(s, stored, &indexed_class);
    if (indexed) {
        return indexed->count;
    }
    return scope_is_function(s, stored) ? 1 : scope_length(s, stored);
}

JSValueConst listeners_copy(scope *s, JSValueConst stored) {
    const indexed_list *indexed = class_data(s, stored, &indexed_class);
    if (!indexed && JS_IsObject(stored)) {
        return scope_is_function(s, stored) ? scope_array(s, ARGS(stored))
                                            : scope_invoke(s, stored, "slice", NO_ARGS);
    }
    JSValueConst copy = scope_array(s, NO_ARGS);
    const entry *each = indexed ? indexed->first : NULL;
    for (uint32_t i = 0; indexed && i < indexed->count; i++, each = each->after[RING_ALL]) {
        scope_define(s, copy, number_value(i), each->listener, JS_PROP_C_W_E);
    }
    return copy;
}

JSValueConst listeners_add(scope *s, JSValueConst stored, JSValueConst listener, bool in_front) {
    if (JS_IsUndefined(stored)) {
        return listener;
    }
    if (scope_is_function(s, stored)) {
        stored = scope_array(s, ARGS(stored));
    }
    indexed_list *indexed = class_data(s, stored, &indexed_class);
    if (!indexed && scope_length(s, stored) >= LONGEST_ARRAY) {
        indexed = class_new(s, &indexed_class);
        for (uint32_t i = 0; indexed && i < scope_length(s, stored); i++) {
            add_entry(s, indexed, scope_at(s, stored, i), false);
        }
        scope_put(s, indexed ? value_of(indexed) : JS_UNDEFINED, "warned",
                  scope_get(s, stored, "warned"));
    }
    if (indexed) {
        add_entry(s, indexed, listener, in_front);
        return value_of(indexed);
    }
    scope_invoke(s, stored, in_front ? "unshift" : "push", ARGS(listener));
    return stored;
}

static bool matches(scope *s, JSValueConst stored, JSValueConst listener) {
    return scope_same(s, stored, listener) || scope_same(s, listener_unwrap(s, stored), listener);
}

JSValueConst listeners_remove(scope *s, JSValueConst stored, JSValueConst listener,
                              JSValueConst *removed) {
    indexed_list *indexed = class_data(s, stored, &indexed_class);
    *removed = JS_UNDEFINED;
    if (indexed) {
        *removed = remove_entry(s, indexed, listener);
        return indexed->count == 1 ? scope_keep(s, indexed->first->listener) : stored;
    }
    if (scope_is_function(s, stored)) {
        *removed = matches(s, stored, listener) ? stored : JS_UNDEFINED;
        return JS_UNDEFINED;
    }
    for (uint32_t i = scope_length(s, stored); i-- > 0 && scope_goes_on(s);) {
        if (matches(s, scope_at(s, stored, i), listener)) {
            *removed = scope_at(s, stored, i);
            scope_invoke(s, stored, "splice", ARGS(number_value(i), number_value(1)));
            break;
        }
    }
    return scope_length(s, stored) == 1 ? scope_at(s, stored, 0) : stored;
}

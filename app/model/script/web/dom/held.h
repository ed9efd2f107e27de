// A list of bound objects, with a reference to each. A zeroed one is empty.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct {
    JSValue value;
    void *object;
} held_object;

typedef struct {
    held_object *items;
    size_t count, capacity;
} held_list;

void held_add(held_list *list, void *object);
// The last takes its place. This and the next two hand what they remove to the scope.
void held_remove(scope *s, held_list *list, size_t index);
// Leaves the list empty.
held_list held_take(scope *s, held_list *list);
JSValueConst held_take_array(scope *s, held_list *list);
// For a list inside a bound struct, whose finalizer must then free `items`.
void held_trace(held_list *list, bind_tracer *tracer);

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
// The last takes its place. The reference is handed to the caller.
JSValue held_remove(held_list *list, size_t index);
// Leaves the list empty, and hands its content to the caller.
held_list held_take(held_list *list);
void held_clear(JSContext *js, held_list *list);
// Hands the objects to a new array, and leaves the list empty.
JSValue held_to_array(JSContext *js, held_list *list);
// For a list inside a bound struct, whose finalizer must then free `items`.
void held_trace(held_list *list, bind_tracer *tracer);

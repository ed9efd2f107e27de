// What ResizeObserver and IntersectionObserver have in common: a list of elements.
#pragma once

#include "app/base/table.h"
#include "app/model/script/web/dom/bindings.h"

typedef struct {
    JSValue value;
    node_object *element; // NULL once it is no longer observed
    int reached;          // how many thresholds, when it was last told; 0 if it did not intersect
    extent reported;      // a ResizeObserver's, like the rest
    bool border_box, active;
} observation;

typedef struct {
    observer base;
    observation *items;
    size_t count, capacity;
    table indices; // from an element to its place in `items`, counted from 1
} element_observer;

// NULL if the element is not observed. The second takes that too.
observation *observation_find(element_observer *self, const node_object *element);
void observation_forget(scope *s, element_observer *self, observation *at);
// Also puts the observer on the list, and asks for a frame.
void observation_add(scope *s, element_observer *self, held_list *list, observation added);
// Drops the forgotten ones.
void observations_compact(element_observer *self);

native element_observer_unobserve, element_observer_disconnect;
void element_observer_trace(void *data, bind_tracer *tracer);
void element_observer_finalize(void *data);

// How the bindings learn of changes to a tree, connected or not.
#pragma once

#include "app/model/dom/node.h"

typedef enum {
    DOM_CHILDREN_CHANGED,
    DOM_ATTRIBUTE_CHANGES, // told beforehand, while the old value can be read
    DOM_DATA_CHANGES,      // likewise
    DOM_SCROLLED,
} dom_mutation_kind;

typedef struct {
    dom_node *const *items;
    size_t count;
} dom_nodes;

typedef struct {
    dom_mutation_kind kind;
    dom_node *target;
    const char *attribute;
    dom_nodes added, removed;
    dom_node *previous, *next; // the siblings on each side of them
} dom_mutation;

// It may not change nodes, nor let the target be freed before the whole change is done.
typedef void dom_mutation_hook(void *context, const dom_mutation *mutation);

void dom_on_mutation(dom_document *document, dom_mutation_hook *hook, void *context);

// What elements do when they are used, by a person or by a script.
#pragma once

#include "app/model/script/web/dom/ui_events.h"

typedef enum { CLICK_BY_SCRIPT, CLICK_BY_KEY, CLICK_BY_POINTER } click_source;

void activation_click(world *world, dom_node *target, click_source source);
// The `dispatch` hook of nodes.
bool activation_dispatch(event_target *target, event *event);
// Moves the focus, with its events. NULL takes it away.
void activation_focus(world *world, dom_node *element);
// Checking a radio button clears the others of its name. Returns the one that it cleared, or NULL.
dom_node *activation_check(dom_node *element, bool checked);
void activation_submit(world *world, dom_node *form, dom_node *submitter);
// Enter in a field.
void activation_submit_from(world *world, dom_node *field);
// The nearest of a node and its ancestors that has one of these tags.
dom_node *activation_nearest(dom_node *node, const char *tags);

// Fires `change` if the user has left the focused field with another value than it had.
void activation_commit_edit(world *world);
void activation_forget_edit(world *world);

// ---- pointer.c and keyboard.c

void pointer_deliver(world *world, const page_input *input, dom_node *target);
// A real click's event.
event *pointer_create_click(world *world);
void keyboard_deliver(world *world, const page_input *input);

// Keeps a node, or NULL, in a slot of the input state.
static inline void input_hold(dom_node **slot, dom_node *node) {
    dom_node *old = *slot;
    *slot = node ? dom_retain(node) : NULL;
    dom_release(old);
}

// What elements do when they are used, by a person or by a script.
#pragma once

#include "app/model/script/web/dom/ui_events.h"

typedef enum { CLICK_BY_SCRIPT, CLICK_BY_KEY, CLICK_BY_POINTER } click_source;

void activation_click(scope *s, dom_node *target, click_source source);
// The `dispatch` hook of nodes.
bool activation_dispatch(event_target *target, event *event);
// Moves the focus, with its events. NULL takes it away.
void activation_focus(scope *s, dom_node *to);
void activation_submit(scope *s, dom_node *form, dom_node *submitter);
// "submit", "reset" or "button"; NULL for what is no button.
const char *activation_button_type(dom_node *element);
// Enter in a field.
void activation_submit_from(scope *s, dom_node *field);
void activation_reset(scope *s, dom_node *form);

// Fires `change` if the user has left the focused field with another value than it had.
void activation_commit_edit(scope *s);
void activation_forget_edit(scope *s);

// ---- form_data.c

dom_installer form_data_install;

// ---- table.c

extern const bind_member table_members[], section_members[], row_members[];

// ---- select.c

extern const bind_member select_members[], option_members[];
// The scope owns it.
const char *select_option_value(scope *s, dom_node *option);
void select_take_next(scope *s, dom_node *select);

// ---- pointer.c and keyboard.c

void pointer_deliver(scope *s, const page_input *input, dom_node *target);
// A real click's event.
event *pointer_create_click(scope *s);
void keyboard_deliver(scope *s, const page_input *input);

// Keeps a node, or NULL, in a slot of the input state.
static inline void input_hold(dom_node **slot, dom_node *node) {
    dom_node *old = *slot;
    *slot = node ? dom_retain(node) : NULL;
    dom_release(old);
}

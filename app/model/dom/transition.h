// CSS transitions. The style pass starts and cancels them, and their time moves once a frame.
#pragma once

#include "app/model/dom/node.h"

typedef struct {
    dom_node *element;
    const char *type, *property;
    double elapsed; // in seconds
} dom_transition_event;

typedef void dom_transition_listener(void *context, const dom_transition_event *event);

// Each of these returns whether they need another frame.

// A frame's "update animations and send events", at its time in milliseconds. The listener may
// change the tree.
bool dom_advance_transitions(dom_document *document, double now, dom_transition_listener *listener,
                             void *context);
// After the frame's last style pass, which a frame that the user has stopped may not reach.
bool dom_commit_transitions(dom_document *document);

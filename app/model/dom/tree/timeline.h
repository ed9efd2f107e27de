// The document's running transitions. The style pass starts them, and each frame moves their clock.
#pragma once

#include "app/model/dom/css/blend.h"
#include "app/model/dom/css/timing.h"
#include "app/model/dom/transition.h"

typedef enum { PHASE_NEW, PHASE_DELAYED, PHASE_ACTIVE, PHASE_ENDED } css_phase;

typedef struct css_transition {
    struct css_transition *next;
    css_property property;
    css_timing timing;
    double start;    // of its delay, in milliseconds; NaN until its first frame
    css_phase phase; // as its events have told
    style_value from, to;
    // A change back to `origin` is a reversal, which takes only as long as the way that was gone.
    style_value origin;
    double shortening;
} css_transition;

// Zero it to start.
typedef struct {
    double now; // the time of the latest frame
    bool some_unstarted;
    size_t running;
    dom_transition_event *events; // each holds its element
    size_t event_count, event_capacity;
} css_timeline;

// False, with a report, past the limit.
bool css_timeline_has_room(dom_document *document);
style_value css_transition_value(const css_transition *transition, double now,
                                 const blend_context *context);
// From 0 to 1, after easing.
double css_transition_progress(const css_transition *transition, double now);
// What its events call the property.
const char *css_transition_name(css_property property);
// Unlinks and frees it, and queues `transitioncancel` unless it has ended.
void css_remove_transition(dom_node *element, css_transition **link);
void css_cancel_transitions(dom_node *element);
void css_timeline_clear(css_timeline *timeline);

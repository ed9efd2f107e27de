// Running transitions, which transition.c starts and applies, and timeline.c moves and tells of.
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

// ---- transition.c

// `style` is about to replace the element's. Starts and cancels transitions for the difference, and
// writes their present values into it.
void css_update_transitions(dom_node *element, computed_style *style,
                            const css_timing_list lists[TIMING_LISTS]);
void css_cancel_transitions(dom_node *element);
style_value css_transition_value(const css_transition *transition, double now,
                                 const blend_context *context);
// What its events call the property.
const char *css_transition_name(css_property property);

// ---- timeline.c

// Milliseconds since its delay was over.
double css_transition_age(const css_transition *transition, double now);
// False, with a report, past the limit.
bool css_timeline_has_room(dom_document *document);
void css_timeline_tell_cancel(dom_node *element, css_transition *transition);
void css_timeline_clear(css_timeline *timeline);

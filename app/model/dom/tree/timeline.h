// The document's running transitions and animations. The style pass starts them, and each frame
// moves their clock.
#pragma once

#include "app/base/strbuf.h"
#include "app/base/table.h"
#include "app/model/dom/css/keyframes.h"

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

struct dom_animation {
    dom_node *element;   // retained
    dom_animation *next; // of that element, which has those of CSS first; the later wins
    int references;      // the timeline's, and a script's
    void *wrapper;       // the script's object, while there is one
    bool is_listed;      // in the timeline
    bool is_attached;    // to the element
    const char *name;    // NULL if a script made it
    css_clock clock;
    css_keyframes keyframes;
    css_easing easing; // of a keyframe that has none
    css_position told; // by its events
    css_track *tracks; // as the latest style pass computed them; none while it has no effect
    size_t track_count;
};

// Zero it to start.
typedef struct {
    double now; // the time of the latest frame
    bool some_unstarted;
    size_t running;
    dom_transition_event *events; // each holds its element
    size_t event_count, event_capacity;
    dom_animation **animations; // oldest first
    size_t animation_count, animation_capacity;
    table first_animations; // by element
    strbuf_list names;      // of CSS animations, which their events outlast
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
void css_queue_event(dom_node *element, const char *type, const char *name, double elapsed_ms);

// ---- animation.c

// The first of the element's, or NULL.
dom_animation *css_animations_of(const dom_node *element);
// For a name in the `animation` property. NULL past the limit.
dom_animation *css_start_animation(dom_node *element, css_span name,
                                   const css_keyframes *keyframes);
void css_cancel_animation(dom_animation *self);
void css_clear_tracks(dom_animation *self);
// Those of CSS, when the element is no longer rendered.
void css_cancel_animations(dom_node *element);
// Moves them on to the timeline's time, and queues their events. Returns whether any is playing.
bool css_advance_animations(css_timeline *timeline);
// Those that were waiting for a frame begin in this one. Returns the same.
bool css_commit_animations(css_timeline *timeline);
void css_clear_animations(css_timeline *timeline);

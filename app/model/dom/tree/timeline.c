// The clock of transitions, and their events, after CSS Transitions 2, section 4. Events wait for
// the next frame. There they go by the age of their elements, as in Chromium, and not by when
// each fell due.
#include <assert.h>
#include <stdlib.h>

#include "app/model/dom/css/property.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

enum { MAX_RUNNING = 50000, MAX_EVENTS = 1000000 };

bool css_timeline_has_room(dom_document *document) {
    const css_timeline *timeline = &document->timeline;
    bool has_room = timeline->running + timeline->animation_count < MAX_RUNNING &&
                    timeline->event_count < MAX_EVENTS;
    if (!has_room) {
        tree_report(document, CSS_TOO_LARGE, css_span_of("transition"),
                    css_span_of("over 50,000 at once, or a million events in a frame"));
    }
    return has_room;
}

static double start_of(const css_transition *transition, double now) {
    return isnan(transition->start) ? now : transition->start;
}

// Milliseconds since its delay was over.
static double active_time(const css_transition *transition, double now) {
    return now - start_of(transition, now) - transition->timing.delay;
}

const char *css_transition_name(css_property property) {
    return property == CSS_ORIGIN_X ? "transform-origin" : css_properties[property].name;
}

double css_transition_progress(const css_transition *transition, double now) {
    double age = active_time(transition, now);
    if (age < 0 || age >= transition->timing.duration) {
        return age >= 0;
    }
    return css_ease(&transition->timing.easing, age / transition->timing.duration);
}

style_value css_transition_value(const css_transition *transition, double now,
                                 const blend_context *context) {
    return blend_values(transition->property, &transition->from, &transition->to,
                        css_transition_progress(transition, now), context);
}

void css_queue_event(dom_node *element, const char *type, const char *name, double elapsed_ms) {
    css_timeline *timeline = &element->document->timeline;
    LL_APPEND(timeline->events, timeline->event_count, timeline->event_capacity,
              (dom_transition_event){dom_retain(element), type, name, elapsed_ms / 1000});
}

static void queue_event(dom_node *element, const css_transition *transition, const char *type,
                        double age) {
    // One radius stands for the four that a browser has.
    static const char *const corners[] = {"border-bottom-left-radius", "border-bottom-right-radius",
                                          "border-top-left-radius", "border-top-right-radius"};
    bool round = transition->property == CSS_BORDER_RADIUS;
    double elapsed = fmin(fmax(age, 0), transition->timing.duration);
    for (size_t i = 0; i < (round ? LL_COUNT(corners) : 1); i++) {
        css_queue_event(element, type,
                        round ? corners[i] : css_transition_name(transition->property), elapsed);
    }
}

static void queue_due_events(dom_node *element, css_transition *transition) {
    double age = active_time(transition, element->document->timeline.now);
    const css_timing *timing = &transition->timing;
    if (transition->phase == PHASE_NEW) {
        queue_event(element, transition, "transitionrun", -timing->delay);
        transition->phase = PHASE_DELAYED;
    }
    if (transition->phase == PHASE_DELAYED && age >= 0) {
        queue_event(element, transition, "transitionstart", -timing->delay);
        transition->phase = PHASE_ACTIVE;
    }
    if (transition->phase == PHASE_ACTIVE && age >= timing->duration) {
        queue_event(element, transition, "transitionend", timing->duration);
        transition->phase = PHASE_ENDED;
    }
}

void css_remove_transition(dom_node *element, css_transition **link) {
    css_transition *transition = *link;
    css_timeline *timeline = &element->document->timeline;
    queue_due_events(element, transition);
    if (transition->phase != PHASE_ENDED) {
        queue_event(element, transition, "transitioncancel",
                    active_time(transition, timeline->now));
    }
    *link = transition->next;
    assert(timeline->running > 0);
    timeline->running--;
    free(transition);
}

void css_cancel_transitions(dom_node *element) {
    css_cancel_animations(element);
    while (element->transitions) {
        css_remove_transition(element, &element->transitions);
    }
}

// Without a listener, they are thrown away.
static void send_events(css_timeline *timeline, dom_transition_listener *listener, void *context) {
    dom_transition_event *events = timeline->events;
    size_t count = timeline->event_count;
    timeline->events = NULL;
    timeline->event_count = timeline->event_capacity = 0;
    for (size_t i = 0; i < count; i++) {
        if (listener) {
            listener(context, &events[i]);
        }
        dom_release(events[i].element);
    }
    free(events);
}

void css_timeline_clear(css_timeline *timeline) {
    css_clear_animations(timeline);
    send_events(timeline, NULL, NULL);
}

// From an element to the next that has transitions, in tree order. NULL stands for both ends.
static dom_node *next_moving(const dom_document *document, dom_node *element) {
    if (document->timeline.running == 0) {
        return NULL;
    }
    do {
        element = dom_following(element ? element : document->root, document->root);
    } while (element && !element->transitions);
    return element;
}

// A transition's time counts from the first frame that knows of it.
static void start_clocks(dom_document *document) {
    css_timeline *timeline = &document->timeline;
    for (dom_node *element = NULL;
         timeline->some_unstarted && (element = next_moving(document, element));) {
        for (css_transition *at = element->transitions; at; at = at->next) {
            at->start = start_of(at, timeline->now);
        }
    }
    timeline->some_unstarted = false;
}

typedef struct {
    dom_transition_event event;
    size_t index; // to keep the sort stable
} placed_event;

static int by_element(const void *a, const void *b) {
    const placed_event *left = a;
    const placed_event *right = b;
    int order = LL_COMPARE(left->event.element->arrival, right->event.element->arrival);
    return order != 0 ? order : LL_COMPARE(left->index, right->index);
}

static void sort_events_from(css_timeline *timeline, size_t first) {
    size_t count = timeline->event_count - first;
    if (count < 2) {
        return;
    }
    placed_event *placed = ll_alloc(count, sizeof *placed);
    for (size_t i = 0; i < count; i++) {
        placed[i] = (placed_event){timeline->events[first + i], i};
    }
    qsort(placed, count, sizeof *placed, by_element);
    for (size_t i = 0; i < count; i++) {
        timeline->events[first + i] = placed[i].event;
    }
    free(placed);
}

bool dom_advance_transitions(dom_document *document, double now, dom_transition_listener *listener,
                             void *context) {
    bool go_on = false;
    size_t queued = document->timeline.event_count;
    document->timeline.now = now;
    start_clocks(document);
    for (dom_node *element = NULL; (element = next_moving(document, element));) {
        for (css_transition *at = element->transitions; at; at = at->next) {
            queue_due_events(element, at);
            go_on |= at->phase != PHASE_ENDED;
            if (at->phase != PHASE_DELAYED) {
                tree_invalidate_style(element);
            }
        }
    }
    sort_events_from(&document->timeline, queued);
    queued = document->timeline.event_count;
    go_on |= css_advance_animations(&document->timeline);
    sort_events_from(&document->timeline, queued);
    send_events(&document->timeline, listener, context);
    return go_on;
}

bool dom_commit_transitions(dom_document *document) {
    start_clocks(document);
    return css_commit_animations(&document->timeline) || document->timeline.running > 0 ||
           document->timeline.event_count > 0;
}

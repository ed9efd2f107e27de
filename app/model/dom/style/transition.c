// Starting, replacing and reversing transitions, after CSS Transitions 1, section 3.
#include "app/model/dom/style/transition.h"

#include <string.h>

#include "loop/memory.h"

// One style change of one element.
typedef struct {
    dom_node *element;
    css_timeline *timeline;
    computed_style *style;
    const css_timing_list *lists;
    css_transition *started; // by name
} change;

static style_value present_value(const change *c, const css_transition *transition) {
    blend_context context = {c->element->document->theme, c->style->color, c->element->box.size};
    return css_transition_value(transition, c->timeline->now, &context);
}

static void shorten_reversal(css_transition *fresh, const css_transition *old, double now) {
    fresh->shortening =
        fmin(1, fabs(css_transition_progress(old, now) * old->shortening + 1 - old->shortening));
    fresh->origin = old->to;
    fresh->timing.duration *= fresh->shortening;
    fresh->timing.delay *= fresh->timing.delay < 0 ? fresh->shortening : 1;
}

// `old` is the one that it replaces, or NULL.
static css_transition *start(change *c, const css_transition *model, const css_transition *old) {
    css_transition *fresh = ll_alloc(1, sizeof *fresh);
    *fresh = *model;
    fresh->start = NAN;
    c->timeline->some_unstarted = true;
    fresh->origin = fresh->from;
    fresh->shortening = 1;
    if (old && old->phase != PHASE_ENDED &&
        blend_same(old->property, &old->origin, &fresh->to, c->element->document->theme)) {
        shorten_reversal(fresh, old, c->timeline->now);
    }
    const char *name = css_transition_name(fresh->property);
    css_transition **link = &c->started;
    while (*link && strcmp(css_transition_name((*link)->property), name) < 0) {
        link = &(*link)->next;
    }
    fresh->next = *link;
    c->timeline->running++;
    return *link = fresh;
}

static void apply(change *c, const css_transition *transition) {
    style_value value = present_value(c, transition);
    blend_write(c->style, transition->property, &value);
    c->style->moved_or_sized |= c->element->style->moved_or_sized;
    c->style->moving |= style_bit(transition->property);
}

static bool is_unchanged(const change *c, css_property property) {
    style_slot slot = style_slot_of(property);
    return !(c->style->moving & style_bit(property)) &&
           memcmp((char *)c->style + slot.offset, (char *)c->element->style + slot.offset,
                  slot.size) == 0;
}

// Where the element's transition of that property is linked, or else the end of its list.
static css_transition **link_of(dom_node *element, css_property property) {
    css_transition **link = &element->transitions;
    while (*link && (*link)->property != property) {
        link = &(*link)->next;
    }
    return link;
}

// The transition that an inherited value comes from, or NULL.
static const css_transition *inherited_transition(const change *c, css_property property) {
    const css_transition *found = NULL;
    for (dom_node *above = c->element->parent;
         above && !found && c->style->moving & style_bit(property); above = above->parent) {
        found = *link_of(above, property);
    }
    return found;
}

static void update_property(change *c, css_property property) {
    dom_document *document = c->element->document;
    css_transition **link = link_of(c->element, property);
    css_transition *old = *link;
    if (!old && is_unchanged(c, property)) {
        return;
    }
    const css_transition *above = inherited_transition(c, property);
    css_transition wanted = {.property = property,
                             .to = above ? above->to : blend_read(c->style, property)};
    bool listed = css_find_timing(c->lists, property, &wanted.timing);
    if (old && listed && blend_same(property, &old->to, &wanted.to, document->theme)) {
        apply(c, old);
        if (old->phase == PHASE_ENDED) {
            css_remove_transition(c->element, link);
        }
        return;
    }
    wanted.from = old ? present_value(c, old) : blend_read(c->element->style, property);
    // A transition above is one change, as it starts. Its later frames are simply inherited.
    bool follows = c->style->moving & style_bit(property) && !(above && above->phase == PHASE_NEW);
    if (listed && !follows && wanted.timing.duration + wanted.timing.delay > 0 &&
        !blend_same(property, &wanted.from, &wanted.to, document->theme) &&
        blend_possible(property, &wanted.from, &wanted.to) && css_timeline_has_room(document)) {
        apply(c, start(c, &wanted, old));
    }
    if (old) {
        css_remove_transition(c->element, link);
    }
}

void css_update_transitions(dom_node *element, computed_style *style,
                            const css_timing_list lists[TIMING_LISTS]) {
    if (!element->style->rendered || !style->rendered) {
        css_cancel_transitions(element);
        return;
    }
    change c = {element, &element->document->timeline, style, lists, NULL};
    for (css_property property = 0; property < CSS_PROPERTY_COUNT; property++) {
        if (blend_applies_to(property)) {
            update_property(&c, property);
        }
    }
    *link_of(element, CSS_PROPERTY_COUNT) = c.started;
}

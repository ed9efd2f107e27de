// The list of a document's animations, their playback, and their events (CSS Animations 2, 4.2).
#include <assert.h>
#include <stdlib.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

static const css_easing linear = {.x1 = 0, .y1 = 0, .x2 = 1, .y2 = 1};

static css_timeline *timeline_of(const dom_animation *self) {
    return &self->element->document->timeline;
}

dom_animation *css_animations_of(const dom_node *element) {
    const table *first = &element->document->timeline.first_animations;
    return first->count > 0 ? table_get(first, (uintptr_t)element) : NULL;
}

// ---- Life

static void set_first(dom_node *element, dom_animation *first) {
    table *all = &element->document->timeline.first_animations;
    table_take(all, (uintptr_t)element);
    if (first) {
        table_put(all, (uintptr_t)element, first);
    }
}

static void attach(dom_animation *self) {
    dom_animation *first = css_animations_of(self->element);
    dom_animation **link = &first;
    while (*link && ((*link)->name || !self->name)) {
        link = &(*link)->next;
    }
    self->next = *link;
    *link = self;
    set_first(self->element, first);
    self->is_attached = true;
    css_timeline *timeline = timeline_of(self);
    if (!self->is_listed) {
        self->is_listed = true;
        self->references++;
        LL_APPEND(timeline->animations, timeline->animation_count, timeline->animation_capacity,
                  self);
    }
}

// The timeline lets go of it in the next frame.
static void detach(dom_animation *self) {
    dom_animation *first = css_animations_of(self->element);
    dom_animation **link = &first;
    while (*link != self) {
        assert(*link);
        link = &(*link)->next;
    }
    *link = self->next;
    set_first(self->element, first);
    self->is_attached = false;
}

static dom_animation *create(dom_node *element, const char *name) {
    if (!css_timeline_has_room(element->document)) {
        return NULL;
    }
    dom_animation *self = ll_alloc(1, sizeof *self);
    self->element = dom_retain(element);
    self->name = name;
    self->easing = self->clock.easing = linear;
    self->clock.playback = (dom_playback){.start = NAN, .hold = 0, .rate = 1, .is_pending = true};
    attach(self);
    return self;
}

void css_clear_tracks(dom_animation *self) {
    while (self->track_count > 0) {
        free(self->tracks[--self->track_count].stops);
    }
    free(self->tracks);
    self->tracks = NULL;
}

void dom_animation_release(dom_animation *self) {
    if (self && --self->references == 0) {
        css_clear_tracks(self);
        css_keyframes_clear(&self->keyframes);
        dom_release(self->element);
        free(self);
    }
}

void css_clear_animations(css_timeline *timeline) {
    table_clear(&timeline->first_animations);
    for (size_t i = 0; i < timeline->animation_count; i++) {
        timeline->animations[i]->is_attached = false;
        dom_animation_release(timeline->animations[i]);
    }
    free(timeline->animations);
    timeline->animations = NULL;
    timeline->animation_count = timeline->animation_capacity = 0;
    strbuf_list_free(&timeline->names);
}

// ---- From CSS

static const char *keep_name(strbuf_list *names, css_span name) {
    for (const strbuf *at = names->items; at < names->items + names->count; at++) {
        if (css_span_equals(name, strbuf_text(at))) {
            return at->data;
        }
    }
    strbuf text = {0};
    strbuf_append(&text, name.start, name.length);
    strbuf_list_push(names, text);
    return text.data;
}

dom_animation *css_start_animation(dom_node *element, css_span name,
                                   const css_keyframes *keyframes) {
    dom_animation *self = create(element, keep_name(&element->document->timeline.names, name));
    if (self) {
        css_keyframes_copy(&self->keyframes, keyframes);
    }
    return self;
}

void css_cancel_animation(dom_animation *self) {
    if (self->told.phase == ANIMATION_BEFORE || self->told.phase == ANIMATION_ACTIVE) {
        css_queue_event(self->element, "animationcancel", self->name, self->told.active_time);
    }
    detach(self);
}

void css_cancel_animations(dom_node *element) {
    for (dom_animation *first; (first = css_animations_of(element)) && first->name;) {
        css_cancel_animation(first);
    }
}

// ---- From a script

dom_animation *dom_animate(dom_node *element, const dom_timing *timing, const char *easing) {
    dom_animation *self = create(element, NULL);
    if (self) {
        self->references++;
        self->clock.timing = *timing;
        css_parse_easing(css_span_of(easing), &self->clock.easing, NULL);
        tree_invalidate_style(element);
    }
    return self;
}

bool dom_is_easing(const char *text) {
    css_easing easing;
    return css_parse_easing(css_span_of(text), &easing, NULL);
}

void dom_add_keyframe(dom_animation *self, double offset, const char *easing, const char *name,
                      const char *value) {
    css_outcome outcome = CSS_TOO_LARGE;
    if (self->keyframes.count < MAX_KEYFRAMES) {
        css_keyframe *frame = css_keyframes_add(&self->keyframes, offset);
        frame->has_easing = css_parse_easing(css_span_of(easing), &frame->easing, NULL);
        outcome = css_block_set(&(css_edit){.block = &frame->block}, css_span_of(name),
                                css_span_of(value));
    }
    if (outcome != CSS_APPLIED) {
        tree_report(self->element->document, outcome, css_span_of(name), css_span_of(value));
    }
}

dom_playback dom_playback_of(const dom_animation *self) {
    return self->clock.playback;
}

void dom_set_playback(dom_animation *self, dom_playback playback) {
    self->clock.playback = playback;
    if (!self->is_attached) {
        attach(self);
    }
    tree_invalidate_style(self->element);
}

void **dom_animation_wrapper(dom_animation *self) {
    return &self->wrapper;
}

void dom_animation_retain(dom_animation *self) {
    self->references++;
}

static bool is_relevant(const dom_animation *self) {
    css_position at = css_clock_position(&self->clock, timeline_of(self)->now);
    return at.phase != ANIMATION_IDLE && (!dom_animation_is_finished(self) || !isnan(at.progress));
}

dom_animation *dom_next_animation(const dom_node *element, const dom_animation *after) {
    dom_animation *next = after ? after->next : css_animations_of(element);
    while (next && !is_relevant(next)) {
        next = next->next;
    }
    return next;
}

bool dom_has_transitions(const dom_node *element) {
    return element->transitions != NULL;
}

double dom_animation_time(const dom_animation *self) {
    return css_clock_time(&self->clock, timeline_of(self)->now);
}

double dom_animation_end(const dom_animation *self) {
    const dom_timing *timing = &self->clock.timing;
    return fmax(0, timing->delay + css_active_duration(timing) + timing->end_delay);
}

bool dom_animation_is_finished(const dom_animation *self) {
    const dom_playback *playback = &self->clock.playback;
    double time = dom_animation_time(self);
    if (playback->is_pending || isnan(playback->start)) {
        return false;
    }
    return playback->rate > 0 ? time >= dom_animation_end(self) : playback->rate < 0 && time <= 0;
}

// ---- Frames

static bool is_playing(const dom_animation *self) {
    const dom_playback *playback = &self->clock.playback;
    bool runs = !isnan(playback->start) && isnan(playback->hold);
    return self->is_attached && (playback->is_pending || runs);
}

static void begin(dom_animation *self, double now) {
    dom_playback *playback = &self->clock.playback;
    if (playback->is_pending) {
        playback->is_pending = false;
        playback->start = playback->rate == 0 ? now : now - playback->hold / playback->rate;
        playback->hold = playback->rate == 0 ? playback->hold : NAN;
    }
}

static void queue_events(dom_animation *self, css_position at) {
    css_animation_phase was = self->told.phase;
    const dom_timing *timing = &self->clock.timing;
    if (was <= ANIMATION_BEFORE && at.phase >= ANIMATION_ACTIVE) {
        double elapsed = fmin(fmax(-timing->delay, 0), css_active_duration(timing));
        css_queue_event(self->element, "animationstart", self->name, elapsed);
    }
    if (was == ANIMATION_ACTIVE && at.phase == ANIMATION_ACTIVE &&
        at.iteration != self->told.iteration) {
        css_queue_event(self->element, "animationiteration", self->name,
                        (self->told.iteration + 1) * timing->duration);
    }
    if (was != ANIMATION_AFTER && at.phase == ANIMATION_AFTER) {
        css_queue_event(self->element, "animationend", self->name, at.active_time);
    }
}

static bool sets_all_of(const dom_animation *self, const dom_animation *other) {
    size_t shared = 0;
    for (size_t i = 0; i < other->track_count; i++) {
        for (size_t j = 0; j < self->track_count; j++) {
            shared += self->tracks[j].property == other->tracks[i].property;
        }
    }
    return shared == other->track_count;
}

// A script's that has ended stays only for as long as it shows.
static bool is_spent(const dom_animation *self) {
    if (self->name || is_playing(self)) {
        return false;
    }
    if (!dom_animation_is_finished(self)) {
        return isnan(dom_animation_time(self)) && self->track_count == 0;
    }
    for (const dom_animation *later = self->next; later; later = later->next) {
        if (dom_animation_is_finished(later) && sets_all_of(later, self)) {
            return true;
        }
    }
    return self->track_count == 0 && isnan(self->told.progress);
}

static void advance(dom_animation *self, double now) {
    if (is_spent(self)) {
        detach(self);
        return;
    }
    bool moves = is_playing(self);
    begin(self, now);
    if (moves && dom_animation_is_finished(self)) {
        self->clock.playback.hold = self->clock.playback.rate > 0 ? dom_animation_end(self) : 0;
    }
    css_position at = css_clock_position(&self->clock, now);
    if (self->name) {
        queue_events(self, at);
    }
    if (!same_number((float)at.progress, (float)self->told.progress) ||
        at.phase != self->told.phase) {
        tree_invalidate_style(self->element);
    }
    self->told = at;
}

bool css_advance_animations(css_timeline *timeline) {
    bool go_on = false;
    size_t kept = 0;
    for (size_t i = 0; i < timeline->animation_count; i++) {
        dom_animation *each = timeline->animations[i];
        if (each->is_attached) {
            advance(each, timeline->now);
            go_on |= is_playing(each);
        }
        each->is_listed = each->is_attached;
        if (each->is_listed) {
            timeline->animations[kept++] = each;
        } else {
            dom_animation_release(each);
        }
    }
    timeline->animation_count = kept;
    return go_on;
}

bool css_commit_animations(css_timeline *timeline) {
    bool go_on = false;
    for (size_t i = 0; i < timeline->animation_count; i++) {
        dom_animation *each = timeline->animations[i];
        begin(each, timeline->now);
        go_on |= is_playing(each) ||
                 (each->is_attached && each->name && each->told.phase == ANIMATION_IDLE);
    }
    return go_on;
}

bool dom_only_repeats(const dom_document *document) {
    const css_timeline *timeline = &document->timeline;
    for (size_t i = 0; i < timeline->animation_count; i++) {
        const dom_animation *each = timeline->animations[i];
        bool repeats = isinf(dom_animation_end(each)) && each->told.phase == ANIMATION_ACTIVE &&
                       each->clock.playback.rate > 0;
        if (is_playing(each) && !repeats) {
            return false;
        }
    }
    return timeline->animation_count > 0 && timeline->running == 0 && timeline->event_count == 0;
}

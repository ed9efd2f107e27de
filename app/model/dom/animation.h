// Keyframe animations, from @keyframes or from a script. Their time moves once a frame, with that
// of transitions, whose listener also gets their events. Times are in milliseconds.
#pragma once

#include "app/model/dom/transition.h"

typedef struct dom_animation dom_animation;

// In the order of their keywords: normal, reverse, alternate, alternate-reverse.
enum { DIRECTION_REVERSE = 1, DIRECTION_ALTERNATE = 2 };
// Likewise: none, forwards, backwards, both.
enum { FILL_FORWARDS = 1, FILL_BACKWARDS = 2 };

typedef struct {
    double duration, delay, end_delay, iterations;
    int direction, fill;
} dom_timing;

// After Web Animations 4.5. Each time is NaN while it is unresolved.
typedef struct {
    double start;
    double hold; // its time, while that stands still
    double rate;
    bool is_pending; // it is to play from `hold` in the next frame
} dom_playback;

// It is to play from its start. The caller releases it. NULL, with a report, past the limit.
dom_animation *dom_animate(dom_node *element, const dom_timing *timing, const char *easing);
void dom_animation_release(dom_animation *self);
// For the script's object, which holds a reference.
void **dom_animation_wrapper(dom_animation *self);
void dom_animation_retain(dom_animation *self);
// Of the element's that are yet to end or still have an effect. NULL stands for both ends.
dom_animation *dom_next_animation(const dom_node *element, const dom_animation *after);
bool dom_has_transitions(const dom_node *element);
bool dom_is_easing(const char *text);
// One value of a keyframe. They may come in any order.
void dom_add_keyframe(dom_animation *self, double offset, const char *easing, const char *name,
                      const char *value);

dom_playback dom_playback_of(const dom_animation *self);
// With no start and no hold, it is cancelled.
void dom_set_playback(dom_animation *self, dom_playback playback);
// As of the latest frame; NaN if it is cancelled.
double dom_animation_time(const dom_animation *self);
double dom_animation_end(const dom_animation *self);
bool dom_animation_is_finished(const dom_animation *self);
// Whether all that still needs frames is animations that never end.
bool dom_only_repeats(const dom_document *document);

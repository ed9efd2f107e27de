// Keyframes, and the way from an animation's time to a value between two of them.
#pragma once

#include "app/model/dom/animation.h"
#include "app/model/dom/css/blend.h"
#include "app/model/dom/css/timing.h"

enum { MAX_KEYFRAMES = 1024 };

typedef struct {
    double offset;
    bool has_easing;
    css_easing easing; // towards the next
    css_block block;
} css_keyframe;

// In order of their offsets. Zero it to start.
typedef struct {
    css_keyframe *items;
    size_t count, capacity;
} css_keyframes;

// A new, empty one, after any others at that offset.
css_keyframe *css_keyframes_add(css_keyframes *list, double offset);
void css_keyframes_copy(css_keyframes *copy, const css_keyframes *list);
void css_keyframes_clear(css_keyframes *list);

typedef struct {
    double offset;
    css_easing easing;
    style_value value;
} css_stop;

// The computed values of one property. There is a stop at 0 and one at 1.
typedef struct {
    css_property property;
    css_stop *stops;
    size_t count;
} css_track;

// `progress` may overshoot.
style_value css_track_value(const css_track *track, double progress, const blend_context *context);

typedef struct {
    dom_timing timing;
    css_easing easing; // of each whole iteration
    dom_playback playback;
} css_clock;

typedef enum {
    ANIMATION_IDLE,
    ANIMATION_BEFORE,
    ANIMATION_ACTIVE,
    ANIMATION_AFTER
} css_animation_phase;

typedef struct {
    css_animation_phase phase;
    double active_time;
    double iteration;
    double progress; // NaN if it has no effect
} css_position;

double css_clock_time(const css_clock *clock, double now);
double css_active_duration(const dom_timing *timing);
css_position css_clock_position(const css_clock *clock, double now);

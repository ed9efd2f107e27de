// After Web Animations, sections 4.5 to 4.10 and 5.3.
#include "app/model/dom/css/keyframes.h"

#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"

css_keyframe *css_keyframes_add(css_keyframes *list, double offset) {
    size_t place = list->count;
    list->items = ll_reserve(list->items, &list->capacity, ++list->count, sizeof *list->items);
    for (; place > 0 && list->items[place - 1].offset > offset; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = (css_keyframe){.offset = offset};
    return &list->items[place];
}

void css_keyframes_copy(css_keyframes *copy, const css_keyframes *list) {
    for (const css_keyframe *at = list->items; at < list->items + list->count; at++) {
        css_keyframe *added = css_keyframes_add(copy, at->offset);
        added->has_easing = at->has_easing;
        added->easing = at->easing;
        css_block_copy(&added->block, &at->block);
    }
}

void css_keyframes_clear(css_keyframes *list) {
    for (size_t i = 0; i < list->count; i++) {
        css_block_clear(&list->items[i].block);
    }
    free(list->items);
    *list = (css_keyframes){0};
}

style_value css_track_value(const css_track *track, double progress, const blend_context *context) {
    assert(track->count >= 2);
    const css_stop *from = track->stops;
    while (from + 2 < track->stops + track->count && from[1].offset <= progress) {
        from++;
    }
    const css_stop *to = from + 1;
    double share =
        to->offset > from->offset ? (progress - from->offset) / (to->offset - from->offset) : 1;
    if (share >= 0 && share <= 1) {
        share = css_ease(&from->easing, share);
    }
    if (!blend_applies_to(track->property) ||
        !blend_possible(track->property, &from->value, &to->value)) {
        return share < 0.5 ? from->value : to->value;
    }
    return blend_values(track->property, &from->value, &to->value, share, context);
}

double css_clock_time(const css_clock *clock, double now) {
    const dom_playback *playback = &clock->playback;
    return isnan(playback->hold) ? (now - playback->start) * playback->rate : playback->hold;
}

double css_active_duration(const dom_timing *timing) {
    return timing->duration == 0 || timing->iterations == 0 ? 0
                                                            : timing->duration * timing->iterations;
}

static css_animation_phase phase_at(const css_clock *clock, double time) {
    bool is_backwards = clock->playback.rate < 0;
    double start = clock->timing.delay;
    double end = start + css_active_duration(&clock->timing);
    if (isnan(time)) {
        return ANIMATION_IDLE;
    }
    if (time < start || (is_backwards && time == fmax(start, 0))) {
        return ANIMATION_BEFORE;
    }
    return time > end || (!is_backwards && time == end) ? ANIMATION_AFTER : ANIMATION_ACTIVE;
}

css_position css_clock_position(const css_clock *clock, double now) {
    const dom_timing *timing = &clock->timing;
    double time = css_clock_time(clock, now);
    css_position at = {.phase = phase_at(clock, time), .progress = NAN};
    at.active_time = fmin(fmax(time - timing->delay, 0), css_active_duration(timing));
    double overall = at.phase == ANIMATION_AFTER ? timing->iterations : 0;
    if (timing->duration > 0 && at.phase != ANIMATION_AFTER) {
        overall = at.active_time / timing->duration;
    }
    overall = isinf(overall) ? 1 : overall;
    at.iteration = floor(overall);
    if (overall > 0 && overall == at.iteration && overall >= timing->iterations) {
        at.iteration--; // the end of the last, not the start of another
    }
    bool fills = (at.phase == ANIMATION_BEFORE && timing->fill & FILL_BACKWARDS) ||
                 (at.phase == ANIMATION_AFTER && timing->fill & FILL_FORWARDS);
    if (at.phase == ANIMATION_ACTIVE || fills) {
        bool is_odd = timing->direction & DIRECTION_ALTERNATE && fmod(at.iteration, 2) == 1;
        bool is_reversed = is_odd != ((timing->direction & DIRECTION_REVERSE) != 0);
        double progress = overall - at.iteration;
        at.progress = css_ease(&clock->easing, is_reversed ? 1 - progress : progress);
    }
    return at;
}

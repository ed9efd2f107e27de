// Two subjects that were given the same actions: their timelines on one axis, and the differences.
#pragma once

#include "render/views/timeline/timeline.h"

enum { PAIR_BEFORE, PAIR_AFTER, PAIR_SIDES };
enum { PAIR_MOST_FIGURES = 6 };

// Less is better. A value is negative where the subject cannot tell it.
typedef struct {
    label name;
    int64_t values[PAIR_SIDES];
    bool is_time;
    int64_t noise; // a smaller difference is none
} pair_figure;

typedef struct {
    const char *name;
    const char *notice; // in place of the timeline: it has yet to run, or cannot
    bool has_failed;
    timeline timeline;
} pair_side;

typedef struct {
    pair_side sides[PAIR_SIDES];
    bool is_complete;                       // until then there are no differences to tell
    pair_figure figures[PAIR_MOST_FIGURES]; // the most telling first
    size_t figure_count;
    size_t actions;
    bool with_header;
} pair_scene;

label pair_value(const pair_figure *figure, size_t side);
// "87% less", "3 more", "the same".
label pair_change(const pair_figure *figure);
void paint_pair(painter *p, rect area, const pair_scene *scene);

// The same work under every way to schedule it: a close-up of its slices, its whole run, and
// figures.
#pragma once

#include "render/views/timeline/axis.h"

typedef struct {
    const char *title;
    label key;
    ll_record *record;  // of a finished run
    const char *notice; // in its place, if it is NULL
    ll_work work;
    ll_time worst_input_delay;
    ll_time now;
} compare_row;

typedef struct {
    const compare_row *rows;
    size_t count;
    size_t shown; // the others are yet to be revealed
    ll_time amount, slice;
    size_t clicks;
    bool with_header;
    const char *engine; // NULL for the model
} comparison;

void paint_comparison(painter *p, rect area, const comparison *comparison);

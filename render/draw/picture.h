// A page as the compositor presents it, for a view to draw.
#pragma once

#include "loop/time.h"
#include "render/draw/list.h"

enum { PICTURE_TRACERS = 3 };

// Zero it to start, and free its `list`.
typedef struct {
    draw_list list; // in the page's viewport, on a transparent ground
    float widest;   // how far to the right the page has ever drawn
    // The boxes that leave a trail.
    struct {
        rect rect;
        ll_time moved_at;
    } tracers[PICTURE_TRACERS];
    size_t tracer_count;
} page_picture;

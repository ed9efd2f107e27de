// The timeline panel: frames, input, every thread's work and the functions that did it, on one time
// axis.
#pragma once

#include "render/views/timeline/filmstrip.h"

typedef struct {
    ll_record *record;
    ll_time from, to, now;
    bool has_frames;          // Node has neither frames nor input
    const char *title;        // a short word; NULL for "Timeline"
    bool costliest_elsewhere; // see paint_costliest_panel()
    // They have rows before the record has any, so that the other rows need not move.
    bool expects_stacks, expects_measures, expects_worker;
    bool is_brief;          // it has no rows but those of frames, input and threads
    thumbnails *thumbnails; // may be NULL
} timeline;

void paint_timeline(painter *p, rect panel, const timeline *timeline);
// Where time runs in such a panel, for turning the pointer into a time.
rect timeline_plot(rect panel);
// The user's functions that took the most of the timeline's span, large.
void paint_costliest_panel(painter *p, rect panel, const timeline *timeline);

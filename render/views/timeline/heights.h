// Shares a timeline's height among its rows, by what the record has to show. That depends on the
// whole record and not on the span, so rows stay where they are during a zoom.
#pragma once

#include "render/views/timeline/timeline.h"

// From top to bottom.
typedef enum {
    ROW_FILMSTRIP,
    ROW_FRAMES,
    ROW_COMPOSITOR,
    ROW_INPUT,
    ROW_MEASURES,
    ROW_MAIN,
    ROW_FUNCTIONS,
    ROW_THREADS, // all of the others, one under the other
    ROW_FRAME_TIMES,
    ROW_COSTLIEST,
    ROW_LEGEND,
    ROW_COUNT,
} timeline_row;

static const float THREAD_ROW = 19;

typedef struct {
    float rows[ROW_COUNT]; // 0 for one that is left out
    float gap;             // after each
    size_t thread_rows;
} row_heights;

row_heights timeline_share_height(const timeline *timeline, float height, size_t other_threads);

// Time along the x axis, and labels along it that never collide.
#pragma once

#include "loop/record.h"
#include "render/views/widgets/paint.h"

typedef struct {
    ll_time from, to;
    ll_time now;
    float x, w;
} time_axis;

// Times far outside the axis land a little way beyond its ends.
float axis_x(const time_axis *axis, ll_time time);
// The part of a row between two times, at least `least` wide.
rect axis_span(const time_axis *axis, rect row, ll_time start, ll_time end, float least);
// For reading the record at the detail that the axis can show.
ll_range axis_range(const time_axis *axis);
// For adding up times: finer than can be drawn, and exact unless there are thousands of them.
ll_range axis_counting_range(const time_axis *axis);
// The time that one unit of width stands for.
ll_time axis_pixel(const time_axis *axis);
// Tick labels in `labels`, counted from `zero`, and their lines down through `grid`.
void paint_axis(painter *p, const time_axis *axis, ll_time zero, rect labels, rect grid);

// What is taken along one row: by shapes, which a label avoids if it can, or by labels.
enum { ROW_CELLS = 1024 };

typedef struct {
    rect row;
    uint8_t cells[ROW_CELLS];
} row_labels;

void labels_avoid(row_labels *labels, rect shape);
// Inside the shape's visible part, if it fits there.
bool labels_put_inside(painter *p, row_labels *labels, rect shape, pen pen, const char *text);
// The same, by a shorter name if need be. It is cut only if enough of it is left to be known by.
void labels_put_shortened(painter *p, row_labels *labels, rect shape, pen pen, const char *name);
// To its right or left, on its line. A label that `must` appear covers shapes if need be.
bool labels_put_beside(painter *p, row_labels *labels, rect shape, pen pen, const char *text,
                       bool must);

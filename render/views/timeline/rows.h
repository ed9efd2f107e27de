// The rows of a timeline. Each reads the record at the axis's detail, so its cost depends on its
// width and not on how much has happened. The caller clips to the plot.
#pragma once

#include "loop/calls.h"
#include "render/views/timeline/axis.h"

// The least that a lane takes, with the gap under it.
enum { FUNCTION_LANE = 22, MEASURE_LANE = 21 };

// The page's frames, a cell for each refresh interval: filled, crossed out if dropped, or a dash if
// the machine missed it. A freeze that the compositor hid is one bar.
void paint_frames_row(painter *p, const time_axis *axis, rect row, ll_record *record);
// What the compositor presented, with or without the page.
void paint_compositor_row(painter *p, const time_axis *axis, rect row, ll_record *record);
// How long each frame stayed on screen, with the worst named.
void paint_frame_times_row(painter *p, const time_axis *axis, rect row, ll_record *record);
// Each interaction in three parts: input delay, handling, presentation. The slowest is named if
// `named`.
void paint_input_row(painter *p, const time_axis *axis, rect row, ll_record *record, bool named);
// A thread's tasks and, as far as the height allows, what ran inside them.
void paint_track_row(painter *p, const time_axis *axis, rect row, ll_track *track);
// The same in one lane, however high it is.
void paint_flat_track_row(painter *p, const time_axis *axis, rect row, ll_track *track);
// The flame chart, in as many lanes as fit.
void paint_functions_row(painter *p, const time_axis *axis, rect row, ll_track *track);
// The user's functions that took the most time in view, as a line of text.
void paint_costliest_row(painter *p, const time_axis *axis, rect row, ll_track *track);
void paint_measures_row(painter *p, const time_axis *axis, rect row, ll_record *record);
void paint_legend_row(painter *p, rect row, bool has_frames, bool has_stacks);

color function_fill(const painter *p, ll_code_kind kind);
hue span_hue(const ll_span *span);
label span_name(const ll_span *span);

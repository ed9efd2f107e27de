// The rows of a timeline. Each reads the record at the axis's detail, so its cost depends on its
// width and not on how much has happened. The caller clips to the plot.
#pragma once

#include "render/views/timeline/axis.h"

// A cell for each refresh interval: filled, crossed out if dropped, or a dash if the machine missed
// it.
void paint_frames_row(painter *p, const time_axis *axis, rect row, ll_record *record);
// How long each frame stayed on screen, with the worst named.
void paint_frame_times_row(painter *p, const time_axis *axis, rect row, ll_record *record);
// Each interaction in three parts: input delay, handling, presentation. The slowest is named if
// `named`.
void paint_input_row(painter *p, const time_axis *axis, rect row, ll_record *record, bool named);
// A thread's tasks and, as far as the height allows, what ran inside them.
void paint_track_row(painter *p, const time_axis *axis, rect row, ll_track *track);
// The same in one lane, however high it is.
void paint_flat_track_row(painter *p, const time_axis *axis, rect row, ll_track *track);

hue span_hue(const ll_span *span);
label span_name(const ll_span *span);

// The rows of an inspector: a name, and chips for what waits there.
#pragma once

#include "loop/status.h"
#include "render/views/widgets/paint.h"

// Draws the name, and returns the rest of the row.
rect paint_row_name(painter *p, rect row, const char *name);
void paint_running_row(painter *p, rect row, const ll_status *status);
// The queues' jobs, one queue after the other.
void paint_queue_row(painter *p, rect row, const ll_status *status, hue hue, const ll_queue *queues,
                     size_t count);
// What waits for a time, with how long it has to go.
void paint_waiting_row(painter *p, rect row, const ll_status *status);

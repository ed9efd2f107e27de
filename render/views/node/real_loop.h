// The loop of a real Node, which cannot tell its queues: where its time goes, and its delay.
#pragma once

#include "loop/status.h"
#include "render/views/widgets/paint.h"

void paint_real_loop(painter *p, rect panel, ll_track *track, const ll_status *status);

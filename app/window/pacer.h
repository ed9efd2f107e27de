// Tells whether presenting really waits for the display. SDL's vsync flag cannot be trusted: the
// call may return at once, or only be slow. Frames are paced by the clock until this says
// otherwise.
#pragma once

#include <stdbool.h>

#include "loop/time.h"

// Zero it to start, but for `refresh`.
typedef struct {
    ll_time refresh; // the display's interval; 0 if that is unknown, or vsync was not asked for
    ll_time last_return;
    int streak;
    int false_alarms; // times that it was trusted wrongly
} pacer;

// Takes the wall times at which a present began and returned. True if it returned at a refresh.
bool pacer_saw_refresh(pacer *pacer, ll_time began, ll_time returned);

// Slow motion: the virtual clock, paced to the wall or to a video.
//
// Even at 1/100, style or layout would be over within one frame of the screen. So from there down,
// the clock also stands still for a moment as each phase begins. The page cannot tell: its order
// and its times are those of any other run.
#pragma once

#include "app/session/session.h"

// Zero it to start.
typedef struct {
    ll_time wait; // wall time for which the clock is still to stand
    ll_time phase_start;
    uint8_t phase_kind;
    int64_t interval;   // the refresh interval that the phase began in,
    uint8_t waits[128]; // in that interval, by a hash of the name
} slow_motion;

bool slow_motion_goes_by_phase(const session *session);
// Lets that much wall time pass at the session's speed, but no further than `until`, in run time.
void slow_motion_pass(slow_motion *self, session *session, ll_time elapsed, ll_time until,
                      ll_time patience);

// Which stretch of time the timeline shows.
#pragma once

#include "app/session/session.h"

#define LIVE_SHORTEST_SPAN (20 * LL_US)

// The part of the record that the timeline shows.
ll_range live_range(session *session);
// Multiplies the span, keeping still the time at `anchor`: 0 is the left edge, 1 the right.
void live_zoom(session *session, double factor, double anchor);
// By that share of the span.
void live_pan(session *session, double share);

extern const action_group timeline_actions;

// What others ask of the live view: the page's size, and the timeline's zoom and pan.
#pragma once

#include "app/session/session.h"

#define LIVE_SHORTEST_SPAN (20 * LL_US)

// The page has the size of its panel here, whichever view is shown.
extent live_viewport(const session *session);

// The part of the record that the timeline shows.
ll_range live_range(const session *session);
// Multiplies the span, keeping still the time at `anchor`: 0 is the left edge, 1 the right.
void live_zoom(session *session, double factor, double anchor);
// By that share of the span.
void live_pan(session *session, double share);

// A session on the virtual clock, as if in a window, and a look at what it draws.
#pragma once

#include "app/session/session.h"
#include "tests/testing.h"

session *stage_open(extent size);
// As `run` would: it waits for what a view computes, and keeps the run's time.
session *stage_open_headless(extent size);
void stage_wait(session *session, double ms);
// Until it has what it computes, as a screenshot does.
void stage_await_view(session *session);
// The first text that is drawn and starts so, or NULL.
const draw_item *stage_find_text(const draw_list *list, const char *start);
// Fails if a text is small, clipped, in the way of an earlier one, or shortened when it may not be.
void stage_check_text(const draw_list *list, const draw_item *item, bool may_shorten);

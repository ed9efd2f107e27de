// What a session saves while it runs. The writing is done in the background, so no frame drops.
// With a NULL path, the file gets the first numbered name that is free.
#pragma once

#include "app/session/session.h"
#include "app/session/trace_file.h"

void saving_shot(session *session, const action *action);
trace_source saving_trace_source(const session *session);
// The trace and the statistics.
void saving_trace(session *session, const action *action);
void saving_cues(session *session, const char *path);

// Says where finished files went, or why they did not.
void saving_poll(session *session);
// The same, after waiting for them all.
void saving_finish(session *session);

// The figures of a session's page, for programs and for people.
#pragma once

#include "app/session/session.h"

// The caller owns the reference.
json_t *stats_json(session *session);
// That, with a final newline. The caller frees it.
char *stats_text(session *session);
void stats_summarise(session *session, FILE *out);

// Milliseconds, to the microsecond, with no fraction if there is none.
json_t *stats_ms(ll_time time);
json_t *stats_work(const ll_work *work, ll_time now);

// What the command line can ask of the steps. Errors are as in app/export/output.h.
#pragma once

#include "app/session/session.h"

// The time on the page's clock at which the script's steps meet a limit. LL_NEVER if they meet
// none, or if a cue is yet to open another page.
ll_time steps_find_limit(session *session);
// Says once on standard error what the steps lack, since a file has no place for it.
void steps_report(session *session);

char *steps_save_table(session *session, const char *path);
// A picture of every step, under a name with %d.
char *steps_save_shots(session *session, const char *pattern,
                       char *(*save_shot)(struct session *session, const char *pattern,
                                          unsigned number));

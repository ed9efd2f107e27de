// What the command line can ask of the steps. Errors are as in app/export/output.h.
#pragma once

#include "app/session/session.h"

char *steps_save_table(session *session, const char *path);
// A picture of every step, under a name with %d.
char *steps_save_shots(session *session, const char *pattern,
                       char *(*save_shot)(struct session *session, const char *pattern,
                                          unsigned number));

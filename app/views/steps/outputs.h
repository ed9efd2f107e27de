// What the command line can ask of the steps: the hooks of app/session/view.h.
#pragma once

#include "app/session/session.h"

ll_time steps_find_limit(void *self, session *session);
// Says once on standard error what the steps lack, since a file has no place for it.
void steps_report(void *self, session *session);
char *steps_save_table(void *self, session *session, const char *path);
bool steps_show_slide(void *self, session *session, size_t index, char **error);

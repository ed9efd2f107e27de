// The server view of the user's own program in real Node, and the actions that load it.
#pragma once

#include "app/session/session.h"

// Whether the view is the subject's: it listens, or has, or is to get a load.
bool real_server_is_shown(session *session);
void real_server_draw(session *session, painter *p, rect area);
void real_server_summarise(session *session, FILE *out);

// The same for two sessions, as the rows before and after. Either may be NULL. False
// unless the first has had a load.
bool real_server_draw_pair(session *before, session *after, painter *p, rect area);
bool real_server_summarise_pair(session *before, session *after, FILE *out);

typedef enum {
    LOAD_PATH,
    LOAD_PROBE,
    LOAD_METHOD,
    LOAD_HEADER,
    LOAD_BODY,
    LOAD_CLIENTS,
    LOAD_RATE,
    LOAD_STEP,
    LOAD_SWITCH,
} load_setting;

// Returns false if the subject is not real Node.
bool real_server_change(session *session, load_setting setting, const action *action);

// For action_row's `check`.
const char *load_check_path(const char *text);
const char *load_check_method(const char *text);
const char *load_check_header(const char *text);
const char *load_check_body(const char *text);

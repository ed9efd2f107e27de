// Runs a script that is in memory, as session_open_text() does, but with its own file and rules.
#pragma once

#include "app/session/session.h"

// It takes the script, or else the error that says why there is none.
void opening_open_source(session *session, script_source *script, script_rules rules, char *error);

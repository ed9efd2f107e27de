// The files that the command line asks for. Errors are as in app/export/output.h.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

// Before any work is done: every output, and every file that a cue names.
char *outputs_check(const options *options, const session_setup *setup);
// The picture as it is now, under that name, or with that number in a name with %d.
char *outputs_write_shot(session *session, const char *pattern, unsigned number);
// The view that the outputs are of: one that an option is named for, or else the one shown.
const view *outputs_view(const options *options, session *session);
// False for no path. False too, with a note, if the run has failed and there is a file to lose.
bool outputs_may_write(session *session, const char *path);
// At the end, all but the video. Reports each failure, and goes on with the rest.
void outputs_write(const options *options, session *session, bool shot_is_done);
// Reports an error, if it is one, and frees it.
void outputs_report(session *session, char *error);

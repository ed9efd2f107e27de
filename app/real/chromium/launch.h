// Finds a browser of Chromium's family, and starts it without a window.
#pragma once

#include "app/base/process.h"
#include "app/real/message_pipe.h"

// It speaks on the pipe. NULL, with `*error` for the caller to free, if there is none to start.
process *launch_browser(message_pipe *pipe, char **error);
// Why it has ended, or closed its pipe, in its own last words. The caller frees.
char *launch_explain_end(process *browser);

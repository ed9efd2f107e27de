// The window: the compositor's thread, which SDL needs to be the process's first.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

// Returns the exit status.
int window_run(const options *options, session_setup *setup);

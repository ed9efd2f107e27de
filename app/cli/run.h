// `looplab run`: drives a session to its end with no window, and writes its outputs.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

void run_headless(const options *options, session *session);

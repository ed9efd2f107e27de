// `looplab check`: whether the model prints what the real engine does.
#pragma once

#include "app/cli/options.h"
#include "app/session/session.h"

// Prints the verdict, and returns the exit status: 0 if they agree.
int check_against_real_engine(const options *options, const session_setup *setup);

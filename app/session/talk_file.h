// A talk's file: checking it before it is given, so that no stop fails on stage, and loading it
// again.
#pragma once

#include "app/session/session.h"

// Opens every script, trace and picture that the talk names. The error starts with
// FILE:LINE:COLUMN, and the caller frees it.
char *talk_check(const talk *talk, const session_setup *setup);

// With `--engine real`, a talk starts there unless it switches to it itself.
subject_engine talk_first_engine(const talk *talk, subject_engine given);

// For a build without scripts: removes the stops that need one. Returns how many that is.
size_t talk_drop_scripts(talk *talk);

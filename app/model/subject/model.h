// The model as a subject: the demo, or a script by the browser's or Node's rules.
#pragma once

#include "app/base/subject.h"

unsigned model_abilities(script_rules rules);
// The script must have been checked, and is copied; NULL is the demo. As a subject_opener.
subject *model_open(const script_source *script, const subject_setup *setup, char **error);
// Runs a script's first task aside. Returns the error that it ends in, for the caller to free, or
// NULL.
char *model_try(const script_source *script, const subject_setup *setup);

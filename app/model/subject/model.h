// The model as a subject: the demo, or a script by the browser's or Node's rules.
#pragma once

#include "app/base/subject.h"

unsigned model_abilities(script_rules rules);
// The script must have been checked, and is copied; NULL is the demo. As a subject_opener.
subject *model_open(const script_source *script, const subject_setup *setup, char **error);

// A script's first task, run aside on a thread of its own, to see whether it fails.
typedef struct model_trial model_trial;

// The script is copied, and need not have been checked. Unless it `runs`, that is all that is done.
model_trial *model_trial_start(const script_source *script, const subject_setup *setup, bool runs);
// Whether there is a verdict. It comes within a tenth of a second, once the script has compiled.
bool model_trial_wait(const model_trial *trial, ll_time patience);
// Once it is over: the error that the script ended in, or NULL.
const char *model_trial_error(const model_trial *trial);
const script_source *model_trial_script(const model_trial *trial);
script_rules model_trial_rules(const model_trial *trial);
// At any time, without waiting. The trial may be NULL.
void model_trial_destroy(model_trial *trial);

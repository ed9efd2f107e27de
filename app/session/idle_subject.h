// Stands in for a subject that has been set aside: time passes and actions are taken, to be logged,
// but nothing runs.
#pragma once

#include "app/base/subject.h"

// Its time goes on from `start`. The name may be NULL.
subject *idle_subject_open(const char *name, double hz, ll_time start);
bool subject_is_idle(const subject *subject);

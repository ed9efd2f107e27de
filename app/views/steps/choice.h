// The steps that a stop of a talk has chosen: `task`, `log`, `end`, numbers and ranges, with commas
// between them.
#pragma once

#include "app/model/steps/journal.h"

bool choice_is_valid(const char *choice);
// The nearest chosen step from `step` on, in that direction; SIZE_MAX if there is none. With an
// empty choice, every step is chosen.
size_t choice_find(const char *choice, const journal *journal, size_t step, bool forwards);

// The actions that are input to a page, for those who run a page of their own.
#pragma once

#include "app/base/input.h"
#include "app/session/cues/action.h"

// False if the action is none of them.
bool action_as_input(const action *action, extent viewport, page_input *input);

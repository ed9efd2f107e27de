// Where the loop is at a step.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/loop/state.h"

ring_state ring_at_step(const journal *journal, size_t step);

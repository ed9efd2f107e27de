// What a step is called, and one sentence on why it happens now. Both are read off the journal.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/widgets/frame.h"

// The same for every step in which an item from that lane runs.
hue lane_hue(unsigned lane);
headline narrate_step(const journal *journal, size_t step);
// Whether the next step shows what leaves a queue, which a class may first be asked to guess.
bool step_has_question(const journal *journal, size_t step);

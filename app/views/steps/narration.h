// What a step is called, and one sentence on why it happens now. Both are read off the journal.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/widgets/frame.h"

// The same for every step in which an item from that lane runs.
hue words_hue(unsigned lane);
headline words_for_step(const journal *journal, size_t step);
// Whether the next step shows what leaves a queue, which a class may first be asked to guess.
bool words_can_ask(const journal *journal, size_t step);

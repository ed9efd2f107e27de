// The lanes of a journal, gathered as they are shown: all that waits, all tasks, and so on.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/steps/scene.h"

enum { PLACE_MOST_LISTED = 32 };

typedef struct {
    size_t count;
    size_t listed;
    const journal_stay *stays[PLACE_MOST_LISTED];
} place_contents;

// PLACE_COUNT for a lane that is not shown.
steps_place place_of(unsigned lane);
// Whether it is one of the usual places, or anything is ever there.
bool place_is_shown(const journal *journal, steps_place place);
// Lists up to `room` items. Tasks are in the order in which the loop would take them.
place_contents place_list(const journal *journal, steps_place place, size_t step, size_t room);
// What stands beside an item's name: "timer, line 3". With `brief`, only the line and any delay.
label place_remark(const journal *journal, const journal_stay *stay, size_t step, bool brief);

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
// "line 3"; in any file but the script's own, "util.js:3".
label place_of_line(const journal *journal, uint32_t line);
// "square(5)". A function that goes by its text has no room for its arguments.
label place_call(const journal_frame *frame);

typedef struct {
    uint32_t numbers[PLACE_MOST_LISTED]; // the oldest first
    size_t listed, count;
} promise_list;

// The promises that matter to a step: those with a reaction that waits, is queued or runs, those
// with a name that are pending, and those that the running item has made or settled.
promise_list place_promises(const journal *journal, size_t step);
// "pending", "fulfilled: 3". With `brief`, the value alone.
label place_promise_state(const journal_promise *promise, size_t step, bool brief);

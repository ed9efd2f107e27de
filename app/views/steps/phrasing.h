// One step with its surroundings, for the files that put steps into words.
#pragma once

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"

typedef struct {
    const journal *journal;
    size_t index;
    const journal_step *step;
} subject;

#define SAY(hue, title, ...) ((headline){hue, label_of("%s", title), label_of(__VA_ARGS__)})

// How a sentence refers to a function: by its name, or as "the callback from line 3".
label words_name(const char *name, uint32_t line);
// The first item of a place, or NULL.
const journal_stay *words_first(const subject *s, steps_place place);
// How long the step lasts, and how many frames it has on the stack.
ll_time words_length(const subject *s);
uint32_t words_depth(const subject *s);

// Work that holds the stack for this long is worth a word.
#define NOTABLE (4 * LL_MS)

// What the step has put somewhere. Queues count before waiting does.
typedef struct {
    const journal_stay *stay;
    label name; // or how many, if there are several
    bool is_one;
} arrival;

arrival words_arrival(const subject *s);

// words_start.c: why this item, and not another, leaves its queue now.
headline words_for_start(const subject *s);

// words_host.c
headline words_for_arrival(const subject *s);
headline words_for_repeat(const subject *s, hue hue);
headline words_for_output(const subject *s, hue hue);
headline words_for_end(const subject *s);

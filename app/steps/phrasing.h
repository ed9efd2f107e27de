// One step with its surroundings, for the two files that put steps into words.
#pragma once

#include "app/steps/places.h"
#include "app/steps/words.h"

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
// words_start.c: why this item, and not another, leaves its queue now.
headline words_for_start(const subject *s);

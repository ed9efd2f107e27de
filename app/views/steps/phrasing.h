// One step with its surroundings, for the files that put steps into words.
#pragma once

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"

typedef struct {
    const journal *journal;
    size_t index;
    const journal_step *step;
} step_context;

#define SAY(hue, title, ...) ((headline){hue, label_of("%s", title), label_of(__VA_ARGS__)})

// How a sentence refers to a function: by its name, or as "the callback from line 3".
label describe_function(const step_context *s, const char *name, uint32_t line);
// The first item of a place, or NULL.
const journal_stay *first_in_place(const step_context *s, steps_place place);
// How long the step lasts, and how many frames it has on the stack.
ll_time step_duration(const step_context *s);
uint32_t stack_depth(const step_context *s);

// Work that holds the stack for this long is worth a word.
#define NOTABLE (4 * LL_MS)

// What the step has put somewhere. Queues count before waiting does.
typedef struct {
    const journal_stay *stay;
    label name; // or how many, if there are several
    bool is_one;
} arrival;

arrival step_arrival(const step_context *s);

// narration_start.c: why this item, and not another, leaves its queue now.
headline narrate_start(const step_context *s);

// narration_host.c
headline narrate_arrival(const step_context *s);
headline narrate_repeat(const step_context *s, hue hue);
headline narrate_output(const step_context *s, hue hue);
headline narrate_end(const step_context *s);

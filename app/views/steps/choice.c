#include "app/views/steps/choice.h"

#include "app/base/text.h"
#include "app/session/cues/action.h"

// With no journal, it only reads the choice. `*rest` is what could not be read.
static bool is_chosen(const char *text, const journal *journal, size_t step, const char **rest) {
    const journal_step *at = journal ? &journal->steps[step] : NULL;
    bool chosen = !*text;
    for (number_range range; *text;) {
        if (take_word(&text, "task", ", ")) {
            chosen |= at && at->kind == STEP_START;
        } else if (take_word(&text, "log", ", ")) {
            chosen |= at && step > 0 && at->logged > at[-1].logged;
        } else if (take_word(&text, "end", ", ")) {
            chosen |= at && step + 1 == journal->step_count;
        } else if (number_range_next(&text, &range)) {
            chosen |= step + 1 >= range.first && step + 1 <= range.last;
        } else {
            break;
        }
    }
    *rest = text;
    return chosen;
}

bool choice_is_valid(const char *choice) {
    const char *rest = NULL;
    is_chosen(choice, NULL, 0, &rest);
    return !*rest;
}

size_t choice_find(const char *choice, const journal *journal, size_t step, bool forwards) {
    const char *rest = NULL;
    for (; step < journal->step_count; step = forwards ? step + 1 : step - 1) {
        if (is_chosen(choice, journal, step, &rest)) {
            return step;
        }
    }
    return SIZE_MAX;
}

// Questions whose choices, answer and explanation all come from a journal.
#pragma once

#include "app/model/steps/journal.h"
#include "render/views/steps/quiz.h"

// `answer` is what has been chosen, from 0: NOT_ANSWERED, or past the last to reveal it unchosen.
#define NOT_ANSWERED SIZE_MAX

// False if the script does not print two different lines.
bool question_on_output(const journal *journal, size_t answer, quiz *quiz);
// What runs after that step? False unless an item starts then, and another is waiting.
bool question_on_next(const journal *journal, size_t step, size_t answer, quiz *quiz);

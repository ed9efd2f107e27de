// Lists of names written as one string, with ASCII white space between them.
#pragma once

#include <stdbool.h>

enum { WORD_BYTES = 64 };

bool word_list_has(const char *list, const char *word);
// Copies the first word and moves `*list` past it. False at the end. A longer word is cut short.
bool word_list_next(const char **list, char word[WORD_BYTES]);

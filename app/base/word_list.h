// Lists of names written as one string, with ASCII white space between them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WORD_BYTES = 64 };

bool word_list_has(const char *list, const char *word);
// The first row that has the word, or `count`, of a constant table whose rows start with a list.
// Short words are remembered, so that asking again takes no search.
size_t word_list_find_row(const void *rows, size_t count, size_t row_size, const char *word);
// Copies the first word and moves `*list` past it. False at the end. A longer word is cut short.
bool word_list_next(const char **list, char word[WORD_BYTES]);

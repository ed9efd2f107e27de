// Reading plain C strings.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Of a JavaScript name in ASCII.
static inline bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

// If the text starts with the whole word, in any case, moves past it and the separators after it.
bool take_word(const char **text, const char *word, const char *separators);
// What follows the last `part` of the text, or NULL.
const char *after_last(const char *text, const char *part);
// How many bytes at its start are well-formed UTF-8.
size_t utf8_valid_length(const char *text);
// Undoes percent-encoding, in a copy for the caller to free. `length` may be NULL.
char *url_decode(const char *text, size_t *length);

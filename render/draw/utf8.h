// Walking and cutting text that may not be valid UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Takes the next character off `*text`, in a form that is fit for a font or for XML: tabs and line
// ends become spaces, and other controls and bad bytes become U+FFFD.
uint32_t utf8_next_printable(const char **text, const char *end);

// The start of the character that holds byte `index`.
size_t utf8_character_start(const char *text, size_t index);

// The length of what a reader takes for the first character: a letter with its marks, or an emoji
// sequence.
size_t utf8_grapheme_length(const char *text, size_t length);

// Whether the first letter is of a script that is written from right to left.
bool utf8_is_right_to_left(const char *text, size_t length);

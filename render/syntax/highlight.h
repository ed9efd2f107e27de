// What each byte of a script or an HTML page is, for colouring it. The text need not compile.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SYNTAX_PLAIN,
    SYNTAX_KEYWORD,
    SYNTAX_CALL,
    SYNTAX_STRING,
    SYNTAX_NUMBER,
    SYNTAX_COMMENT,
} syntax_kind;

// Whether it starts with a tag, as no script can.
bool syntax_is_html(const char *text);

// A syntax_kind for each byte, which the caller frees. So that a bundle of megabytes opens at once,
// all is plain after the first half megabyte.
uint8_t *syntax_highlight(const char *text);

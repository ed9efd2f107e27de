// JavaScript's tokens, for the parser and for colouring. It finds no errors. Operators come a
// character at a time, but for the few that decide where an expression ends.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Two kinds of space that nobody types stand around all that looplab puts into a source.
#define INSERTION_OPENS "\u2000"
#define INSERTION_CLOSES "\u2001"

typedef enum {
    LEX_END,
    LEX_WORD, // a name or a keyword
    LEX_SIGN,
    LEX_STRING,
    LEX_LITERAL,       // a number or a regular expression
    LEX_TEMPLATE,      // a template, or its last part
    LEX_TEMPLATE_OPEN, // a part that ends in "${"
} lex_kind;

// Stands on one token. A copy can look ahead.
typedef struct {
    const char *text;
    lex_kind kind;
    uint32_t start, end;
    uint32_t line;
    bool after_newline;
    uint32_t previous_end;
    uint32_t end_line;
} lexer;

lexer lex_begin(const char *text);
void lex_next(lexer *lex);
// Only the parser knows that a "/" starts a regular expression, or that a "}" goes on with a
// template. These read the present token again as such.
void lex_as_regexp(lexer *lex);
void lex_as_template(lexer *lex);

bool lex_is(const lexer *lex, const char *token);
bool lex_is_same(const lexer *a, const lexer *b);
// `tokens` has a space before and after each.
bool lex_is_any(const lexer *lex, const char *tokens);

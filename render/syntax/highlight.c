#include "render/syntax/highlight.h"

#include <string.h>

#include "loop/memory.h"
#include "render/syntax/lexer.h"

enum { MOST_BYTES = 1 << 19 };

// After one of these a slash starts a regular expression.
static const char OPERATORS[] =
    " await case delete do else in instanceof new of return throw typeof void yield ";
static const char OTHER_KEYWORDS[] =
    " async break catch class const continue default export extends false finally for from "
    "function if import let null static super switch this true try undefined var while ";

static bool expects_operand(const lexer *before) {
    if (before->kind == LEX_SIGN) {
        return !lex_is_any(before, " ) ] ++ -- ");
    }
    return before->kind == LEX_END || before->kind == LEX_TEMPLATE_OPEN ||
           lex_is_any(before, OPERATORS);
}

static syntax_kind kind_of(const lexer *lex, const lexer *before) {
    switch (lex->kind) {
    case LEX_SIGN:
        return SYNTAX_PLAIN;
    case LEX_LITERAL:
        return lex->text[lex->start] == '/' ? SYNTAX_STRING : SYNTAX_NUMBER;
    case LEX_WORD:
        if (!lex_is_any(before, " . ?. ") &&
            (lex_is_any(lex, OPERATORS) || lex_is_any(lex, OTHER_KEYWORDS))) {
            return SYNTAX_KEYWORD;
        }
        return lex->text[lex->end] == '(' ? SYNTAX_CALL : SYNTAX_PLAIN;
    default:
        return SYNTAX_STRING;
    }
}

uint8_t *syntax_highlight(const char *text) {
    uint8_t *kinds = ll_alloc(strlen(text) + 1, 1);
    uint64_t open_braces = 0; // a stack of bits, in which a template's "${" is 1
    lexer before = {.text = text};
    for (lexer lex = lex_begin(text); before.end < MOST_BYTES; lex_next(&lex)) {
        size_t comment = before.end + strspn(text + before.end, " \t\n");
        memset(kinds + comment, SYNTAX_COMMENT, lex.start - comment);
        if (lex.kind == LEX_END) {
            break;
        }
        if (lex_is(&lex, "/") && expects_operand(&before)) {
            lex_as_regexp(&lex);
        } else if (lex_is(&lex, "}")) {
            if (open_braces & 1) {
                lex_as_template(&lex);
            }
            open_braces >>= 1;
        }
        if (lex_is(&lex, "{") || lex.kind == LEX_TEMPLATE_OPEN) {
            open_braces = open_braces << 1 | (lex.kind == LEX_TEMPLATE_OPEN);
        }
        memset(kinds + lex.start, (int)kind_of(&lex, &before), lex.end - lex.start);
        before = lex;
    }
    return kinds;
}

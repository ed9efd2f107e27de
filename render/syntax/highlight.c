#include "render/syntax/highlight.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
        return !lex_is_any(before, " ) ] ++ -- < "); // "</" closes a tag in JSX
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

static void highlight_script(const char *text, uint8_t *kinds) {
    uint64_t open_braces = 0; // a stack of bits, in which a template's "${" is 1
    lexer before = {.text = text};
    for (lexer lex = lex_begin(text); before.end < MOST_BYTES; lex_next(&lex)) {
        size_t comment = before.end + strspn(text + before.end, " \t\n");
        memset(kinds + comment, SYNTAX_COMMENT, lex.start - comment);
        if (lex.kind == LEX_END) {
            break;
        }
        if (lex_is(&lex, "/") && text[lex.end] != '>' && expects_operand(&before)) {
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
}

// Returns its length.
static size_t highlight_tag(const char *tag, uint8_t *kinds) {
    size_t at = 1 + strcspn(tag + 1, " \t\n>");
    memset(kinds, SYNTAX_KEYWORD, at);
    while (tag[at] && tag[at] != '>') {
        const char *quote_end =
            tag[at] == '"' || tag[at] == '\'' ? strchr(tag + at + 1, tag[at]) : NULL;
        size_t length = quote_end ? (size_t)(quote_end + 1 - (tag + at)) : 1;
        memset(kinds + at, quote_end ? SYNTAX_STRING : SYNTAX_CALL, length);
        at += length;
    }
    if (tag[at]) {
        kinds[at++] = SYNTAX_KEYWORD;
    }
    return at;
}

static size_t length_until(const char *text, const char *end) {
    const char *at = text;
    while (*at && strncasecmp(at, end, strlen(end)) != 0) {
        at++;
    }
    return (size_t)(at - text);
}

static void highlight_html(const char *text, uint8_t *kinds) {
    for (size_t at = strcspn(text, "<"); text[at] && at < MOST_BYTES;
         at += strcspn(text + at, "<")) {
        bool is_script = strncasecmp(text + at, "<script", strlen("<script")) == 0;
        if (strncmp(text + at, "<!--", strlen("<!--")) == 0) {
            size_t length = length_until(text + at, "-->");
            length += text[at + length] ? strlen("-->") : 0;
            memset(kinds + at, SYNTAX_COMMENT, length);
            at += length;
        } else if (isalpha((unsigned char)text[at + 1]) || text[at + 1] == '/' ||
                   text[at + 1] == '!') {
            at += highlight_tag(text + at, kinds + at);
        } else {
            at++;
        }
        if (is_script) {
            char *script = ll_strndup(text + at, length_until(text + at, "</script"));
            highlight_script(script, kinds + at);
            at += strlen(script);
            free(script);
        }
    }
}

bool syntax_is_html(const char *text) {
    return text[strspn(text, " \t\n")] == '<';
}

uint8_t *syntax_highlight(const char *text) {
    uint8_t *kinds = ll_alloc(strlen(text) + 1, 1);
    if (syntax_is_html(text)) {
        highlight_html(text, kinds);
    } else {
        highlight_script(text, kinds);
    }
    return kinds;
}

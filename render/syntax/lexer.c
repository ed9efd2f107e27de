#include "render/syntax/lexer.h"

#include <ctype.h>
#include <string.h>

#include "loop/memory.h"

static bool starts(const char *at, const char *prefix) {
    return *at == *prefix && strncmp(at, prefix, strlen(prefix)) == 0;
}

// Other blanks beyond ASCII are rare enough to pass for letters.
static uint32_t blank_length(const char *at) {
    if (starts(at, "\u00a0")) {
        return 2;
    }
    if (starts(at, "\ufeff") || starts(at, INSERTION_OPENS) || starts(at, INSERTION_CLOSES)) {
        return 3;
    }
    return isspace((unsigned char)*at) != 0;
}

static uint32_t comment_length(const char *at, bool is_first) {
    if (starts(at, "//") || (is_first && starts(at, "#!"))) {
        return (uint32_t)strcspn(at, "\n");
    }
    if (!starts(at, "/*")) {
        return 0;
    }
    const char *end = strstr(at + 2, "*/");
    return (uint32_t)(end ? (size_t)(end + 2 - at) : strlen(at));
}

static uint32_t count_lines(const char *text, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (; from < to; from++) {
        count += text[from] == '\n';
    }
    return count;
}

static bool in_word(const char *at) {
    return isalnum((unsigned char)*at) || (*at && strchr("_$\\", *at)) ||
           (*at & 0x80 && !blank_length(at));
}

static void end_token(lexer *lex, lex_kind kind, const char *end) {
    lex->kind = kind;
    lex->end = (uint32_t)(end - lex->text);
    lex->end_line = lex->line + count_lines(lex->text, lex->start, lex->end);
}

static const char *past_character(const char *at) {
    if (*at == '\\') {
        at++;
    }
    return *at ? at + 1 : at;
}

static void read_string(lexer *lex, const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') {
        at = past_character(at);
    }
    end_token(lex, LEX_STRING, past_character(at));
}

// The sign of an exponent is left to be an operator, which reads the same.
static void read_word(lexer *lex, const char *at) {
    bool is_number = isdigit((unsigned char)*at) || *at == '.';
    at += *at == '#';
    for (bool has_point = false; in_word(at) || (is_number && !has_point && *at == '.'); at++) {
        has_point |= *at == '.';
    }
    end_token(lex, is_number ? LEX_LITERAL : LEX_WORD, at);
}

static void read_sign(lexer *lex, const char *at) {
    static const char *const long_signs[] = {"...", "=>", "++", "--", "??", "?."};
    size_t length = 1;
    for (size_t i = 0; i < LL_COUNT(long_signs); i++) {
        if (starts(at, long_signs[i])) {
            length = strlen(long_signs[i]);
        }
    }
    bool before_fraction = starts(at, "?.") && isdigit((unsigned char)at[2]);
    end_token(lex, LEX_SIGN, at + (before_fraction ? 1 : length));
}

void lex_next(lexer *lex) {
    uint32_t start = lex->end;
    for (uint32_t skipped = 1; skipped; start += skipped) {
        skipped = blank_length(lex->text + start) + comment_length(lex->text + start, start == 0);
    }
    lex->line = lex->end_line + count_lines(lex->text, lex->end, start);
    lex->after_newline = lex->line > lex->end_line;
    lex->previous_end = lex->end;
    lex->start = start;
    const char *at = lex->text + start;
    if (!*at) {
        end_token(lex, LEX_END, at);
    } else if (*at == '"' || *at == '\'') {
        read_string(lex, at);
    } else if (*at == '`') {
        lex_as_template(lex);
    } else if (in_word(at) || *at == '#' || (*at == '.' && isdigit((unsigned char)at[1]))) {
        read_word(lex, at);
    } else {
        read_sign(lex, at);
    }
}

lexer lex_begin(const char *text) {
    lexer lex = {.text = text, .end_line = 1};
    lex_next(&lex);
    return lex;
}

void lex_as_regexp(lexer *lex) {
    const char *at = lex->text + lex->start + 1;
    for (bool in_class = false; *at && *at != '\n' && (in_class || *at != '/');
         at = past_character(at)) {
        in_class = *at == '[' || (in_class && *at != ']');
    }
    at = past_character(at);
    while (in_word(at)) {
        at++;
    }
    end_token(lex, LEX_LITERAL, at);
}

void lex_as_template(lexer *lex) {
    const char *at = lex->text + lex->start + 1;
    while (*at && *at != '`' && !starts(at, "${")) {
        at = past_character(at);
    }
    bool open = *at == '$';
    end_token(lex, open ? LEX_TEMPLATE_OPEN : LEX_TEMPLATE, open ? at + 2 : past_character(at));
}

bool lex_is(const lexer *lex, const char *token) {
    size_t length = lex->end - lex->start;
    return lex->text[lex->start] == *token && strlen(token) == length &&
           memcmp(lex->text + lex->start, token, length) == 0;
}

bool lex_is_same(const lexer *a, const lexer *b) {
    size_t length = a->end - a->start;
    return b->end - b->start == length &&
           memcmp(a->text + a->start, b->text + b->start, length) == 0;
}

bool lex_is_any(const lexer *lex, const char *tokens) {
    size_t length = lex->end - lex->start;
    bool is_plain = lex->kind == LEX_WORD || lex->kind == LEX_SIGN;
    const char *token = lex->text + lex->start;
    for (const char *at = tokens; is_plain && (at = strchr(at + 1, *token));) {
        if (at[-1] == ' ' && strncmp(at, token, length) == 0 && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

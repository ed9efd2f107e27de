// V8 runs a tight loop ten or twenty times as fast, and that is what is charged. So a virtual
// second of `while (true) {}` would take as many real ones. A loop that nothing in its text can end
// gets a mark, which takes no step, and the engine then charges it more:
//
//   while (!done) { $loops[256] = 1; count++; }
#include <stdlib.h>
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/rewrite/probes.h"
#include "loop/memory.h"
#include "render/syntax/lexer.h"

enum { MOST_VARIABLES = 8, LONGEST_LOOP = 4096 };

typedef struct {
    lexer names[MOST_VARIABLES];
    size_t count;
} variables;

// Whether the token is followed by an assignment, an increment, or the rest of a `for...of`.
static bool is_written(lexer lex) {
    lex_next(&lex);
    const char *next = lex.text + lex.start;
    size_t before = strspn(next, "+-*/%&|^?<>");
    if (next[before] != '=') {
        return lex_is_any(&lex, " ++ -- of in ");
    }
    return next[before + 1] != '=' && !(before == 1 && strchr("<>", *next));
}

// Reads up to the condition's end. False unless it only compares variables, members and literals.
static bool read_condition(lexer *lex, variables *read) {
    for (; !lex_is_any(lex, " ) ; "); lex_next(lex)) {
        bool is_variable = lex->kind == LEX_WORD && !lex_is(lex, "true");
        bool is_plain =
            lex->kind == LEX_WORD || lex->kind == LEX_LITERAL || lex_is_any(lex, " < > = ! & | . ");
        if (!is_plain || lex_is_any(lex, " await yield ") ||
            (is_variable && (is_written(*lex) || read->count == MOST_VARIABLES))) {
            return false;
        }
        if (is_variable) {
            read->names[read->count++] = *lex;
        }
    }
    return true;
}

static bool is_among(const lexer *lex, const variables *variables) {
    for (const lexer *name = variables->names; name < variables->names + variables->count; name++) {
        if (lex_is_same(name, lex)) {
            return true;
        }
    }
    return false;
}

// A call could change any variable, and so could a write to a pattern or a computed member.
static bool may_change(const lexer *lex, bool follows_value, const variables *tested) {
    bool calls = follows_value && (lex_is(lex, "(") || lex->kind == LEX_TEMPLATE);
    if (calls || lex_is_any(lex, " new delete ")) {
        return true;
    }
    if (lex_is_any(lex, " ++ -- ")) {
        return !follows_value || lex->after_newline;
    }
    return (is_among(lex, tested) || lex_is_any(lex, " ) ] } ")) && is_written(*lex);
}

// From the condition to the end of the body. Only the parser can tell where a regular expression or
// a template ends.
static bool is_endless(const char *loop) {
    lexer lex = lex_begin(loop);
    variables tested = {0};
    if (!read_condition(&lex, &tested)) {
        return false;
    }
    for (bool follows_value = false; lex.kind != LEX_END; lex_next(&lex)) {
        if (lex_is_any(&lex, " break continue return throw await yield / ") ||
            lex.kind == LEX_TEMPLATE_OPEN ||
            (tested.count > 0 && may_change(&lex, follows_value, &tested))) {
            return false;
        }
        follows_value = lex_is_any(&lex, " ) ] ?. ") ||
                        (lex.kind == LEX_WORD && !lex_is_any(&lex, " if else for while do "));
    }
    return true;
}

void endless_loop_mark(rewriter *rewriter, const char *condition, const char *body,
                       const char *end) {
    char *loop = ll_strndup(condition, (size_t)(end - condition));
    probes_remove(loop);
    if (strlen(loop) <= LONGEST_LOOP && is_endless(loop)) {
        rewriter_insert(rewriter, body, ll_format("{" LOOP_SLOTS "[%d]=1;", ENDLESS_LOOP_SLOT));
        rewriter_insert(rewriter, end, ll_strdup("}"));
    }
    free(loop);
}

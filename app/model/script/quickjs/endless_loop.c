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

enum { MOST_VARIABLES = 4, LONGEST_LOOP = 4096 };

typedef struct {
    lexer names[MOST_VARIABLES];
    size_t count;
} variables;

// Reads up to the condition's end. False unless it only compares variables and literals.
static bool read_condition(lexer *lex, variables *read) {
    for (; !lex_is_any(lex, " ) ; "); lex_next(lex)) {
        bool is_variable = lex->kind == LEX_WORD && !lex_is(lex, "true");
        bool assigns = lex_is(lex, "=") && !strchr("<>=!", lex->text[lex->start - 1]) &&
                       lex->text[lex->end] != '=';
        bool is_plain =
            lex->kind == LEX_WORD || lex->kind == LEX_LITERAL || lex_is_any(lex, " < > = ! & | ");
        if (!is_plain || assigns || lex_is_any(lex, " await yield ") ||
            (is_variable && read->count == MOST_VARIABLES)) {
            return false;
        }
        if (is_variable) {
            read->names[read->count++] = *lex;
        }
    }
    return true;
}

static bool is_among(const lexer *lex, const variables *variables) {
    size_t length = lex->end - lex->start;
    for (const lexer *name = variables->names; name < variables->names + variables->count; name++) {
        if (name->end - name->start == length &&
            memcmp(name->text + name->start, lex->text + lex->start, length) == 0) {
            return true;
        }
    }
    return false;
}

// From the condition to the end of the body. A call could change a variable, and only the parser
// can tell where a regular expression or a template ends.
static bool is_endless(const char *loop) {
    lexer lex = lex_begin(loop);
    variables tested = {0};
    if (!read_condition(&lex, &tested)) {
        return false;
    }
    for (bool may_be_callee = false; lex.kind != LEX_END; lex_next(&lex)) {
        bool calls = (may_be_callee && lex_is(&lex, "(")) || lex_is(&lex, "new");
        if (lex_is_any(&lex, " break continue return throw await yield / ") ||
            lex.kind == LEX_TEMPLATE_OPEN || is_among(&lex, &tested) ||
            (calls && tested.count > 0)) {
            return false;
        }
        may_be_callee = !lex_is_any(&lex, " if for while = + - * ( ");
    }
    return true;
}

void endless_loop_mark(rewriter *rewriter, const char *condition, const char *body,
                       const char *end) {
    char *loop = ll_format(" %.*s", (int)(end - condition), condition);
    probes_remove(loop);
    if (strlen(loop) <= LONGEST_LOOP && is_endless(loop)) {
        rewriter_insert(rewriter, body, ll_format("{" LOOP_SLOTS "[%d]=1;", ENDLESS_LOOP_SLOT));
        rewriter_insert(rewriter, end, ll_strdup("}"));
    }
    free(loop);
}

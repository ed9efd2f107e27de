// Counting to a billion is how most tutorials block, and V8 does it in a second. A loop whose
// condition compares a variable with a bound that may be large gets an addition before it:
//
//   for (let i = 0; i & 1022 || $count(7, i, 1e9, 1), i < 1e9; i++) total++;
//   for (let i = 0; i = $skip(7, i, 1e9), i < 1e9; i++) {}
//
// The first reports its progress. The second is empty, so its rounds are charged and not run.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/rewrite/probes.h"
#include "render/syntax/lexer.h"

#define COUNT "$looplab_count"
#define SKIP "$looplab_skip"

// A loop this long may be one of two that are nested.
#define LONG_BOUND 1e4
// A round number this large, anywhere in a text, may become the bound of any of its loops.
#define LARGE 1e8
enum { LARGEST_LESSON = 200 << 10 };
// The mask lets two neighbouring values through in each period, so that any stride meets one.
enum { PERIOD = 1024, MASK = PERIOD - 2 };
enum { ROUNDS_SKIPPED_AT_ONCE = 1 << 20 };

// ---- Finding them

// The value of a decimal literal; NAN for a BigInt or anything else.
static double literal_value(const char *text) {
    char digits[40];
    size_t length = 0;
    for (; (isalnum((uint8_t)*text) || *text == '_' || *text == '.') && length + 1 < sizeof digits;
         text++) {
        digits[length] = *text;
        length += *text != '_';
    }
    digits[length] = '\0';
    char *end = NULL;
    double value = strtod(digits, &end);
    return isdigit((uint8_t)*digits) && !*end ? value : NAN;
}

loop_signs counted_loop_signs(const char *text) {
    if (strlen(text) > LARGEST_LESSON || (!strstr(text, "for") && !strstr(text, "while"))) {
        return NO_LONG_LOOP;
    }
    loop_signs signs = NO_LONG_LOOP;
    bool follows_less = false;
    for (const char *at = text; *at; at++) {
        if (isdigit((uint8_t)*at) && (at == text || !isalnum((uint8_t)at[-1]))) {
            double value = literal_value(at);
            const char *next = at + strspn(at, "0123456789 ");
            if ((value >= LARGE && fmod(value, LARGE / 10) == 0) ||
                (value == 10 && starts_with(next, "**"))) {
                return LARGE_NUMBER;
            }
            if (follows_less && value >= LONG_BOUND) {
                signs = LONG_LITERAL_BOUND;
            }
        }
        follows_less = *at == '<' || (follows_less && (*at == '=' || *at == ' '));
    }
    return signs;
}

typedef struct {
    const char *start;
    int length;
} span;

static span token_of(const lexer *lex) {
    return (span){lex->text + lex->start, (int)(lex->end - lex->start)};
}

static bool accept(lexer *lex, const char *token) {
    bool found = lex_is(lex, token);
    if (found) {
        lex_next(lex);
    }
    return found;
}

static bool accept_name(lexer *lex, span name) {
    span token = token_of(lex);
    bool found =
        token.length == name.length && !memcmp(token.start, name.start, (size_t)name.length);
    if (found) {
        lex_next(lex);
    }
    return found;
}

static bool is_variable(const lexer *lex) {
    return lex->kind == LEX_WORD && !lex_is_any(lex, " await yield ");
}

static bool is_number(const lexer *lex) {
    return lex->kind == LEX_LITERAL && !isnan(literal_value(lex->text + lex->start));
}

// Passes over the first part of a `for`, if it is simple. Gives the variable that it starts with,
// if that is set to a number.
static span pass_declaration(lexer *lex) {
    lexer ahead = *lex;
    span counter = {"", 0};
    if (accept(&ahead, "let") || accept(&ahead, "var")) {
        span name = token_of(&ahead);
        lex_next(&ahead);
        if (accept(&ahead, "=") && is_number(&ahead)) {
            lex_next(&ahead);
            counter = lex_is_any(&ahead, " ; , ") ? name : counter;
        }
    }
    while (ahead.kind == LEX_WORD || is_number(&ahead) || lex_is_any(&ahead, " = , - * ")) {
        lex_next(&ahead);
    }
    if (accept(&ahead, ";")) {
        *lex = ahead;
    }
    return counter;
}

// Numbers, variables and their products, on one line, up to the end of the condition.
static bool read_bound(lexer *lex, span *bound) {
    bound->start = token_of(lex).start;
    while (is_number(lex) || is_variable(lex)) {
        lex_next(lex);
        bound->length = (int)(lex->text + lex->previous_end - bound->start);
        if (!accept(lex, "*")) {
            return lex_is_any(lex, " ; ) ") && !memchr(bound->start, '\n', (size_t)bound->length);
        }
        accept(lex, "*");
    }
    return false;
}

// From the end of the condition: whether the loop adds one to its counter, and does nothing else.
static bool only_counts(lexer lex, span counter) {
    bool counts = accept(&lex, ";") &&
                  (accept(&lex, "++") ? accept_name(&lex, counter)
                                      : accept_name(&lex, counter) && accept(&lex, "++"));
    if (!counts || !lex_is(&lex, ")")) {
        return false;
    }
    char body[400];
    snprintf(body, sizeof body, "%s", lex.text + lex.end);
    probes_remove(body);
    lex = lex_begin(body);
    return lex_is(&lex, ";") || (accept(&lex, "{") && lex_is(&lex, "}"));
}

const char *counted_loop_rewrite(const char *head, loop_signs signs, strbuf *addition) {
    static _Thread_local uint32_t loops;
    lexer lex = lex_begin(head);
    if (signs == NO_LONG_LOOP || !accept(&lex, "(")) {
        return NULL;
    }
    span declared = pass_declaration(&lex);
    span counter = token_of(&lex);
    if (!is_variable(&lex)) {
        return NULL;
    }
    bool holds_number = accept_name(&lex, declared);
    if (!holds_number) {
        lex_next(&lex);
    }
    bool rises = accept(&lex, "<");
    if (!rises && !accept(&lex, ">")) {
        return NULL;
    }
    accept(&lex, "=");
    span bound = {0};
    if (!read_bound(&lex, &bound) ||
        (signs != LARGE_NUMBER && !(literal_value(bound.start) >= LONG_BOUND))) {
        return NULL;
    }
    const char *name = counter.start;
    int length = counter.length;
    if (holds_number && rises && only_counts(lex, counter)) {
        strbuf_printf(addition, "%.*s=" SKIP, length, name);
    } else if (holds_number) {
        strbuf_printf(addition, "%.*s&%d||" COUNT, length, name, MASK);
    } else { // the mask would throw on a BigInt
        strbuf_printf(addition, "typeof %.*s!='number'||%.*s&%d||" COUNT, length, name, length,
                      name, MASK);
    }
    int added_steps = holds_number ? 1 : 2;
    strbuf_printf(addition, "(%u,%.*s,%.*s,%d),", ++loops, length, name, bound.length, bound.start,
                  added_steps);
    return counter.start;
}

// ---- Running them

enum { LOOP, COUNTER, BOUND, ADDED_STEPS };

// NAN for what is no number, since converting that could run script.
static double number_at(scope *s, int index) {
    double number = NAN;
    if (JS_IsNumber(scope_argument(s, index))) {
        JS_ToFloat64(s->js, &number, scope_argument(s, index));
    }
    return number;
}

static double report(scope *s) {
    return engine_note_progress(s->engine, (uint32_t)JS_VALUE_GET_INT(scope_argument(s, LOOP)),
                                number_at(s, COUNTER), number_at(s, BOUND));
}

static JSValueConst count_rounds(scope *s) {
    // Both neighbours have come, so a whole period goes by ones.
    if (report(s) == 1) {
        engine_refund_steps(s->engine, number_at(s, ADDED_STEPS) == 2 ? 2 * PERIOD : PERIOD);
    }
    return JS_UNDEFINED;
}

static JSValueConst skip_rounds(scope *s) {
    double counter = number_at(s, COUNTER);
    double left = floor(number_at(s, BOUND) - counter) - 1;
    if (!isfinite(left) || left < LONG_BOUND || counter != floor(counter)) {
        return scope_argument(s, COUNTER);
    }
    report(s);
    double rounds = fmin(left, ROUNDS_SKIPPED_AT_ONCE);
    engine_spend(s->engine, COST_EMPTY_ROUND, (uint64_t)rounds);
    if (engine_is_stopping(s->engine)) {
        return scope_hold(s, engine_throw_stop(s->engine));
    }
    return number_value(counter + rounds);
}

bool counted_loop_install(scope *s) {
    return engine_define_lexical(s->engine, COUNT, define_closure(s, count_rounds, 0, NO_ARGS)) &&
           engine_define_lexical(s->engine, SKIP, define_closure(s, skip_rounds, 0, NO_ARGS));
}

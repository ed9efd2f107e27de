// Counting to a billion is how most tutorials block, and V8 does it in a second. So the condition
// of a loop gets additions:
//
//   for (let i = 0; ($loops[14] = i) < ($loops[15] = rows.length); i++) total++;
//   for (const row of ($loops[16] = 0, $lengths[17] = rows)) { $loops[16]++; total++; }
//   for (let i = 0; i = $skip(i, 1e9), i < 1e9; i++) {}
//
// The first two let the engine see the progress. They take no step, so they are left out where no
// limit could be met. The last loop is empty, so its rounds are charged and not run.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/rewrite/probes.h"
#include "loop/memory.h"
#include "render/syntax/lexer.h"

#define LENGTHS "$looplab_lengths"
#define SKIP "$looplab_skip"

// Work that is split into tasks, or that ends in a `break`, has its bound in an `if`. Those are
// followed in a text that has a number this large.
#define LARGE 1e6
enum { FEWEST_SKIPPED = 10000, ROUNDS_SKIPPED_AT_ONCE = 1 << 20 };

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

bool counted_loop_has_large_number(const char *text) {
    for (const char *at = text; *at; at++) {
        bool starts_number = isdigit((uint8_t)*at) && (at == text || !isalnum((uint8_t)at[-1]));
        if (starts_number && literal_value(at) >= LARGE) {
            return true;
        }
    }
    return strstr(text, "10 **") || strstr(text, "10**");
}

static bool accept(lexer *lex, const char *token) {
    bool found = lex_is(lex, token);
    if (found) {
        lex_next(lex);
    }
    return found;
}

static bool is_number(const lexer *lex) {
    return lex->kind == LEX_LITERAL && !isnan(literal_value(lex->text + lex->start));
}

// ---- Empty loops

static bool accept_name(lexer *lex, const lexer *name) {
    bool found = lex_is_same(lex, name);
    if (found) {
        lex_next(lex);
    }
    return found;
}

// Numbers, variables and their products, on one line, up to the end of the condition.
static bool pass_plain_bound(lexer *lex) {
    uint32_t line = lex->line;
    while (is_number(lex) || (lex->kind == LEX_WORD && !lex_is_any(lex, " await yield "))) {
        lex_next(lex);
        if (!accept(lex, "*")) {
            return lex_is(lex, ";") && lex->line == line;
        }
        accept(lex, "*");
    }
    return false;
}

// From the end of the condition: whether the loop adds one to its counter, and does nothing else.
static bool only_counts(lexer lex, const lexer *counter) {
    bool counts = accept(&lex, ";") &&
                  (accept(&lex, "++") ? accept_name(&lex, counter)
                                      : accept_name(&lex, counter) && accept(&lex, "++"));
    if (!counts || !lex_is(&lex, ")")) {
        return false;
    }
    char body[400];
    snprintf(body, sizeof body, "%.*s", (int)sizeof body - 1, lex.text + lex.end);
    probes_remove(body);
    lex = lex_begin(body);
    return lex_is(&lex, ";") || (accept(&lex, "{") && lex_is(&lex, "}"));
}

void counted_loop_skip_if_empty(rewriter *rewriter, const char *head) {
    lexer lex = lex_begin(head);
    if (!accept(&lex, "(") || !(accept(&lex, "let") || accept(&lex, "var"))) {
        return;
    }
    lexer counter = lex;
    lex_next(&lex);
    if (!accept(&lex, "=") || !is_number(&lex)) {
        return;
    }
    lex_next(&lex);
    if (!accept(&lex, ";")) {
        return;
    }
    const char *condition = head + lex.start;
    if (!accept_name(&lex, &counter) || !accept(&lex, "<")) {
        return;
    }
    accept(&lex, "=");
    const char *bound = head + lex.start;
    if (pass_plain_bound(&lex) && only_counts(lex, &counter)) {
        int length = (int)(counter.end - counter.start);
        rewriter_insert(rewriter, condition,
                        ll_format("%.*s=" SKIP "(%.*s,%.*s),", length, condition, length, condition,
                                  (int)(head + lex.previous_end - bound), bound));
    }
}

// NAN for what is no number, since converting that could run script.
static double number_at(scope *s, int index) {
    double number = NAN;
    if (JS_IsNumber(scope_argument(s, index))) {
        JS_ToFloat64(s->js, &number, scope_argument(s, index));
    }
    return number;
}

static JSValueConst skip_rounds(scope *s) {
    enum { COUNTER, BOUND };
    double counter = number_at(s, COUNTER);
    double left = floor(number_at(s, BOUND) - counter) - 1;
    if (!isfinite(left) || left < FEWEST_SKIPPED || counter != floor(counter)) {
        return scope_argument(s, COUNTER);
    }
    double rounds = fmin(left, ROUNDS_SKIPPED_AT_ONCE);
    engine_spend(s->engine, COST_EMPTY_ROUND, (uint64_t)rounds);
    if (engine_is_stopping(s->engine)) {
        return scope_hold(s, engine_throw_stop(s->engine));
    }
    return number_value(counter + rounds);
}

// ---- Following a condition

typedef struct {
    const char *start, *end;
} operand;

typedef struct {
    JSValueConst slots;     // held by the scripts' variable
    uint32_t fixed, others; // how many loops of each sort
} followed_loops;

enum { HALF = FOLLOWED_LOOPS / 2 };

static uint32_t take_shared_slots(followed_loops *loops) {
    return 2 * (HALF + loops->others++ % HALF);
}

static followed_loops *loops_of(engine *engine) {
    static const char key = 0;
    return engine_state(engine, &key, sizeof(followed_loops), NULL);
}

static bool ends_operand(const lexer *lex) {
    return lex_is_any(lex, " < > = & | ^ ? ?? , ; ) ] in of instanceof yield ") ||
           (lex_is(lex, "!") && lex->text[lex->end] == '=');
}

// Passes over what binds more tightly than a comparison. False for what takes a parser to follow: a
// function, a template or a regular expression.
static bool read_operand(lexer *lex, operand *read) {
    read->start = read->end = lex->text + lex->start;
    bool follows_value = false;
    for (int depth = 0; depth > 0 || !ends_operand(lex); lex_next(lex)) {
        if (lex->kind == LEX_END || lex->kind == LEX_TEMPLATE_OPEN || lex_is_any(lex, " { => ") ||
            (lex_is(lex, "/") && !follows_value)) {
            return false;
        }
        depth += lex_is_any(lex, " ( [ ") - lex_is_any(lex, " ) ] ");
        follows_value = lex_is_any(lex, " ) ] ") ||
                        (lex->kind != LEX_SIGN && !lex_is_any(lex, " typeof void in instanceof "));
        read->end = lex->text + lex->end;
    }
    return read->end > read->start;
}

// Passes one of these operators, which the lexer gives a character at a time.
static bool accept_operator(lexer *lex, const char *const *operators) {
    const char *at = lex->text + lex->start;
    size_t length = strspn(at, "<>=!&|");
    for (; *operators; operators++) {
        if (strlen(*operators) == length && strncmp(at, *operators, length) == 0) {
            while (length-- > 0) {
                lex_next(lex);
            }
            return true;
        }
    }
    return false;
}

// The value of a literal, or of a name that the script declares once as `const NAME = literal`. NAN
// for anything else. Only a name in capitals is trusted not to be a parameter's too.
static double fixed_value(const char *script, operand bound) {
    lexer lex = lex_begin(bound.start);
    if (bound.start + lex.end != bound.end) {
        return NAN;
    }
    if (lex.kind == LEX_WORD &&
        strspn(bound.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == lex.end) {
        char *declaration = ll_format("const %.*s =", (int)lex.end, bound.start);
        const char *found = strstr(script, declaration);
        bool is_only = found && !strstr(found + 1, declaration);
        lex = lex_begin(is_only ? found + strlen(declaration) : "");
        free(declaration);
        lexer after = lex;
        lex_next(&after);
        if (!lex_is_any(&after, " , ; ")) {
            return NAN;
        }
    }
    return is_number(&lex) ? literal_value(lex.text + lex.start) : NAN;
}

// Storing a side costs as much as the rest of a short loop. So the first half of the pairs of slots
// are each given for good to a loop with a fixed bound, which is stored here. The rest go round.
static void follow(rewriter *rewriter, const operand *sides, uint32_t count, double fixed_bound) {
    engine *engine = rewriter_prepare_engine(rewriter);
    followed_loops *loops = loops_of(engine);
    uint32_t first_slot = 0;
    if (!isnan(fixed_bound) && loops->fixed < HALF && JS_IsObject(loops->slots)) {
        first_slot = 2 * loops->fixed++;
        JS_SetPropertyUint32(engine_js(engine), loops->slots, first_slot + 1,
                             number_value(fixed_bound));
        count = 1;
    } else {
        first_slot = take_shared_slots(loops);
    }
    for (uint32_t i = 0; i < count; i++) {
        rewriter_insert(rewriter, sides[i].start,
                        ll_format("(" LOOP_SLOTS "[%u]=", first_slot + i));
        rewriter_insert(rewriter, sides[i].end, ll_format(")"));
    }
}

// A slot would keep an object alive, so only what is likely to be a number is followed.
void counted_loop_follow(rewriter *rewriter, const char *condition, bool is_loop) {
    static const char *const orders[] = {"<", "<=", ">", ">=", NULL};
    static const char *const equalities[] = {"==", "===", "!=", "!==", NULL};
    static const char *const connectives[] = {"&&", "||", NULL};
    lexer lex = lex_begin(condition);
    do {
        operand sides[2];
        if (!read_operand(&lex, &sides[0])) {
            return;
        }
        bool is_order = accept_operator(&lex, orders);
        if (is_order || accept_operator(&lex, equalities)) {
            bool has_number = is_number(&lex);
            bool starts_small = has_number && literal_value(lex.text + lex.start) < LARGE;
            if (!read_operand(&lex, &sides[1])) {
                return;
            }
            double bound = fixed_value(rewriter_text(rewriter), sides[1]);
            bool is_small = starts_small || bound < LARGE;
            if ((is_order || has_number) && (is_loop || !is_small)) {
                follow(rewriter, sides, 2, bound);
            }
        } else if (is_loop && lex_is_any(&lex, " ) ; ") &&
                   (strncmp(sides[0].start, "--", 2) == 0 ||
                    strncmp(sides[0].end - 2, "--", 2) == 0)) {
            follow(rewriter, sides, 1, 0);
        }
    } while (accept_operator(&lex, connectives));
}

// ---- Following the items of an array

void counted_loop_follow_items(rewriter *rewriter, const char *start, const char *end,
                               const char *body) {
    uint32_t slot = take_shared_slots(loops_of(rewriter_prepare_engine(rewriter)));
    rewriter_insert(rewriter, start,
                    ll_format("(" LOOP_SLOTS "[%u]=0," LENGTHS "[%u]=", slot, slot + 1));
    rewriter_insert(rewriter, end, ll_strdup(")"));
    rewriter_insert(rewriter, body, ll_format("{" LOOP_SLOTS "[%u]++;", slot));
}

static int keep_length(JSContext *js, JSValueConst object, JSAtom slot, JSValueConst items,
                       JSValueConst receiver, int flags) {
    (void)object, (void)receiver, (void)flags;
    JSValueConst slots = loops_of(engine_of(js))->slots;
    bool has_length = JS_IsString(items) || JS_GetClassID(items) == JS_GetClassID(slots);
    return JS_SetProperty(js, slots, slot,
                          has_length ? JS_GetPropertyStr(js, items, "length") : JS_UNDEFINED);
}

bool counted_loop_install(scope *s) {
    static const JSClassExoticMethods hooks = {.set_property = keep_length};
    JSValueConst lengths = new_write_hook(s, LENGTHS_CLASS_ID, &hooks);
    JSValueConst slots = scope_hold(s, engine_follow_loops(s->engine));
    if (!engine_define_lexical(s->engine, LOOP_SLOTS, slots)) {
        return false;
    }
    loops_of(s->engine)->slots = slots;
    return engine_define_lexical(s->engine, LENGTHS, lengths) &&
           engine_define_lexical(s->engine, SKIP, define_closure(s, skip_rounds, 0, NO_ARGS));
}

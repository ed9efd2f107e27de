// Expressions: the functions in them, their calls, and where they await or yield.
#include <string.h>

#include "app/base/text.h"
#include "app/model/script/rewrite/parser.h"

static void parse_operand(parser *p);

static text_span token_span(const parser *p) {
    return (text_span){p->lex.start, p->lex.end};
}

static void parse_list(parser *p, const char *closer) {
    while (parser_until(p, closer)) {
        if (!parser_accept(p, ",")) {
            parse_assignment(p);
        }
    }
}

void parse_group(parser *p) {
    parser_expect(p, "(");
    parse_list(p, ")");
}

static void parse_named(parser *p, text_span name) {
    p->name = name;
    p->named_at = p->lex.start;
    parse_assignment(p);
}

// ---- Functions

typedef struct {
    uint32_t start;
    uint32_t line;
    text_span name;
    lexer parameters; // on its "(", or on the only one
    bool is_async, is_generator, is_constructor, is_executor;
} function_head;

static function_head head_here(const parser *p) {
    return (function_head){.start = p->lex.start,
                           .line = p->lex.line,
                           .name = p->lex.start == p->named_at ? p->name : (text_span){0},
                           .is_executor = p->lex.start == p->executor_at};
}

void probe_parameters(parser *p, uint32_t at, lexer parameters) {
    enum { MOST_PARAMETERS = 4 };
    for (size_t i = 0; i < MOST_PARAMETERS; i++) {
        while (lex_is_any(&parameters, " ( , ... ")) {
            lex_next(&parameters);
        }
        if (parameters.kind != LEX_WORD) {
            return;
        }
        uint32_t site = parser_add_site(p, SITE_ARGUMENT, parameters.line);
        p->probed->sites[site].text = (text_span){parameters.start, parameters.end};
        parser_add_edit(p, at, "", site, ";");
        lex_next(&parameters);
        if (!lex_is(&parameters, ",")) {
            return;
        }
    }
}

static void parse_function_body(parser *p, const function_head *head) {
    uint32_t site = parser_add_site(p, SITE_FUNCTION, head->line);
    parser_scope outer = p->scope;
    p->scope = (parser_scope){outer.depth + 1, site, head->is_async, head->is_generator};
    if (lex_is(&p->lex, "{")) {
        parse_body(p, site, head->parameters);
    } else {
        parser_add_edit(p, p->lex.start, "{", site, ";");
        probe_parameters(p, p->lex.start, head->parameters);
        parser_add_edit(p, p->lex.start, "", NO_SITE, "return ");
        parse_result(p);
        parser_add_edit(p, p->lex.previous_end, "", NO_SITE, "}");
    }
    p->scope = outer;
    probe_site *made = &p->probed->sites[site];
    made->whole = (text_span){head->start, p->lex.previous_end};
    made->text = head->name.end ? head->name : made->whole;
    made->is_constructor = head->is_constructor;
    made->is_executor = head->is_executor && !head->name.end;
}

// Code that runs before a frame is there, or in one that has no probe.
static void parse_frameless(parser *p, void (*parse)(parser *p)) {
    parser_scope outer = p->scope;
    size_t first = p->edit_count;
    p->scope = (parser_scope){.depth = outer.depth, .function = outer.function};
    parse(p);
    p->scope = outer;
    parser_leave_frame(p, first);
}

static void parse_function(parser *p, function_head head) {
    parser_expect(p, "function");
    head.is_generator = parser_accept(p, "*");
    if (p->lex.kind == LEX_WORD) {
        head.name = token_span(p);
        lex_next(&p->lex);
    }
    head.parameters = p->lex;
    parse_frameless(p, parse_group);
    parse_function_body(p, &head);
}

// ---- Objects and classes

static void parse_key(parser *p) {
    if (parser_accept(p, "[")) {
        parse_list(p, "]");
    } else {
        p->failed |= p->lex.kind == LEX_SIGN;
        lex_next(&p->lex);
    }
}

static void skip_modifiers(parser *p, function_head *head) {
    while (!p->failed && lex_is_any(&p->lex, " static async get set * ")) {
        lexer next = p->lex;
        lex_next(&next);
        if (lex_is_any(&next, " ( : , } = ; ")) {
            return;
        }
        head->is_async |= lex_is(&p->lex, "async");
        head->is_generator |= lex_is(&p->lex, "*");
        p->lex = next;
    }
}

static void parse_member(parser *p, const text_span *class_name) {
    function_head head = head_here(p);
    head.name = token_span(p);
    skip_modifiers(p, &head);
    if (class_name && lex_is(&p->lex, "{")) {
        parse_function_body(p, &head); // a static block
        return;
    }
    head.is_constructor = class_name && class_name->end && lex_is(&p->lex, "constructor");
    uint32_t key_start = p->lex.start;
    parse_key(p);
    head.name = head.is_constructor ? *class_name : (text_span){key_start, p->lex.previous_end};
    if (lex_is(&p->lex, "(")) {
        head.parameters = p->lex;
        parse_frameless(p, parse_group);
        parse_function_body(p, &head);
    } else if (class_name && parser_accept(p, "=")) {
        p->name = head.name;
        p->named_at = p->lex.start;
        parse_frameless(p, parse_assignment);
    } else if (parser_accept(p, ":") || parser_accept(p, "=")) {
        parse_named(p, head.name);
    }
}

static void parse_members(parser *p, const text_span *class_name) {
    parser_expect(p, "{");
    while (parser_until(p, "}")) {
        if (lex_is(&p->lex, "...")) {
            parse_assignment(p);
        } else if (!parser_accept(p, class_name ? ";" : ",")) {
            parse_member(p, class_name);
        }
    }
}

static void parse_class(parser *p) {
    text_span name = head_here(p).name;
    parser_expect(p, "class");
    if (!lex_is_any(&p->lex, " { extends ")) {
        name = token_span(p);
        lex_next(&p->lex);
    }
    if (parser_accept(p, "extends")) {
        parse_operand(p);
    }
    parse_members(p, &name);
}

void parse_declaration(parser *p) {
    function_head head = head_here(p);
    head.is_async = parser_accept(p, "async");
    if (lex_is(&p->lex, "class")) {
        parse_class(p);
    } else {
        parse_function(p, head);
    }
}

// ---- Operands

static void parse_template(parser *p) {
    while (!p->failed && p->lex.kind == LEX_TEMPLATE_OPEN) {
        lex_next(&p->lex);
        parse_expression(p);
        p->failed |= !lex_is(&p->lex, "}");
        if (!p->failed) {
            lex_as_template(&p->lex);
        }
    }
    lex_next(&p->lex);
}

static bool at_async_function(const parser *p) {
    if (!lex_is(&p->lex, "async")) {
        return false;
    }
    lexer next = p->lex;
    lex_next(&next);
    return !next.after_newline && (next.kind == LEX_WORD || lex_is(&next, "(")) &&
           !lex_is_any(&next, " in of instanceof ");
}

// Returns true for an arrow function, after which nothing can follow.
static bool parse_primary(parser *p) {
    function_head head = head_here(p);
    size_t first = p->edit_count;
    head.is_async = at_async_function(p) && parser_accept(p, "async");
    head.parameters = p->lex;
    if (lex_is(&p->lex, "/")) {
        lex_as_regexp(&p->lex);
    }
    if (lex_is(&p->lex, "function")) {
        parse_function(p, head);
    } else if (lex_is(&p->lex, "class")) {
        parse_class(p);
    } else if (lex_is(&p->lex, "{")) {
        parse_members(p, NULL);
    } else if (lex_is(&p->lex, "(")) {
        parse_group(p);
    } else if (parser_accept(p, "[")) {
        parse_list(p, "]");
    } else {
        p->failed |= p->lex.kind == LEX_SIGN || p->lex.kind == LEX_END;
        parse_template(p); // or any other single token
    }
    bool is_arrow = parser_accept(p, "=>");
    if (is_arrow) {
        parser_leave_frame(p, first);
        parse_function_body(p, &head);
    }
    return is_arrow;
}

static void parse_arguments(parser *p, text_span callee, text_span receiver, uint32_t line) {
    size_t last = SIZE_MAX;
    while (parser_until(p, ")")) {
        if (!parser_accept(p, ",")) {
            parser_accept(p, "...");
            last = parser_add_edit(p, p->lex.start, "", NO_SITE, "");
            parse_assignment(p);
        }
    }
    if (last != SIZE_MAX) {
        p->edits[last].site = parser_add_site(p, SITE_CALL, line);
        p->edits[last].after = "=";
        p->probed->sites[p->edits[last].site].text = callee;
        p->probed->sites[p->edits[last].site].whole = receiver;
    }
}

static void parse_computed_member(parser *p) {
    // On a new line, it may open a pattern after a statement without a semicolon.
    if (!p->lex.after_newline) {
        parser_pass(p, BEFORE_COMPUTED_KEY, p->lex.end);
    }
    lex_next(&p->lex);
    parse_list(p, "]");
}

// Returns whether the chain can still be enclosed after this member.
static bool pass_dot(parser *p, text_span receiver, bool may_enclose) {
    bool is_optional = lex_is(&p->lex, "?.");
    lex_next(&p->lex);
    if (may_enclose && lex_is_any(&p->lex, " message stack ")) {
        parser_pass(p, BEFORE_POSSIBLE_ERROR, receiver.start);
        parser_pass(p, AFTER_POSSIBLE_ERROR, receiver.end);
    }
    return may_enclose && !is_optional;
}

// Members and calls. A call is known by its last two names, as in `console.log`.
// `may_enclose` tells whether parentheses from its start to a member would change nothing.
static void parse_chain(parser *p, uint32_t start, text_span callee, uint32_t line,
                        bool may_enclose) {
    text_span receiver = {0};
    uint32_t last_name = callee.start;
    while (!p->failed) {
        if (lex_is_any(&p->lex, " . ?. ")) {
            receiver = (text_span){start, p->lex.previous_end};
            may_enclose = pass_dot(p, receiver, may_enclose);
            if (p->lex.kind == LEX_WORD) {
                callee = (text_span){callee.end ? last_name : p->lex.start, p->lex.end};
                last_name = p->lex.start;
                line = p->lex.line;
                lex_next(&p->lex);
            }
            continue;
        }
        if (parser_accept(p, "(")) {
            bool is_promise = strncmp(p->lex.text + callee.start, "Promise(", 8) == 0;
            p->executor_at = is_promise && callee.end ? p->lex.start : UINT32_MAX;
            parse_arguments(p, callee, receiver, line);
            may_enclose = false; // the arguments may be those of a `new`
        } else if (lex_is(&p->lex, "[")) {
            parse_computed_member(p);
        } else if (p->lex.kind == LEX_TEMPLATE || p->lex.kind == LEX_TEMPLATE_OPEN) {
            parse_template(p);
        } else if (lex_is_any(&p->lex, " ++ -- ") && !p->lex.after_newline) {
            lex_next(&p->lex);
        } else {
            break;
        }
        callee = (text_span){0};
    }
    p->name = (text_span){callee.end ? last_name : 0, callee.end};
}

// A parenthesis at the start of a statement could continue the one before, which has no semicolon.
static bool is_inside_statement(const lexer *token) {
    if (token->previous_end < 2) {
        return false;
    }
    const char *end = token->text + token->previous_end;
    if (is_name_character(end[-1])) { // a keyword, such as `return`
        bool starts_body = starts_with(end - 2, "do") ||
                           (token->previous_end >= 4 && starts_with(end - 4, "else"));
        return !token->after_newline && !starts_body;
    }
    return strchr("([,=>?:&|+!", end[-1]) || starts_with(end - 2, "${");
}

static void parse_await(parser *p) {
    uint32_t line = p->lex.line;
    parser_add_edit(p, p->lex.start, "(", parser_add_site(p, SITE_RESUME, line), "=");
    lex_next(&p->lex);
    uint32_t site = parser_add_site(p, SITE_AWAIT, line);
    uint32_t start = p->lex.start;
    parser_add_edit(p, start, "(", site, "=");
    parse_operand(p);
    p->probed->sites[site].text = (text_span){start, p->lex.previous_end};
    parser_add_edit(p, p->lex.previous_end, "", NO_SITE, "))");
}

static void parse_yield(parser *p) {
    uint32_t site = parser_add_site(p, SITE_YIELD, p->lex.line);
    parser_add_edit(p, p->lex.start, "", parser_add_site(p, SITE_RESUME, p->lex.line), "=");
    lex_next(&p->lex);
    if (p->lex.after_newline || lex_is_any(&p->lex, " ) ] } , ; : ")) {
        parser_add_edit(p, p->lex.previous_end, "", site, "=void 0");
    } else {
        parser_accept(p, "*");
        parser_add_edit(p, p->lex.start, "", site, "=");
        parse_assignment(p);
    }
}

// Returns true if the operand ends the expression. What is left of a long operator, such as the
// "==" of "===", is passed over with the prefixes.
static bool parse_unary(parser *p) {
    static const char prefixes[] = " ! ~ + - ++ -- ... = < > & | * typeof void delete ";
    for (lexer next = p->lex;; p->lex = next) {
        lex_next(&next);
        if (!lex_is_any(&p->lex, prefixes) && !(lex_is(&p->lex, "new") && !lex_is(&next, "."))) {
            break;
        }
    }
    if (p->scope.is_async && lex_is(&p->lex, "await")) {
        parse_await(p);
        return false;
    }
    if (p->scope.is_generator && lex_is(&p->lex, "yield")) {
        parse_yield(p);
        return true;
    }
    lexer first = p->lex;
    if (parse_primary(p)) {
        return true;
    }
    if (lex_is(&first, "import") && lex_is(&p->lex, "(")) {
        parser_pass(p, BEFORE_IMPORT_CALL, first.start);
        parser_pass(p, BEFORE_SPECIFIER, p->lex.end);
    }
    bool is_name = first.kind == LEX_WORD && p->lex.previous_end == first.end;
    parse_chain(p, first.start, is_name ? (text_span){first.start, first.end} : (text_span){0},
                first.line, is_name && !lex_is(&first, "super") && is_inside_statement(&first));
    return false;
}

static void parse_operand(parser *p) {
    if (parser_descend(p)) {
        parse_unary(p);
        p->nesting--;
    }
}

// What a call gives to a variable may be a promise, which then goes by that name. A probe would
// keep a function or a class from getting it, so one that may be in brackets has none.
static bool parse_assigned(parser *p) {
    text_span variable = p->name;
    uint32_t line = p->lex.line;
    bool may_call =
        p->lex.kind == LEX_WORD && variable.end && !lex_is_any(&p->lex, " function class async ");
    size_t edit = parser_add_edit(p, p->lex.start, "", NO_SITE, "");
    bool ends = parse_unary(p);
    if (may_call && !ends && p->lex.text[p->lex.previous_end - 1] == ')') {
        p->edits[edit].site = parser_add_site(p, SITE_VARIABLE, line);
        p->edits[edit].after = "=";
        p->probed->sites[p->edits[edit].site].text = variable;
    }
    return ends;
}

// Up to a "?", if there is one. Returns whether it has passed one.
static bool parse_operators(parser *p) {
    static const char operators[] = " = + - * / % < > & | ^ ?? in instanceof ";
    for (bool assigns = false; !p->failed && !(assigns ? parse_assigned(p) : parse_unary(p));) {
        assigns = lex_is(&p->lex, "=");
        bool differs = lex_is(&p->lex, "!") && p->lex.text[p->lex.end] == '=';
        if (!differs && !lex_is_any(&p->lex, operators)) {
            return parser_accept(p, "?");
        }
        lex_next(&p->lex);
        p->named_at = assigns ? p->lex.start : UINT32_MAX;
    }
    return false;
}

// Returns whether it was a conditional.
static bool parse_with_branches(parser *p, void (*parse_branch)(parser *p)) {
    if (!parser_descend(p)) {
        return false;
    }
    bool branches = parse_operators(p);
    if (branches) {
        parse_branch(p);
        parser_expect(p, ":");
        parse_branch(p);
    }
    p->nesting--;
    return branches;
}

void parse_assignment(parser *p) {
    parse_with_branches(p, parse_assignment);
}

// QuickJS returns straight from each branch of a conditional, so each has its own probe. A shared
// one would cost a jump. One in parentheses does, and the recorder clears its times of that.
void parse_result(parser *p) {
    uint32_t line = p->lex.line;
    size_t edit = parser_add_edit(p, p->lex.start, "", NO_SITE, "");
    if (!parse_with_branches(p, parse_result)) {
        p->edits[edit].site = parser_add_site(p, SITE_RETURN, line);
        p->edits[edit].after = "=";
    }
}

void parse_expression(parser *p) {
    do {
        parse_assignment(p);
    } while (parser_accept(p, ","));
}

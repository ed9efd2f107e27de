// Statements, each of which gets a probe in front.
#include "app/model/script/rewrite/parser.h"
#include "loop/memory.h"

static void parse_statement(parser *p);

static lexer peek(const parser *p) {
    lexer ahead = p->lex;
    lex_next(&ahead);
    return ahead;
}

static bool at_declaration(const parser *p) {
    lexer next = peek(p);
    return lex_is(&p->lex, "function") ||
           (lex_is(&p->lex, "async") && lex_is(&next, "function") && !next.after_newline);
}

static bool at_import(const parser *p) {
    lexer next = peek(p);
    return lex_is(&p->lex, "import") && !lex_is_any(&next, " ( . ");
}

static bool ends_statement(const lexer *lex) {
    return lex->after_newline || lex->kind == LEX_END || lex_is_any(lex, " ; } ");
}

// QuickJS merges a bare jump with the test before it. A probe between them would cost a step.
static bool deserves_probe(const parser *p) {
    lexer next = peek(p);
    bool exports = lex_is(&p->lex, "export") && !lex_is_any(&next, " const let var default ");
    bool bare_return = lex_is(&p->lex, "return") && ends_statement(&next) && p->scope.depth > 0;
    return !lex_is_any(&p->lex, " { ; break continue try class ") && !at_declaration(p) &&
           !at_import(p) && !exports && !bare_return;
}

static void parse_probed(parser *p, bool needs_braces) {
    bool probed = deserves_probe(p);
    if (probed) {
        uint32_t site = parser_add_site(p, SITE_STATEMENT, p->lex.line);
        p->probed->sites[site].is_return = lex_is(&p->lex, "return");
        parser_add_edit(p, p->lex.start, needs_braces ? "{" : "", site, ";");
    }
    parse_statement(p);
    if (probed && needs_braces) {
        parser_add_edit(p, p->lex.previous_end, "", NO_SITE, "}");
    }
}

static void end_statement(parser *p) {
    p->failed |= !ends_statement(&p->lex);
    parser_accept(p, ";");
}

static void parse_block(parser *p) {
    parser_expect(p, "{");
    while (parser_until(p, "}")) {
        parse_probed(p, false);
    }
}

static void skip_declarer(parser *p) {
    lexer next = peek(p);
    bool binds = next.kind == LEX_WORD || lex_is_any(&next, " [ { ");
    if (lex_is_any(&p->lex, " var let const ") && binds) {
        lex_next(&p->lex);
    }
}

static void parse_tested_body(parser *p, uint32_t test) {
    uint32_t body = p->lex.previous_end;
    parse_probed(p, true);
    parser_pass(p, START_OF_LOOP_TEST, test);
    parser_pass(p, START_OF_LOOP_BODY, body);
    parser_pass(p, END_OF_LOOP_BODY, p->lex.previous_end);
}

static void parse_for(parser *p) {
    bool awaits = parser_accept(p, "await");
    parser_pass(p, BEFORE_FOR_HEAD, p->lex.start);
    parser_expect(p, "(");
    skip_declarer(p);
    text_span items = {0};
    uint32_t test = 0;
    for (int semicolons = 0; parser_until(p, ")");) {
        if (parser_accept(p, ";")) {
            if (++semicolons == 1) {
                test = p->lex.start;
                parser_pass(p, BEFORE_LOOP_CONDITION, test);
            }
            continue;
        }
        parse_expression(p);
        uint32_t line = p->lex.line;
        bool has_items = parser_accept(p, "of");
        if (has_items && !awaits) {
            items.start = p->lex.start;
            parse_assignment(p);
            items.end = p->lex.previous_end;
        } else if (has_items) {
            parser_add_edit(p, p->lex.start, "", parser_add_site(p, SITE_AWAIT_LOOP, line), "=");
            parser_pass(p, BEFORE_ITERABLE, p->lex.start);
            parse_assignment(p);
            parser_pass(p, AFTER_ITERABLE, p->lex.previous_end);
        }
    }
    if (test) {
        parse_tested_body(p, test);
        return;
    }
    if (items.end) {
        parser_pass(p, BEFORE_ITEMS, items.start);
        parser_pass(p, AFTER_ITEMS, items.end);
        parser_pass(p, BEFORE_ITEM_BODY, p->lex.previous_end);
    }
    parse_probed(p, true);
    if (items.end) {
        parser_pass(p, AFTER_ITEM_BODY, p->lex.previous_end);
    }
}

static void parse_if(parser *p) {
    parser_pass(p, BEFORE_IF_CONDITION, p->lex.end);
    parse_group(p);
    parse_probed(p, true);
    if (parser_accept(p, "else")) {
        parse_probed(p, true);
    }
}

static void parse_while(parser *p) {
    uint32_t test = p->lex.end;
    parser_pass(p, BEFORE_LOOP_CONDITION, test);
    parse_group(p);
    parse_tested_body(p, test);
}

static void parse_do(parser *p) {
    parse_probed(p, true);
    parser_expect(p, "while");
    parser_pass(p, BEFORE_LOOP_CONDITION, p->lex.end);
    parse_group(p);
    parser_accept(p, ";");
}

static void parse_switch(parser *p) {
    parse_group(p);
    parser_expect(p, "{");
    while (parser_until(p, "}")) {
        if (parser_accept(p, "case")) {
            parse_expression(p);
            parser_expect(p, ":");
        } else if (parser_accept(p, "default")) {
            parser_expect(p, ":");
        } else {
            parse_probed(p, false);
        }
    }
}

static void parse_try(parser *p) {
    parse_block(p);
    if (parser_accept(p, "catch")) {
        if (lex_is(&p->lex, "(")) {
            parse_group(p);
        }
        if (p->scope.is_async) {
            parser_add_edit(p, p->lex.end, "", parser_add_site(p, SITE_CATCH, p->lex.line), ";");
        }
        parse_block(p);
    }
    if (parser_accept(p, "finally")) {
        parse_block(p);
    }
}

static void parse_return(parser *p) {
    if (!ends_statement(&p->lex)) {
        do {
            parse_result(p);
        } while (parser_accept(p, ","));
    }
    end_statement(p);
}

static void parse_jump(parser *p) {
    if (!ends_statement(&p->lex)) {
        lex_next(&p->lex);
    }
    end_statement(p);
}

static void parse_simple(parser *p) {
    skip_declarer(p);
    parse_expression(p);
    end_statement(p);
}

static void skip_braces(parser *p) {
    while (parser_until(p, "}")) {
        lex_next(&p->lex);
    }
}

// What follows the names of an import or an export.
static void skip_origin(parser *p) {
    while (!p->failed && p->lex.kind != LEX_STRING && p->lex.kind != LEX_END) {
        if (parser_accept(p, "{")) {
            skip_braces(p);
        } else {
            lex_next(&p->lex);
        }
    }
    lex_next(&p->lex);
    if (parser_accept(p, "with")) {
        skip_braces(p);
    }
    end_statement(p);
}

static void parse_export(parser *p) {
    bool lists = parser_accept(p, "{");
    if (lists) {
        skip_braces(p);
    }
    if (lex_is(&p->lex, lists ? "from" : "*")) {
        skip_origin(p);
    } else if (lists) {
        end_statement(p);
    } else if (parser_accept(p, "default") && lex_is(&p->lex, "{")) {
        parse_simple(p);
    } else {
        parse_statement(p);
    }
}

static void parse_nothing(parser *p) {
    (void)p;
}

static bool parse_by_keyword(parser *p) {
    static const struct {
        const char *keyword;
        void (*parse)(parser *p);
    } rules[] = {
        {"if", parse_if},         {"for", parse_for},       {"while", parse_while},
        {"with", parse_while},    {"do", parse_do},         {"switch", parse_switch},
        {"try", parse_try},       {"return", parse_return}, {"throw", parse_simple},
        {"break", parse_jump},    {"continue", parse_jump}, {"debugger", end_statement},
        {"export", parse_export}, {";", parse_nothing},
    };
    for (size_t i = 0; i < LL_COUNT(rules); i++) {
        if (parser_accept(p, rules[i].keyword)) {
            rules[i].parse(p);
            return true;
        }
    }
    return false;
}

static void parse_statement(parser *p) {
    if (!parser_descend(p)) {
        return;
    }
    uint32_t start = p->lex.start;
    lexer next = peek(p);
    // A probe would part a loop from its labels.
    for (; p->lex.kind == LEX_WORD && lex_is(&next, ":"); next = peek(p)) {
        p->lex = next;
        lex_next(&p->lex);
    }
    if (lex_is(&p->lex, "{")) {
        parse_block(p);
    } else if (at_declaration(p) || lex_is(&p->lex, "class")) {
        parse_declaration(p);
    } else if (at_import(p)) {
        skip_origin(p);
    } else if (lex_is(&p->lex, "for") && lex_is(&next, "await")) {
        parser_pass(p, BEFORE_AWAIT_LOOP, start);
        parse_by_keyword(p);
        parser_pass(p, AFTER_AWAIT_LOOP, p->lex.previous_end);
    } else if (!parse_by_keyword(p)) {
        parse_simple(p);
    }
    p->nesting--;
}

// "use strict" must stay first.
static void skip_directives(parser *p) {
    for (lexer next = peek(p); p->lex.kind == LEX_STRING; next = peek(p)) {
        bool goes_on = next.kind == LEX_SIGN && !lex_is_any(&next, " ; } { ");
        if (!ends_statement(&next) || goes_on) {
            return;
        }
        p->lex = next;
        if (lex_is(&p->lex, ";")) {
            lex_next(&p->lex);
        }
    }
}

void parse_body(parser *p, uint32_t site, lexer parameters) {
    parser_expect(p, "{");
    skip_directives(p);
    parser_add_edit(p, p->lex.previous_end, ";", site, ";");
    probe_parameters(p, p->lex.previous_end, parameters);
    while (parser_until(p, "}")) {
        parse_probed(p, false);
    }
}

void parse_script(parser *p) {
    skip_directives(p);
    uint32_t last_line = 1;
    while (!p->failed && p->lex.kind != LEX_END) {
        last_line = p->lex.line;
        parse_probed(p, false);
    }
    uint32_t end = parser_add_site(p, SITE_END, last_line);
    parser_add_edit(p, p->lex.start, "\n;", end, ";");
}

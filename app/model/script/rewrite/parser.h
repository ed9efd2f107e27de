// Finds the places for probes. The source is known to compile, so the parser follows only as much
// of the grammar as tells where statements, functions and operands begin and end: precedence does
// not matter, and patterns, parameters and declarations all read as expressions.
#pragma once

#include "app/model/script/rewrite/probes.h"
#include "render/syntax/lexer.h"

// What is put in at one place: `before`, the site's probe if it has one, and `after`.
typedef struct {
    uint32_t at;
    uint32_t site;  // NO_SITE for none
    uint32_t depth; // of functions
    const char *before, *after;
} probe_edit;

typedef struct {
    uint32_t depth;
    uint32_t function; // its site, or NO_SITE
    bool is_async;
    bool is_generator;
} parser_scope;

typedef struct {
    lexer lex;
    probed_source *probed;
    probe_edit *edits; // in the order of their places
    size_t edit_count, edit_capacity;
    parser_scope scope;
    unsigned nesting;
    bool failed;
    text_span name; // that a function would get if it started at `named_at`
    uint32_t named_at;
    uint32_t executor_at;  // where the argument of `new Promise` starts
    landmark_visit *visit; // may be NULL
    void *visitor;
} parser;

// probes.c
uint32_t parser_add_site(parser *p, site_kind kind, uint32_t line);
size_t parser_add_edit(parser *p, uint32_t at, const char *before, uint32_t site,
                       const char *after);
// The probes from that edit on have turned out to be where the present frame cannot be seen.
void parser_leave_frame(parser *p, size_t first_edit);
void parser_pass(parser *p, landmark which, uint32_t at);
bool parser_accept(parser *p, const char *token);
void parser_expect(parser *p, const char *token);
// Whether there is more before that token, which is passed if it has come.
bool parser_until(parser *p, const char *token);
bool parser_descend(parser *p);

// statements.c
void parse_script(parser *p);
// From "{" to "}", with the frame's probe.
void parse_body(parser *p, uint32_t site, lexer parameters);

// expressions.c
// Probes for the first few parameters, as far as they are plain names.
void probe_parameters(parser *p, uint32_t at, lexer parameters);
void parse_expression(parser *p);
// An expression without commas.
void parse_assignment(parser *p);
// One whose value is returned.
void parse_result(parser *p);
// A function or a class, and nothing after it.
void parse_declaration(parser *p);
// "(", expressions, ")".
void parse_group(parser *p);

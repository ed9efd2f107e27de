// The parser's tools, and the text that comes of its edits.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "app/model/script/rewrite/parser.h"
#include "loop/memory.h"

enum { MOST_NESTING = 600 };

uint32_t parser_add_site(parser *p, site_kind kind, uint32_t line) {
    probed_source *probed = p->probed;
    LL_APPEND(probed->sites, probed->count, probed->capacity,
              (probe_site){.kind = kind, .line = line, .function = p->scope.function});
    return (uint32_t)probed->count - 1;
}

size_t parser_add_edit(parser *p, uint32_t at, const char *before, uint32_t site,
                       const char *after) {
    p->edits = ll_reserve(p->edits, &p->edit_capacity, p->edit_count + 1, sizeof *p->edits);
    p->edits[p->edit_count] = (probe_edit){at, site, p->scope.depth, before, after};
    return p->edit_count++;
}

void parser_leave_frame(parser *p, size_t first_edit) {
    for (size_t i = first_edit; i < p->edit_count; i++) {
        if (p->edits[i].depth == p->scope.depth && p->edits[i].site != NO_SITE) {
            p->probed->sites[p->edits[i].site].has_no_frame = true;
        }
    }
}

void parser_pass(parser *p, landmark which, uint32_t at) {
    if (p->visit && !p->failed) {
        p->visit(p->visitor, which, at);
    }
}

bool parser_accept(parser *p, const char *token) {
    bool found = !p->failed && lex_is(&p->lex, token);
    if (found) {
        lex_next(&p->lex);
    }
    return found;
}

void parser_expect(parser *p, const char *token) {
    p->failed |= !parser_accept(p, token);
}

bool parser_until(parser *p, const char *token) {
    p->failed |= p->lex.kind == LEX_END;
    return !p->failed && !parser_accept(p, token);
}

bool parser_descend(parser *p) {
    p->failed |= p->nesting >= MOST_NESTING;
    p->nesting += !p->failed;
    return !p->failed;
}

// These speak of the function that they are in, and so go with it.
static bool needs_its_function(site_kind kind) {
    return kind != SITE_FUNCTION && kind != SITE_STATEMENT && kind != SITE_VARIABLE &&
           kind != SITE_CALL;
}

static void filter_site(probed_source *probed, const probe_edit *edit, site_filter *filter,
                        void *context) {
    probe_site *site = &probed->sites[edit->site];
    const probe_site *function = site->function == NO_SITE ? NULL : &probed->sites[site->function];
    bool is_orphan = function && function->is_left_out;
    site->is_left_out =
        !filter(context, site, edit->at) || (is_orphan && needs_its_function(site->kind));
    site->is_top_level = !function || (is_orphan && function->is_top_level);
}

static void add_edit(strbuf *text, const parser *p, const probe_edit *edit) {
    const probe_site *site = edit->site == NO_SITE ? NULL : &p->probed->sites[edit->site];
    const char *after = edit->after;
    strbuf_printf(text, INSERTION_OPENS "%s", edit->before);
    if (site && site->is_left_out) {
        after += *after == '=';
    } else if (site) {
        bool opens = site->kind == SITE_FUNCTION;
        bool is_global = opens || site->has_no_frame || site->is_top_level;
        strbuf_printf(text, "%s%s[%zu]", opens ? "var " PROBE_FRAME "=" : "",
                      is_global ? PROBE_GLOBAL : PROBE_FRAME, p->probed->first + edit->site);
        if (site->kind == SITE_ARGUMENT) {
            strbuf_add(text, "=");
            strbuf_append(text, p->lex.text + site->text.start, site->text.end - site->text.start);
        }
    }
    strbuf_printf(text, "%s" INSERTION_CLOSES, after);
}

static char *apply_edits(const parser *p, site_filter *filter, void *context) {
    strbuf text = {0};
    uint32_t copied = 0;
    for (size_t i = 0; i < p->edit_count; i++) {
        const probe_edit *edit = &p->edits[i];
        if (edit->site != NO_SITE) {
            filter_site(p->probed, edit, filter, context);
        }
        if (edit->site != NO_SITE || *edit->before || *edit->after) {
            assert(edit->at >= copied);
            strbuf_append(&text, p->lex.text + copied, edit->at - copied);
            add_edit(&text, p, edit);
            copied = edit->at;
        }
    }
    strbuf_add(&text, p->lex.text + copied);
    return text.data;
}

static parser parser_for(const char *text, bool is_module, probed_source *probed) {
    return (parser){.lex = lex_begin(text),
                    .probed = probed,
                    .scope = {.function = NO_SITE, .is_async = is_module},
                    .named_at = UINT32_MAX,
                    .executor_at = UINT32_MAX};
}

bool probes_insert(const char *text, bool is_module, site_filter *filter, void *context,
                   probed_source *probed) {
    parser p = parser_for(text, is_module, probed);
    p.failed = strstr(text, INSERTION_OPENS) || strstr(text, INSERTION_CLOSES);
    parse_script(&p);
    if (p.failed) {
        probes_free(probed);
    } else {
        probed->text = apply_edits(&p, filter, context);
    }
    free(p.edits);
    return !p.failed;
}

void probes_find_sites(const char *text, bool is_module, probed_source *probed) {
    parser p = parser_for(text, is_module, probed);
    parse_script(&p);
    free(p.edits);
}

bool probes_find_landmarks(const char *text, bool is_module, landmark_visit *visit, void *visitor) {
    probed_source unused = {0};
    parser p = parser_for(text, is_module, &unused);
    p.visit = visit;
    p.visitor = visitor;
    parse_script(&p);
    probes_free(&unused);
    free(p.edits);
    return !p.failed;
}

void probes_free(probed_source *probed) {
    free(probed->text);
    free(probed->sites);
    *probed = (probed_source){0};
}

void probes_remove(char *text) {
    char *kept = text;
    for (unsigned depth = 0; *text;) {
        if (starts_with(text, INSERTION_OPENS)) {
            text += strlen(INSERTION_OPENS);
            depth++;
        } else if (starts_with(text, INSERTION_CLOSES)) {
            text += strlen(INSERTION_CLOSES);
            depth -= depth > 0;
        } else if (depth > 0) {
            text++;
        } else {
            *kept++ = *text++;
        }
    }
    *kept = '\0';
}

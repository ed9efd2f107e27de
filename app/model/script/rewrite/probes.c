// The parser's tools, and the text that comes of its edits.
#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "app/model/script/rewrite/parser.h"
#include "loop/memory.h"

#define PROBE_FRAME "$looplab_frame"

enum { MOST_NESTING = 600 };

uint32_t parser_add_site(parser *p, site_kind kind, uint32_t line) {
    probed_source *probed = p->probed;
    probed->sites =
        ll_reserve(probed->sites, &probed->capacity, probed->count + 1, sizeof *probed->sites);
    probed->sites[probed->count] = (probe_site){.kind = kind, .line = line};
    return (uint32_t)probed->count++;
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

static void add_edit(strbuf *text, const probed_source *probed, const probe_edit *edit) {
    strbuf_printf(text, INSERTION_OPENS "%s", edit->before);
    if (edit->site != NO_SITE) {
        const probe_site *site = &probed->sites[edit->site];
        bool opens = site->kind == SITE_FUNCTION;
        bool is_global = opens || site->has_no_frame || edit->depth == 0;
        strbuf_printf(text, "%s%s[%u]", opens ? "var " PROBE_FRAME "=" : "",
                      is_global ? PROBE_GLOBAL : PROBE_FRAME, edit->site);
    }
    strbuf_printf(text, "%s" INSERTION_CLOSES, edit->after);
}

static char *apply_edits(const parser *p, const char *source) {
    strbuf text = {0};
    uint32_t copied = 0;
    for (size_t i = 0; i < p->edit_count; i++) {
        const probe_edit *edit = &p->edits[i];
        if (edit->site != NO_SITE || *edit->before || *edit->after) {
            strbuf_append(&text, source + copied, edit->at - copied);
            add_edit(&text, p->probed, edit);
            copied = edit->at;
        }
    }
    strbuf_add(&text, source + copied);
    return text.data;
}

bool probes_insert(const char *text, bool is_module, probed_source *probed) {
    *probed = (probed_source){0};
    parser p = {.lex = lex_begin(text),
                .probed = probed,
                .scope = {.is_async = is_module},
                .named_at = UINT32_MAX,
                .executor_at = UINT32_MAX,
                .failed = strstr(text, INSERTION_OPENS) || strstr(text, INSERTION_CLOSES)};
    parse_script(&p);
    if (p.failed) {
        probes_free(probed);
    } else {
        probed->text = apply_edits(&p, text);
    }
    free(p.edits);
    return !p.failed;
}

bool probes_find_landmarks(const char *text, bool is_module, landmark_visit *visit, void *visitor) {
    probed_source unused = {0};
    parser p = {.lex = lex_begin(text),
                .probed = &unused,
                .scope = {.is_async = is_module},
                .visit = visit,
                .visitor = visitor};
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
        if (strncmp(text, INSERTION_OPENS, strlen(INSERTION_OPENS)) == 0) {
            text += strlen(INSERTION_OPENS);
            depth++;
        } else if (strncmp(text, INSERTION_CLOSES, strlen(INSERTION_CLOSES)) == 0) {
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

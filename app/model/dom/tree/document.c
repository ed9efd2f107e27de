// The document, and what a change makes out of date.
#include <assert.h>
#include <stdlib.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

dom_document *dom_document_create(extent viewport) {
    dom_document *document = ll_alloc(1, sizeof *document);
    document->viewport = viewport;
    document->theme = &theme_dark;
    document->defaults = ll_alloc(tag_table_count, sizeof *document->defaults);
    document->layout_count = 1;
    document->root = dom_create(document, DOM_DOCUMENT, "");
    document->root->connected = true;
    dom_node *html = dom_add(document->root, "html", NULL, NULL);
    dom_add(html, "head", NULL, NULL);
    dom_add(html, "body", NULL, NULL);
    return document;
}

void dom_document_destroy(dom_document *document) {
    document->dirty = NULL;
    document->mutated = NULL;
    document->report = NULL;
    dom_replace_children(document->root, NULL);
    css_timeline_clear(&document->timeline);
    dom_release(document->root);
}

void tree_free_document(dom_document *document) {
    assert(document->text_bytes == 0 && document->timeline.running == 0);
    for (size_t i = 0; i < tag_table_count; i++) {
        css_block_clear(&document->defaults[i]);
    }
    free(document->defaults);
    css_sheet_clear(&document->sheet);
    table_clear(&document->checked_radios);
    pool_clear(&document->memory);
    free(document);
}

dom_node *dom_root(const dom_document *document) {
    return document->root;
}

dom_node *dom_doctype(const dom_document *document) {
    dom_node *child = document->root->first;
    while (child && child->kind != DOM_DOCTYPE) {
        child = child->next;
    }
    return child;
}

dom_node *dom_html(const dom_document *document) {
    return dom_element_from(document->root->first);
}

dom_node *dom_body(const dom_document *document) {
    const dom_node *html = dom_html(document);
    dom_node *child = html ? html->first : NULL;
    while (child && !dom_has_tag(child, "body")) {
        child = child->next;
    }
    return child;
}

uint64_t dom_version(const dom_node *node, dom_version_kind kind) {
    const dom_document *document = node->document;
    if (kind == VERSION_OF_CHILDREN) {
        return node->child_changes;
    }
    return document->element_moves + (kind == VERSION_OF_NAMES ? document->name_changes : 0);
}

static void media_changed(dom_document *document) {
    if (document->sheet.sources > 0) {
        css_sheet_invalidate(document);
    }
}

extent dom_viewport(const dom_document *document) {
    return document->viewport;
}

void dom_set_viewport(dom_document *document, extent viewport) {
    if (viewport.w != document->viewport.w || viewport.h != document->viewport.h) {
        document->viewport = viewport;
        document->shown_width = 0;
        document->restyle_all = true; // for vw and vh
        tree_invalidate_layout(document->root);
        media_changed(document);
    }
}

const theme *dom_theme(const dom_document *document) {
    return document->theme;
}

void dom_set_theme(dom_document *document, const theme *theme) {
    if (theme != document->theme) {
        document->theme = theme;
        media_changed(document);
        tree_invalidate_paint(document);
    }
}

void dom_on_dirty(dom_document *document, void (*dirty)(void *context), void *context) {
    document->dirty = dirty;
    document->dirty_context = context;
}

void dom_on_mutation(dom_document *document, dom_mutation_hook *hook, void *context) {
    document->mutated = hook;
    document->mutated_context = context;
}

void dom_on_report(dom_document *document, dom_reporter *report, void *context) {
    document->report = report;
    document->report_context = context;
}

void tree_report(void *context, css_outcome outcome, css_span name, css_span value) {
    const size_t longest = 80;
    const dom_document *document = context;
    if (document->report && outcome != CSS_APPLIED) {
        char *what = ll_format("%.*s%s%.*s", (int)(name.length < longest ? name.length : longest),
                               name.start, value.length > 0 ? ": " : "",
                               (int)(value.length < longest ? value.length : longest), value.start);
        document->report(document->report_context, outcome, what);
        free(what);
    }
}

cost_meter *dom_meter(dom_document *document) {
    return &document->meter;
}

void tree_notify(const dom_mutation *mutation) {
    dom_document *document = mutation->target->document;
    meter_add(&document->meter, COST_MUTATION, 1);
    if (document->mutated) {
        document->mutated(document->mutated_context, mutation);
    }
}

bool dom_needs_layout(const dom_document *document) {
    return document->needs_layout || document->restyle_all || document->root->child_needs_style;
}

bool dom_needs_paint(const dom_document *document) {
    return document->needs_paint;
}

void tree_invalidate_paint(dom_document *document) {
    bool was_clean = !document->needs_paint;
    document->needs_paint = true;
    if (was_clean && document->dirty) {
        document->dirty(document->dirty_context);
    }
}

void tree_invalidate_style(dom_node *node) {
    if (node->kind != DOM_ELEMENT) {
        return;
    }
    node->needs_style = true;
    for (dom_node *above = node->parent; above; above = above->parent) {
        above->child_needs_style = true;
    }
    if (node->connected) {
        tree_invalidate_paint(node->document);
    }
}

void tree_invalidate_matches(dom_node *node) {
    const css_sheet *sheet = &node->document->sheet;
    if (sheet->depends_on_siblings && node->parent && node->parent->kind == DOM_ELEMENT) {
        node = node->parent;
    }
    node->subtree_needs_style |= sheet->count > 0;
    tree_invalidate_style(node);
}

void tree_invalidate_layout(dom_node *node) {
    if (node->connected) {
        node->document->needs_layout = true;
        tree_invalidate_paint(node->document);
    }
    for (dom_node *at = node; at; at = at->parent) {
        at->box.laid_out = at->box.measured = at->box.has_widths = false;
    }
}

// The rules of all the document's style elements, as one list in order.
#pragma once

#include "app/model/dom/css/keyframes.h"
#include "app/model/dom/css/selector.h"

typedef struct {
    dom_selector *selector;
    css_block block;
} css_rule;

typedef struct {
    char *name;
    css_keyframes keyframes;
} css_keyframes_rule;

// Zero it to start.
typedef struct {
    css_rule *rules;
    size_t count, capacity;
    css_keyframes_rule *keyframes_rules;
    size_t keyframes_count, keyframes_capacity;
    size_t sources;                             // style elements
    bool stale;                                 // one has come, gone or changed
    bool is_cut_short;                          // at the limit on rules
    bool depends_on_siblings, depends_on_state; // as any of the selectors does
} css_sheet;

void css_sheet_invalidate(dom_document *document);
// The same after a style or link element has come, gone or changed. What is wrong in its own rules
// is reported at once.
void css_sheet_source_changed(dom_node *element);
// Before a style pass: reads the style elements again if it is stale.
void css_sheet_refresh(dom_document *document);
void css_sheet_clear(css_sheet *sheet);
// The last @keyframes of that name, or NULL.
const css_keyframes *css_sheet_keyframes(const css_sheet *sheet, css_span name);

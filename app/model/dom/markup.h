// Simple HTML, in and out.
#pragma once

#include "app/model/dom/node.h"

// A fragment that is meant to go into `context`, and that the caller owns. NULL past a limit, which
// dom_refusal() then names.
dom_node *dom_parse_markup(const dom_node *context, const char *markup);

typedef enum {
    MARKUP_INNER,
    MARKUP_OUTER,
    MARKUP_OUTLINE, // the outer, with an ellipsis for elements inside it
} dom_markup_kind;

// The caller frees these.
char *dom_markup(dom_node *node, dom_markup_kind kind);
// As innerText, once layout is up to date.
char *dom_rendered_text(const dom_node *element);
// Whether all that the element holds is text, in which tags and entities mean nothing.
bool dom_holds_raw_text(const dom_node *element);

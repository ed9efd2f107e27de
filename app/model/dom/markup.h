// HTML, in and out.
#pragma once

#include "app/model/dom/node.h"

// Parses it as the content of an element with that tag. The caller owns the fragment. NULL if it
// is refused, for the reason that dom_refusal() gives.
dom_node *dom_parse_markup(dom_document *document, const char *context_tag, const char *markup);

typedef enum {
    MARKUP_INNER,
    MARKUP_OUTER,
    MARKUP_OUTLINE, // the outer, with an ellipsis for elements inside it
} dom_markup_kind;

// The caller frees these.
char *dom_markup(dom_node *node, dom_markup_kind kind);
// As innerText, once layout is up to date.
char *dom_rendered_text(const dom_node *element);

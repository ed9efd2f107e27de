// Simple HTML, in and out.
#pragma once

#include "app/dom/node.h"

// A fragment, which the caller owns. NULL past a limit, which dom_refusal() then names.
dom_node *dom_parse_markup(dom_document *document, const char *markup);
// As outerHTML, or as innerHTML without `itself`. The caller frees it.
char *dom_markup(dom_node *node, bool itself);
// Whether all that the element holds is text, in which tags and entities mean nothing.
bool dom_holds_raw_text(const dom_node *element);

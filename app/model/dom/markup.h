// HTML, in and out.
#pragma once

#include "app/model/dom/node.h"

// Parses it as the content of an element with that tag. The caller owns the fragment. NULL if it
// is refused, for the reason that dom_refusal() gives. Without a tag, it gives a detached document.
dom_node *dom_parse_markup(dom_document *document, const char *context_tag, const char *markup);

// The same a node at a time, so that scripts can run in between. Every script that it makes counts
// as started.
typedef struct dom_parser dom_parser;

// Without a `context_tag` it is a whole document, and `parent` the empty root. NULL as above.
dom_parser *dom_parser_open(dom_node *parent, const char *context_tag, const char *markup);
// Appends the next node, which the caller then owns: a script or a style with its text, and any
// other without its children. `*node` is NULL at the end.
dom_status dom_parser_advance(dom_parser *self, dom_node **node);
// Where in the markup that node starts, where its content does, and an attribute's value.
size_t dom_parser_offset(const dom_parser *self);
size_t dom_parser_content_offset(const dom_parser *self);
size_t dom_parser_attribute_offset(const dom_parser *self, const char *name);
void dom_parser_close(dom_parser *self);

typedef enum {
    MARKUP_INNER,
    MARKUP_OUTER,
    MARKUP_OUTLINE, // the outer, with an ellipsis for elements inside it
} dom_markup_kind;

// The caller frees these.
char *dom_markup(dom_node *node, dom_markup_kind kind);
// As innerText, once layout is up to date.
char *dom_rendered_text(const dom_node *element);

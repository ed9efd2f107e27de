// CSS selectors, for querySelector() and for style sheets.
#pragma once

#include <stdint.h>

#include "app/model/dom/node.h"

typedef struct dom_selector dom_selector;

// A list of selectors. NULL if it is not valid, or has over 1,000 parts; `*unmodelled` is then set
// if it uses a pseudo-class or pseudo-element that is not modelled.
dom_selector *dom_selector_parse(const char *text, size_t length, bool *unmodelled);

typedef enum { SELECT_TAG, SELECT_CLASSES, SELECT_NAME } dom_selector_kind;

// For getElementsByTagName() and its kin, whose text has no syntax.
dom_selector *dom_selector_for(dom_selector_kind kind, const char *text);
// Accepts NULL.
void dom_selector_free(dom_selector *selector);

// Call it before each search of a tree. Past 50 million tests in one search nothing matches any
// more, which is reported as CSS_TOO_LARGE: nested selectors can take exponential time.
void dom_selector_begin_search(dom_document *document);
// `scope` is what :scope means, or NULL. Gives 0, or 1 more than the specificity of the best match.
uint32_t dom_selector_match(dom_selector *selector, dom_node *element, const dom_node *scope);

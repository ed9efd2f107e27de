// The element tree, shared by the built-in demo and by scripts. Only for the page's main thread.
//
// Nodes are counted references. A parent holds one on each child, so a node in the document needs
// no other; a detached node lives as long as its creator, or anyone else, holds one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dom_document dom_document;
typedef struct dom_node dom_node;

enum {
    DOM_MAX_DEPTH = 256,
    DOM_MAX_NODES = 250000,          // alive at once, detached ones too
    DOM_MAX_TEXT = 48 * 1024 * 1024, // bytes of text, names, values and styles, in all
    DOM_MAX_ATTRIBUTES = 256,        // of one element; also its style's declarations
};

// ASCII white space, as HTML and CSS have it.
#define DOM_SPACE " \t\n\r\f"

// The numbers are those of Node.nodeType.
typedef enum {
    DOM_ELEMENT = 1,
    DOM_TEXT = 3,
    DOM_COMMENT = 8,
    DOM_DOCUMENT = 9,
    DOM_DOCTYPE = 10,
    DOM_FRAGMENT = 11,
} dom_kind;

typedef enum { NAMESPACE_HTML, NAMESPACE_SVG, NAMESPACE_MATHML } dom_namespace;

typedef enum {
    DOM_OK,
    DOM_BAD_HIERARCHY, // a node inside itself, or inside one that holds no children
    DOM_NOT_A_CHILD,
    DOM_FOREIGN_MARKUP, // SVG or MathML that gumbo cannot be trusted with
    DOM_TOO_DEEP,
    DOM_TOO_MANY_NODES,
    DOM_TOO_MUCH_TEXT,
    DOM_TOO_MANY_ATTRIBUTES,
} dom_status;

const char *dom_status_text(dom_status status);

// ---- Lifetime

// `data` is an element's tag, in any case, or the text. The caller owns the one reference.
// NULL past a limit, which dom_refusal() then names.
dom_node *dom_create(dom_document *document, dom_kind kind, const char *data);
// Outside HTML's namespace, the tag keeps its case, and the element is never displayed.
dom_node *dom_create_element(dom_document *document, dom_namespace space, const char *tag);
dom_node *dom_clone(dom_node *node, bool deep);
dom_status dom_refusal(const dom_document *document);
// The share that is in use of the limit on nodes or on text, whichever is greater.
double dom_fullness(const dom_document *document);
dom_node *dom_retain(dom_node *node);
// Accepts NULL.
void dom_release(dom_node *node);
// Appends a new element, which its parent owns. `id` and `css` may be NULL. NULL past a limit.
dom_node *dom_add(dom_node *parent, const char *tag, const char *id, const char *css);

// One pointer for the bindings.
void *dom_wrapper(const dom_node *node);
void dom_set_wrapper(dom_node *node, void *wrapper);

// A script's "already started", which its clones inherit.
bool dom_has_started(const dom_node *script);
void dom_set_started(dom_node *script, bool started);
// The text that a link element has loaded, or NULL.
dom_status dom_set_sheet(dom_node *link, const char *css);

// ---- Reading the tree

dom_kind dom_kind_of(const dom_node *node);
dom_document *dom_owner(const dom_node *node);
dom_namespace dom_namespace_of(const dom_node *element);
// A template's fragment; NULL for any other node.
dom_node *dom_content(const dom_node *node);
// In lower case for HTML; "" for what is not an element.
const char *dom_tag(const dom_node *node);
bool dom_has_tag(const dom_node *node, const char *tag);
// Whether its tag is one of these, separated by spaces.
bool dom_has_tag_among(const dom_node *node, const char *tags);
dom_node *dom_parent(const dom_node *node);
dom_node *dom_first_child(const dom_node *node);
dom_node *dom_last_child(const dom_node *node);
size_t dom_child_count(const dom_node *node, bool elements_only);
dom_node *dom_previous(const dom_node *node);
dom_node *dom_next(const dom_node *node);
// `node` if it is an element, else the nearest sibling in that direction that is. Accept NULL.
dom_node *dom_element_from(dom_node *node);
dom_node *dom_element_back_from(dom_node *node);
// The next node in tree order that is inside `root`, or NULL.
dom_node *dom_following(const dom_node *node, const dom_node *root);
// How many nodes are above it.
size_t dom_depth(const dom_node *node);
// The top of its tree.
dom_node *dom_root_of(dom_node *node);
// The nearest of a node and its ancestors that has one of these tags, or NULL.
dom_node *dom_closest(dom_node *node, const char *tags);
// A node contains itself. `node` may be NULL.
bool dom_contains(const dom_node *ancestor, const dom_node *node);
bool dom_is_connected(const dom_node *node);

// For lists that remember their place: each grows whenever what it names changes.
typedef enum {
    VERSION_OF_CHILDREN, // of this node
    VERSION_OF_ELEMENTS, // which lie where, in any tree of the document
    VERSION_OF_NAMES,    // the same, and their `class` and `name`
} dom_version_kind;

uint64_t dom_version(const dom_node *node, dom_version_kind kind);

// ---- Changing the tree. A node is moved from where it was; a fragment gives up its children.

// With a NULL `before`, at the end.
dom_status dom_insert(dom_node *parent, dom_node *node, dom_node *before);
dom_status dom_replace(dom_node *parent, dom_node *node, dom_node *old);
// With a NULL `node`, empties the parent.
dom_status dom_replace_children(dom_node *parent, dom_node *node);
void dom_remove(dom_node *node);

// ---- Text

// Of a text or comment node.
const char *dom_data(const dom_node *node);
// As textContent. The caller frees it.
char *dom_text(const dom_node *node);
dom_status dom_set_text(dom_node *node, const char *text);

// ---- Attributes. Names are in lower case. A value lasts until the element next changes.

const char *dom_attribute(dom_node *element, const char *name);
// False if it is absent, or does not start with an integer.
bool dom_integer_attribute(dom_node *element, const char *name, long *number);
// NULL past the last.
const char *dom_attribute_name(const dom_node *element, size_t index);
// A NULL value removes it.
dom_status dom_set_attribute(dom_node *element, const char *name, const char *value);
// Whether that is its id or its `name`.
bool dom_is_named(dom_node *element, const char *name);
// "" if it has none.
const char *dom_id(const dom_node *element);

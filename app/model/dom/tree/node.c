// The life of a node, and ways to read the tree.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

const char *dom_status_text(dom_status status) {
    static const char *const texts[] = {
        [DOM_OK] = "done",
        [DOM_BAD_HIERARCHY] = "the node cannot be put there",
        [DOM_NOT_A_CHILD] = "the node is not a child of this node",
        [DOM_FOREIGN_MARKUP] = "Markup that mixes <svg> or <math> with HTML or CDATA",
        [DOM_TOO_DEEP] = "looplab's page nests at most 256 nodes deep",
        [DOM_TOO_MANY_NODES] = "looplab's page holds at most 250,000 nodes",
        [DOM_TOO_MUCH_TEXT] = "looplab's page holds at most 48 MiB of text",
        [DOM_TOO_MANY_ATTRIBUTES] = "an element of looplab's page holds at most 256 attributes",
    };
    return texts[status];
}

bool tree_has_room(const dom_document *document, size_t bytes) {
    return document->text_bytes + bytes <= DOM_MAX_TEXT;
}

// A pool keeps each size for itself, which would waste much on long texts that grow.
enum { POOLED_TEXT = 64 };

void tree_store(dom_document *document, char **slot, const char *text) {
    char *old = *slot;
    *slot = NULL;
    if (text) {
        size_t length = strlen(text);
        document->text_bytes += length;
        *slot = length < POOLED_TEXT
                    ? memcpy(pool_take(&document->memory, length + 1), text, length + 1)
                    : ll_strdup(text);
    }
    if (old) {
        size_t length = strlen(old);
        document->text_bytes -= length;
        if (length < POOLED_TEXT) {
            pool_give_back(&document->memory, old, length + 1);
        } else {
            free(old);
        }
    }
}

static dom_node *create(dom_document *document, dom_kind kind, const char *data) {
    if (document->nodes >= DOM_MAX_NODES || !tree_has_room(document, strlen(data))) {
        document->refusal =
            document->nodes >= DOM_MAX_NODES ? DOM_TOO_MANY_NODES : DOM_TOO_MUCH_TEXT;
        return NULL;
    }
    document->nodes++;
    meter_add(&document->meter, COST_NODE, 1);
    dom_node *node = memset(pool_take(&document->memory, sizeof *node), 0, sizeof *node);
    node->kind = kind;
    node->references = 1;
    node->document = document;
    tree_store(document, &node->data, data);
    return node;
}

dom_node *dom_create(dom_document *document, dom_kind kind, const char *data) {
    return kind == DOM_ELEMENT ? dom_create_element(document, NAMESPACE_HTML, data)
                               : create(document, kind, data);
}

dom_node *dom_create_element(dom_document *document, dom_namespace space, const char *tag) {
    dom_node *element = create(document, DOM_ELEMENT, tag);
    if (!element) {
        return NULL;
    }
    element->space = space;
    element->needs_style = true;
    if (space != NAMESPACE_HTML) {
        element->tag_row = TAG_HIDDEN;
        return element;
    }
    css_to_lower(element->data);
    element->tag_row = (uint8_t)tag_find(element->data);
    if (dom_has_tag(element, "template")) {
        element->content = create(document, DOM_FRAGMENT, "");
        if (!element->content) {
            dom_release(element);
            return NULL;
        }
        element->content->host = element;
    }
    return element;
}

dom_status dom_refusal(const dom_document *document) {
    return document->refusal;
}

double dom_fullness(const dom_document *document) {
    double of_nodes = (double)document->nodes * (1.0 / DOM_MAX_NODES);
    double of_text = (double)document->text_bytes * (1.0 / DOM_MAX_TEXT);
    return of_nodes > of_text ? of_nodes : of_text;
}

void text_layout_free(text_layout *text) {
    if (text) {
        free(text->text);
        free(text->words);
        free(text->runs);
        free(text);
    }
}

dom_node *dom_retain(dom_node *node) {
    assert(node->references > 0);
    node->references++;
    return node;
}

void dom_release(dom_node *node) {
    if (!node || --node->references > 0) {
        return;
    }
    assert(!node->parent && !node->wrapper && !node->transitions);
    for (dom_node *child = node->first, *next; child; child = next) {
        next = child->next;
        child->parent = child->previous = child->next = NULL;
        dom_release(child);
    }
    if (node->content) {
        node->content->host = NULL;
        dom_release(node->content);
    }
    dom_document *document = node->document;
    if (node->kind == DOM_ELEMENT) {
        tree_free_attributes(node);
        tree_store(document, &node->value, NULL);
        free(node->style);
    }
    tree_store(document, &node->data, NULL);
    text_layout_free(node->text);
    pool_give_back(&document->memory, node, sizeof *node);
    if (--document->nodes == 0) {
        tree_free_document(document);
    }
}

dom_node *dom_add(dom_node *parent, const char *tag, const char *id, const char *css) {
    dom_node *element = dom_create(parent->document, DOM_ELEMENT, tag);
    bool added = element && dom_set_attribute(element, "id", id) == DOM_OK &&
                 dom_set_attribute(element, "style", css) == DOM_OK &&
                 dom_insert(parent, element, NULL) == DOM_OK;
    dom_release(element);
    return added ? parent->last : NULL;
}

void *dom_wrapper(const dom_node *node) {
    return node->wrapper;
}

void dom_set_wrapper(dom_node *node, void *wrapper) {
    node->wrapper = wrapper;
}

dom_kind dom_kind_of(const dom_node *node) {
    return node->kind;
}

dom_document *dom_owner(const dom_node *node) {
    return node->document;
}

bool dom_has_started(const dom_node *script) {
    return script->started;
}

void dom_set_started(dom_node *script, bool started) {
    script->started = started;
}

dom_namespace dom_namespace_of(const dom_node *element) {
    return element->space;
}

dom_node *dom_content(const dom_node *node) {
    return node->content;
}

const char *dom_tag(const dom_node *node) {
    return node->kind == DOM_ELEMENT ? node->data : "";
}

bool dom_has_tag(const dom_node *node, const char *tag) {
    return node->kind == DOM_ELEMENT && node->data[0] == tag[0] && strcmp(node->data, tag) == 0;
}

bool dom_has_tag_among(const dom_node *node, const char *tags) {
    return word_list_has(tags, dom_tag(node));
}

size_t dom_child_count(const dom_node *node, bool elements_only) {
    return elements_only ? node->element_count : node->child_count;
}

dom_node *dom_parent(const dom_node *node) {
    return node->parent;
}

dom_node *dom_first_child(const dom_node *node) {
    return node->first;
}

dom_node *dom_last_child(const dom_node *node) {
    return node->last;
}

dom_node *dom_previous(const dom_node *node) {
    return node->previous;
}

dom_node *dom_next(const dom_node *node) {
    return node->next;
}

dom_node *dom_element_from(dom_node *node) {
    while (node && node->kind != DOM_ELEMENT) {
        node = node->next;
    }
    return node;
}

dom_node *dom_element_back_from(dom_node *node) {
    while (node && node->kind != DOM_ELEMENT) {
        node = node->previous;
    }
    return node;
}

dom_node *dom_following(const dom_node *node, const dom_node *root) {
    if (node->first) {
        return node->first;
    }
    while (node != root && !node->next) {
        node = node->parent;
    }
    return node == root ? NULL : node->next;
}

size_t dom_depth(const dom_node *node) {
    return node->parent ? 1 + dom_depth(node->parent) : 0;
}

dom_node *dom_root_of(dom_node *node) {
    while (node->parent) {
        node = node->parent;
    }
    return node;
}

dom_node *dom_closest(dom_node *node, const char *tags) {
    while (node && !dom_has_tag_among(node, tags)) {
        node = node->parent;
    }
    return node;
}

bool dom_contains(const dom_node *ancestor, const dom_node *node) {
    while (node && node != ancestor) {
        node = node->parent;
    }
    return node != NULL;
}

bool dom_is_connected(const dom_node *node) {
    return node->connected;
}

bool dom_has_box(const dom_node *element) {
    return tree_is_displayed(element);
}

const char *dom_data(const dom_node *node) {
    return node->data;
}

char *tree_gather_text(const dom_node *node, bool children_only) {
    size_t length = 0;
    for (const dom_node *at = node; at; at = dom_following(at, node)) {
        length += at->kind == DOM_TEXT ? strlen(at->data) : 0;
    }
    char *text = ll_alloc(length + 1, 1);
    char *end = text;
    for (const dom_node *at = node; at; at = dom_following(at, node)) {
        if (at->kind == DOM_TEXT && (!children_only || at->parent == node)) {
            end = stpcpy(end, at->data);
        }
    }
    return text;
}

char *dom_text(const dom_node *node) {
    return node->kind == DOM_COMMENT ? ll_strdup(node->data) : tree_gather_text(node, false);
}

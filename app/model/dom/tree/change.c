// Changes to the shape of a tree. Each is checked first, then done by splice(), which tells the
// observer in the same portions as the DOM standard does.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

// Holds a reference on each. Most changes are of one node, which needs no allocation.
typedef struct {
    dom_node *single;
    dom_node **several;
    size_t count;
} node_list;

static dom_nodes nodes_of(const node_list *list) {
    return (dom_nodes){list->several ? list->several : &list->single, list->count};
}

static void list_between(node_list *list, dom_node *first, const dom_node *end) {
    size_t count = 0;
    for (const dom_node *node = first; node != end; node = node->next) {
        count++;
    }
    *list = (node_list){first, count > 1 ? ll_alloc(count, sizeof(dom_node *)) : NULL, count};
    for (size_t i = 0; i < count; i++, first = first->next) {
        dom_retain(first);
        if (list->several) {
            list->several[i] = first;
        }
    }
}

static void list_free(const node_list *list) {
    dom_nodes nodes = nodes_of(list);
    for (size_t i = 0; i < nodes.count; i++) {
        dom_release(nodes.items[i]);
    }
    free(list->several);
}

static void set_connected(dom_node *top, bool connected) {
    dom_document *document = top->document;
    for (dom_node *node = top; node; node = dom_following(node, top)) {
        if (node->kind != DOM_ELEMENT) {
            node->connected = connected;
            continue;
        }
        tree_unindex_id(node);
        if (node->style && !connected) {
            css_cancel_transitions(node);
            node->style->rendered = false;
        }
        node->connected = connected;
        if (node->arrival == 0) {
            node->arrival = ++document->arrivals;
        }
        node->scroll = (point){0, 0};
        tree_index_id(node);
        document->focused = document->focused == node ? NULL : document->focused;
        document->pressed = document->pressed == node ? NULL : document->pressed;
        document->hovered = document->hovered == node ? NULL : document->hovered;
        if (dom_input_is(node, "radio") || node->radio_group) {
            tree_regroup_radio(node);
        }
        if (tree_holds_sheet(node)) {
            css_sheet_source_changed(node);
        }
    }
}

// Makes two children neighbours. NULL stands for either end of the list.
static void join(dom_node *parent, dom_node *previous, dom_node *next) {
    if (previous) {
        previous->next = next;
    } else {
        parent->first = next;
    }
    if (next) {
        next->previous = previous;
    } else {
        parent->last = previous;
    }
}

static void unlink_child(dom_node *node) {
    assert(node->references > 1); // the caller holds one
    dom_node *parent = node->parent;
    join(parent, node->previous, node->next);
    node->parent = node->previous = node->next = NULL;
    if (node->connected) {
        set_connected(node, false);
    }
    node->references--;
    parent->child_count--;
    parent->element_count -= node->kind == DOM_ELEMENT;
    parent->document->element_moves += node->kind == DOM_ELEMENT;
}

static void link_child(dom_node *parent, dom_node *node, dom_node *before) {
    assert(!node->parent && node->document == parent->document);
    node->parent = parent;
    join(parent, before ? before->previous : parent->last, node);
    join(parent, node, before);
    node->references++;
    parent->child_count++;
    parent->element_count += node->kind == DOM_ELEMENT;
    parent->document->element_moves += node->kind == DOM_ELEMENT;
    if (parent->connected) {
        set_connected(node, true);
    }
}

static void content_changed(dom_node *parent) {
    parent->sheet_is_reported = false;
    if (parent->connected && dom_has_tag(parent, "style")) {
        css_sheet_source_changed(parent);
    }
}

// Puts `added`, which have no parent, in the place of the children from `first` up to `end`.
static void splice(dom_node *parent, dom_node *first, dom_node *end, dom_nodes added) {
    node_list held;
    list_between(&held, first, end);
    dom_nodes removed = nodes_of(&held);
    if (removed.count == 0 && added.count == 0) {
        return;
    }
    dom_node *previous = first ? first->previous : parent->last;
    for (size_t i = 0; i < removed.count; i++) {
        unlink_child(removed.items[i]);
    }
    for (size_t i = 0; i < added.count; i++) {
        link_child(parent, added.items[i], end);
        added.items[i]->subtree_needs_style = true;
        tree_invalidate_style(added.items[i]);
    }
    parent->subtree_needs_style |= parent->document->sheet.depends_on_siblings;
    parent->child_changes++;

    tree_invalidate_style(parent);
    tree_invalidate_layout(parent);
    tree_notify(&(dom_mutation){.kind = DOM_CHILDREN_CHANGED,
                                .target = parent,
                                .added = added,
                                .removed = removed,
                                .previous = previous,
                                .next = end});
    content_changed(parent);
    list_free(&held);
}

// Takes a node from its parent, or the children from a fragment.
static void take(node_list *taken, dom_node *node) {
    bool fragment = node && node->kind == DOM_FRAGMENT;
    dom_node *first = fragment ? node->first : node;
    dom_node *end = node && !fragment ? node->next : NULL;
    list_between(taken, first, end);
    if (first && first->parent) {
        splice(first->parent, first, end, (dom_nodes){0});
    }
}

static void put(dom_node *parent, dom_node *first, dom_node *end, node_list *taken) {
    splice(parent, first, end, nodes_of(taken));
    list_free(taken);
}

static size_t height(const dom_node *node) {
    size_t tallest = node->content ? height(node->content) : 0;
    for (const dom_node *child = node->first; child; child = child->next) {
        size_t below = height(child);
        tallest = below > tallest ? below : tallest;
    }
    return tallest + (node->kind != DOM_FRAGMENT);
}

// The document holds one doctype and one element, and `leaving` is about to make room.
static bool document_takes(const dom_node *root, const dom_node *node, const dom_node *leaving) {
    const dom_node *html = dom_element_from(root->first);
    if (node->kind == DOM_DOCTYPE) {
        const dom_node *doctype = root->first;
        while (doctype && doctype->kind != DOM_DOCTYPE) {
            doctype = doctype->next;
        }
        return !doctype || doctype == leaving;
    }
    bool empty_fragment = node->kind == DOM_FRAGMENT && !node->first;
    return node->kind == DOM_COMMENT || empty_fragment ||
           (node->kind == DOM_ELEMENT && (!html || html == leaving));
}

static dom_status check(const dom_node *parent, const dom_node *node, const dom_node *child,
                        const dom_node *leaving) {
    if (parent->kind == DOM_TEXT || parent->kind == DOM_COMMENT || parent->kind == DOM_DOCTYPE) {
        return DOM_BAD_HIERARCHY;
    }
    size_t depth = 0;
    for (const dom_node *at = parent; at; at = at->parent ? at->parent : at->host) {
        if (at == node) {
            return DOM_BAD_HIERARCHY;
        }
        depth += at->kind == DOM_ELEMENT;
    }
    if (child && child->parent != parent) {
        return DOM_NOT_A_CHILD;
    }
    if (parent->kind == DOM_DOCUMENT ? !document_takes(parent, node, leaving)
                                     : node->kind == DOM_DOCUMENT || node->kind == DOM_DOCTYPE) {
        return DOM_BAD_HIERARCHY;
    }
    return depth + height(node) > DOM_MAX_DEPTH ? DOM_TOO_DEEP : DOM_OK;
}

dom_status dom_insert(dom_node *parent, dom_node *node, dom_node *before) {
    dom_status status = check(parent, node, before, NULL);
    if (status == DOM_OK) {
        before = before == node ? node->next : before;
        node_list taken;
        take(&taken, node);
        put(parent, before, before, &taken);
    }
    return status;
}

dom_status dom_replace(dom_node *parent, dom_node *node, dom_node *old) {
    dom_status status = check(parent, node, old, old);
    if (status == DOM_OK) {
        dom_node *after = old->next;
        node_list taken;
        take(&taken, node);
        if (node == old) {
            put(parent, after, after, &taken);
        } else {
            put(parent, old, old->next, &taken);
        }
    }
    return status;
}

dom_status dom_replace_children(dom_node *parent, dom_node *node) {
    dom_status status = node ? check(parent, node, NULL, NULL) : DOM_OK;
    if (status == DOM_OK) {
        node_list taken;
        take(&taken, node);
        put(parent, parent->first, NULL, &taken);
    }
    return status;
}

void dom_remove(dom_node *node) {
    if (node->parent) {
        splice(node->parent, node, node->next, (dom_nodes){0});
    }
}

dom_status dom_set_text(dom_node *node, const char *text) {
    dom_document *document = node->document;
    if (node->kind == DOM_TEXT || node->kind == DOM_COMMENT) {
        if (!tree_has_room(document, strlen(text))) {
            return DOM_TOO_MUCH_TEXT;
        }
        tree_notify(&(dom_mutation){.kind = DOM_DATA_CHANGES, .target = node});
        tree_store(document, &node->data, text);
        text_layout_free(node->text);
        node->text = NULL;
        tree_invalidate_layout(node);
        content_changed(node->parent ? node->parent : node);
        return DOM_OK;
    }
    dom_node *child = *text ? dom_create(document, DOM_TEXT, text) : NULL;
    dom_status status = *text && !child ? document->refusal : dom_replace_children(node, child);
    dom_release(child);
    return status;
}

static dom_status clone_children(dom_node *copy, const dom_node *node) {
    for (dom_node *child = node->first; child; child = child->next) {
        dom_node *child_copy = dom_clone(child, true);
        if (!child_copy) {
            return node->document->refusal;
        }
        link_child(copy, child_copy, NULL);
        copy->child_needs_style = true;
        dom_release(child_copy);
    }
    return node->content ? clone_children(copy->content, node->content) : DOM_OK;
}

dom_node *dom_clone(dom_node *node, bool deep) {
    dom_document *document = node->document;
    dom_node *copy = node->kind == DOM_ELEMENT
                         ? dom_create_element(document, node->space, node->data)
                         : dom_create(document, node->kind, node->data);
    if (!copy) {
        return NULL;
    }
    copy->started = node->started;
    dom_status status = tree_copy_attributes(copy, node);
    if (status == DOM_OK && deep) {
        status = clone_children(copy, node);
    }
    if (status != DOM_OK) {
        document->refusal = status;
        dom_release(copy);
        return NULL;
    }
    return copy;
}

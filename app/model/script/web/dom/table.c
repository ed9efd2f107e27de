// Rows and cells, as lessons build their large tables. Rows are in tree order, so a <tfoot> must be
// written last.
#include "app/model/script/web/dom/activation.h"

enum { ROWS, CELLS };

static bool is_section(const dom_node *node) {
    return dom_has_tag_among(node, "tbody tfoot thead");
}

static bool is_item(const dom_node *node, int items) {
    return dom_has_tag_among(node, items == ROWS ? "tr" : "td th");
}

// The one at that index, or for -1 the last. NULL if there is none, with `*index` counted down.
static dom_node *find_item(dom_node *owner, int items, long *index) {
    bool backwards = *index < 0;
    for (dom_node *at = backwards ? dom_last_child(owner) : dom_first_child(owner); at;
         at = backwards ? dom_previous(at) : dom_next(at)) {
        if (is_item(at, items) && (backwards || (*index)-- == 0)) {
            return at;
        }
        bool holds_rows = is_section(at) && dom_has_tag(owner, "table");
        dom_node *inner = holds_rows ? find_item(at, items, index) : NULL;
        if (inner) {
            return inner;
        }
    }
    return NULL;
}

static JSValueConst insert_new(scope *s, const char *tag, dom_node *parent, dom_node *before) {
    dom_node *made = dom_create_element(dom_of(s)->document, NAMESPACE_HTML, tag);
    JSValueConst wrapper = wrap_new(s, made);
    if (!s->failed) {
        CHANGE_TREE(s, dom_insert(parent, made, before));
    }
    return wrapper;
}

// Where a row goes that comes after all of a table's others.
static dom_node *last_section(scope *s, dom_node *table) {
    dom_node *last_row = find_item(table, ROWS, &(long){-1});
    if (last_row) {
        return dom_parent(last_row);
    }
    for (dom_node *at = dom_last_child(table); at; at = dom_previous(at)) {
        if (dom_has_tag(at, "tbody")) {
            return at;
        }
    }
    insert_new(s, "tbody", table, NULL);
    return dom_last_child(table);
}

static JSValueConst throw_index_error(scope *s) {
    return idl_throw_dom(s, "IndexSizeError", "The index is outside the range.");
}

static JSValueConst insert_item(scope *s) {
    long index = JS_IsUndefined(scope_argument(s, 0)) ? -1 : idl_long(s, s->arguments[0]);
    bool appends = index == -1;
    dom_node *before = index >= 0 ? find_item(node_of(s), s->magic, &index) : NULL;
    if (s->failed || !(before || appends || index == 0)) {
        return throw_index_error(s);
    }
    dom_node *parent = before ? dom_parent(before) : node_of(s);
    if (!before && dom_has_tag(parent, "table")) {
        parent = last_section(s, parent);
    }
    return s->failed ? JS_UNDEFINED : insert_new(s, s->magic == ROWS ? "tr" : "td", parent, before);
}

static JSValueConst delete_item(scope *s) {
    long index = idl_long(s, s->arguments[0]);
    bool is_last = index == -1;
    dom_node *item = index >= -1 && !s->failed ? find_item(node_of(s), s->magic, &index) : NULL;
    if (!item) {
        return is_last ? JS_UNDEFINED : throw_index_error(s);
    }
    wrap(s, item); // holds it while its listeners run
    element_blur_before_removal(s, item, false);
    return CHANGE_TREE(s, (dom_remove(item), DOM_OK));
}

static JSValueConst get_items(scope *s) {
    if (s->magic == CELLS) {
        return list_matching(s, ":scope > td, :scope > th");
    }
    return list_matching(s, ":scope > tr, :scope > :is(tbody, tfoot, thead) > tr");
}

// An array, where a browser has a live list.
static JSValueConst get_bodies(scope *s) {
    JSValueConst bodies = scope_array(s, NO_ARGS);
    for (dom_node *at = dom_first_child(node_of(s)); at; at = dom_next(at)) {
        if (dom_has_tag(at, "tbody")) {
            scope_push(s, bodies, wrap(s, at));
        }
    }
    return bodies;
}

#define ITEMS(kind, list, insert, delete)                                           \
    GETTER(list, get_items, .magic = (kind)), METHOD_AS(insert, insert_item, kind), \
        METHOD(delete, delete_item, .required = 1, .magic = (kind))

const bind_member table_members[] = {
    ITEMS(ROWS, "rows", "insertRow", "deleteRow"), GETTER("tBodies", get_bodies), {0}};
const bind_member section_members[] = {ITEMS(ROWS, "rows", "insertRow", "deleteRow"), {0}};
const bind_member row_members[] = {ITEMS(CELLS, "cells", "insertCell", "deleteCell"), {0}};

// The many ways to put nodes and markup into a tree, and to take them out.
#include "app/model/script/web/dom/bindings.h"

typedef enum { BEFORE, AT_START, AT_END, AFTER, INSTEAD, INSIDE } place;

static JSValueConst insert_before(scope *s) {
    dom_node *node = node_argument(s, 0, &node_class);
    bool at_end = s->magic == AT_END || is_nullish(s->arguments[1]);
    dom_node *before = at_end ? NULL : node_argument(s, 1, &node_class);
    CHANGE_TREE(s, dom_insert(node_of(s), node, before));
    return s->arguments[0];
}

static JSValueConst replace_child(scope *s) {
    dom_node *node = node_argument(s, 0, &node_class);
    dom_node *old = node_argument(s, 1, &node_class);
    element_blur_before_removal(s, old && dom_parent(old) == node_of(s) ? old : NULL, false);
    CHANGE_TREE(s, dom_replace(node_of(s), node, old));
    return s->arguments[1];
}

static dom_status remove_from(const dom_node *parent, dom_node *child) {
    if (dom_parent(child) != parent) {
        return DOM_NOT_A_CHILD;
    }
    dom_remove(child);
    return DOM_OK;
}

static JSValueConst remove_child(scope *s) {
    dom_node *child = node_argument(s, 0, &node_class);
    element_blur_before_removal(s, child && dom_parent(child) == node_of(s) ? child : NULL, false);
    CHANGE_TREE(s, remove_from(node_of(s), child));
    return s->arguments[0];
}

static JSValueConst remove_self(scope *s) {
    element_blur_before_removal(s, node_of(s), false);
    return CHANGE_TREE(s, remove_from(dom_parent(node_of(s)), node_of(s)));
}

static bool is_beside(place where) {
    return where == BEFORE || where == AFTER || where == INSTEAD;
}

// Nothing happens beside a node that has no parent.
static dom_status put(dom_node *self, place where, dom_node *node) {
    if (where == INSIDE) {
        return dom_replace_children(self, node);
    }
    if (!is_beside(where)) {
        return dom_insert(self, node, where == AT_START ? dom_first_child(self) : NULL);
    }
    if (!dom_parent(self)) {
        return DOM_OK;
    }
    if (where == INSTEAD) {
        return dom_replace(dom_parent(self), node, self);
    }
    return dom_insert(dom_parent(self), node, where == AFTER ? dom_next(self) : self);
}

// ---- append() and its kin, which take any number of nodes and strings

static bool is_among(const dom_node *node, dom_nodes nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i] == node) {
            return true;
        }
    }
    return false;
}

// The nodes may include `self` and its siblings, so its place is marked by one that stays.
static dom_status put_all(dom_node *self, place where, dom_nodes nodes) {
    if (nodes.count == 1 || (is_beside(where) && !dom_parent(self))) {
        return put(self, where, nodes.items[0]);
    }
    dom_node *fragment = dom_create(dom_owner(self), DOM_FRAGMENT, "");
    if (!fragment) {
        return dom_refusal(dom_owner(self));
    }
    dom_node *parent = dom_retain(is_beside(where) ? dom_parent(self) : self);
    dom_node *staying = where == BEFORE ? self : dom_next(self);
    while (is_beside(where) && staying && is_among(staying, nodes)) {
        staying = dom_next(staying);
    }
    dom_status status = DOM_OK;
    for (size_t i = 0; i < nodes.count && status == DOM_OK; i++) {
        status = dom_insert(fragment, nodes.items[i], NULL);
    }
    if (status == DOM_OK) {
        bool moved = is_beside(where) && dom_parent(self) != parent;
        status = moved ? dom_insert(parent, fragment, staying) : put(self, where, fragment);
    }
    dom_release(fragment);
    dom_release(parent);
    return status;
}

static void release_all(dom_nodes nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        dom_release(nodes.items[i]);
    }
}

// They are let go before any script among them runs, since that may never return.
static dom_status put_and_release(scope *s, dom_nodes nodes, dom_status status) {
    if (status == DOM_OK) {
        status = put_all(node_of(s), (place)s->magic, nodes);
    }
    release_all(nodes);
    return status;
}

static JSValueConst insert_all(scope *s) {
    dom_document *document = dom_owner(node_of(s));
    if (s->magic == INSTEAD || s->magic == INSIDE) {
        element_blur_before_removal(s, node_of(s), s->magic == INSIDE);
    }
    size_t count = (size_t)s->count;
    dom_node *single = NULL;
    dom_node **nodes = count > 1 ? scope_own(s, ll_alloc(count, sizeof(dom_node *))) : &single;
    dom_status status = DOM_OK;
    for (int i = 0; i < s->count && status == DOM_OK; i++) {
        node_object *object = bind_data(s->engine, s->arguments[i], &node_class);
        nodes[i] = object ? dom_retain(object->node)
                          : dom_create(document, DOM_TEXT, idl_string_argument(s, i));
        status = nodes[i] ? DOM_OK : dom_refusal(document);
    }
    if (s->failed) {
        release_all((dom_nodes){nodes, count});
        return JS_UNDEFINED;
    }
    return CHANGE_TREE(s, put_and_release(s, (dom_nodes){nodes, count}, status));
}

// ---- Markup and text

// Takes over a node that was just made, or NULL if it was refused.
static dom_status put_new(scope *s, dom_node *self, place where, dom_node *node) {
    process_new_nodes(s, node);
    dom_status status = node ? put(self, where, node) : dom_refusal(dom_owner(self));
    dom_release(node);
    return status;
}

// Without a context, as in the body.
static dom_node *parse_in(scope *s, const dom_node *context, const char *markup) {
    dom_document *document = dom_of(s)->document;
    if (!context || dom_namespace_of(context) == NAMESPACE_HTML) {
        return dom_parse_markup(document, context ? dom_tag(context) : "body", markup);
    }
    // Gumbo's own foreign contexts are unreliable, so the markup gets a root, which is then
    // dropped.
    const char *root = dom_namespace_of(context) == NAMESPACE_SVG ? "svg" : "math";
    dom_node *fragment =
        dom_parse_markup(document, "body", scope_printf(s, "<%s>%s", root, markup));
    dom_node *wrapper = fragment ? dom_first_child(fragment) : NULL;
    while (wrapper && dom_first_child(wrapper)) {
        dom_insert(fragment, dom_first_child(wrapper), wrapper);
    }
    if (wrapper) {
        dom_remove(wrapper);
    }
    return fragment;
}

static JSValueConst put_markup(scope *s, dom_node *self, place where, const char *markup) {
    dom_node *context = is_beside(where) ? dom_parent(self) : self;
    if (!context || dom_kind_of(context) == DOM_DOCUMENT) {
        bool ignored = !context && where == INSTEAD;
        return ignored ? JS_UNDEFINED
                       : idl_throw_dom(s, "NoModificationAllowedError",
                                       "The element has no parent element.");
    }
    bool as_body =
        dom_kind_of(context) != DOM_ELEMENT || (where <= AFTER && dom_has_tag(context, "html"));
    if (where == INSIDE && dom_content(self)) {
        self = dom_content(self);
    }
    return CHANGE_TREE(s, put_new(s, self, where, parse_in(s, as_body ? NULL : context, markup)));
}

JSValueConst insertion_append_markup(scope *s, dom_node *parent, const char *markup) {
    return put_markup(s, parent, AT_END, markup);
}

static JSValueConst get_markup(scope *s) {
    return text_value(
        s, scope_own(s, dom_markup(node_of(s), s->magic == INSIDE ? MARKUP_INNER : MARKUP_OUTER)));
}

static JSValueConst set_markup(scope *s) {
    const char *markup = text_argument(s, 0);
    element_blur_before_removal(s, node_of(s), s->magic == INSIDE);
    return put_markup(s, node_of(s), (place)s->magic, markup);
}

// Text, with a br for each line break.
static dom_node *parse_lines(dom_document *document, const char *text) {
    dom_node *fragment = dom_create(document, DOM_FRAGMENT, "");
    while (fragment && *text) {
        size_t length = strcspn(text, "\r\n");
        char *line = ll_strndup(text, length);
        dom_node *node =
            dom_create(document, length > 0 ? DOM_TEXT : DOM_ELEMENT, length > 0 ? line : "br");
        if (!node || dom_insert(fragment, node, NULL) != DOM_OK) {
            dom_release(fragment);
            fragment = NULL;
        }
        dom_release(node);
        free(line);
        text += length > 0 ? length : 1U + (starts_with(text, "\r\n"));
    }
    return fragment;
}

static JSValueConst get_inner_text(scope *s) {
    page_force_layout(dom_of(s)->page);
    return text_value(s, scope_own(s, dom_rendered_text(node_of(s))));
}

static JSValueConst set_inner_text(scope *s) {
    return CHANGE_TREE(
        s, put_new(s, node_of(s), INSIDE, parse_lines(dom_owner(node_of(s)), text_argument(s, 0))));
}

static place place_argument(scope *s) {
    static const char *const places[] = {"beforebegin", "afterbegin", "beforeend", "afterend"};
    const char *name = lower_case_argument(s, 0);
    for (place where = BEFORE; where <= AFTER; where++) {
        if (strcmp(name, places[where]) == 0) {
            return where;
        }
    }
    idl_throw_dom(
        s, "SyntaxError",
        "The position is not one of 'beforebegin', 'afterbegin', 'beforeend' or 'afterend'.");
    return AT_END;
}

static JSValueConst insert_markup(scope *s) {
    place where = place_argument(s);
    return put_markup(s, node_of(s), where, idl_string_argument(s, 1));
}

static JSValueConst insert_text(scope *s) {
    place where = place_argument(s);
    const char *text = idl_string_argument(s, 1);
    return CHANGE_TREE(
        s, put_new(s, node_of(s), where, dom_create(dom_owner(node_of(s)), DOM_TEXT, text)));
}

static JSValueConst insert_element(scope *s) {
    place where = place_argument(s);
    dom_node *element = node_argument(s, 1, &element_class);
    if (s->failed || (is_beside(where) && !dom_parent(node_of(s)))) {
        return JS_NULL;
    }
    CHANGE_TREE(s, put(node_of(s), where, element));
    return s->arguments[1];
}

void insertion_install(scope *s) {
    static const bind_member nodes[] = {
        METHOD("appendChild", insert_before, .required = 1, .magic = AT_END),
        METHOD("insertBefore", insert_before, .required = 2, .magic = BEFORE),
        METHOD("replaceChild", replace_child, .required = 2),
        METHOD("removeChild", remove_child, .required = 1),
        {0},
    };
    static const bind_member parents[] = {
        METHOD_AS("append", insert_all, AT_END),
        METHOD_AS("prepend", insert_all, AT_START),
        METHOD_AS("replaceChildren", insert_all, INSIDE),
        {0},
    };
    static const bind_member children[] = {
        METHOD_AS("before", insert_all, BEFORE),
        METHOD_AS("after", insert_all, AFTER),
        METHOD_AS("replaceWith", insert_all, INSTEAD),
        METHOD("remove", remove_self),
        {0},
    };
    static const bind_member elements[] = {
        ATTRIBUTE("innerHTML", get_markup, set_markup, .magic = INSIDE),
        ATTRIBUTE("outerHTML", get_markup, set_markup, .magic = INSTEAD),
        METHOD("insertAdjacentHTML", insert_markup, .required = 2),
        METHOD("insertAdjacentText", insert_text, .required = 2),
        METHOD("insertAdjacentElement", insert_element, .required = 2),
        {0},
    };
    static const bind_member html_elements[] = {
        ATTRIBUTE("innerText", get_inner_text, set_inner_text), {0}};
    extend_class(s, &node_class, nodes);
    extend_parent_nodes(s, parents);
    extend_class(s, &element_class, children);
    extend_class(s, &character_data_class, children);
    extend_class(s, &doctype_class, children);
    extend_class(s, &element_class, elements);
    extend_class(s, &html_element_class, html_elements);
}

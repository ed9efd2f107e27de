// The many ways to put nodes and markup into a tree, and to take them out.
#include "app/model/script/web/dom/world.h"

typedef enum { BEFORE, AT_START, AT_END, AFTER, INSTEAD, INSIDE } place;

static JSValue returning(const bind_call *call, dom_status status, JSValueConst value) {
    return JS_IsException(outcome_of(world_in(call), status)) ? JS_EXCEPTION
                                                              : JS_DupValue(call->js, value);
}

static JSValue insert_before(const bind_call *call) {
    JSValueConst reference = call->magic == AT_END ? JS_NULL : call->arguments[1];
    bool at_end = JS_IsNull(reference) || JS_IsUndefined(reference);
    dom_node *node = node_argument(call, 0, &node_class);
    dom_node *before = node && !at_end ? node_argument(call, 1, &node_class) : NULL;
    if (!node || (!at_end && !before)) {
        return JS_EXCEPTION;
    }
    return returning(call, dom_insert(node_of(call), node, before), call->arguments[0]);
}

static JSValue replace_child(const bind_call *call) {
    dom_node *node = node_argument(call, 0, &node_class);
    dom_node *old = node ? node_argument(call, 1, &node_class) : NULL;
    return old ? returning(call, dom_replace(node_of(call), node, old), call->arguments[1])
               : JS_EXCEPTION;
}

static JSValue remove_child(const bind_call *call) {
    dom_node *child = node_argument(call, 0, &node_class);
    if (!child) {
        return JS_EXCEPTION;
    }
    bool is_child = dom_parent(child) == node_of(call);
    if (is_child) {
        dom_remove(child);
    }
    return returning(call, is_child ? DOM_OK : DOM_NOT_A_CHILD, call->arguments[0]);
}

static JSValue remove_self(const bind_call *call) {
    dom_remove(node_of(call));
    return outcome_of(world_in(call), DOM_OK);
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
    return where == INSTEAD
               ? dom_replace(dom_parent(self), node, self)
               : dom_insert(dom_parent(self), node, where == AFTER ? dom_next(self) : self);
}

// ---- append() and its kin, which take any number of nodes and strings

// Fills `nodes` with retained ones. False with an exception.
static bool convert(const bind_call *call, dom_node **nodes) {
    dom_document *document = world_in(call)->document;
    for (int i = 0; i < call->count; i++) {
        node_object *object = bind_data(call->engine, call->arguments[i], &node_class);
        char *text = object ? NULL : string_argument(call, i);
        if (!object && !text) {
            return false;
        }
        nodes[i] = object ? dom_retain(object->node) : dom_create(document, DOM_TEXT, text);
        free(text);
        if (!nodes[i]) {
            return !JS_IsException(outcome_of(world_in(call), dom_refusal(document)));
        }
    }
    return true;
}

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

static JSValue insert_all(const bind_call *call) {
    size_t count = (size_t)call->count;
    dom_node **nodes = ll_alloc(count, sizeof(dom_node *));
    bool converted = convert(call, nodes);
    dom_status status =
        converted ? put_all(node_of(call), (place)call->magic, (dom_nodes){nodes, count}) : DOM_OK;
    for (size_t i = 0; i < count; i++) {
        dom_release(nodes[i]);
    }
    free(nodes);
    return converted ? outcome_of(world_in(call), status) : JS_EXCEPTION;
}

// ---- Markup and text

typedef enum { AS_MARKUP, AS_TEXT, AS_LINES, AS_ELEMENT } content;

// Text, with a br for each line break.
static dom_node *parse_lines(dom_document *document, char *text) {
    dom_node *fragment = dom_create(document, DOM_FRAGMENT, "");
    for (char *line = NULL; fragment && (line = strsep(&text, "\n"));) {
        dom_node *words = *line ? dom_create(document, DOM_TEXT, line) : NULL;
        bool added = (!*line || (words && dom_insert(fragment, words, NULL) == DOM_OK)) &&
                     (!text || dom_add(fragment, "br", NULL, NULL));
        dom_release(words);
        if (!added) {
            dom_release(fragment);
            fragment = NULL;
        }
    }
    return fragment;
}

// Frees the text, which is NULL after an exception.
static JSValue put_content(const bind_call *call, place where, content kind, char *text) {
    if (!text) {
        return JS_EXCEPTION;
    }
    world *world = world_in(call);
    dom_node *self = node_of(call);
    const dom_node *context = is_beside(where) && dom_parent(self) ? dom_parent(self) : self;
    bool as_body =
        dom_kind_of(context) != DOM_ELEMENT || (where != INSIDE && dom_has_tag(context, "html"));
    dom_node *node =
        kind == AS_TEXT ? dom_create(world->document, DOM_TEXT, text)
        : kind == AS_LINES
            ? parse_lines(world->document, text)
            : dom_parse_markup(world->document, as_body ? "body" : dom_tag(context), text);
    free(text);
    if (!node) {
        return outcome_of(world, dom_refusal(world->document));
    }
    outcome_admit(world, node);
    dom_status status = put(self, where, node);
    dom_release(node);
    return outcome_of(world, status);
}

static JSValue get_markup(const bind_call *call) {
    return string_taking(
        call->js, dom_markup(node_of(call), call->magic == INSIDE ? MARKUP_INNER : MARKUP_OUTER));
}

static JSValue set_markup(const bind_call *call) {
    return put_content(call, (place)call->magic, AS_MARKUP, text_argument(call, 0));
}

static JSValue get_inner_text(const bind_call *call) {
    page_force_layout(world_in(call)->page);
    return string_taking(call->js, dom_rendered_text(node_of(call)));
}

static JSValue set_inner_text(const bind_call *call) {
    return put_content(call, INSIDE, AS_LINES, text_argument(call, 0));
}

static JSValue insert_adjacent(const bind_call *call) {
    static const char *const places[] = {"beforebegin", "afterbegin", "beforeend", "afterend"};
    char *name = lower_case_argument(call, 0);
    if (!name) {
        return JS_EXCEPTION;
    }
    place where = BEFORE;
    while (where <= AFTER && strcmp(name, places[where]) != 0) {
        where++;
    }
    free(name);
    if (where > AFTER) {
        return bind_throw(
            call->engine, "SyntaxError",
            "The position is not one of 'beforebegin', 'afterbegin', 'beforeend' or 'afterend'.");
    }
    if (call->magic != AS_ELEMENT) {
        return put_content(call, where, (content)call->magic, string_argument(call, 1));
    }
    dom_node *element = node_argument(call, 1, &element_class);
    bool has_place = !is_beside(where) || dom_parent(node_of(call));
    return element ? returning(call, put(node_of(call), where, element),
                               has_place ? call->arguments[1] : JS_NULL)
                   : JS_EXCEPTION;
}

void insertion_install(world *world) {
    static const bind_member nodes[] = {
        BIND_METHOD_MAGIC("appendChild", 1, insert_before, AT_END),
        BIND_METHOD_MAGIC("insertBefore", 2, insert_before, BEFORE),
        BIND_METHOD("replaceChild", 2, replace_child),
        BIND_METHOD("removeChild", 1, remove_child),
        {0},
    };
    static const bind_member parents[] = {
        BIND_METHOD_MAGIC("append", 0, insert_all, AT_END),
        BIND_METHOD_MAGIC("prepend", 0, insert_all, AT_START),
        BIND_METHOD_MAGIC("replaceChildren", 0, insert_all, INSIDE),
        {0},
    };
    static const bind_member children[] = {
        BIND_METHOD_MAGIC("before", 0, insert_all, BEFORE),
        BIND_METHOD_MAGIC("after", 0, insert_all, AFTER),
        BIND_METHOD_MAGIC("replaceWith", 0, insert_all, INSTEAD),
        BIND_METHOD("remove", 0, remove_self),
        {0},
    };
    static const bind_member elements[] = {
        BIND_ACCESSOR("innerHTML", get_markup, set_markup, INSIDE),
        BIND_ACCESSOR("outerHTML", get_markup, set_markup, INSTEAD),
        BIND_ACCESSOR("innerText", get_inner_text, set_inner_text, 0),
        BIND_METHOD_MAGIC("insertAdjacentHTML", 2, insert_adjacent, AS_MARKUP),
        BIND_METHOD_MAGIC("insertAdjacentText", 2, insert_adjacent, AS_TEXT),
        BIND_METHOD_MAGIC("insertAdjacentElement", 2, insert_adjacent, AS_ELEMENT),
        {0},
    };
    world_extend(world, &node_class, nodes);
    world_extend_parents(world, parents);
    world_extend(world, &element_class, children);
    world_extend(world, &character_data_class, children);
    world_extend(world, &element_class, elements);
}

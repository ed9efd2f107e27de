// The order of nodes: compareDocumentPosition(), and as much of TreeWalker as templates use.
#include "app/model/script/web/dom/bindings.h"

// Of two nodes in one tree, of which neither contains the other.
static bool precedes(const dom_node *a, const dom_node *b) {
    for (size_t depth = dom_depth(a), other = dom_depth(b); depth > other; depth--) {
        a = dom_parent(a);
    }
    for (size_t depth = dom_depth(b), other = dom_depth(a); depth > other; depth--) {
        b = dom_parent(b);
    }
    while (dom_parent(a) != dom_parent(b)) {
        a = dom_parent(a);
        b = dom_parent(b);
    }
    // From both, so that neighbours in a long list are soon told apart.
    const dom_node *after_a = a;
    for (const dom_node *after_b = b; after_a && after_a != b && after_b && after_b != a;) {
        after_a = dom_next(after_a);
        after_b = dom_next(after_b);
        if (!after_b) {
            return true;
        }
    }
    return after_a == b;
}

static JSValueConst compare_position(scope *s) {
    dom_node *self = node_of(s);
    dom_node *other = node_argument(s, 0, &node_class);
    if (!other || other == self) {
        return number_value(0);
    }
    if (dom_root_of(self) != dom_root_of(other)) {
        return number_value(POSITION_DISCONNECTED | POSITION_ARBITRARY | POSITION_FOLLOWING);
    }
    if (dom_contains(other, self)) {
        return number_value(POSITION_CONTAINS | POSITION_PRECEDING);
    }
    if (dom_contains(self, other)) {
        return number_value(POSITION_CONTAINED_BY | POSITION_FOLLOWING);
    }
    return number_value(precedes(other, self) ? POSITION_PRECEDING : POSITION_FOLLOWING);
}

// ---- TreeWalker

typedef struct {
    node_part root;
    JSValue current;
    uint32_t shown; // a bit for each nodeType
} tree_walker;

static JSValueConst set_current(scope *s) {
    if (node_argument(s, 0, &node_class)) {
        scope_store(s, &((tree_walker *)s->data)->current, s->arguments[0]);
    }
    return JS_UNDEFINED;
}

static JSValueConst next_node(scope *s) {
    tree_walker *self = s->data;
    dom_node *at = ((node_object *)bind_data(s->engine, self->current, &node_class))->node;
    const dom_node *root = dom_contains(owner_of(s), at) ? owner_of(s) : dom_root_of(at);
    do {
        at = dom_following(at, root);
    } while (at && !(self->shown & 1U << (dom_kind_of(at) - 1)));
    JSValueConst found = wrap(s, at);
    if (JS_IsObject(found)) {
        scope_store(s, &self->current, found);
    }
    return found;
}

static const bind_member walker_members[] = {
    FIELD_GETTER("root", node_part, owner_value),
    ATTRIBUTE("currentNode", field_value, set_current, .magic = offsetof(tree_walker, current)),
    METHOD("nextNode", next_node),
    {0},
};

static void trace_walker(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((tree_walker *)self)->current);
}

static const bind_class walker_class = {.name = "TreeWalker",
                                        .size = sizeof(tree_walker),
                                        .members = walker_members,
                                        .trace = trace_walker,
                                        .held = NODE_PART_HELD};

static JSValueConst create_walker(scope *s) {
    node_object *root = idl_data_argument(s, 0, &node_class);
    int32_t shown = JS_IsUndefined(scope_argument(s, 1)) ? -1 : idl_long(s, s->arguments[1]);
    if (!is_nullish(scope_argument(s, 2))) {
        return throw_unmodelled(s, "A TreeWalker's filter");
    }
    tree_walker *self = new_part(s, root, &walker_class);
    if (self) {
        self->shown = (uint32_t)shown;
        scope_store(s, &self->current, value_of(root));
    }
    return value_of(self);
}

static const bind_member filter_statics[] = {
    CONSTANT("SHOW_ALL", -1),
    CONSTANT("SHOW_ELEMENT", 1 << (DOM_ELEMENT - 1)),
    CONSTANT("SHOW_TEXT", 1 << (DOM_TEXT - 1)),
    CONSTANT("SHOW_COMMENT", 1 << (DOM_COMMENT - 1)),
    {0},
};
static const bind_class filter_class = {.name = "NodeFilter", .statics = filter_statics};

void traversal_install(scope *s) {
    static const bind_member nodes[] = {
        METHOD("compareDocumentPosition", compare_position, .required = 1), {0}};
    static const bind_member documents[] = {
        METHOD("createTreeWalker", create_walker, .required = 1), {0}};
    extend_class(s, &node_class, nodes);
    extend_class(s, &document_class, documents);
    define_classes(s, CLASSES(&walker_class, &filter_class));
}

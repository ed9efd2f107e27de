// Finding nodes: selectors, and the lists that hold the answers. A live list keeps no nodes. It
// remembers where it last was, so that going through it takes linear time.
#include "app/model/dom/selector.h"
#include "app/model/script/web/dom/world.h"

typedef struct {
    node_part part;         // without an owner if it is not live
    held_list fixed;        // if it is not live
    dom_selector *selector; // picks among descendants; without one, the list is of children
    dom_version_kind follows;
    uint64_t version; // of the tree, for the rest
    dom_node *cursor;
    size_t cursor_index;
    size_t length;
    bool has_length;
} node_list;

static const bind_class node_list_class, collection_class;

static bool takes(const node_list *list, dom_node *node) {
    if (list->selector) {
        return dom_selector_match(list->selector, node, NULL) > 0;
    }
    return list->part.object.type == &node_list_class || dom_kind_of(node) == DOM_ELEMENT;
}

// With a NULL `at`, the first.
static dom_node *next_item(const node_list *list, dom_node *at) {
    dom_node *root = list->part.owner->node;
    do {
        at = !at ? dom_first_child(root) : list->selector ? dom_following(at, root) : dom_next(at);
    } while (at && !takes(list, at));
    return at;
}

// Among children only.
static dom_node *previous_item(const node_list *list, dom_node *at) {
    do {
        at = at ? dom_previous(at) : dom_last_child(list->part.owner->node);
    } while (at && !takes(list, at));
    return at;
}

static void forget_if_stale(node_list *list) {
    dom_selector_begin_search(list->part.owner->world->document);
    uint64_t version = dom_version(list->part.owner->node, list->follows);
    if (list->version != version) {
        list->version = version;
        list->cursor = NULL;
        list->has_length = false;
    }
}

static size_t length_of(node_list *list) {
    if (!list->part.owner) {
        return list->fixed.count;
    }
    if (!list->selector) {
        return dom_child_count(list->part.owner->node, list->part.object.type == &collection_class);
    }
    forget_if_stale(list);
    if (!list->has_length) {
        list->length = 0;
        for (dom_node *at = NULL; (at = next_item(list, at));) {
            list->length++;
        }
        list->has_length = true;
    }
    return list->length;
}

static dom_node *seek(node_list *list, size_t index) {
    forget_if_stale(list);
    if (!list->cursor || index < (list->selector ? list->cursor_index : list->cursor_index / 2)) {
        list->cursor = next_item(list, NULL);
        list->cursor_index = 0;
    }
    if (!list->selector && index > (list->cursor_index + length_of(list)) / 2) {
        list->cursor = previous_item(list, NULL);
        list->cursor_index = length_of(list) - 1;
    }
    while (list->cursor && list->cursor_index != index) {
        bool forward = list->cursor_index < index;
        list->cursor = forward ? next_item(list, list->cursor) : previous_item(list, list->cursor);
        list->cursor_index = forward ? list->cursor_index + 1 : list->cursor_index - 1;
    }
    return list->cursor;
}

// Null past the end.
static JSValue item_at(node_list *list, size_t index) {
    if (!list->selector && index >= length_of(list)) {
        return JS_NULL;
    }
    return list->part.owner ? wrap(list->part.owner->world, seek(list, index))
                            : bind_value(list->fixed.items[index].object);
}

// Only an HTMLCollection has these. Null if there is none.
static JSValue item_named(node_list *list, const char *name) {
    if (list->part.object.type != &collection_class || !*name) {
        return JS_NULL;
    }
    forget_if_stale(list);
    dom_node *at = next_item(list, NULL);
    for (; at && strcmp(dom_id(at), name) != 0; at = next_item(list, at)) {
        const char *own = dom_attribute(at, "name");
        if (own && strcmp(own, name) == 0) {
            break;
        }
    }
    return wrap(list->part.owner->world, at);
}

static JSValue get_named(void *self, const char *name) {
    long index = string_index(name);
    JSValue item = index < 0 ? item_named(self, name) : item_at(self, (size_t)index);
    return JS_IsNull(item) ? JS_UNINITIALIZED : item;
}

static JSValue list_names(void *self) {
    JSContext *js = engine_js(((bind_object *)self)->engine);
    JSValue names = JS_NewArray(js);
    for (uint32_t i = 0; i < length_of(self) && !JS_IsException(names); i++) {
        bind_put_index(js, names, i, JS_NewUint32(js, i));
    }
    return names;
}

static JSValue get_length(const bind_call *call) {
    return JS_NewInt32(call->js, (int)length_of(call->data));
}

static JSValue item(const bind_call *call) {
    uint32_t index = 0;
    return JS_ToUint32(call->js, &index, call->arguments[0]) < 0 ? JS_EXCEPTION
                                                                 : item_at(call->data, index);
}

JSValue list_describe(const bind_call *call) {
    uint32_t length = 0;
    return bind_list(call->engine, call->self, &length);
}

static void trace(void *self, bind_tracer *tracer) {
    node_part_trace(self, tracer);
    held_trace(&((node_list *)self)->fixed, tracer);
}

static void finalize(void *self) {
    node_list *list = self;
    free(list->fixed.items);
    dom_selector_free(list->selector);
}

static const bind_named indexed = {.get = get_named, .names = list_names};
static const bind_member list_members[] = {
    BIND_GETTER("length", get_length),
    BIND_METHOD("item", 1, item),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, list_describe),
    {0},
};

#define LIST_CLASS                                                                         \
    .size = sizeof(node_list), .members = list_members, .named = &indexed, .trace = trace, \
    .finalize = finalize

static const bind_class node_list_class = {.name = "NodeList", LIST_CLASS};
static const bind_class collection_class = {
    .name = "HTMLCollection", .unmodelled = "namedItem", LIST_CLASS};

// Gives up the list if that fails.
static node_list *add_to(world *world, node_list *list, dom_node *node) {
    node_object *object = wrap_object(world, node);
    if (object) {
        held_add(&list->fixed, object);
    }
    bind_release(object ? (void *)object : list);
    return object ? list : NULL;
}

JSValue list_of_nodes(world *world, dom_nodes nodes) {
    node_list *list = bind_new(world->engine, &node_list_class);
    for (size_t i = 0; list && i < nodes.count; i++) {
        list = add_to(world, list, nodes.items[i]);
    }
    return list ? list->part.object.value : JS_EXCEPTION;
}

// A browser's lists have the very functions that arrays have.
void list_make_iterable(world *world, const bind_class *type, bool with_for_each) {
    static const char *const names[] = {"forEach", "keys", "values", "entries"};
    JSContext *js = world->js;
    JSValueConst prototype = bind_prototype(world->engine, type);
    JSValue array = JS_NewArray(js);
    for (size_t i = 0; with_for_each && i < LL_COUNT(names); i++) {
        bind_put(js, prototype, names[i], JS_GetPropertyStr(js, array, names[i]));
    }
    JSValue symbol =
        JS_GetPropertyStr(js, engine_builtin(world->engine, BUILTIN_SYMBOL), "iterator");
    JSAtom key = JS_ValueToAtom(js, symbol);
    JS_DefinePropertyValue(js, prototype, key, JS_GetProperty(js, array, key),
                           JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    JS_FreeAtom(js, key);
    JS_FreeValue(js, symbol);
    JS_FreeValue(js, array);
}

static JSValue get_children(const bind_call *call) {
    return wrap_part(call->data, (node_part_kind)call->magic,
                     call->magic == PART_CHILDREN ? &collection_class : &node_list_class);
}

// ---- Selectors

typedef enum { FIND_FIRST, FIND_ALL, FIND_SELF, FIND_CLOSEST } search;

static JSValue find(const bind_call *call, dom_selector *selector) {
    world *world = world_in(call);
    dom_node *self = node_of(call);
    const dom_node *scope = dom_kind_of(self) == DOM_ELEMENT ? self : NULL;
    if (call->magic == FIND_SELF) {
        return JS_NewBool(call->js, dom_selector_match(selector, self, scope) > 0);
    }
    dom_node *at = call->magic == FIND_CLOSEST ? self : dom_first_child(self);
    if (call->magic != FIND_ALL) {
        while (at && !dom_selector_match(selector, at, scope)) {
            at = call->magic == FIND_CLOSEST ? dom_parent(at) : dom_following(at, self);
        }
        return wrap(world, at);
    }
    node_list *list = bind_new(call->engine, &node_list_class);
    for (; list && at; at = dom_following(at, self)) {
        list = dom_selector_match(selector, at, scope) ? add_to(world, list, at) : list;
    }
    return list ? list->part.object.value : JS_EXCEPTION;
}

static JSValue query(const bind_call *call) {
    char *text = string_argument(call, 0);
    if (!text) {
        return JS_EXCEPTION;
    }
    bool unmodelled = false;
    dom_selector *selector = dom_selector_parse(text, strlen(text), &unmodelled);
    JSValue result = JS_EXCEPTION;
    if (selector) {
        dom_selector_begin_search(world_in(call)->document);
        result = find(call, selector);
    } else if (unmodelled) {
        outcome_report(world_in(call), CSS_UNMODELLED, text);
        outcome_of(world_in(call), DOM_OK);
    } else {
        bind_throw(call->engine, "SyntaxError", "'%.200s' is not a valid selector.", text);
    }
    dom_selector_free(selector);
    free(text);
    return result;
}

static JSValue get_elements_by(const bind_call *call) {
    dom_selector_kind kind = (dom_selector_kind)call->magic;
    char *text = kind == SELECT_TAG ? lower_case_argument(call, 0) : string_argument(call, 0);
    node_list *list =
        text ? new_part(call->data, kind == SELECT_NAME ? &node_list_class : &collection_class)
             : NULL;
    if (list) {
        list->selector = dom_selector_for(kind, text);
        list->follows = kind == SELECT_TAG ? VERSION_OF_ELEMENTS : VERSION_OF_NAMES;
    }
    free(text);
    return list ? list->part.object.value : JS_EXCEPTION;
}

void lists_install(world *world) {
    static const bind_member nodes[] = {
        BIND_ACCESSOR("childNodes", get_children, NULL, PART_CHILD_NODES), {0}};
    static const bind_member parents[] = {
        BIND_ACCESSOR("children", get_children, NULL, PART_CHILDREN),
        BIND_METHOD_MAGIC("querySelector", 1, query, FIND_FIRST),
        BIND_METHOD_MAGIC("querySelectorAll", 1, query, FIND_ALL),
        {0},
    };
    static const bind_member searchers[] = {
        BIND_METHOD_MAGIC("getElementsByTagName", 1, get_elements_by, SELECT_TAG),
        BIND_METHOD_MAGIC("getElementsByClassName", 1, get_elements_by, SELECT_CLASSES),
        {0},
    };
    static const bind_member elements[] = {
        BIND_METHOD_MAGIC("matches", 1, query, FIND_SELF),
        BIND_METHOD_MAGIC("closest", 1, query, FIND_CLOSEST),
        {0},
    };
    static const bind_member documents[] = {
        BIND_METHOD_MAGIC("getElementsByName", 1, get_elements_by, SELECT_NAME), {0}};
    world_extend(world, &node_class, nodes);
    world_extend_parents(world, parents);
    world_extend(world, &element_class, searchers);
    world_extend(world, &element_class, elements);
    world_extend(world, &document_class, searchers);
    world_extend(world, &document_class, documents);
    list_make_iterable(world, &node_list_class, true);
    list_make_iterable(world, &collection_class, false);
    bind_expose(world->engine,
                (const bind_class *const[]){&node_list_class, &collection_class, NULL});
}

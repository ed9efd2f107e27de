// Finding nodes: selectors, and the lists that hold the answers. A live list keeps no nodes. It
// remembers where it last was, so that going through it takes linear time.
#include "app/model/dom/selector.h"
#include "app/model/script/web/dom/bindings.h"

#include <ctype.h>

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
        return dom_selector_match(list->selector, node, list->part.owner->node) > 0;
    }
    return list->part.object.type == &node_list_class || dom_kind_of(node) == DOM_ELEMENT;
}

// With a NULL `at`, the first.
static dom_node *next_item(const node_list *list, dom_node *at) {
    dom_node *root = list->part.owner->node;
    do {
        if (at) {
            at = list->selector ? dom_following(at, root) : dom_next(at);
        } else {
            at = dom_first_child(root);
        }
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
    dom_selector_begin_search(dom_owner(list->part.owner->node));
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
static JSValueConst item_at(scope *s, size_t index) {
    node_list *list = s->data;
    if (!list->selector && index >= length_of(list)) {
        return JS_NULL;
    }
    return list->part.owner ? wrap(s, seek(list, index)) : list->fixed.items[index].value;
}

// Only an HTMLCollection has these. Null if there is none.
static JSValueConst item_named(scope *s, const char *name) {
    node_list *list = s->data;
    if (list->part.object.type != &collection_class || !*name) {
        return JS_NULL;
    }
    forget_if_stale(list);
    dom_node *at = next_item(list, NULL);
    while (at && !dom_is_named(at, name)) {
        at = next_item(list, at);
    }
    return wrap(s, at);
}

static JSValueConst get_named(scope *s, const char *name) {
    long index = text_index(name);
    JSValueConst item = index < 0 ? item_named(s, name) : item_at(s, (size_t)index);
    return JS_IsNull(item) ? JS_UNINITIALIZED : item;
}

JSValueConst list_indices(scope *s) {
    JSValueConst indices = scope_array(s, NO_ARGS);
    for (uint32_t i = 0, length = scope_length(s, s->self); i < length; i++) {
        scope_push(s, indices, number_value(i));
    }
    return indices;
}

static JSValueConst get_length(scope *s) {
    return number_value((double)length_of(s->data));
}

static JSValueConst item(scope *s) {
    return item_at(s, (uint32_t)idl_long(s, s->arguments[0]));
}

JSValueConst list_show(scope *s) {
    return idl_sequence(s, s->self);
}

static void trace(void *self, bind_tracer *tracer) {
    held_trace(&((node_list *)self)->fixed, tracer);
}

static void finalize(void *self) {
    node_list *list = self;
    free(list->fixed.items);
    dom_selector_free(list->selector);
}

static const named_properties indexed = {.get = get_named, .names = list_indices};
static const bind_member list_members[] = {
    GETTER("length", get_length),
    METHOD("item", item, .required = 1),
    SHOW(list_show),
    {0},
};

#define LIST_CLASS                                                                              \
    .size = sizeof(node_list), .members = list_members, .properties = &indexed, .trace = trace, \
    .held = NODE_PART_HELD, .finalize = finalize

static const bind_class node_list_class = {.name = "NodeList", LIST_CLASS};
static const bind_class collection_class = {.name = "HTMLCollection", LIST_CLASS};

static void add_to(scope *s, node_list *list, dom_node *node) {
    size_t mark = s->held_count;
    node_object *object = wrap_object(s, node);
    if (object) {
        held_add(&list->fixed, object);
    }
    scope_rewind(s, mark);
}

JSValueConst list_of_nodes(scope *s, dom_nodes nodes) {
    node_list *list = class_new(s, &node_list_class);
    for (size_t i = 0; i < nodes.count; i++) {
        add_to(s, list, nodes.items[i]);
    }
    return value_of(list);
}

// A browser's lists have the very functions that arrays have.
void list_make_iterable(scope *s, const bind_class *type, bool with_for_each) {
    static const char *const names[] = {"forEach", "keys", "values", "entries"};
    JSValueConst prototype = class_prototype(s, type);
    JSValueConst array = scope_array(s, NO_ARGS);
    for (size_t i = 0; with_for_each && i < LL_COUNT(names); i++) {
        scope_put(s, prototype, names[i], scope_get(s, array, names[i]));
    }
    scope_define(s, prototype, scope_symbol(s, "iterator"), scope_get(s, array, "values"),
                 JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}

static JSValueConst get_children(scope *s) {
    return wrap_part(s, (node_part_kind)s->magic,
                     s->magic == PART_CHILDREN ? &collection_class : &node_list_class);
}

// ---- Selectors

typedef enum { FIND_FIRST, FIND_ALL, FIND_SELF, FIND_CLOSEST } search;

static JSValueConst find(scope *s, dom_selector *selector) {
    dom_node *self = node_of(s);
    const dom_node *root = dom_kind_of(self) == DOM_ELEMENT ? self : NULL; // for :scope
    if (s->magic == FIND_SELF) {
        return bool_value(dom_selector_match(selector, self, root) > 0);
    }
    dom_node *at = s->magic == FIND_CLOSEST ? self : dom_first_child(self);
    if (s->magic != FIND_ALL) {
        while (at && !dom_selector_match(selector, at, root)) {
            at = s->magic == FIND_CLOSEST ? dom_parent(at) : dom_following(at, self);
        }
        return wrap(s, at);
    }
    node_list *list = class_new(s, &node_list_class);
    for (; at; at = dom_following(at, self)) {
        if (dom_selector_match(selector, at, root)) {
            add_to(s, list, at);
        }
    }
    return value_of(list);
}

// The id, if the selector is no more than that; otherwise NULL.
static const char *lone_id(const char *selector) {
    const char *end = selector + (*selector == '#');
    while (isalnum((unsigned char)*end) || *end == '-' || *end == '_') {
        end++;
    }
    return *selector == '#' && !*end ? selector + 1 : NULL;
}

// A loop or a delegated listener asks for the same few again and again.
enum { RECENT_SELECTORS = 4 };

typedef struct {
    char *texts[RECENT_SELECTORS];
    dom_selector *parsed[RECENT_SELECTORS];
    size_t oldest;
} recent_selectors;

static void release_selectors(engine *engine, void *state) {
    (void)engine;
    recent_selectors *recent = state;
    for (size_t i = 0; i < RECENT_SELECTORS; i++) {
        free(recent->texts[i]);
        dom_selector_free(recent->parsed[i]);
    }
}

// Borrowed until the next call. NULL with an exception.
static dom_selector *selector_of(scope *s, const char *text) {
    static const char key = 0;
    recent_selectors *recent = engine_state(s->engine, &key, sizeof *recent, release_selectors);
    for (size_t i = 0; i < RECENT_SELECTORS; i++) {
        if (recent->texts[i] && strcmp(recent->texts[i], text) == 0) {
            return recent->parsed[i];
        }
    }
    bool unmodelled = false;
    dom_selector *selector = dom_selector_parse(text, strlen(text), &unmodelled);
    if (selector) {
        size_t place = recent->oldest++ % RECENT_SELECTORS;
        free(recent->texts[place]);
        dom_selector_free(recent->parsed[place]);
        recent->texts[place] = ll_strdup(text);
        recent->parsed[place] = selector;
    } else if (unmodelled) {
        throw_unmodelled(s, scope_printf(s, "\"%s\"", text));
    } else {
        idl_throw_dom(s, "SyntaxError", "'%.200s' is not a valid selector.", text);
    }
    return selector;
}

static JSValueConst query(scope *s) {
    const char *text = idl_string_argument(s, 0);
    dom_selector *selector = selector_of(s, text);
    if (!selector) {
        return JS_UNDEFINED;
    }
    dom_node *self = node_of(s);
    const char *id = s->magic == FIND_FIRST && dom_is_connected(self) ? lone_id(text) : NULL;
    dom_node *first = id ? dom_find_id(dom_owner(self), id) : NULL;
    bool is_known = id && (!first || dom_contains(self, dom_parent(first)));
    dom_selector_begin_search(dom_owner(self));
    return is_known ? wrap(s, first) : find(s, selector);
}

static JSValueConst get_elements_by(scope *s) {
    dom_selector_kind kind = (dom_selector_kind)s->magic;
    const char *text = kind == SELECT_TAG ? lower_case_argument(s, 0) : idl_string_argument(s, 0);
    node_list *list =
        new_part(s, s->data, kind == SELECT_NAME ? &node_list_class : &collection_class);
    if (list) {
        list->selector = dom_selector_for(kind, text);
        list->follows = kind == SELECT_TAG ? VERSION_OF_ELEMENTS : VERSION_OF_NAMES;
    }
    return value_of(list);
}

JSValueConst list_matching(scope *s, const char *selector) {
    // An element has one such list, which is kept, and so keeps its place.
    JSValue *kept = dom_kind_of(node_of(s)) == DOM_ELEMENT
                        ? &((node_object *)s->data)->parts[PART_CONTENT]
                        : NULL;
    if (kept && JS_IsObject(*kept)) {
        return *kept;
    }
    node_list *list = new_part(s, s->data, &collection_class);
    if (list) {
        list->selector = dom_selector_parse(selector, strlen(selector), &(bool){false});
        list->follows = VERSION_OF_ELEMENTS;
    }
    if (kept) {
        scope_store(s, kept, value_of(list));
    }
    return value_of(list);
}

void lists_install(scope *s) {
    static const bind_member nodes[] = {
        GETTER("childNodes", get_children, .magic = PART_CHILD_NODES), {0}};
    static const bind_member parents[] = {
        GETTER("children", get_children, .magic = PART_CHILDREN),
        METHOD("querySelector", query, .required = 1, .magic = FIND_FIRST),
        METHOD("querySelectorAll", query, .required = 1, .magic = FIND_ALL),
        {0},
    };
    static const bind_member searchers[] = {
        METHOD("getElementsByTagName", get_elements_by, .required = 1, .magic = SELECT_TAG),
        METHOD("getElementsByClassName", get_elements_by, .required = 1, .magic = SELECT_CLASSES),
        {0},
    };
    static const bind_member elements[] = {
        METHOD("matches", query, .required = 1, .magic = FIND_SELF),
        METHOD("closest", query, .required = 1, .magic = FIND_CLOSEST),
        {0},
    };
    static const bind_member documents[] = {
        METHOD("getElementsByName", get_elements_by, .required = 1, .magic = SELECT_NAME), {0}};
    extend_class(s, &node_class, nodes);
    extend_parent_nodes(s, parents);
    extend_class(s, &element_class, searchers);
    extend_class(s, &element_class, elements);
    extend_class(s, &document_class, searchers);
    extend_class(s, &document_class, documents);
    list_make_iterable(s, &node_list_class, true);
    list_make_iterable(s, &collection_class, false);
    define_classes(s, CLASSES(&node_list_class, &collection_class));
}

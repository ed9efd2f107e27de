// Node and the kinds of node that are not elements: reading the tree, and text.
#include <ctype.h>

#include "app/model/script/web/dom/world.h"

typedef enum { PARENT, FIRST, LAST, PREVIOUS, NEXT, ELEMENTS_ONLY = 8 } relation;

static JSValue get_relative(const bind_call *call) {
    static dom_node *(*const steps[])(const dom_node *) = {dom_parent, dom_first_child,
                                                           dom_last_child, dom_previous, dom_next};
    int step = call->magic & ~ELEMENTS_ONLY;
    dom_node *node = steps[step](node_of(call));
    if (call->magic & ELEMENTS_ONLY && node && dom_kind_of(node) != DOM_ELEMENT) {
        node = step == PARENT                  ? NULL
               : step == FIRST || step == NEXT ? dom_element_from(node)
                                               : dom_element_back_from(node);
    }
    return wrap(world_in(call), node);
}

#define RELATIVE(name, relation) BIND_ACCESSOR(name, get_relative, NULL, relation)

static JSValue get_type(const bind_call *call) {
    return JS_NewInt32(call->js, (int)dom_kind_of(node_of(call)));
}

char *node_name(const dom_node *node) {
    static const char *const names[] = {[DOM_TEXT] = "#text",
                                        [DOM_COMMENT] = "#comment",
                                        [DOM_DOCUMENT] = "#document",
                                        [DOM_FRAGMENT] = "#document-fragment"};
    if (dom_kind_of(node) != DOM_ELEMENT) {
        return ll_strdup(names[dom_kind_of(node)]);
    }
    char *name = ll_strdup(dom_tag(node));
    for (char *c = name; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    return name;
}

static JSValue get_name(const bind_call *call) {
    return string_taking(call->js, node_name(node_of(call)));
}

static JSValue get_connected(const bind_call *call) {
    return JS_NewBool(call->js, dom_is_connected(node_of(call)));
}

static JSValue get_owner(const bind_call *call) {
    return call->data == world_in(call)->root ? JS_NULL : bind_value(world_in(call)->root);
}

static JSValue get_root(const bind_call *call) {
    dom_node *root = node_of(call);
    while (dom_parent(root)) {
        root = dom_parent(root);
    }
    return wrap(world_in(call), root);
}

static JSValue has_children(const bind_call *call) {
    return JS_NewBool(call->js, dom_first_child(node_of(call)) != NULL);
}

static JSValue count_elements(const bind_call *call) {
    return JS_NewInt32(call->js, (int)dom_child_count(node_of(call), true));
}

static JSValue contains(const bind_call *call) {
    if (JS_IsNull(call->arguments[0]) || JS_IsUndefined(call->arguments[0])) {
        return JS_FALSE;
    }
    dom_node *other = node_argument(call, 0, &node_class);
    return other ? JS_NewBool(call->js, dom_contains(node_of(call), other)) : JS_EXCEPTION;
}

static JSValue is_same(const bind_call *call) {
    return JS_NewBool(call->js, JS_StrictEq(call->js, call->self, call->arguments[0]));
}

static JSValue clone(const bind_call *call) {
    if (dom_kind_of(node_of(call)) == DOM_DOCUMENT) {
        return bind_unmodelled(call->engine, "Document.cloneNode");
    }
    return wrap_new(world_in(call),
                    dom_clone(node_of(call), JS_ToBool(call->js, bind_argument(call, 0))));
}

// nodeValue is textContent for text and comments alone.
enum { ANY_TEXT, OWN_TEXT };

static bool has_text(const bind_call *call) {
    dom_kind kind = dom_kind_of(node_of(call));
    return call->magic == OWN_TEXT ? kind == DOM_TEXT || kind == DOM_COMMENT : kind != DOM_DOCUMENT;
}

static JSValue get_text(const bind_call *call) {
    return has_text(call) ? string_taking(call->js, dom_text(node_of(call))) : JS_NULL;
}

static JSValue set_text(const bind_call *call) {
    bool absent = JS_IsUndefined(bind_argument(call, 0)) && strcmp(call->member->name, "data") != 0;
    char *text = absent ? ll_strdup("") : text_argument(call, 0);
    if (!text) {
        return JS_EXCEPTION;
    }
    dom_status status = has_text(call) ? dom_set_text(node_of(call), text) : DOM_OK;
    free(text);
    return outcome_of(world_in(call), status);
}

static JSValue get_length(const bind_call *call) {
    JSValue text = get_text(call);
    JSValue length = JS_IsException(text) ? text : JS_GetPropertyStr(call->js, text, "length");
    JS_FreeValue(call->js, text);
    return length;
}

static JSValue append_data(const bind_call *call) {
    char *more = string_argument(call, 0);
    if (!more) {
        return JS_EXCEPTION;
    }
    char *text = ll_format("%s%s", dom_data(node_of(call)), more);
    dom_status status = dom_set_text(node_of(call), text);
    free(text);
    free(more);
    return outcome_of(world_in(call), status);
}

static JSValue construct(const bind_call *call) {
    const bind_class *type = ((bind_object *)call->data)->type;
    dom_kind kind = type == &text_class      ? DOM_TEXT
                    : type == &comment_class ? DOM_COMMENT
                                             : DOM_FRAGMENT;
    bool empty = kind == DOM_FRAGMENT || JS_IsUndefined(bind_argument(call, 0));
    char *text = empty ? ll_strdup("") : string_argument(call, 0);
    if (!text) {
        return JS_EXCEPTION;
    }
    world *world = world_of(call->engine);
    dom_node *node = dom_create(world->document, kind, text);
    free(text);
    if (!node) {
        return outcome_of(world, dom_refusal(world->document));
    }
    wrapper_adopt(world, call->data, node);
    dom_release(node);
    return outcome_of(world, DOM_OK);
}

// What the console shows: the node, without what lies inside an element.
static JSValue describe(const bind_call *call) {
    dom_node *node = node_of(call);
    dom_kind kind = dom_kind_of(node);
    if (kind == DOM_DOCUMENT || kind == DOM_FRAGMENT) {
        return get_name(call);
    }
    if (kind == DOM_TEXT) {
        return string_taking(call->js, ll_format("#text \"%s\"", dom_data(node)));
    }
    return string_taking(call->js, dom_markup(node, MARKUP_OUTLINE));
}

#define NODE_TYPES                                                                                \
    BIND_CONSTANT("ELEMENT_NODE", DOM_ELEMENT), BIND_CONSTANT("TEXT_NODE", DOM_TEXT),             \
        BIND_CONSTANT("COMMENT_NODE", DOM_COMMENT), BIND_CONSTANT("DOCUMENT_NODE", DOM_DOCUMENT), \
        BIND_CONSTANT("DOCUMENT_FRAGMENT_NODE", DOM_FRAGMENT)

static const bind_member node_statics[] = {NODE_TYPES, {0}};

static const bind_member node_members[] = {
    NODE_TYPES,
    RELATIVE("parentNode", PARENT),
    RELATIVE("parentElement", PARENT | ELEMENTS_ONLY),
    RELATIVE("firstChild", FIRST),
    RELATIVE("lastChild", LAST),
    RELATIVE("previousSibling", PREVIOUS),
    RELATIVE("nextSibling", NEXT),
    BIND_GETTER("nodeType", get_type),
    BIND_GETTER("nodeName", get_name),
    BIND_GETTER("isConnected", get_connected),
    BIND_GETTER("ownerDocument", get_owner),
    BIND_ACCESSOR("textContent", get_text, set_text, ANY_TEXT),
    BIND_ACCESSOR("nodeValue", get_text, set_text, OWN_TEXT),
    BIND_METHOD("getRootNode", 0, get_root),
    BIND_METHOD("hasChildNodes", 0, has_children),
    BIND_METHOD("contains", 1, contains),
    BIND_METHOD("isSameNode", 1, is_same),
    BIND_METHOD("cloneNode", 0, clone),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, describe),
    {0},
};

static const bind_member data_members[] = {
    BIND_ACCESSOR("data", get_text, set_text, OWN_TEXT),
    BIND_GETTER("length", get_length),
    BIND_METHOD("appendData", 1, append_data),
    {0},
};

const bind_class node_class = {
    .name = "Node",
    .parent = &event_target_class,
    .size = sizeof(node_object),
    .members = node_members,
    .statics = node_statics,
    .unmodelled =
        "ATTRIBUTE_NODE CDATA_SECTION_NODE DOCUMENT_POSITION_CONTAINED_BY "
        "DOCUMENT_POSITION_CONTAINS DOCUMENT_POSITION_DISCONNECTED DOCUMENT_POSITION_FOLLOWING "
        "DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC DOCUMENT_POSITION_PRECEDING "
        "DOCUMENT_TYPE_NODE ENTITY_NODE ENTITY_REFERENCE_NODE NOTATION_NODE "
        "PROCESSING_INSTRUCTION_NODE baseURI compareDocumentPosition isDefaultNamespace "
        "isEqualNode lookupNamespaceURI lookupPrefix normalize",
    .trace = wrapper_trace,
    .finalize = wrapper_finalize,
};

const bind_class character_data_class = {
    .name = "CharacterData",
    .parent = &node_class,
    .members = data_members,
    .unmodelled = "deleteData insertData replaceData substringData",
};

const bind_class text_class = {
    .name = "Text",
    .parent = &character_data_class,
    .construct = construct,
    .unmodelled = "assignedSlot splitText wholeText",
};

const bind_class comment_class = {
    .name = "Comment", .parent = &character_data_class, .construct = construct};
const bind_class fragment_class = {.name = "DocumentFragment",
                                   .unmodelled = "getElementById moveBefore",
                                   .parent = &node_class,
                                   .construct = construct};

void node_install(world *world) {
    static const bind_member parents[] = {
        RELATIVE("firstElementChild", FIRST | ELEMENTS_ONLY),
        RELATIVE("lastElementChild", LAST | ELEMENTS_ONLY),
        BIND_GETTER("childElementCount", count_elements),
        {0},
    };
    static const bind_member children[] = {
        RELATIVE("previousElementSibling", PREVIOUS | ELEMENTS_ONLY),
        RELATIVE("nextElementSibling", NEXT | ELEMENTS_ONLY),
        {0},
    };
    static const bind_member elements[] = {BIND_GETTER("tagName", get_name), {0}};
    world_extend_parents(world, parents);
    world_extend(world, &element_class, elements);
    world_extend(world, &element_class, children);
    world_extend(world, &character_data_class, children);
    bind_expose(world->engine,
                (const bind_class *const[]){&node_class, &character_data_class, &text_class,
                                            &comment_class, &fragment_class, &document_class,
                                            &element_class, &html_element_class, NULL});
}

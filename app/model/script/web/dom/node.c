// Node and the kinds of node that are not elements: reading the tree, and text.
#include <ctype.h>

#include "app/model/script/web/dom/bindings.h"

typedef enum { PARENT, FIRST, LAST, PREVIOUS, NEXT, ELEMENTS_ONLY = 8 } relation;

static JSValueConst get_relative(scope *s) {
    static dom_node *(*const steps[])(const dom_node *) = {dom_parent, dom_first_child,
                                                           dom_last_child, dom_previous, dom_next};
    int step = s->magic & ~ELEMENTS_ONLY;
    dom_node *node = steps[step](node_of(s));
    if (!(s->magic & ELEMENTS_ONLY) || !node || dom_kind_of(node) == DOM_ELEMENT) {
        return wrap(s, node);
    }
    if (step == PARENT) {
        return JS_NULL;
    }
    return wrap(s, step == FIRST || step == NEXT ? dom_element_from(node)
                                                 : dom_element_back_from(node));
}

#define RELATIVE(name, relation) GETTER(name, get_relative, .magic = (relation))

static JSValueConst get_type(scope *s) {
    return number_value(dom_kind_of(node_of(s)));
}

char *node_name(const dom_node *node) {
    static const char *const names[] = {[DOM_TEXT] = "#text",
                                        [DOM_COMMENT] = "#comment",
                                        [DOM_DOCUMENT] = "#document",
                                        [DOM_DOCTYPE] = "html",
                                        [DOM_FRAGMENT] = "#document-fragment"};
    if (dom_kind_of(node) != DOM_ELEMENT) {
        return ll_strdup(names[dom_kind_of(node)]);
    }
    char *name = ll_strdup(dom_tag(node));
    for (char *c = name; *c && dom_namespace_of(node) == NAMESPACE_HTML; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    return name;
}

static JSValueConst get_name(scope *s) {
    return text_value(s, scope_own(s, node_name(node_of(s))));
}

static JSValueConst get_connected(scope *s) {
    return bool_value(dom_is_connected(node_of(s)));
}

static JSValueConst get_owner(scope *s) {
    return dom_kind_of(node_of(s)) == DOM_DOCUMENT ? JS_NULL : value_of(dom_of(s)->root);
}

static JSValueConst get_root(scope *s) {
    return wrap(s, dom_root_of(node_of(s)));
}

static JSValueConst has_children(scope *s) {
    return bool_value(dom_first_child(node_of(s)) != NULL);
}

static JSValueConst count_elements(scope *s) {
    return number_value((double)dom_child_count(node_of(s), true));
}

// contains(), or isSameNode() if its magic is true.
static JSValueConst contains(scope *s) {
    dom_node *other = is_nullish(s->arguments[0]) ? NULL : node_argument(s, 0, &node_class);
    return bool_value(s->magic ? other == node_of(s) : dom_contains(node_of(s), other));
}

static JSValueConst clone_node(scope *s) {
    if (dom_kind_of(node_of(s)) == DOM_DOCUMENT) {
        return throw_unmodelled(s, "Document.cloneNode");
    }
    return wrap_new(s, dom_clone(node_of(s), scope_truth(s, scope_argument(s, 0))));
}

enum { TEXT_CONTENT, NODE_VALUE, CHARACTER_DATA };

static bool has_text(const scope *s) {
    dom_kind kind = dom_kind_of(node_of(s));
    bool holds_children = kind == DOM_ELEMENT || kind == DOM_FRAGMENT;
    return kind == DOM_TEXT || kind == DOM_COMMENT || (holds_children && s->magic == TEXT_CONTENT);
}

static JSValueConst get_text(scope *s) {
    return has_text(s) ? text_value(s, scope_own(s, dom_text(node_of(s)))) : JS_NULL;
}

static JSValueConst set_text(scope *s) {
    bool absent = JS_IsUndefined(scope_argument(s, 0)) && s->magic != CHARACTER_DATA;
    const char *text = absent ? "" : text_argument(s, 0);
    element_blur_before_removal(s, has_text(s) ? node_of(s) : NULL, true);
    return !has_text(s) ? JS_UNDEFINED : CHANGE_TREE(s, dom_set_text(node_of(s), text));
}

JSValueConst node_text_content(scope *s) {
    return s->count > 0 ? set_text(s) : get_text(s);
}

static JSValueConst get_length(scope *s) {
    return number_value(scope_length(s, get_text(s)));
}

static JSValueConst append_data(scope *s) {
    const char *more = idl_string_argument(s, 0);
    const char *text = scope_printf(s, "%s%s", dom_data(node_of(s)), more);
    return CHANGE_TREE(s, dom_set_text(node_of(s), text));
}

static JSValueConst construct(scope *s) {
    dom_kind kind = DOM_FRAGMENT;
    const char *text = "";
    if (s->type != &fragment_class) {
        kind = s->type == &text_class ? DOM_TEXT : DOM_COMMENT;
        text = JS_IsUndefined(scope_argument(s, 0)) ? "" : idl_string_argument(s, 0);
    }
    dom_document *document = dom_of(s)->document;
    dom_node *node = dom_create(document, kind, text);
    if (node) {
        wrapper_adopt(s->data, node);
        dom_release(node);
    }
    return CHANGE_TREE(s, node ? DOM_OK : dom_refusal(document));
}

// What the console shows: the node, without what lies inside an element.
static JSValueConst show(scope *s) {
    dom_node *node = node_of(s);
    dom_kind kind = dom_kind_of(node);
    if (kind == DOM_DOCUMENT || kind == DOM_FRAGMENT) {
        return get_name(s);
    }
    if (kind == DOM_TEXT) {
        return scope_format(s, "#text \"%s\"", dom_data(node));
    }
    return text_value(s, scope_own(s, dom_markup(node, MARKUP_OUTLINE)));
}

static const bind_member node_statics[] = {
    CONSTANT("ELEMENT_NODE", DOM_ELEMENT),
    CONSTANT("ATTRIBUTE_NODE", 2),
    CONSTANT("TEXT_NODE", DOM_TEXT),
    CONSTANT("COMMENT_NODE", DOM_COMMENT),
    CONSTANT("DOCUMENT_NODE", DOM_DOCUMENT),
    CONSTANT("DOCUMENT_TYPE_NODE", DOM_DOCTYPE),
    CONSTANT("DOCUMENT_FRAGMENT_NODE", DOM_FRAGMENT),
    CONSTANT("DOCUMENT_POSITION_DISCONNECTED", POSITION_DISCONNECTED),
    CONSTANT("DOCUMENT_POSITION_PRECEDING", POSITION_PRECEDING),
    CONSTANT("DOCUMENT_POSITION_FOLLOWING", POSITION_FOLLOWING),
    CONSTANT("DOCUMENT_POSITION_CONTAINS", POSITION_CONTAINS),
    CONSTANT("DOCUMENT_POSITION_CONTAINED_BY", POSITION_CONTAINED_BY),
    {0},
};

static const bind_member node_members[] = {
    RELATIVE("parentNode", PARENT),
    RELATIVE("parentElement", PARENT | ELEMENTS_ONLY),
    RELATIVE("firstChild", FIRST),
    RELATIVE("lastChild", LAST),
    RELATIVE("previousSibling", PREVIOUS),
    RELATIVE("nextSibling", NEXT),
    GETTER("nodeType", get_type),
    GETTER("nodeName", get_name),
    GETTER("isConnected", get_connected),
    GETTER("ownerDocument", get_owner),
    ATTRIBUTE("textContent", get_text, set_text, .magic = TEXT_CONTENT),
    ATTRIBUTE("nodeValue", get_text, set_text, .magic = NODE_VALUE),
    METHOD("getRootNode", get_root),
    METHOD("hasChildNodes", has_children),
    METHOD("contains", contains, .required = 1),
    METHOD("isSameNode", contains, .required = 1, .magic = true),
    METHOD("cloneNode", clone_node),
    SHOW(show),
    {0},
};

static const bind_member data_members[] = {
    ATTRIBUTE("data", get_text, set_text, .magic = CHARACTER_DATA),
    GETTER("length", get_length),
    METHOD("appendData", append_data, .required = 1),
    {0},
};

const bind_class node_class = {
    .name = "Node",
    .parent = &event_target_class,
    .size = sizeof(node_object),
    .members = node_members,
    .statics = node_statics,
    .trace = wrapper_trace,
    .finalize = wrapper_finalize,
};
const bind_class character_data_class = {
    .name = "CharacterData", .parent = &node_class, .members = data_members};
const bind_class text_class = {
    .name = "Text", .parent = &character_data_class, .constructor = construct};
const bind_class comment_class = {
    .name = "Comment", .parent = &character_data_class, .constructor = construct};
const bind_class fragment_class = {
    .name = "DocumentFragment", .parent = &node_class, .constructor = construct};
const bind_class doctype_class = {.name = "DocumentType",
                                  .parent = &node_class,
                                  .members = (const bind_member[]){GETTER("name", get_name), {0}}};

// There are none, but libraries ask whether a node is one.
static const bind_class shadow_root_class = {.name = "ShadowRoot", .parent = &fragment_class};

void node_install(scope *s) {
    static const bind_member parents[] = {
        RELATIVE("firstElementChild", FIRST | ELEMENTS_ONLY),
        RELATIVE("lastElementChild", LAST | ELEMENTS_ONLY),
        GETTER("childElementCount", count_elements),
        {0},
    };
    static const bind_member children[] = {
        RELATIVE("previousElementSibling", PREVIOUS | ELEMENTS_ONLY),
        RELATIVE("nextElementSibling", NEXT | ELEMENTS_ONLY),
        {0},
    };
    static const bind_member elements[] = {GETTER("tagName", get_name), {0}};
    extend_parent_nodes(s, parents);
    extend_class(s, &element_class, elements);
    extend_class(s, &element_class, children);
    extend_class(s, &character_data_class, children);
    define_classes(s, CLASSES(&node_class, &character_data_class, &text_class, &comment_class,
                              &doctype_class, &fragment_class, &shadow_root_class, &document_class,
                              &html_document_class, &element_class, &html_element_class));
}

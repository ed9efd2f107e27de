// Document: making nodes, and finding its main elements.
#include <ctype.h>

#include "app/base/word_list.h"
#include "app/model/script/web/dom/bindings.h"

static bool is_valid_tag(const char *tag) {
    if (isalpha((unsigned char)*tag)) {
        return !strpbrk(tag, DOM_SPACE "/>");
    }
    const char *at = tag;
    while (isalnum((unsigned char)*at) || (unsigned char)*at > 0x7f ||
           (*at && strchr("_:.-", *at))) {
        at++;
    }
    return !*at && !strchr("0123456789.-", *tag);
}

static JSValueConst create(scope *s) {
    dom_kind kind = (dom_kind)s->magic;
    const char *data = kind == DOM_FRAGMENT ? "" : idl_string_argument(s, 0);
    if (kind == DOM_ELEMENT && !is_valid_tag(data)) {
        idl_throw_dom(s, "InvalidCharacterError",
                      "The tag name provided ('%.200s') is not a valid name.", data);
    }
    return s->failed ? JS_UNDEFINED : wrap_new(s, dom_create(dom_owner(node_of(s)), kind, data));
}

static JSValueConst create_in_namespace(scope *s) {
    const char *address = idl_string_argument(s, 0);
    const char *tag = idl_string_argument(s, 1);
    if (!is_valid_tag(tag)) {
        idl_throw_dom(s, "InvalidCharacterError", "'%.200s' is not a valid tag name.", tag);
    }
    for (size_t i = 0; i < LL_COUNT(namespace_addresses) && !s->failed; i++) {
        if (strcmp(address, namespace_addresses[i]) == 0) {
            return wrap_new(s, dom_create_element(dom_owner(node_of(s)), (dom_namespace)i, tag));
        }
    }
    return s->failed ? JS_UNDEFINED : throw_unmodelled(s, "A namespace but HTML, SVG and MathML");
}

// Every node belongs to the page's document already.
static JSValueConst import_node(scope *s) {
    dom_node *node = node_argument(s, 0, &node_class);
    if (node && dom_kind_of(node) == DOM_DOCUMENT) {
        idl_throw_dom(s, "NotSupportedError", "The node provided is a document.");
    }
    bool deep = scope_truth(s, scope_argument(s, 1));
    return s->failed ? JS_UNDEFINED : wrap_new(s, dom_clone(node, deep));
}

static JSValueConst adopt_node(scope *s) {
    dom_node *node = node_argument(s, 0, &node_class);
    CHANGE_TREE(s, (dom_remove(node), DOM_OK));
    return s->arguments[0];
}

static JSValueConst get_by_id(scope *s) {
    const char *id = idl_string_argument(s, 0);
    dom_node *root = node_of(s);
    if (s->data == dom_of(s)->root) {
        return wrap(s, dom_find_id(dom_owner(root), id));
    }
    dom_node *at = *id ? root : NULL;
    while (at && strcmp(dom_id(at), id) != 0) {
        at = dom_following(at, root);
    }
    return wrap(s, at);
}

static dom_node *child_with_tag(const dom_node *parent, const char *tag) {
    dom_node *child = parent ? dom_first_child(parent) : NULL;
    while (child && !dom_has_tag(child, tag)) {
        child = dom_next(child);
    }
    return child;
}

static dom_node *html_of(const scope *s) {
    return dom_element_from(dom_first_child(node_of(s)));
}

static JSValueConst get_html(scope *s) {
    return wrap(s, html_of(s));
}

// `head` and `body`.
static JSValueConst get_section(scope *s) {
    return wrap(s, child_with_tag(html_of(s), s->member->name));
}

static JSValueConst get_doctype(scope *s) {
    return wrap(s, s->data == dom_of(s)->root ? dom_doctype(dom_of(s)->document) : NULL);
}

static JSValueConst get_active_element(scope *s) {
    dom_node *focused = dom_focused(dom_of(s)->document);
    return wrap(s, focused ? focused : child_with_tag(html_of(s), "body"));
}

static JSValueConst element_from_point(scope *s) {
    double x = idl_double(s, s->arguments[0]);
    point at = {(float)x, (float)idl_double(s, s->arguments[1])};
    dom_bindings *dom = dom_of(s);
    extent size = dom_viewport(dom->document);
    page_force_layout(dom->page);
    bool inside = rect_contains((rect){0, 0, size.w, size.h}, at);
    return wrap(s, inside ? dom_hit_test(dom->document, at) : NULL);
}

static JSValueConst get_title(scope *s) {
    dom_node *title = child_with_tag(child_with_tag(html_of(s), "head"), "title");
    const char *at = title ? scope_own(s, dom_text(title)) : "";
    return text_value(s, scope_own(s, text_collapse_space(at)));
}

static JSValueConst set_title(scope *s) {
    const char *text = idl_string_argument(s, 0);
    dom_node *head = child_with_tag(html_of(s), "head");
    if (s->failed || !head) {
        return JS_UNDEFINED;
    }
    dom_node *title = child_with_tag(head, "title");
    title = title ? title : dom_add(head, "title", NULL, NULL);
    return CHANGE_TREE(s, title ? dom_set_text(title, text) : dom_refusal(dom_owner(head)));
}

// What is written goes after the script. A lone one is the last thing in the body.
static JSValueConst write_markup(scope *s) {
    dom_bindings *dom = dom_of(s);
    if (strcmp(dom->ready_state, "loading") != 0) {
        return throw_unmodelled(s, "Document.write, once the page has loaded,");
    }
    strbuf markup = {0};
    for (int i = 0; i < s->count; i++) {
        strbuf_add(&markup, idl_string_argument(s, i));
    }
    strbuf_add(&markup, s->magic ? "\n" : "");
    scope_own(s, markup.data);
    if (engine_setup(s->engine)->source->page) {
        return loading_write(s, strbuf_text(&markup));
    }
    dom_node *body = dom_body(dom->document);
    return body ? insertion_append_markup(s, body, strbuf_text(&markup))
                : CHANGE_TREE(s, DOM_BAD_HIERARCHY);
}

static JSValueConst get_ready_state(scope *s) {
    return scope_string(s, dom_of(s)->ready_state);
}

static JSValueConst get_current_script(scope *s) {
    return value_of(dom_of(s)->loading.running);
}

static JSValueConst is_hidden(scope *s) {
    return bool_value(web_is_hidden(s->engine) == s->magic);
}

static JSValueConst get_visibility(scope *s) {
    return scope_string(s, web_is_hidden(s->engine) ? "hidden" : "visible");
}

static JSValueConst get_view(scope *s) {
    return engine_global(s->engine);
}

static JSValueConst get_location(scope *s) {
    return scope_global(s, "location");
}

static JSValueConst get_address(scope *s) {
    return scope_string(s, realm_of(s->engine)->address);
}

static JSValueConst get_content_type(scope *s) {
    return scope_string(s, "text/html");
}

static JSValueConst get_collection(scope *s) {
    return list_matching(s, s->magic ? "script" : "form");
}

// As in `document.login`.
static JSValueConst get_named_form(scope *s, const char *name) {
    dom_node *root = node_of(s);
    for (dom_node *at = dom_of(s)->has_named_forms ? root : NULL; at;
         at = dom_following(at, root)) {
        const char *own = dom_has_tag(at, "form") ? dom_attribute(at, "name") : NULL;
        if (own && strcmp(own, name) == 0) {
            return wrap(s, at);
        }
    }
    return JS_UNINITIALIZED;
}

// ---- What libraries still use of older standards

static JSValueConst create_event(scope *s) {
    const char *kind = lower_case_argument(s, 0);
    bool is_custom = strcmp(kind, "customevent") == 0;
    if (!is_custom && !word_list_has("event events htmlevents", kind)) {
        return throw_unmodelled(s, scope_printf(s, "createEvent(\"%.60s\")", kind));
    }
    return scope_construct(s, class_constructor(s, is_custom ? &custom_event_class : &event_class),
                           ARGS(scope_string(s, "")));
}

// A detached tree, in which libraries parse markup without running it.
static JSValueConst parse_document(scope *s, const char *markup) {
    abandon_forbid();
    dom_node *root = dom_parse_markup(dom_of(s)->document, NULL, markup);
    abandon_allow();
    return wrap_new(s, root);
}

static JSValueConst create_inert_document(scope *s) {
    return parse_document(s, "");
}

static const bind_class implementation_class = {
    .name = "DOMImplementation",
    .size = sizeof(node_part),
    .members = (const bind_member[]){METHOD("createHTMLDocument", create_inert_document), {0}},
    .held = NODE_PART_HELD,
};

static JSValueConst parse_from_string(scope *s) {
    const char *markup = idl_string_argument(s, 0);
    if (strcmp(idl_string_argument(s, 1), "text/html") != 0) {
        return s->failed ? JS_UNDEFINED : throw_unmodelled(s, "Parsing XML");
    }
    return parse_document(s, markup);
}

static const bind_class parser_class = {
    .name = "DOMParser",
    .size = sizeof(bind_object),
    .constructor = return_nothing,
    .members =
        (const bind_member[]){METHOD("parseFromString", parse_from_string, .required = 2), {0}},
};

static JSValueConst get_implementation(scope *s) {
    return wrap_part(s, PART_CONTENT, &implementation_class);
}

static const bind_member members[] = {
    METHOD("createElement", create, .required = 1, .magic = DOM_ELEMENT),
    METHOD("createTextNode", create, .required = 1, .magic = DOM_TEXT),
    METHOD("createComment", create, .required = 1, .magic = DOM_COMMENT),
    METHOD_AS("createDocumentFragment", create, DOM_FRAGMENT),
    METHOD("getElementById", get_by_id, .required = 1),
    METHOD("elementFromPoint", element_from_point, .required = 2),
    METHOD_AS("hasFocus", is_hidden, false),
    METHOD("write", write_markup),
    METHOD_AS("writeln", write_markup, true),
    METHOD("createElementNS", create_in_namespace, .required = 2),
    METHOD("importNode", import_node, .required = 1),
    METHOD("adoptNode", adopt_node, .required = 1),
    METHOD("createEvent", create_event, .required = 1),
    GETTER("doctype", get_doctype),
    GETTER("documentElement", get_html),
    GETTER("scrollingElement", get_html),
    GETTER("head", get_section),
    GETTER("body", get_section),
    GETTER("activeElement", get_active_element),
    GETTER("forms", get_collection, .magic = false),
    GETTER("scripts", get_collection, .magic = true),
    GETTER("location", get_location),
    GETTER("URL", get_address),
    GETTER("baseURI", get_address),
    GETTER("contentType", get_content_type),
    GETTER("implementation", get_implementation),
    ATTRIBUTE("title", get_title, set_title),
    GETTER("currentScript", get_current_script),
    GETTER("readyState", get_ready_state),
    GETTER("hidden", is_hidden, .magic = true),
    GETTER("visibilityState", get_visibility),
    GETTER("defaultView", get_view),
    EVENT_HANDLER("onreadystatechange"),
    EVENT_HANDLER("onvisibilitychange"),
    {0},
};

static JSValueConst construct(scope *s) {
    return throw_unmodelled(s, "A second Document");
}

const bind_class document_class = {
    .name = "Document", .parent = &node_class, .constructor = construct, .members = members};
const bind_class html_document_class = {.name = "HTMLDocument",
                                        .parent = &document_class,
                                        .properties =
                                            &(const named_properties){.get = get_named_form}};

void document_install(scope *s) {
    static const bind_member fragments[] = {METHOD("getElementById", get_by_id, .required = 1),
                                            {0}};
    extend_class(s, &fragment_class, fragments);
    define_classes(s, CLASSES(&implementation_class, &parser_class));
}

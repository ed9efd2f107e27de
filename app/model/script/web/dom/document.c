// Document: making nodes, and finding its main elements.
#include <ctype.h>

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
        idl_throw_dom(s, "InvalidCharacterError", "'%.200s' is not a valid tag name.", data);
    }
    return s->failed ? JS_UNDEFINED : wrap_new(s, dom_create(dom_owner(node_of(s)), kind, data));
}

static JSValueConst get_by_id(scope *s) {
    return wrap(s, dom_find_id(dom_owner(node_of(s)), idl_string_argument(s, 0)));
}

static dom_node *active_element(const dom_document *document) {
    return dom_focused(document) ? dom_focused(document) : dom_body(document);
}

enum { FIND_DOCTYPE, FIND_HTML, FIND_HEAD, FIND_BODY, FIND_ACTIVE };

static JSValueConst get_main_node(scope *s) {
    static dom_node *(*const finders[])(const dom_document *) = {dom_doctype, dom_html, dom_head,
                                                                 dom_body, active_element};
    return wrap(s, finders[s->magic](dom_owner(node_of(s))));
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

static dom_node *find_title(dom_node *head) {
    dom_node *title = head ? dom_first_child(head) : NULL;
    while (title && !dom_has_tag(title, "title")) {
        title = dom_next(title);
    }
    return title;
}

static JSValueConst get_title(scope *s) {
    dom_node *title = find_title(dom_head(dom_owner(node_of(s))));
    const char *at = title ? scope_own(s, dom_text(title)) : "";
    return text_value(s, scope_own(s, text_collapse_space(at)));
}

static JSValueConst set_title(scope *s) {
    const char *text = idl_string_argument(s, 0);
    dom_node *head = dom_head(dom_owner(node_of(s)));
    if (s->failed || !head) {
        return JS_UNDEFINED;
    }
    dom_node *title = find_title(head) ? find_title(head) : dom_add(head, "title", NULL, NULL);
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
    GETTER("doctype", get_main_node, .magic = FIND_DOCTYPE),
    GETTER("documentElement", get_main_node, .magic = FIND_HTML),
    GETTER("scrollingElement", get_main_node, .magic = FIND_HTML),
    GETTER("head", get_main_node, .magic = FIND_HEAD),
    GETTER("body", get_main_node, .magic = FIND_BODY),
    GETTER("activeElement", get_main_node, .magic = FIND_ACTIVE),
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
const bind_class html_document_class = {.name = "HTMLDocument", .parent = &document_class};

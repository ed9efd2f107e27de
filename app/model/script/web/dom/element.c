// Element and HTMLElement: attributes, and the properties that reflect them.
#include <ctype.h>

#include "app/model/script/web/dom/activation.h"

static dom_status set_and_process(scope *s, dom_node *element, const char *name,
                                  const char *value) {
    dom_status status = dom_set_attribute(element, name, value);
    if (status == DOM_OK) {
        process_attribute(s, element, name);
    }
    return status;
}

JSValueConst element_set_attribute(scope *s, dom_node *element, const char *name,
                                   const char *value) {
    if (!value && !dom_attribute(element, name)) {
        return JS_UNDEFINED;
    }
    return CHANGE_TREE(s, set_and_process(s, element, name, value));
}

void element_check_attribute_name(scope *s, const char *name) {
    if (!*name || strpbrk(name, DOM_SPACE "/=>")) {
        idl_throw_dom(s, "InvalidCharacterError", "'%.200s' is not a valid attribute name.", name);
    }
}

const char *element_name_argument(scope *s, const dom_node *element, int index) {
    return dom_namespace_of(element) == NAMESPACE_HTML ? lower_case_argument(s, index)
                                                       : idl_string_argument(s, index);
}

// The magic of these four is the index of the name, which may follow a namespace.
static JSValueConst get_attribute(scope *s) {
    return text_value(s, dom_attribute(node_of(s), element_name_argument(s, node_of(s), s->magic)));
}

static JSValueConst has_attribute(scope *s) {
    return bool_value(dom_attribute(node_of(s), element_name_argument(s, node_of(s), s->magic)) !=
                      NULL);
}

static JSValueConst set_attribute(scope *s) {
    const char *name = element_name_argument(s, node_of(s), s->magic);
    const char *value = idl_string_argument(s, s->magic + 1);
    element_check_attribute_name(s, name);
    return element_set_attribute(s, node_of(s), name, value);
}

static JSValueConst remove_attribute(scope *s) {
    return element_set_attribute(s, node_of(s), element_name_argument(s, node_of(s), s->magic),
                                 NULL);
}

static JSValueConst toggle_attribute(scope *s) {
    const char *name = element_name_argument(s, node_of(s), s->magic);
    element_check_attribute_name(s, name);
    JSValueConst force = scope_argument(s, 1);
    bool present = dom_attribute(node_of(s), name) != NULL;
    bool wanted = JS_IsUndefined(force) ? !present : scope_truth(s, force);
    if (wanted != present) {
        element_set_attribute(s, node_of(s), name, wanted ? "" : NULL);
    }
    return bool_value(wanted);
}

static JSValueConst get_names(scope *s) {
    JSValueConst names = scope_array(s, NO_ARGS);
    for (size_t i = 0; dom_attribute_name(node_of(s), i); i++) {
        scope_push(s, names, text_value(s, dom_attribute_name(node_of(s), i)));
    }
    return names;
}

static JSValueConst has_any(scope *s) {
    return bool_value(dom_attribute_name(node_of(s), 0) != NULL);
}

static JSValueConst get_local_name(scope *s) {
    return text_value(s, dom_tag(node_of(s)));
}

const char *const namespace_addresses[] = {
    [NAMESPACE_HTML] = "http://www.w3.org/1999/xhtml",
    [NAMESPACE_SVG] = "http://www.w3.org/2000/svg",
    [NAMESPACE_MATHML] = "http://www.w3.org/1998/Math/MathML",
};

static JSValueConst get_namespace(scope *s) {
    return text_value(s, namespace_addresses[dom_namespace_of(node_of(s))]);
}

static JSValueConst get_content_editable(scope *s) {
    const char *value = dom_attribute(node_of(s), "contenteditable");
    if (!value) {
        return text_value(s, "inherit");
    }
    return text_value(s, *value ? value : "true");
}

// ---- Reflection

typedef struct {
    char text[32];
} attribute_name;

static attribute_name reflected(const scope *s) {
    static const char *const renamed[][2] = {{"className", "class"},
                                             {"htmlFor", "for"},
                                             {"defaultValue", "value"},
                                             {"defaultSelected", "selected"},
                                             {"defaultChecked", "checked"}};
    const char *member = s->member->name;
    for (size_t i = 0; i < LL_COUNT(renamed); i++) {
        member = strcmp(member, renamed[i][0]) == 0 ? renamed[i][1] : member;
    }
    attribute_name name = {{0}};
    char *out = name.text;
    if (starts_with(member, "aria")) {
        out = stpcpy(out, "aria-");
        member += 4;
    }
    for (; *member; member++) {
        *out++ = (char)tolower((unsigned char)*member);
    }
    return name;
}

JSValueConst reflect_text(scope *s) {
    attribute_name name = reflected(s);
    if (s->count > 0) {
        return element_set_attribute(s, node_of(s), name.text, idl_string_argument(s, 0));
    }
    const char *value = dom_attribute(node_of(s), name.text);
    return text_value(s, value ? value : "");
}

static JSValueConst reflect_nullable(scope *s) {
    attribute_name name = reflected(s);
    if (s->count > 0) {
        const char *value = is_nullish(s->arguments[0]) ? NULL : idl_string_argument(s, 0);
        return element_set_attribute(s, node_of(s), name.text, value);
    }
    return text_value(s, dom_attribute(node_of(s), name.text));
}

JSValueConst reflect_flag(scope *s) {
    attribute_name name = reflected(s);
    if (s->count > 0) {
        return element_set_attribute(s, node_of(s), name.text,
                                     scope_truth(s, s->arguments[0]) ? "" : NULL);
    }
    return bool_value(dom_attribute(node_of(s), name.text) != NULL);
}

// Only `tabIndex` may be negative.
JSValueConst reflect_integer(scope *s) {
    attribute_name name = reflected(s);
    bool is_tab_index = strcmp(name.text, "tabindex") == 0;
    long number = 0;
    if (s->count > 0) {
        number = idl_long(s, s->arguments[0]);
        if (number < 0 && !is_tab_index && s->magic < 0) {
            idl_throw_dom(s, "IndexSizeError", "The value provided (%ld) is not positive or 0.",
                          number);
        }
        return element_set_attribute(s, node_of(s), name.text, scope_printf(s, "%ld", number));
    }
    if (dom_integer_attribute(node_of(s), name.text, &number) && (number >= 0 || is_tab_index)) {
        return number_value((double)number);
    }
    bool takes_focus =
        is_tab_index && dom_has_tag_among(node_of(s), "a button input select textarea");
    return number_value(takes_focus ? 0 : s->magic);
}

// ---- Acting as the user would

static JSValueConst click(scope *s) {
    activation_click(s, node_of(s), CLICK_BY_SCRIPT);
    return JS_UNDEFINED;
}

static JSValueConst focus(scope *s) {
    idl_option(s, scope_argument(s, 0), "preventScroll");
    page_force_layout(dom_of(s)->page);
    if (dom_is_focusable(node_of(s))) {
        activation_focus(s, node_of(s));
    }
    return JS_UNDEFINED;
}

static JSValueConst blur(scope *s) {
    if (dom_focused(dom_owner(node_of(s))) == node_of(s)) {
        activation_focus(s, NULL);
    }
    return JS_UNDEFINED;
}

void element_blur_before_removal(scope *s, dom_node *node, bool inside_only) {
    dom_node *focused = dom_focused(dom_of(s)->document);
    if (focused && dom_contains(node, focused) && !(inside_only && focused == node)) {
        activation_focus(s, NULL);
    }
}

static JSValueConst has_capture(scope *s) {
    bool is_mouse = idl_long(s, s->arguments[0]) == MOUSE_POINTER_ID;
    return bool_value(is_mouse && dom_of(s)->input.captured == node_of(s));
}

static JSValueConst set_capture(scope *s) {
    input_state *input = &dom_of(s)->input;
    if (idl_long(s, s->arguments[0]) != MOUSE_POINTER_ID) {
        return idl_throw_dom(s, "NotFoundError", "No active pointer with the given id is found.");
    }
    if (s->magic ? input->down : input->captured == node_of(s)) {
        input_hold(&input->captured, s->magic ? node_of(s) : NULL);
    }
    return JS_UNDEFINED;
}

static const bind_member element_members[] = {
    METHOD("getAttribute", get_attribute, .required = 1),
    METHOD("hasAttribute", has_attribute, .required = 1),
    METHOD("removeAttribute", remove_attribute, .required = 1),
    METHOD("setAttribute", set_attribute, .required = 2),
    METHOD("getAttributeNS", get_attribute, .required = 2, .magic = 1),
    METHOD("hasAttributeNS", has_attribute, .required = 2, .magic = 1),
    METHOD("removeAttributeNS", remove_attribute, .required = 2, .magic = 1),
    METHOD("setAttributeNS", set_attribute, .required = 3, .magic = 1),
    GETTER("namespaceURI", get_namespace),
    METHOD("toggleAttribute", toggle_attribute, .required = 1),
    METHOD("getAttributeNames", get_names),
    METHOD("hasAttributes", has_any),
    METHOD("hasPointerCapture", has_capture, .required = 1),
    METHOD("setPointerCapture", set_capture, .required = 1, .magic = true),
    METHOD("releasePointerCapture", set_capture, .required = 1),
    GETTER("localName", get_local_name),
    REFLECT_TEXT("id"),
    REFLECT_TEXT("className"),
    {0},
};

static const bind_member html_members[] = {
    REFLECT_TEXT("title"),
    REFLECT_TEXT("lang"),
    REFLECT_TEXT("autocapitalize"),
    REFLECT_TEXT("enterKeyHint"),
    REFLECT_TEXT("inputMode"),
    REFLECT_TEXT("nonce"),
    REFLECT_FLAG("hidden"),
    REFLECT_FLAG("inert"),
    REFLECT_INTEGER("tabIndex", -1),
    METHOD("click", click),
    METHOD("focus", focus),
    METHOD("blur", blur),
    REFLECT_TEXT("dir"),
    ATTRIBUTE("contentEditable", get_content_editable, reflect_text),
    {0},
};

const bind_class element_class = {
    .name = "Element", .parent = &node_class, .members = element_members};
const bind_class html_element_class = {
    .name = "HTMLElement", .parent = &element_class, .members = html_members};

void element_install(scope *s) {
    static const char accessibility[] =
        "ariaAtomic ariaAutoComplete ariaBrailleLabel ariaBrailleRoleDescription ariaBusy "
        "ariaChecked ariaColCount ariaColIndex ariaColIndexText ariaColSpan ariaCurrent "
        "ariaDescription ariaDisabled ariaExpanded ariaHasPopup ariaHidden ariaInvalid "
        "ariaKeyShortcuts ariaLabel ariaLevel ariaLive ariaModal ariaMultiLine "
        "ariaMultiSelectable ariaOrientation ariaPlaceholder ariaPosInSet ariaPressed "
        "ariaReadOnly ariaRelevant ariaRequired ariaRoleDescription ariaRowCount ariaRowIndex "
        "ariaRowIndexText ariaRowSpan ariaSelected ariaSetSize ariaSort ariaValueMax "
        "ariaValueMin ariaValueNow ariaValueText role";
    bind_member model = ACCESSOR(NULL, reflect_nullable, 0);
    extend_class(s, &element_class, members_named(s, "", accessibility, model));
}

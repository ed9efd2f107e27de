// The classes of particular tags, and what controls add to an element.
#include "app/base/word_list.h"
#include "app/model/script/url/url.h"
#include "app/model/script/web/dom/activation.h"

static JSValueConst get_value(scope *s) {
    bool implied =
        dom_input_is(node_of(s), "checkbox radio") && !dom_attribute(node_of(s), "value");
    return text_value(s, implied ? "on" : dom_value(node_of(s)));
}

static JSValueConst set_value(scope *s) {
    const char *value = text_argument(s, 0);
    if (node_of(s) == dom_focused(dom_owner(node_of(s)))) {
        activation_forget_edit(s);
    }
    return CHANGE_TREE(s, dom_set_value(node_of(s), value));
}

static JSValueConst get_value_as_number(scope *s) {
    const char *value = dom_value(node_of(s));
    bool has_number = dom_input_is(node_of(s), "number") && *value;
    return number_value(has_number ? scope_number(s, text_value(s, value)) : NAN);
}

// `value`, or `max` if its magic is true.
static JSValueConst progress(scope *s) {
    if (s->count == 0) {
        dom_progress_state state = dom_progress(node_of(s));
        return number_value(s->magic ? state.max : state.value);
    }
    double number = idl_double(s, s->arguments[0]);
    if (number > 0 || !s->magic) {
        element_set_attribute(s, node_of(s), s->member->name, idl_string(s, number_value(number)));
    }
    return JS_UNDEFINED;
}

static JSValueConst checked(scope *s) {
    if (s->count > 0) {
        dom_set_checked(node_of(s), scope_truth(s, s->arguments[0]));
    }
    return bool_value(dom_is_checked(node_of(s)));
}

static JSValueConst get_type(scope *s) {
    const char *type = activation_button_type(node_of(s));
    char word[WORD_BYTES];
    const char *rest = "checkbox email hidden number password radio search tel url";
    while (!type && word_list_next(&rest, word)) {
        type = dom_input_is(node_of(s), word) ? word : NULL;
    }
    return text_value(s, type ? type : "text");
}

// Relative to the page's own.
static JSValueConst get_address(scope *s) {
    const char *given = dom_attribute(node_of(s), s->member->name);
    if (!given) {
        return text_value(s, "");
    }
    const char *address = scope_own(s, url_join(given, realm_of(s->engine)->address));
    return text_value(s, address ? address : given);
}

static JSValueConst get_form(scope *s) {
    return wrap(s, dom_form_owner(node_of(s)));
}

static JSValueConst request_submit(scope *s) {
    dom_node *submitter =
        is_nullish(scope_argument(s, 0)) ? NULL : node_argument(s, 0, &html_element_class);
    const char *type = submitter ? activation_button_type(submitter) : NULL;
    if (submitter && (!type || strcmp(type, "submit") != 0)) {
        idl_throw(s, "The specified element is not a submit button.");
    } else if (submitter && dom_form_owner(submitter) != node_of(s)) {
        idl_throw_dom(s, "NotFoundError",
                      "The specified element is not owned by this form element.");
    }
    activation_submit(s, node_of(s), submitter);
    return JS_UNDEFINED;
}

static JSValueConst reset(scope *s) {
    activation_reset(s, node_of(s));
    return JS_UNDEFINED;
}

// As in `form.username`.
static JSValueConst get_named_control(scope *s, const char *name) {
    dom_node *found = NULL;
    for (dom_node *at = node_of(s); at && *name; at = dom_following(at, node_of(s))) {
        if (dom_is_named(at, name) &&
            dom_has_tag_among(at, "button fieldset input output select textarea")) {
            if (found) {
                return throw_unmodelled(s, "RadioNodeList");
            }
            found = at;
        }
    }
    return found ? wrap(s, found) : JS_UNINITIALIZED;
}

// The caret is always at the end of a field.
static JSValueConst access_selection(scope *s) {
    dom_node *field = node_of(s);
    if (!dom_is_text_field(field) || dom_input_is(field, "email number")) {
        return JS_NULL;
    }
    uint32_t end = scope_length(s, text_value(s, dom_value(field)));
    bool moves = s->magic && end > 0;
    for (int i = 0; i < s->count && i < 2; i++) {
        moves |= scope_number(s, s->arguments[i]) < end;
    }
    if (moves) {
        engine_note(s->engine, "looplab selects no text: the caret stays at the end of a field");
    }
    bool has_caret = dom_is_dirty(field) || dom_focused(dom_owner(field)) == field;
    uint32_t caret = has_caret ? end : 0;
    return s->member->kind == BIND_KIND_METHOD ? JS_UNDEFINED : number_value(caret);
}

static JSValueConst get_elements(scope *s) {
    return list_matching(s, "button, fieldset, input, output, select, textarea");
}

static JSValueConst get_own_tag(scope *s) {
    return text_value(s, dom_tag(node_of(s)));
}

// A script that a script made is asynchronous until it is told otherwise.
static JSValueConst script_async(scope *s) {
    node_object *script = s->data;
    script->keeps_order |= s->count > 0;
    JSValueConst has_attribute = reflect_flag(s);
    return script->keeps_order ? has_attribute : JS_TRUE;
}

static JSValueConst get_content(scope *s) {
    JSValueConst content = wrap(s, dom_content(node_of(s)));
    scope_store(s, &((node_object *)s->data)->parts[PART_CONTENT], content);
    return content;
}

#define CONTROL REFLECT_FLAG("disabled"), REFLECT_TEXT("name"), GETTER("form", get_form)
#define FIELD                                                                              \
    CONTROL, ATTRIBUTE("value", get_value, set_value), REFLECT_TEXT("placeholder"),        \
        REFLECT_TEXT("autocomplete"), REFLECT_FLAG("readOnly"), REFLECT_FLAG("required"),  \
        REFLECT_INTEGER("maxLength", -1), ACCESSOR("selectionStart", access_selection, 0), \
        ACCESSOR("selectionEnd", access_selection, 0),                                     \
        METHOD("setSelectionRange", access_selection, .required = 2),                      \
        METHOD_AS("select", access_selection, true)
#define TYPE ATTRIBUTE("type", get_type, reflect_text)
#define ADDRESS(name) ATTRIBUTE(name, get_address, reflect_text)

static const bind_member button_members[] = {CONTROL, TYPE, REFLECT_TEXT("value"), {0}};
static const bind_member input_members[] = {
    FIELD,
    TYPE,
    ACCESSOR("checked", checked, 0),
    GETTER("valueAsNumber", get_value_as_number),
    REFLECT_TEXT("defaultValue"),
    REFLECT_FLAG("defaultChecked"),
    REFLECT_TEXT("min"),
    REFLECT_TEXT("max"),
    REFLECT_TEXT("step"),
    {0},
};
static const bind_member textarea_members[] = {FIELD,
                                               GETTER("type", get_own_tag),
                                               ACCESSOR("defaultValue", node_text_content, 0),
                                               REFLECT_INTEGER("rows", 2),
                                               REFLECT_INTEGER("cols", 20),
                                               {0}};
static const bind_member progress_members[] = {
    ACCESSOR("value", progress, false), ACCESSOR("max", progress, true), {0}};
static const bind_member output_members[] = {ACCESSOR("value", node_text_content, 0), {0}};
static const bind_member fieldset_members[] = {CONTROL, {0}};
static const bind_member column_members[] = {REFLECT_INTEGER("span", 1), {0}};
static const bind_member label_members[] = {REFLECT_TEXT("htmlFor"), {0}};
static const bind_member link_members[] = {
    ADDRESS("href"), REFLECT_TEXT("target"), REFLECT_TEXT("rel"), {0}};
static const bind_member image_members[] = {ADDRESS("src"),
                                            REFLECT_TEXT("alt"),
                                            REFLECT_TEXT("loading"),
                                            REFLECT_INTEGER("width", 0),
                                            REFLECT_INTEGER("height", 0),
                                            {0}};
static const bind_member form_members[] = {METHOD("requestSubmit", request_submit),
                                           METHOD("reset", reset),
                                           GETTER("elements", get_elements),
                                           REFLECT_FLAG("noValidate"),
                                           REFLECT_TEXT("name"),
                                           REFLECT_TEXT("autocomplete"),
                                           {0}};
static const named_properties form_controls = {.get = get_named_control};
static const bind_member style_members[] = {REFLECT_TEXT("media"), REFLECT_TEXT("type"), {0}};
static const bind_member script_members[] = {ADDRESS("src"),
                                             ACCESSOR("async", script_async, 0),
                                             REFLECT_FLAG("defer"),
                                             REFLECT_FLAG("noModule"),
                                             REFLECT_TEXT("type"),
                                             REFLECT_TEXT("charset"),
                                             REFLECT_TEXT("crossOrigin"),
                                             REFLECT_TEXT("integrity"),
                                             ACCESSOR("text", node_text_content, 0),
                                             {0}};
static const bind_member sheet_link_members[] = {ADDRESS("href"),
                                                 REFLECT_TEXT("rel"),
                                                 REFLECT_TEXT("media"),
                                                 REFLECT_TEXT("type"),
                                                 REFLECT_TEXT("as"),
                                                 REFLECT_TEXT("crossOrigin"),
                                                 {0}};
static const bind_member template_members[] = {GETTER("content", get_content), {0}};
static const bind_member meta_members[] = {REFLECT_TEXT("name"), REFLECT_TEXT("content"), {0}};

#define TAG(tags, kind, ...)                                                          \
    {                                                                                 \
        tags, {                                                                       \
            .parent = &html_element_class, .name = "HTML" kind "Element", __VA_ARGS__ \
        }                                                                             \
    }

static const struct {
    const char *tags;
    bind_class type;
} tags[] = {
    TAG("div", "Div", ),
    TAG("span", "Span", ),
    TAG("li", "LI", ),
    TAG("p", "Paragraph", ),
    TAG("button", "Button", .members = button_members),
    TAG("input", "Input", .members = input_members),
    TAG("textarea", "TextArea", .members = textarea_members),
    TAG("progress", "Progress", .members = progress_members),
    TAG("label", "Label", .members = label_members),
    TAG("a", "Anchor", .members = link_members),
    TAG("img", "Image", .members = image_members),
    TAG("form", "Form", .members = form_members, .properties = &form_controls),
    TAG("style", "Style", .members = style_members),
    TAG("script", "Script", .members = script_members),
    TAG("link", "Link", .members = sheet_link_members),
    TAG("template", "Template", .members = template_members),
    TAG("base", "Base", .members = link_members),
    TAG("iframe", "IFrame", ),
    TAG("audio video", "Media", ),
    TAG("select", "Select", .members = select_members),
    TAG("option", "Option", .members = option_members),
    TAG("optgroup", "OptGroup", ),
    TAG("table", "Table", .members = table_members),
    TAG("tr", "TableRow", .members = row_members),
    TAG("td th", "TableCell", ),
    TAG("tbody tfoot thead", "TableSection", .members = section_members),
    TAG("col colgroup", "TableCol", .members = column_members),
    TAG("caption", "TableCaption", ),
    TAG("h1 h2 h3 h4 h5 h6", "Heading", ),
    TAG("ul", "UList", ),
    TAG("ol", "OList", ),
    TAG("dl", "DList", ),
    TAG("menu", "Menu", ),
    TAG("pre", "Pre", ),
    TAG("br", "BR", ),
    TAG("hr", "HR", ),
    TAG("blockquote q", "Quote", ),
    TAG("del ins", "Mod", ),
    TAG("data", "Data", ),
    TAG("time", "Time", ),
    TAG("output", "Output", .members = output_members),
    TAG("fieldset", "FieldSet", .members = fieldset_members),
    TAG("legend", "Legend", ),
    TAG("html", "Html", ),
    TAG("head", "Head", ),
    TAG("title", "Title", ),
    TAG("meta", "Meta", .members = meta_members),
    TAG("body", "Body", ),
};

static const char plain_tags[] = "abbr acronym address article aside b bdi bdo big center cite "
                                 "code dd dfn dt em figcaption figure footer "
                                 "header hgroup i kbd main mark nav nobr noscript picture rp rt "
                                 "ruby s samp search section small strike strong "
                                 "sub summary sup tt u var wbr";
static const bind_class unknown_class = {.name = "HTMLUnknownElement",
                                         .parent = &html_element_class};

// They are never drawn, but a page may have an icon.
static const bind_class foreign_classes[] = {
    [NAMESPACE_SVG] = {.name = "SVGElement", .parent = &element_class},
    [NAMESPACE_MATHML] = {.name = "MathMLElement", .parent = &element_class},
};

const bind_class *tags_class_of(const dom_node *element) {
    if (dom_namespace_of(element) != NAMESPACE_HTML) {
        return &foreign_classes[dom_namespace_of(element)];
    }
    size_t row = word_list_find_row(tags, LL_COUNT(tags), sizeof *tags, dom_tag(element));
    if (row < LL_COUNT(tags)) {
        return &tags[row].type;
    }
    bool known = strchr(dom_tag(element), '-') || dom_has_tag_among(element, plain_tags);
    return known ? &html_element_class : &unknown_class;
}

void extend_styled_elements(scope *s, const bind_member *members) {
    extend_class(s, &html_element_class, members);
    extend_class(s, &foreign_classes[NAMESPACE_SVG], members);
}

void tags_install(scope *s) {
    define_classes(s, CLASSES(&unknown_class, &foreign_classes[NAMESPACE_SVG],
                              &foreign_classes[NAMESPACE_MATHML]));
    for (size_t i = 0; i < LL_COUNT(tags); i++) {
        define_classes(s, CLASSES(&tags[i].type));
    }
}

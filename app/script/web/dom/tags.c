// The classes of particular tags, and what controls add to an element.
#include "app/script/web/dom/activation.h"

static JSValue get_value(const bind_call *call) {
    dom_node *element = node_of(call);
    bool implied = dom_input_is(element, "checkbox radio") && !*dom_value(element);
    return JS_NewString(call->js, implied ? "on" : dom_value(element));
}

static JSValue set_value(const bind_call *call) {
    char *value = text_argument(call, 0);
    if (!value) {
        return JS_EXCEPTION;
    }
    world *world = world_in(call);
    if (node_of(call) == dom_focused(world->document)) {
        activation_forget_edit(world);
    }
    dom_status status = dom_set_value(node_of(call), value);
    free(value);
    return outcome_of(world, status);
}

static JSValue get_value_as_number(const bind_call *call) {
    const char *value = dom_value(node_of(call));
    char *end = NULL;
    double number = strtod(value, &end);
    return JS_NewFloat64(call->js,
                         dom_input_is(node_of(call), "number") && *value && !*end ? number : NAN);
}

static JSValue get_checked(const bind_call *call) {
    return JS_NewBool(call->js, dom_is_checked(node_of(call)));
}

static JSValue set_checked(const bind_call *call) {
    activation_check(node_of(call), JS_ToBool(call->js, bind_argument(call, 0)));
    return JS_UNDEFINED;
}

static JSValue get_type(const bind_call *call) {
    const char *type = dom_attribute(node_of(call), "type");
    return JS_NewString(call->js, type                                  ? type
                                  : dom_has_tag(node_of(call), "input") ? "text"
                                                                        : "submit");
}

static JSValue get_form(const bind_call *call) {
    return wrap(world_in(call), activation_nearest(node_of(call), "form"));
}

static JSValue request_submit(const bind_call *call) {
    activation_submit(world_in(call), node_of(call), NULL);
    return JS_UNDEFINED;
}

#define CONTROL REFLECT_FLAG("disabled"), REFLECT_TEXT("name"), BIND_GETTER("form", get_form)
#define FIELD                                                                              \
    CONTROL, BIND_ACCESSOR("value", get_value, set_value, 0), REFLECT_TEXT("placeholder"), \
        REFLECT_FLAG("readOnly"), REFLECT_NUMBER("maxLength", -1)
#define TYPE BIND_ACCESSOR("type", get_type, reflect_set_text, 0)
#define VALIDATION                                                                      \
    "checkValidity labels reportValidity setCustomValidity validationMessage validity " \
    "willValidate "
#define SELECTION \
    VALIDATION    \
    "minLength required select selectionEnd selectionStart setRangeText setSelectionRange "

static const bind_member button_members[] = {CONTROL, TYPE, REFLECT_TEXT("value"), {0}};
static const bind_member input_members[] = {
    FIELD,
    TYPE,
    BIND_ACCESSOR("checked", get_checked, set_checked, 0),
    BIND_GETTER("valueAsNumber", get_value_as_number),
    REFLECT_TEXT("defaultValue"),
    REFLECT_FLAG("defaultChecked"),
    REFLECT_TEXT("min"),
    REFLECT_TEXT("max"),
    REFLECT_TEXT("step"),
    {0},
};
static const bind_member textarea_members[] = {FIELD, {0}};
static const bind_member progress_members[] = {
    REFLECT_NUMBER("value", 0), REFLECT_NUMBER("max", 1), {0}};
static const bind_member label_members[] = {REFLECT_TEXT("htmlFor"), {0}};
static const bind_member link_members[] = {REFLECT_TEXT("href"), REFLECT_TEXT("target"), {0}};
static const bind_member image_members[] = {REFLECT_TEXT("src"), REFLECT_TEXT("alt"), {0}};
static const bind_member form_members[] = {BIND_METHOD("requestSubmit", 0, request_submit), {0}};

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
    TAG("button", "Button", .members = button_members,
        .unmodelled = VALIDATION "command commandForElement popoverTargetElement"),
    TAG("input", "Input", .members = input_members,
        .unmodelled = SELECTION
        "files indeterminate list pattern showPicker size stepDown stepUp valueAsDate"),
    TAG("textarea", "TextArea", .members = textarea_members,
        .unmodelled = SELECTION "cols defaultValue rows textLength"),
    TAG("progress", "Progress", .members = progress_members, .unmodelled = "labels position"),
    TAG("label", "Label", .members = label_members, .unmodelled = "control form"),
    TAG("a", "Anchor", .members = link_members,
        .unmodelled = "download hash host origin pathname search text"),
    TAG("img", "Image", .members = image_members,
        .unmodelled = "complete decode naturalHeight naturalWidth"),
    TAG("form", "Form", .members = form_members,
        .unmodelled = "action checkValidity elements length method reportValidity reset submit"),
    TAG("style", "Style", .unmodelled = "disabled media sheet"),
    TAG("table", "Table", .unmodelled = "createTBody createTHead deleteRow insertRow rows tBodies"),
    TAG("tr", "TableRow", .unmodelled = "cells deleteCell insertCell"),
    TAG("h1 h2 h3 h4 h5 h6", "Heading", ),
    TAG("ul", "UList", ),
    TAG("ol", "OList", .unmodelled = "reversed start type"),
    TAG("pre", "Pre", ),
    TAG("br", "BR", ),
    TAG("html", "Html", ),
    TAG("head", "Head", ),
    TAG("body", "Body", ),
};

const bind_class *tags_class_of(const dom_node *element) {
    for (size_t i = 0; i < LL_COUNT(tags); i++) {
        if (tags[i].tags[0] == dom_tag(element)[0] && dom_has_tag_among(element, tags[i].tags)) {
            return &tags[i].type;
        }
    }
    return &html_element_class;
}

void tags_install(world *world) {
    for (size_t i = 0; i < LL_COUNT(tags); i++) {
        bind_expose(world->engine, (const bind_class *const[]){&tags[i].type, NULL});
    }
}

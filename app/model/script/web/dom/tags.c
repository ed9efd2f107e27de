// The classes of particular tags, and what controls add to an element.
#include "app/model/script/web/dom/activation.h"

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

static JSValue get_progress(const bind_call *call) {
    return JS_NewFloat64(call->js, dom_progress(node_of(call)).value);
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
        REFLECT_TEXT("autocomplete"), REFLECT_FLAG("readOnly"), REFLECT_NUMBER("maxLength", -1)
#define TYPE BIND_ACCESSOR("type", get_type, reflect_set_text, 0)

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
    BIND_ACCESSOR("value", get_progress, reflect_set_text, 0), REFLECT_NUMBER("max", 1), {0}};
static const bind_member label_members[] = {REFLECT_TEXT("htmlFor"), {0}};
static const bind_member link_members[] = {
    REFLECT_TEXT("href"), REFLECT_TEXT("target"), REFLECT_TEXT("rel"), {0}};
static const bind_member image_members[] = {REFLECT_TEXT("src"),         REFLECT_TEXT("alt"),
                                            REFLECT_TEXT("loading"),     REFLECT_NUMBER("width", 0),
                                            REFLECT_NUMBER("height", 0), {0}};
static const bind_member form_members[] = {BIND_METHOD("requestSubmit", 0, request_submit),
                                           REFLECT_TEXT("name"),
                                           REFLECT_TEXT("autocomplete"),
                                           {0}};
static const bind_member style_members[] = {REFLECT_TEXT("type"), {0}};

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
    TAG("div", "Div", .unmodelled = "align"),
    TAG("span", "Span", ),
    TAG("li", "LI", .unmodelled = "type value"),
    TAG("p", "Paragraph", .unmodelled = "align"),
    TAG("button", "Button", .members = button_members,
        .unmodelled =
            "checkValidity command commandForElement formAction formEnctype formMethod "
            "formNoValidate formTarget interestForElement labels popoverTargetAction "
            "popoverTargetElement reportValidity setCustomValidity validationMessage validity "
            "willValidate"),
    TAG("input", "Input", .members = input_members,
        .unmodelled =
            "accept align alt checkValidity createValueRange dirName files formAction "
            "formEnctype formMethod formNoValidate formTarget height incremental indeterminate "
            "labels list minLength multiple pattern popoverTargetAction popoverTargetElement "
            "reportValidity required select selectionDirection selectionEnd selectionStart "
            "setCustomValidity setRangeText setSelectionRange showPicker size src stepDown "
            "stepUp useMap validationMessage validity valueAsDate webkitEntries webkitdirectory "
            "width willValidate"),
    TAG("textarea", "TextArea", .members = textarea_members,
        .unmodelled =
            "checkValidity cols createValueRange defaultValue dirName labels minLength "
            "reportValidity required rows select selectionDirection selectionEnd selectionStart "
            "setCustomValidity setRangeText setSelectionRange textLength type validationMessage "
            "validity willValidate wrap"),
    TAG("progress", "Progress", .members = progress_members, .unmodelled = "labels position"),
    TAG("label", "Label", .members = label_members, .unmodelled = "control form"),
    TAG("a", "Anchor", .members = link_members,
        .unmodelled =
            "attributionSrc charset coords download hash host hostname hrefTranslate hreflang "
            "interestForElement name origin password pathname ping port protocol referrerPolicy "
            "relList rev search shape text toString type username"),
    TAG("img", "Image", .members = image_members,
        .unmodelled =
            "align attributionSrc border browsingTopics complete crossOrigin currentSrc decode "
            "decoding fetchPriority hspace isMap longDesc lowsrc name naturalHeight "
            "naturalWidth referrerPolicy sizes srcset useMap vspace x y"),
    TAG("form", "Form", .members = form_members,
        .unmodelled = "acceptCharset action checkValidity elements encoding enctype length method "
                      "noValidate rel relList reportValidity reset submit target"),
    TAG("style", "Style", .members = style_members, .unmodelled = "blocking disabled media sheet"),
    TAG("table", "Table",
        .unmodelled =
            "align bgColor border caption cellPadding cellSpacing createCaption createTBody "
            "createTFoot createTHead deleteCaption deleteRow deleteTFoot deleteTHead frame "
            "insertRow rows rules summary tBodies tFoot tHead width"),
    TAG("tr", "TableRow",
        .unmodelled =
            "align bgColor cells ch chOff deleteCell insertCell rowIndex sectionRowIndex vAlign"),
    TAG("td th", "TableCell",
        .unmodelled =
            "abbr align axis bgColor cellIndex ch chOff colSpan headers height noWrap rowSpan "
            "scope vAlign width"),
    TAG("tbody tfoot thead", "TableSection",
        .unmodelled = "align ch chOff deleteRow insertRow rows vAlign"),
    TAG("caption", "TableCaption", .unmodelled = "align"),
    TAG("h1 h2 h3 h4 h5 h6", "Heading", .unmodelled = "align"),
    TAG("ul", "UList", .unmodelled = "compact type"),
    TAG("ol", "OList", .unmodelled = "compact reversed start type"),
    TAG("dl", "DList", .unmodelled = "compact"),
    TAG("menu", "Menu", .unmodelled = "compact"),
    TAG("pre", "Pre", .unmodelled = "width"),
    TAG("br", "BR", .unmodelled = "clear"),
    TAG("hr", "HR", .unmodelled = "align color noShade size width"),
    TAG("blockquote q", "Quote", .unmodelled = "cite"),
    TAG("del ins", "Mod", .unmodelled = "cite dateTime"),
    TAG("data", "Data", .unmodelled = "value"),
    TAG("time", "Time", .unmodelled = "dateTime"),
    TAG("output", "Output",
        .unmodelled = "checkValidity defaultValue form htmlFor labels name reportValidity "
                      "setCustomValidity type validationMessage validity value willValidate"),
    TAG("fieldset", "FieldSet",
        .unmodelled =
            "checkValidity disabled elements form name reportValidity setCustomValidity type "
            "validationMessage validity willValidate"),
    TAG("legend", "Legend", .unmodelled = "align form"),
    TAG("html", "Html", .unmodelled = "version"),
    TAG("head", "Head", ),
    TAG("title", "Title", .unmodelled = "text"),
    TAG("meta", "Meta", .unmodelled = "content httpEquiv media name scheme"),
    TAG("body", "Body",
        .unmodelled =
            "aLink background bgColor link onafterprint onbeforeprint onbeforeunload onblur "
            "onerror onfocus ongamepadconnected ongamepaddisconnected onhashchange "
            "onlanguagechange onload onmessage onmessageerror onoffline ononline onpagehide "
            "onpageshow onpopstate onrejectionhandled onresize onscroll onstorage "
            "onunhandledrejection onunload text vLink"),
};

const bind_class *tags_class_of(const dom_node *element) {
    for (size_t i = 0; i < LL_COUNT(tags); i++) {
        if (dom_has_tag_among(element, tags[i].tags)) {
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

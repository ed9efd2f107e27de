// Element and HTMLElement: attributes, and the properties that reflect them.
#include <ctype.h>

#include "app/model/script/web/dom/activation.h"

JSValue element_set_attribute(world *world, dom_node *element, const char *name,
                              const char *value) {
    dom_status status = dom_set_attribute(element, name, value);
    if (status == DOM_OK) {
        outcome_admit_attribute(world, element, name);
    }
    return outcome_of(world, status);
}

typedef enum { GET, HAS, REMOVE, SET, TOGGLE } operation;

static JSValue toggle(const bind_call *call, const char *name) {
    JSValueConst force = bind_argument(call, 1);
    bool present = dom_attribute(node_of(call), name) != NULL;
    bool wanted = JS_IsUndefined(force) ? !present : JS_ToBool(call->js, force);
    bool failed =
        wanted != present && JS_IsException(element_set_attribute(world_in(call), node_of(call),
                                                                  name, wanted ? "" : NULL));
    return failed ? JS_EXCEPTION : JS_NewBool(call->js, wanted);
}

static JSValue set_to_argument(const bind_call *call, const char *name, int index) {
    char *value = string_argument(call, index);
    JSValue result =
        value ? element_set_attribute(world_in(call), node_of(call), name, value) : JS_EXCEPTION;
    free(value);
    return result;
}

static JSValue operate(const bind_call *call, const char *name) {
    if (call->magic >= SET && (!*name || strpbrk(name, " \t\n\r\f/=>"))) {
        return bind_throw(call->engine, "InvalidCharacterError",
                          "'%.200s' is not a valid attribute name.", name);
    }
    switch (call->magic) {
    case GET:
        return string_or_null(call->js, dom_attribute(node_of(call), name));
    case HAS:
        return JS_NewBool(call->js, dom_attribute(node_of(call), name) != NULL);
    case REMOVE:
        return element_set_attribute(world_in(call), node_of(call), name, NULL);
    case SET:
        return set_to_argument(call, name, 1);
    default:
        return toggle(call, name);
    }
}

static JSValue on_attribute(const bind_call *call) {
    char *name = lower_case_argument(call, 0);
    JSValue result = name ? operate(call, name) : JS_EXCEPTION;
    free(name);
    return result;
}

static JSValue get_names(const bind_call *call) {
    JSValue names = JS_NewArray(call->js);
    for (uint32_t i = 0; !JS_IsException(names) && dom_attribute_name(node_of(call), i); i++) {
        bind_put_index(call->js, names, i,
                       JS_NewString(call->js, dom_attribute_name(node_of(call), i)));
    }
    return names;
}

static JSValue has_any(const bind_call *call) {
    return JS_NewBool(call->js, dom_attribute_name(node_of(call), 0) != NULL);
}

static JSValue get_local_name(const bind_call *call) {
    return JS_NewString(call->js, dom_tag(node_of(call)));
}

// ---- Reflection

typedef struct {
    char text[32];
} attribute_name;

static attribute_name reflected(const bind_call *call) {
    static const char *const renamed[][2] = {{"className", "class"},
                                             {"htmlFor", "for"},
                                             {"defaultValue", "value"},
                                             {"defaultChecked", "checked"}};
    const char *member = call->member->name;
    for (size_t i = 0; i < LL_COUNT(renamed); i++) {
        member = strcmp(member, renamed[i][0]) == 0 ? renamed[i][1] : member;
    }
    attribute_name name = {{0}};
    char *out = name.text;
    if (strncmp(member, "aria", 4) == 0) {
        out = stpcpy(out, "aria-");
        member += 4;
    }
    for (; *member; member++) {
        *out++ = (char)tolower((unsigned char)*member);
    }
    return name;
}

JSValue reflect_get_text(const bind_call *call) {
    attribute_name name = reflected(call);
    const char *value = dom_attribute(node_of(call), name.text);
    return JS_NewString(call->js, value ? value : "");
}

JSValue reflect_set_text(const bind_call *call) {
    attribute_name name = reflected(call);
    return set_to_argument(call, name.text, 0);
}

JSValue reflect_get_number(const bind_call *call) {
    attribute_name name = reflected(call);
    const char *value = dom_attribute(node_of(call), name.text);
    return JS_NewFloat64(call->js, value ? strtod(value, NULL) : call->magic);
}

JSValue reflect_get_flag(const bind_call *call) {
    attribute_name name = reflected(call);
    return JS_NewBool(call->js, dom_attribute(node_of(call), name.text) != NULL);
}

JSValue reflect_set_flag(const bind_call *call) {
    attribute_name name = reflected(call);
    return element_set_attribute(world_in(call), node_of(call), name.text,
                                 JS_ToBool(call->js, bind_argument(call, 0)) ? "" : NULL);
}

static JSValue get_nullable(const bind_call *call) {
    attribute_name name = reflected(call);
    return string_or_null(call->js, dom_attribute(node_of(call), name.text));
}

static JSValue set_nullable(const bind_call *call) {
    attribute_name name = reflected(call);
    JSValueConst value = bind_argument(call, 0);
    return JS_IsNull(value) || JS_IsUndefined(value)
               ? element_set_attribute(world_in(call), node_of(call), name.text, NULL)
               : set_to_argument(call, name.text, 0);
}

static JSValue get_tab_index(const bind_call *call) {
    bool natural = dom_has_tag_among(node_of(call), "a button input textarea");
    return natural && !dom_attribute(node_of(call), "tabindex") ? JS_NewInt32(call->js, 0)
                                                                : reflect_get_number(call);
}

// ---- Acting as the user would

static JSValue click(const bind_call *call) {
    activation_click(world_in(call), node_of(call), CLICK_BY_SCRIPT);
    return JS_UNDEFINED;
}

static JSValue focus(const bind_call *call) {
    page_force_layout(world_in(call)->page);
    if (dom_is_focusable(node_of(call))) {
        activation_focus(world_in(call), node_of(call));
    }
    return JS_UNDEFINED;
}

static JSValue blur(const bind_call *call) {
    if (dom_focused(world_in(call)->document) == node_of(call)) {
        activation_focus(world_in(call), NULL);
    }
    return JS_UNDEFINED;
}

typedef enum { CAPTURE_ASK, CAPTURE_SET, CAPTURE_RELEASE } capture;

static JSValue on_capture(const bind_call *call) {
    input_state *input = &world_in(call)->input;
    bool has = input->captured == node_of(call);
    if (call->magic == CAPTURE_SET && input->down) {
        input_hold(&input->captured, node_of(call));
    } else if (call->magic == CAPTURE_RELEASE && has) {
        input_hold(&input->captured, NULL);
    }
    return call->magic == CAPTURE_ASK ? JS_NewBool(call->js, has) : JS_UNDEFINED;
}

static const bind_member element_members[] = {
    BIND_METHOD_MAGIC("getAttribute", 1, on_attribute, GET),
    BIND_METHOD_MAGIC("hasAttribute", 1, on_attribute, HAS),
    BIND_METHOD_MAGIC("removeAttribute", 1, on_attribute, REMOVE),
    BIND_METHOD_MAGIC("setAttribute", 2, on_attribute, SET),
    BIND_METHOD_MAGIC("toggleAttribute", 1, on_attribute, TOGGLE),
    BIND_METHOD("getAttributeNames", 0, get_names),
    BIND_METHOD("hasAttributes", 0, has_any),
    BIND_METHOD_MAGIC("hasPointerCapture", 1, on_capture, CAPTURE_ASK),
    BIND_METHOD_MAGIC("setPointerCapture", 1, on_capture, CAPTURE_SET),
    BIND_METHOD_MAGIC("releasePointerCapture", 1, on_capture, CAPTURE_RELEASE),
    BIND_GETTER("localName", get_local_name),
    REFLECT_TEXT("id"),
    REFLECT_TEXT("className"),

    {0},
};

static const bind_member html_members[] = {
    REFLECT_TEXT("title"),          REFLECT_TEXT("lang"),
    REFLECT_TEXT("autocapitalize"), REFLECT_TEXT("enterKeyHint"),
    REFLECT_TEXT("inputMode"),      REFLECT_TEXT("nonce"),
    REFLECT_FLAG("hidden"),         BIND_ACCESSOR("tabIndex", get_tab_index, reflect_set_text, -1),
    BIND_METHOD("click", 0, click), BIND_METHOD("focus", 0, focus),
    BIND_METHOD("blur", 0, blur),   {0},
};

const bind_class element_class = {
    .name = "Element",
    .parent = &node_class,
    .members = element_members,
    .unmodelled =
        "activeViewTransition animate ariaActionsElements ariaActiveDescendantElement "
        "ariaControlsElements ariaDescribedByElements ariaDetailsElements "
        "ariaErrorMessageElements ariaFlowToElements ariaLabelledByElements ariaNotify "
        "assignedSlot attachShadow attributes checkVisibility computedStyleMap currentCSSZoom "
        "customElementRegistry elementTiming getAnimations getAttributeNS getAttributeNode "
        "getAttributeNodeNS getClientRects getElementsByTagNameNS getHTML hasAttributeNS "
        "moveBefore namespaceURI onbeforecopy onbeforecut onbeforepaste onfullscreenchange "
        "onfullscreenerror onsearch onwebkitfullscreenchange onwebkitfullscreenerror part "
        "prefix pseudo removeAttributeNS removeAttributeNode requestFullscreen "
        "requestPointerLock scrollIntoViewIfNeeded setAttributeNS setAttributeNode "
        "setAttributeNodeNS setHTML setHTMLUnsafe shadowRoot slot startViewTransition "
        "webkitMatchesSelector webkitRequestFullScreen webkitRequestFullscreen",
};

const bind_class html_element_class = {
    .name = "HTMLElement",
    .parent = &element_class,
    .members = html_members,
    .unmodelled =
        "accessKey attachInternals attributeStyleMap autocorrect autofocus contentEditable dir "
        "draggable editContext focusGroup focusGroupStart hidePopover inert isContentEditable "
        "outerText popover showPopover spellcheck togglePopover translate virtualKeyboardPolicy "
        "writingSuggestions",
};

void element_install(world *world) {
    static const char accessibility[] =
        "ariaAtomic ariaAutoComplete ariaBrailleLabel ariaBrailleRoleDescription ariaBusy "
        "ariaChecked ariaColCount ariaColIndex ariaColIndexText ariaColSpan ariaCurrent "
        "ariaDescription ariaDisabled ariaExpanded ariaHasPopup ariaHidden ariaInvalid "
        "ariaKeyShortcuts ariaLabel ariaLevel ariaLive ariaModal ariaMultiLine "
        "ariaMultiSelectable ariaOrientation ariaPlaceholder ariaPosInSet ariaPressed "
        "ariaReadOnly ariaRelevant ariaRequired ariaRoleDescription ariaRowCount ariaRowIndex "
        "ariaRowIndexText ariaRowSpan ariaSelected ariaSetSize ariaSort ariaValueMax "
        "ariaValueMin ariaValueNow ariaValueText role";
    bind_member model = BIND_ACCESSOR(NULL, get_nullable, set_nullable, 0);
    world_extend(world, &element_class, world_members_from(world, "", accessibility, model));
}

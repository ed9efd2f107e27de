// FormData, whose values are all text.
#include "app/model/script/common/pairs.h"
#include "app/model/script/web/dom/activation.h"

// NULL if the control gives none. After HTML's "constructing the entry list".
static const char *entry_value(scope *s, dom_node *control, const dom_node *submitter) {
    if (dom_has_tag(control, "select")) {
        dom_node *option = dom_selected_option(control);
        return option && !dom_attribute(option, "disabled") ? select_option_value(s, option) : NULL;
    }
    if (dom_input_is(control, "checkbox radio")) {
        const char *value = dom_attribute(control, "value") ? dom_value(control) : "on";
        return dom_is_checked(control) ? value : NULL;
    }
    return activation_button_type(control) && control != submitter ? NULL : dom_value(control);
}

static dom_node *optional_element(scope *s, int index) {
    return is_nullish(scope_argument(s, index)) ? NULL
                                                : node_argument(s, index, &html_element_class);
}

static JSValueConst construct(scope *s) {
    dom_node *form = optional_element(s, 0);
    const dom_node *submitter = optional_element(s, 1);
    if (!form) {
        return JS_UNDEFINED;
    }
    if (!dom_has_tag(form, "form")) {
        return idl_throw(s, "parameter 1 is not of type 'HTMLFormElement'.");
    }
    dom_node *root = dom_root_of(form);
    for (dom_node *at = root; at; at = dom_following(at, root)) {
        const char *name = dom_has_tag_among(at, "button input select textarea")
                               ? dom_attribute(at, "name")
                               : NULL;
        if (name && *name && dom_form_owner(at) == form && !dom_is_disabled(at)) {
            const char *value = entry_value(s, at, submitter);
            if (value) {
                pairs_append(s->data, name, value);
            }
        }
    }
    return JS_UNDEFINED;
}

static const bind_member members[] = {
    PAIRS_MEMBERS, METHOD("getAll", pairs_find_all, .required = 1), {0}};

static const bind_class form_data_class = {.name = "FormData",
                                           .size = sizeof(pairs),
                                           .constructor = construct,
                                           .members = members,
                                           .finalize = pairs_finalize};

void form_data_install(scope *s) {
    define_classes(s, CLASSES(&form_data_class));
}

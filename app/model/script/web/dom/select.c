// Select and option elements. A select has no menu: a click takes its next option.
#include "app/model/script/web/dom/activation.h"

static const char *text_of(scope *s, const dom_node *option) {
    return scope_own(s, text_collapse_space(scope_own(s, dom_text(option))));
}

const char *select_option_value(scope *s, dom_node *option) {
    const char *value = dom_attribute(option, "value");
    return value ? value : text_of(s, option);
}

static JSValueConst access_value(scope *s) {
    dom_node *select = node_of(s);
    if (s->count > 0) {
        const char *value = idl_string_argument(s, 0);
        dom_node *option = dom_next_option(select, NULL);
        while (option && strcmp(select_option_value(s, option), value) != 0) {
            option = dom_next_option(select, option);
        }
        dom_select_option(select, option);
    }
    dom_node *selected = dom_selected_option(select);
    return text_value(s, selected ? select_option_value(s, selected) : "");
}

static JSValueConst access_index(scope *s) {
    dom_node *select = node_of(s);
    long wanted = s->count > 0 ? idl_long(s, s->arguments[0]) : -1;
    const dom_node *selected = s->count > 0 ? NULL : dom_selected_option(select);
    long index = 0;
    dom_node *option = dom_next_option(select, NULL);
    for (; option && option != selected && index != wanted; index++) {
        option = dom_next_option(select, option);
    }
    if (s->count > 0) {
        dom_select_option(select, option);
    }
    return number_value(option ? (double)index : -1);
}

static JSValueConst get_options(scope *s) {
    return list_matching(s, "option");
}

static JSValueConst get_type(scope *s) {
    return text_value(s, dom_attribute(node_of(s), "multiple") ? "select-multiple" : "select-one");
}

const bind_member select_members[] = {
    ACCESSOR("value", access_value, 0),
    ACCESSOR("selectedIndex", access_index, 0),
    GETTER("options", get_options),
    GETTER("type", get_type),
    REFLECT_FLAG("disabled"),
    REFLECT_FLAG("multiple"),
    REFLECT_FLAG("required"),
    REFLECT_TEXT("name"),
    {0},
};

static JSValueConst get_option_value(scope *s) {
    return text_value(s, select_option_value(s, node_of(s)));
}

static JSValueConst get_option_text(scope *s) {
    return text_value(s, text_of(s, node_of(s)));
}

// NULL if there is none after that one.
static dom_node *next_enabled(dom_node *select, dom_node *option) {
    do {
        option = dom_next_option(select, option);
    } while (option && dom_attribute(option, "disabled"));
    return option;
}

static JSValueConst access_selected(scope *s) {
    if (s->count > 0) {
        dom_set_selected(node_of(s), scope_truth(s, s->arguments[0]));
        return JS_UNDEFINED;
    }
    dom_node *option = node_of(s);
    dom_node *select = dom_closest(option, "select");
    bool is_marked = dom_is_checked(option) || dom_attribute(option, "selected");
    if (!select || (!is_marked && next_enabled(select, NULL) != option)) {
        return bool_value(is_marked);
    }
    return bool_value(dom_selected_option(select) == option);
}

const bind_member option_members[] = {
    ATTRIBUTE("value", get_option_value, reflect_text),
    ATTRIBUTE("text", get_option_text, node_text_content),
    ACCESSOR("selected", access_selected, 0),
    REFLECT_FLAG("defaultSelected"),
    REFLECT_FLAG("disabled"),
    {0},
};

void select_take_next(scope *s, dom_node *select) {
    dom_node *selected = dom_selected_option(select);
    dom_node *next = next_enabled(select, selected);
    next = next ? next : next_enabled(select, NULL);
    if (next && next != selected) {
        dom_select_option(select, next);
        fire_plain_event(s, select, "input", EVENT_BUBBLES | EVENT_COMPOSED);
        fire_plain_event(s, select, "change", EVENT_BUBBLES);
    }
}

// element.style and getComputedStyle().
#include <strings.h>

#include "app/model/script/web/dom/bindings.h"

typedef struct {
    node_part part;
    bool computed;
} style_object;

static bool is_computed(const scope *s) {
    return ((const style_object *)s->data)->computed;
}

static JSValueConst read_property(scope *s, const char *name) {
    if (!is_computed(s) || !dom_style_knows(name)) {
        return text_value(s, is_computed(s) ? "" : scope_own(s, dom_style_get(owner_of(s), name)));
    }
    if (dom_style_depends_on_layout(name)) {
        page_force_layout(dom_of(s)->page);
    }
    dom_update_style(dom_owner(owner_of(s)));
    char *text = scope_own(s, dom_style_computed(owner_of(s), name));
    if (!text) {
        return throw_unmodelled(s, scope_printf(s, "The computed value of %s", name));
    }
    return text_value(s, text);
}

static bool can_write(scope *s) {
    if (is_computed(s)) {
        idl_throw_dom(s, "NoModificationAllowedError", "A computed style is read-only.");
    }
    return !s->failed;
}

static void write_property(scope *s, const char *name, JSValueConst value, bool important) {
    const char *text = JS_IsNull(value) ? "" : idl_string(s, value);
    if (can_write(s)) {
        CHANGE_TREE(s, (dom_style_set(owner_of(s), name, text, important), DOM_OK));
    }
}

// NULL if the member is no property of CSS.
static const char *css_name(scope *s, const char *member) {
    bool prefixed = starts_with(member, "webkit");
    const char *name =
        text_dashed(s, prefixed ? "-" : "", strcmp(member, "cssFloat") == 0 ? "float" : member);
    return member[0] != '-' && dom_style_knows(name) ? name : NULL;
}

static const char *name_at(scope *s, size_t index) {
    if (is_computed(s)) {
        throw_unmodelled(s, "Listing a computed style");
    }
    return dom_style_name(owner_of(s), index);
}

static JSValueConst get_named(scope *s, const char *member) {
    if (text_index(member) >= 0) {
        const char *listed = name_at(s, (size_t)text_index(member));
        return listed ? text_value(s, listed) : JS_UNINITIALIZED;
    }
    const char *name = css_name(s, member);
    if (name) {
        return read_property(s, name);
    }
    // Chromium has hundreds more. The language itself asks any object for these two.
    if (strcmp(member, "then") != 0 && strcmp(member, "toJSON") != 0) {
        report_outcome(dom_of(s), CSS_IGNORED, member);
    }
    return JS_UNINITIALIZED;
}

// A name that is not CSS is reported, and becomes a plain property, as it would in a browser.
static void set_named(scope *s, const char *member, JSValueConst value) {
    const char *name = css_name(s, member);
    if (name) {
        write_property(s, name, value, false);
    } else {
        report_outcome(dom_of(s), CSS_IGNORED, member);
        scope_define(s, s->self, text_value(s, member), value, JS_PROP_C_W_E | JS_PROP_NO_EXOTIC);
    }
}

static JSValueConst get_value(scope *s) {
    return read_property(s, idl_string_argument(s, 0));
}

static JSValueConst get_priority(scope *s) {
    bool important = dom_style_is_important(owner_of(s), idl_string_argument(s, 0));
    return scope_string(s, important && !is_computed(s) ? "important" : "");
}

static JSValueConst set_property(scope *s) {
    const char *name = idl_string_argument(s, 0);
    const char *priority = is_nullish(scope_argument(s, 2)) ? "" : idl_string_argument(s, 2);
    if (!*priority || strcasecmp(priority, "important") == 0) {
        write_property(s, name, s->arguments[1], *priority);
    }
    return JS_UNDEFINED;
}

static JSValueConst remove_property(scope *s) {
    const char *name = idl_string_argument(s, 0);
    JSValueConst old = read_property(s, name);
    write_property(s, name, JS_NULL, false);
    return old;
}

static JSValueConst get_text(scope *s) {
    return text_value(s, is_computed(s) ? "" : scope_own(s, dom_style_text(owner_of(s))));
}

static JSValueConst set_text(scope *s) {
    const char *css = text_argument(s, 0);
    return can_write(s) ? CHANGE_TREE(s, dom_style_replace(owner_of(s), css)) : JS_UNDEFINED;
}

static JSValueConst get_length(scope *s) {
    size_t length = 0;
    while (name_at(s, length)) {
        length++;
    }
    return number_value((double)length);
}

static JSValueConst item(scope *s) {
    const char *name = name_at(s, (uint32_t)idl_long(s, s->arguments[0]));
    return text_value(s, name ? name : "");
}

static JSValueConst get_longhand(scope *s) {
    return read_property(s, dom_longhand_name((css_property)s->magic));
}

static JSValueConst set_longhand(scope *s) {
    const char *text = text_argument(s, 0);
    if (can_write(s)) {
        CHANGE_TREE(s, (dom_style_set_longhand(owner_of(s), (css_property)s->magic, text), DOM_OK));
    }
    return JS_UNDEFINED;
}

#define LONGHAND(name, property) ATTRIBUTE(name, get_longhand, set_longhand, .magic = (property))

static const bind_member style_members[] = {
    METHOD("getPropertyValue", get_value, .required = 1),
    METHOD("getPropertyPriority", get_priority, .required = 1),
    METHOD("setProperty", set_property, .required = 2),
    METHOD("removeProperty", remove_property, .required = 1),
    ATTRIBUTE("cssText", get_text, set_text),
    METHOD("item", item, .required = 1),
    GETTER("length", get_length),
    // What animations write has accessors of its own, which spares them the search by name.
    LONGHAND("transform", CSS_TRANSFORM),
    LONGHAND("opacity", CSS_OPACITY),
    LONGHAND("top", CSS_TOP),
    LONGHAND("left", CSS_LEFT),
    LONGHAND("width", CSS_WIDTH),
    LONGHAND("height", CSS_HEIGHT),
    LONGHAND("marginLeft", CSS_MARGIN_LEFT),
    LONGHAND("color", CSS_COLOR),
    LONGHAND("backgroundColor", CSS_BACKGROUND_COLOR),
    {0},
};

static const bind_class style_class = {
    .name = "CSSStyleDeclaration",
    .size = sizeof(style_object),
    .held = NODE_PART_HELD,
    .members = style_members,
    .properties = &(const named_properties){.get = get_named, .set = set_named},
};

static JSValueConst get_style(scope *s) {
    return wrap_part(s, PART_STYLE, &style_class);
}

static JSValueConst set_style(scope *s) {
    scope_set(s, get_style(s), "cssText", scope_argument(s, 0));
    return JS_UNDEFINED;
}

static JSValueConst get_computed_style(scope *s) {
    node_object *element = idl_data_argument(s, 0, &element_class);
    if (scope_truth(s, scope_argument(s, 1))) {
        throw_unmodelled(s, "The style of a pseudo-element");
    }
    style_object *style = new_part(s, element, &style_class);
    if (style) {
        style->computed = true;
    }
    return value_of(style);
}

void style_install(scope *s) {
    static const bind_member elements[] = {ATTRIBUTE("style", get_style, set_style), {0}};
    static const bind_member globals[] = {
        METHOD("getComputedStyle", get_computed_style, .required = 1), {0}};
    extend_styled_elements(s, elements);
    extend_window(s, globals);
    list_make_iterable(s, &style_class, false);
    define_classes(s, CLASSES(&style_class));
}

// element.style and getComputedStyle().
#include "app/model/script/web/dom/world.h"

typedef struct {
    node_part part;
    bool computed;
} style_object;

static JSValue read_property(style_object *self, const char *name) {
    world *world = self->part.owner->world;
    dom_node *element = self->part.owner->node;
    if (!self->computed || !dom_style_knows(name)) {
        return string_taking(world->js, dom_style_get(element, name));
    }
    if (dom_style_depends_on_layout(name)) {
        page_force_layout(world->page);
    }
    dom_update_style(world->document);
    char *text = dom_style_computed(element, name);
    if (!text) {
        char *what = ll_format("The computed value of %s", name);
        bind_unmodelled(world->engine, what);
        free(what);
        return JS_EXCEPTION;
    }
    return string_taking(world->js, text);
}

static JSValue refuse_writing(style_object *self) {
    return bind_throw(self->part.object.engine, "NoModificationAllowedError",
                      "A computed style is read-only.");
}

// Without a name, it is the longhand.
typedef struct {
    const char *name;
    css_property longhand;
    bool important;
} destination;

static JSValue write_property(style_object *self, destination to, JSValueConst value) {
    world *world = self->part.owner->world;
    if (self->computed) {
        return refuse_writing(self);
    }
    const char *text = JS_IsNull(value) ? NULL : JS_ToCString(world->js, value);
    if (!text && !JS_IsNull(value)) {
        return JS_EXCEPTION;
    }
    if (to.name) {
        dom_style_set(self->part.owner->node, to.name, text ? text : "", to.important);
    } else {
        dom_style_set_longhand(self->part.owner->node, to.longhand, text ? text : "");
    }
    JS_FreeCString(world->js, text);
    return outcome_of(world, DOM_OK);
}

static char *css_name(const char *member) {
    bool prefixed = strncmp(member, "webkit", 6) == 0;
    return string_dashed(prefixed ? "-" : "", strcmp(member, "cssFloat") == 0 ? "float" : member);
}

static JSValue get_named(void *data, const char *member) {
    style_object *self = data;
    long index = string_index(member);
    const char *listed = index >= 0 ? dom_style_name(self->part.owner->node, (size_t)index) : NULL;
    if (listed) {
        return JS_NewString(self->part.owner->world->js, listed);
    }
    char *name = css_name(member);
    bool known = member[0] != '-' && dom_style_knows(name);
    JSValue value = known ? read_property(self, name) : JS_UNINITIALIZED;
    // Chromium has hundreds more. The language itself asks any object for these two.
    if (!known && index < 0 && strcmp(member, "then") != 0 && strcmp(member, "toJSON") != 0) {
        outcome_report(self->part.owner->world, CSS_IGNORED, member);
    }
    free(name);
    return value;
}

// A name that is not CSS is reported, and becomes a plain property, as it would in a browser.
static bool set_named(void *data, const char *member, JSValueConst value) {
    style_object *self = data;
    world *world = self->part.owner->world;
    char *name = css_name(member);
    bool done = true;
    if (member[0] != '-' && dom_style_knows(name)) {
        done = !JS_IsException(write_property(self, (destination){.name = name}, value));
    } else {
        outcome_report(world, CSS_IGNORED, member);
        done = JS_DefinePropertyValueStr(world->js, self->part.object.value, member,
                                         JS_DupValue(world->js, value),
                                         JS_PROP_C_W_E | JS_PROP_NO_EXOTIC) >= 0;
    }
    free(name);
    return done;
}

typedef enum { GET, GET_PRIORITY, SET, REMOVE } operation;

static JSValue operate(const bind_call *call, const char *name) {
    style_object *self = call->data;
    if (call->magic == GET_PRIORITY) {
        bool important = !self->computed && dom_style_is_important(self->part.owner->node, name);
        return JS_NewString(call->js, important ? "important" : "");
    }
    destination to = {.name = name, .important = JS_ToBool(call->js, bind_argument(call, 2))};
    if (call->magic == SET) {
        return write_property(self, to, call->arguments[1]);
    }
    JSValue old = read_property(self, name);
    if (call->magic == REMOVE && !JS_IsException(old) &&
        JS_IsException(write_property(self, to, JS_NULL))) {
        bind_store(call->js, &old, JS_EXCEPTION);
    }
    return old;
}

static JSValue on_property(const bind_call *call) {
    char *name = string_argument(call, 0);
    JSValue result = name ? operate(call, name) : JS_EXCEPTION;
    free(name);
    return result;
}

static JSValue get_text(const bind_call *call) {
    const style_object *self = call->data;
    return string_taking(call->js,
                         self->computed ? ll_strdup("") : dom_style_text(self->part.owner->node));
}

static JSValue replace_style(const bind_call *call, node_object *owner) {
    char *css = text_argument(call, 0);
    if (!css) {
        return JS_EXCEPTION;
    }
    dom_status status = dom_style_replace(owner->node, css);
    free(css);
    return outcome_of(owner->world, status);
}

static JSValue set_text(const bind_call *call) {
    style_object *self = call->data;
    return self->computed ? refuse_writing(self) : replace_style(call, self->part.owner);
}

static JSValue get_length(const bind_call *call) {
    const style_object *self = call->data;
    if (self->computed) {
        return bind_unmodelled(call->engine, "Listing a computed style");
    }
    int length = 0;
    while (dom_style_name(self->part.owner->node, (size_t)length)) {
        length++;
    }
    return JS_NewInt32(call->js, length);
}

static const bind_member style_members[] = {
    BIND_METHOD_MAGIC("getPropertyValue", 1, on_property, GET),
    BIND_METHOD_MAGIC("getPropertyPriority", 1, on_property, GET_PRIORITY),
    BIND_METHOD_MAGIC("setProperty", 2, on_property, SET),
    BIND_METHOD_MAGIC("removeProperty", 1, on_property, REMOVE),
    BIND_ACCESSOR("cssText", get_text, set_text, 0),
    BIND_GETTER("length", get_length),
    {0},
};

static const bind_class style_class = {
    .name = "CSSStyleDeclaration",
    .size = sizeof(style_object),
    .trace = node_part_trace,
    .members = style_members,
    .unmodelled = "item parentRule",
    .named = &(const bind_named){.get = get_named, .set = set_named},
};

static JSValue get_style(const bind_call *call) {
    return wrap_part(call->data, PART_STYLE, &style_class);
}

static JSValue set_style(const bind_call *call) {
    return replace_style(call, call->data);
}

static JSValue get_computed_style(const bind_call *call) {
    node_object *element = bind_data_argument(call, 0, &element_class);
    if (element && JS_ToBool(call->js, bind_argument(call, 1))) {
        return bind_unmodelled(call->engine, "The style of a pseudo-element");
    }
    style_object *style = element ? new_part(element, &style_class) : NULL;
    if (!style) {
        return JS_EXCEPTION;
    }
    style->computed = true;
    return style->part.object.value;
}

static JSValue get_longhand(const bind_call *call) {
    return read_property(call->data, dom_longhand_name((css_property)call->magic));
}

static JSValue set_longhand(const bind_call *call) {
    return write_property(call->data, (destination){.longhand = (css_property)call->magic},
                          bind_argument(call, 0));
}

// What animations write has accessors of its own, which spares them the search by name.
static void install_longhands(world *world) {
    static const bind_member members[] = {
        BIND_ACCESSOR("transform", get_longhand, set_longhand, CSS_TRANSFORM),
        BIND_ACCESSOR("opacity", get_longhand, set_longhand, CSS_OPACITY),
        BIND_ACCESSOR("top", get_longhand, set_longhand, CSS_TOP),
        BIND_ACCESSOR("left", get_longhand, set_longhand, CSS_LEFT),
        BIND_ACCESSOR("width", get_longhand, set_longhand, CSS_WIDTH),
        BIND_ACCESSOR("height", get_longhand, set_longhand, CSS_HEIGHT),
        BIND_ACCESSOR("marginLeft", get_longhand, set_longhand, CSS_MARGIN_LEFT),
        BIND_ACCESSOR("color", get_longhand, set_longhand, CSS_COLOR),
        BIND_ACCESSOR("backgroundColor", get_longhand, set_longhand, CSS_BACKGROUND_COLOR),
        {0},
    };
    world_extend(world, &style_class, members);
}

void style_install(world *world) {
    static const bind_member elements[] = {BIND_ACCESSOR("style", get_style, set_style, 0), {0}};
    static const bind_member globals[] = {BIND_METHOD("getComputedStyle", 1, get_computed_style),
                                          {0}};
    world_extend(world, &html_element_class, elements);
    world_extend_window(world, globals);
    install_longhands(world);
    list_make_iterable(world, &style_class, false);
    bind_expose(world->engine, (const bind_class *const[]){&style_class, NULL});
}

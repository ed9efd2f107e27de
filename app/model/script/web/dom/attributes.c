// An element's `attributes`. An Attr here is no node: it is a view of its element's attribute.
#include "app/model/script/web/dom/bindings.h"

typedef struct {
    node_part part;
    char *name;
} attribute_view;

static JSValueConst access_value(scope *s) {
    const char *name = ((attribute_view *)s->data)->name;
    if (s->count > 0) {
        return element_set_attribute(s, owner_of(s), name, idl_string_argument(s, 0));
    }
    const char *value = dom_attribute(owner_of(s), name);
    return text_value(s, value ? value : "");
}

static void finalize(void *self) {
    free(((attribute_view *)self)->name);
}

static const bind_member attribute_members[] = {
    FIELD_GETTER("name", attribute_view, name),
    FIELD_GETTER("localName", attribute_view, name),
    FIELD_GETTER("nodeName", attribute_view, name),
    FIELD_GETTER("ownerElement", node_part, owner_value),
    GETTER("specified", return_magic_bool, .magic = true),
    ACCESSOR("value", access_value, 0),
    ACCESSOR("nodeValue", access_value, 0),
    {0},
};
static const bind_class attribute_class = {.name = "Attr",
                                           .size = sizeof(attribute_view),
                                           .members = attribute_members,
                                           .held = NODE_PART_HELD,
                                           .finalize = finalize};

// Null if the element has no such attribute, or `name` is NULL.
static JSValueConst view_of(scope *s, node_object *element, const char *name) {
    attribute_view *view =
        name && dom_attribute(element->node, name) ? new_part(s, element, &attribute_class) : NULL;
    if (view) {
        view->name = ll_strdup(name);
    }
    return value_of(view);
}

static JSValueConst get_named(scope *s, const char *name) {
    long index = text_index(name);
    JSValueConst view = view_of(s, ((node_part *)s->data)->owner,
                                index < 0 ? name : dom_attribute_name(owner_of(s), (size_t)index));
    return JS_IsNull(view) ? JS_UNINITIALIZED : view;
}

static JSValueConst get_length(scope *s) {
    size_t count = 0;
    while (dom_attribute_name(owner_of(s), count)) {
        count++;
    }
    return number_value((double)count);
}

static JSValueConst item(scope *s) {
    uint32_t index = (uint32_t)idl_long(s, s->arguments[0]);
    return view_of(s, ((node_part *)s->data)->owner, dom_attribute_name(owner_of(s), index));
}

static JSValueConst get_named_item(scope *s) {
    return view_of(s, ((node_part *)s->data)->owner, element_name_argument(s, owner_of(s), 0));
}

static const bind_member map_members[] = {
    GETTER("length", get_length),
    METHOD("item", item, .required = 1),
    METHOD("getNamedItem", get_named_item, .required = 1),
    SHOW(list_show),
    {0},
};
static const named_properties map_properties = {.get = get_named, .names = list_indices};
static const bind_class map_class = {.name = "NamedNodeMap",
                                     .size = sizeof(node_part),
                                     .members = map_members,
                                     .properties = &map_properties,
                                     .held = NODE_PART_HELD};

static JSValueConst get_attributes(scope *s) {
    return wrap_part(s, PART_ATTRIBUTES, &map_class);
}

static JSValueConst get_attribute_node(scope *s) {
    return view_of(s, s->data, element_name_argument(s, node_of(s), 0));
}

void attributes_install(scope *s) {
    static const bind_member elements[] = {
        GETTER("attributes", get_attributes),
        METHOD("getAttributeNode", get_attribute_node, .required = 1),
        {0},
    };
    extend_class(s, &element_class, elements);
    list_make_iterable(s, &map_class, false);
    define_classes(s, CLASSES(&attribute_class, &map_class));
}

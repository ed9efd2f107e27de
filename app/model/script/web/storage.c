// localStorage and sessionStorage, which last as long as the page.
#include "app/model/script/web/apis.h"

enum { QUOTA = 5 << 20 }; // characters of keys and values

typedef struct {
    bind_object object;
    JSValue items; // an object with no prototype
    JSValue keys;  // an array of its keys, or undefined after a change
    int count;
    size_t size;
} storage;

// What an item counts against the quota; 0 for a value that is undefined.
static size_t weigh(scope *s, JSValueConst key, JSValueConst value) {
    return JS_IsString(value) ? 1 + (size_t)scope_length(s, key) + scope_length(s, value) : 0;
}

// An undefined value removes the item.
static void store(scope *s, JSValueConst key, JSValueConst value) {
    storage *self = s->data;
    JSValueConst old = scope_lookup(s, self->items, key);
    size_t size = self->size - weigh(s, key, old) + weigh(s, key, value);
    if (size > QUOTA) {
        idl_throw_dom(s, "QuotaExceededError", "Setting the value of '%.100s' exceeded the quota.",
                      scope_text(s, key, NULL));
    }
    if (s->failed) {
        return;
    }
    self->size = size;
    if (JS_IsString(old) != JS_IsString(value)) {
        self->count += JS_IsString(value) ? 1 : -1;
        scope_take(s, &self->keys);
    }
    if (JS_IsString(value)) {
        scope_define(s, self->items, key, value, JS_PROP_C_W_E);
    } else {
        scope_delete(s, self->items, key);
    }
}

static JSValueConst get_named(scope *s, const char *name) {
    JSValueConst value = scope_get(s, ((storage *)s->data)->items, name);
    return JS_IsUndefined(value) ? JS_UNINITIALIZED : value;
}

static void set_named(scope *s, const char *name, JSValueConst value) {
    store(s, scope_string(s, name), idl_to_string(s, value));
}

static void remove_named(scope *s, const char *name) {
    store(s, scope_string(s, name), JS_UNDEFINED);
}

static JSValueConst list_names(scope *s) {
    storage *self = s->data;
    if (!JS_IsObject(self->keys)) {
        scope_store(s, &self->keys, scope_keys(s, self->items, JS_GPN_STRING_MASK));
    }
    return self->keys;
}

static JSValueConst get_item(scope *s) {
    JSValueConst key = idl_to_string(s, s->arguments[0]);
    JSValueConst value = scope_lookup(s, ((storage *)s->data)->items, key);
    return JS_IsUndefined(value) ? JS_NULL : value;
}

static JSValueConst set_item(scope *s) {
    JSValueConst key = idl_to_string(s, s->arguments[0]);
    store(s, key, idl_to_string(s, s->arguments[1]));
    return JS_UNDEFINED;
}

static JSValueConst remove_item(scope *s) {
    store(s, idl_to_string(s, s->arguments[0]), JS_UNDEFINED);
    return JS_UNDEFINED;
}

static JSValueConst key_at(scope *s) {
    uint32_t index = (uint32_t)idl_long(s, s->arguments[0]);
    return index < (uint32_t)((storage *)s->data)->count ? scope_at(s, list_names(s), index)
                                                         : JS_NULL;
}

static JSValueConst clear(scope *s) {
    storage *self = s->data;
    scope_store(s, &self->items, scope_dictionary(s));
    scope_take(s, &self->keys);
    self->count = 0;
    self->size = 0;
    return JS_UNDEFINED;
}

static const bind_member members[] = {
    METHOD("getItem", get_item, .required = 1),
    METHOD("setItem", set_item, .required = 2),
    METHOD("removeItem", remove_item, .required = 1),
    METHOD("key", key_at, .required = 1),
    METHOD("clear", clear),
    FIELD_GETTER("length", storage, count),
    {0},
};

static const bind_class storage_class = {
    .name = "Storage",
    .size = sizeof(storage),
    .members = members,
    .properties = &(const named_properties){get_named, set_named, remove_named, list_names},
    .held = HELD(storage, items, keys),
};

static JSValueConst new_storage(scope *s) {
    s->data = class_new(s, &storage_class);
    if (s->data) {
        clear(s);
    }
    return value_of(s->data);
}

const bind_member storage_api[] = {
    CLASS(&storage_class),
    VALUE("localStorage", new_storage),
    VALUE("sessionStorage", new_storage),
    {0},
};

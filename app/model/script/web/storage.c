// localStorage and sessionStorage, which last as long as the page.
#include <string.h>

#include "app/model/script/web/realm.h"

enum { QUOTA = 5 << 20 }; // bytes of keys and values

typedef struct {
    bind_object object;
    JSValue items; // an object with no prototype
    JSValue keys;  // an array of its keys, or undefined after a change
    size_t count;
    size_t size;
} storage;

static JSContext *js_of(const storage *self) {
    return engine_js(self->object.engine);
}

static size_t size_of(JSContext *js, JSValueConst text) {
    size_t length = 0;
    JS_FreeCString(js, JS_ToCStringLen(js, &length, text));
    return length;
}

static JSValue get_named(void *self, const char *name) {
    JSValue value = JS_GetPropertyStr(js_of(self), ((storage *)self)->items, name);
    return JS_IsUndefined(value) ? JS_UNINITIALIZED : value;
}

// What the item of that name counts against the quota; 0 if there is none.
static size_t weigh_item(storage *self, const char *name) {
    JSValue old = get_named(self, name);
    size_t size = JS_IsString(old) ? 1 + strlen(name) + size_of(js_of(self), old) : 0;
    JS_FreeValue(js_of(self), old);
    return size;
}

static bool set_named(void *object, const char *name, JSValueConst value) {
    storage *self = object;
    JSContext *js = js_of(self);
    JSValue text = JS_ToString(js, value);
    if (JS_IsException(text)) {
        return false;
    }
    size_t old = weigh_item(self, name);
    size_t size = self->size - old + 1 + strlen(name) + size_of(js, text);
    if (size > QUOTA) {
        JS_FreeValue(js, text);
        bind_throw(self->object.engine, "QuotaExceededError",
                   "Setting the value of '%.100s' exceeded the quota.", name);
        return false;
    }
    if (!old) {
        self->count++;
        bind_store(js, &self->keys, JS_UNDEFINED);
    }
    self->size = size;
    bind_put(js, self->items, name, text);
    return true;
}

static void remove_named(void *object, const char *name) {
    storage *self = object;
    JSContext *js = js_of(self);
    size_t old = weigh_item(self, name);
    self->size -= old;
    self->count -= old > 0;
    JSAtom key = JS_NewAtom(js, name);
    JS_DeleteProperty(js, self->items, key, 0);
    JS_FreeAtom(js, key);
    bind_store(js, &self->keys, JS_UNDEFINED);
}

static JSValue list_names(void *object) {
    storage *self = object;
    JSContext *js = js_of(self);
    if (!JS_IsObject(self->keys)) {
        self->keys = JS_Call(js, engine_builtin(self->object.engine, BUILTIN_KEYS), JS_UNDEFINED, 1,
                             &self->items);
    }
    return JS_DupValue(js, self->keys);
}

enum { GET_ITEM, SET_ITEM, REMOVE_ITEM };

static JSValue use_item(const bind_call *call) {
    const char *name = JS_ToCString(call->js, call->arguments[0]);
    JSValue result = name ? JS_UNDEFINED : JS_EXCEPTION;
    if (name && call->magic == GET_ITEM) {
        result = get_named(call->data, name);
    } else if (name && call->magic == REMOVE_ITEM) {
        remove_named(call->data, name);
    } else if (name && !set_named(call->data, name, call->arguments[1])) {
        result = JS_EXCEPTION;
    }
    JS_FreeCString(call->js, name);
    return JS_IsUninitialized(result) ? JS_NULL : result;
}

static JSValue key_at(const bind_call *call) {
    uint32_t index = 0;
    if (JS_ToUint32(call->js, &index, call->arguments[0]) < 0) {
        return JS_EXCEPTION;
    }
    JSValue names = index < ((storage *)call->data)->count ? list_names(call->data) : JS_NULL;
    if (JS_IsObject(names)) {
        bind_store(call->js, &names, JS_GetPropertyUint32(call->js, names, index));
    }
    return names;
}

static JSValue get_length(const bind_call *call) {
    return JS_NewInt64(call->js, (int64_t)((storage *)call->data)->count);
}

static void empty(storage *self) {
    bind_store(js_of(self), &self->items, JS_NewObjectProto(js_of(self), JS_NULL));
    bind_store(js_of(self), &self->keys, JS_UNDEFINED);
    self->count = self->size = 0;
}

static JSValue clear(const bind_call *call) {
    empty(call->data);
    return JS_UNDEFINED;
}

static void trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((storage *)self)->items);
    bind_trace(tracer, &((storage *)self)->keys);
}

static const bind_member members[] = {
    BIND_METHOD_MAGIC("getItem", 1, use_item, GET_ITEM),
    BIND_METHOD_MAGIC("setItem", 2, use_item, SET_ITEM),
    BIND_METHOD_MAGIC("removeItem", 1, use_item, REMOVE_ITEM),
    BIND_METHOD("key", 1, key_at),
    BIND_METHOD("clear", 0, clear),
    BIND_GETTER("length", get_length),
    {0},
};

static const bind_class storage_class = {
    .name = "Storage",
    .size = sizeof(storage),
    .members = members,
    .named = &(const bind_named){get_named, set_named, remove_named, list_names},
    .trace = trace,
};

void storage_install(engine *engine) {
    bind_expose(engine, (const bind_class *const[]){&storage_class, NULL});
    for (int i = 0; i < 2; i++) {
        storage *made = bind_new(engine, &storage_class);
        empty(made);
        bind_put(engine_js(engine), engine_global(engine), i ? "sessionStorage" : "localStorage",
                 made->object.value);
    }
}

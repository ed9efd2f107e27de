// Bound objects: a C struct behind a JavaScript object, traced and freed as its class says.
#include <assert.h>

#include "app/model/script/bind/internal.h"

static inline void trace(bind_object *object, bind_tracer tracer) {
    for (const bind_class *type = object->type; type; type = type->parent) {
        for (size_t at = type->held.start; at < type->held.end; at += sizeof(JSValue)) {
            bind_trace(&tracer, (JSValue *)((char *)object + at));
        }
        if (type->trace) {
            type->trace(object, &tracer);
        }
    }
}

static bind_object *object_of(JSValueConst value) {
    bind_object *object = JS_GetOpaque(value, BOUND_CLASS_ID);
    return object ? object : JS_GetOpaque(value, NAMED_CLASS_ID);
}

static void mark(JSRuntime *runtime, JSValueConst value, JS_MarkFunc *mark_value) {
    bind_object *object = object_of(value);
    if (object) {
        trace(object, (bind_tracer){runtime, mark_value});
    }
}

static void finalize(JSRuntime *runtime, JSValue value) {
    bind_object *object = object_of(value);
    if (!object) {
        return;
    }
    JS_SetOpaque(value, NULL);
    *object->link = object->older;
    if (object->older) {
        object->older->link = object->link;
    }
    trace(object, (bind_tracer){runtime, NULL});
    for (const bind_class *type = object->type; type; type = type->parent) {
        if (type->finalize) {
            type->finalize(object);
        }
    }
    js_free_rt(runtime, object);
}

bindings *objects_bindings(engine *engine) {
    static const char key = 0;
    return engine_state(engine, &key, sizeof(bindings), NULL);
}

void bind_drop_objects(engine *engine) {
    bindings *all = objects_bindings(engine);
    while (all->newest_object) {
        finalize(engine_runtime(engine), all->newest_object->value);
    }
    owned_blocks_release(&all->owned);
}

// The nearest class that has named properties, or NULL.
static const bind_class *named_class(const bind_class *type) {
    while (type && !type->properties) {
        type = type->parent;
    }
    return type;
}

static size_t size_of(const bind_class *type) {
    while (type && !type->size) {
        type = type->parent;
    }
    return type ? type->size : sizeof(bind_object);
}

bind_object *objects_create(bindings *all, const bind_class *type, JSValueConst prototype) {
    JSClassID id = named_class(type) ? NAMED_CLASS_ID : BOUND_CLASS_ID;
    JSValue value = JS_NewObjectProtoClass(all->js, prototype, id);
    bind_object *object = JS_IsException(value) ? NULL : js_mallocz(all->js, size_of(type));
    if (!object) {
        JS_FreeValue(all->js, value);
        return NULL;
    }
    *object = (bind_object){type, all->engine, value, all->newest_object, &all->newest_object};
    if (object->older) {
        object->older->link = &object->older;
    }
    all->newest_object = object;
    trace(object, (bind_tracer){0});
    JS_SetOpaque(value, object);
    return object;
}

void *bind_global(engine *engine, const bind_class *type) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst global = engine_global(engine);
    bind_object *object = class_new(&s, type);
    assert(object);
    s.bindings->global = object;
    scope_store(&s, &s.bindings->global_holder, object->value);
    object->value = global;
    scope_inherit(&s, global, class_prototype(&s, type));
    scope_delete(&s, global,
                 scope_symbol(&s, "toStringTag")); // QuickJS's own would hide the class's
    scope_end(&s);
    return object;
}

void *bind_data(engine *engine, JSValueConst value, const bind_class *type) {
    if (!JS_IsObject(value)) {
        return NULL;
    }
    bind_object *object = object_of(value);
    if (!object && engine_key_of(value) == engine_key_of(engine_global(engine))) {
        object = bindings_of(engine)->global;
    }
    const bind_class *actual = object ? object->type : NULL;
    while (type && actual && actual != type) {
        actual = actual->parent;
    }
    return actual ? object : NULL;
}

// ---- Fields

static const void *field_of(const scope *s) {
    return (const char *)s->data + s->magic;
}

JSValueConst field_value(scope *s) {
    return *(const JSValue *)field_of(s);
}

JSValueConst field_bool(scope *s) {
    return bool_value(*(const bool *)field_of(s));
}

JSValueConst field_int(scope *s) {
    return number_value(*(const int *)field_of(s));
}

JSValueConst field_double(scope *s) {
    return number_value(*(const double *)field_of(s));
}

JSValueConst field_string(scope *s) {
    const char *text = *(const char *const *)field_of(s);
    return scope_string(s, text ? text : "");
}

JSValueConst return_nothing(scope *s) {
    (void)s;
    return JS_UNDEFINED;
}

JSValueConst return_self(scope *s) {
    return s->self;
}

JSValueConst return_magic_bool(scope *s) {
    return bool_value(s->magic);
}

JSValueConst new_instance_of_row(scope *s) {
    return class_instance(s, s->member->type);
}

// ---- Named properties

static const named_properties *begin_named(scope *s, JSValueConst self) {
    bind_object *object = object_of(self);
    scope_begin(s, object->engine);
    s->self = self;
    s->data = object;
    return named_class(object->type)->properties;
}

// Gives what QuickJS's hooks return: -1 with an exception.
static int end_named(scope *s, int result) {
    return JS_IsException(scope_return(s, JS_UNDEFINED)) ? -1 : result;
}

// Every use of such an object's members asks this first, so it takes no scope.
static bool is_member(JSValueConst self, JSAtom key) {
    const bind_object *object = JS_GetOpaque(self, NAMED_CLASS_ID);
    bindings *all = bindings_of(object->engine);
    const class_objects *made = table_get(&all->classes, (uintptr_t)object->type);
    all->own_key = key;
    bool found = JS_HasProperty(all->js, made->prototype, key) != 0;
    all->own_key = JS_ATOM_NULL;
    return found;
}

// NULL for a symbol.
static const char *text_of(scope *s, JSAtom key) {
    JSValueConst name = scope_key_value(s, key);
    return JS_IsSymbol(name) ? NULL : scope_text(s, name, NULL);
}

// The name to ask the class about; NULL for a symbol or one of the class's members.
static const char *name_to_ask(scope *s, JSAtom key) {
    return is_member(s->self, key) ? NULL : text_of(s, key);
}

static int get_named(JSContext *js, JSPropertyDescriptor *found, JSValueConst self, JSAtom key) {
    if (is_member(self, key)) {
        return 0;
    }
    scope s;
    const named_properties *hooks = begin_named(&s, self);
    const char *name = text_of(&s, key);
    JSValueConst value = name ? hooks->get(&s, name) : JS_UNINITIALIZED;
    bool exists = !s.failed && !JS_IsUninitialized(value);
    if (exists && found) {
        *found = (JSPropertyDescriptor){JS_PROP_C_W_E, JS_DupValue(js, value), JS_UNDEFINED,
                                        JS_UNDEFINED};
    }
    return end_named(&s, exists);
}

static int list_named(JSContext *js, JSPropertyEnum **keys, uint32_t *count, JSValueConst self) {
    scope s;
    const named_properties *hooks = begin_named(&s, self);
    JSValueConst names = hooks->names ? hooks->names(&s) : JS_UNDEFINED;
    *count = scope_length(&s, names);
    *keys = s.failed ? NULL : js_mallocz(js, (*count + 1) * sizeof **keys);
    s.failed = !*keys;
    for (uint32_t i = 0; *keys && i < *count; i++) {
        (*keys)[i].atom = JS_ValueToAtom(js, scope_at(&s, names, i));
    }
    return end_named(&s, 0);
}

static int remove_named(JSContext *js, JSValueConst self, JSAtom key) {
    (void)js;
    scope s;
    const named_properties *hooks = begin_named(&s, self);
    const char *name = name_to_ask(&s, key);
    if (name && hooks->remove) {
        hooks->remove(&s, name);
    }
    return end_named(&s, 1);
}

static int define_named(JSContext *js, JSValueConst self, JSAtom key, JSValueConst value,
                        JSValueConst getter, JSValueConst setter, int flags) {
    scope s;
    const named_properties *hooks = begin_named(&s, self);
    const char *name = hooks->set && (flags & JS_PROP_HAS_VALUE) ? name_to_ask(&s, key) : NULL;
    if (!name) {
        flags |= JS_PROP_NO_EXOTIC;
        return end_named(&s, JS_DefineProperty(js, self, key, value, getter, setter, flags));
    }
    hooks->set(&s, name, value);
    return end_named(&s, 1);
}

void objects_start(engine *engine) {
    static const JSClassExoticMethods named = {.get_own_property = get_named,
                                               .get_own_property_names = list_named,
                                               .delete_property = remove_named,
                                               .define_own_property = define_named};
    JSClassDef definition = {.class_name = "Object", .finalizer = finalize, .gc_mark = mark};
    JS_NewClass(engine_runtime(engine), BOUND_CLASS_ID, &definition);
    definition.exotic = (JSClassExoticMethods *)&named;
    JS_NewClass(engine_runtime(engine), NAMED_CLASS_ID, &definition);
}

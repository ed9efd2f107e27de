// Bound objects: a C struct behind a JavaScript object, traced and freed as its class says.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/internal.h"

struct bind_tracer {
    JSRuntime *runtime; // NULL for a new object
    JS_MarkFunc *mark;  // NULL at its end
};

void bind_trace(bind_tracer *tracer, JSValue *value) {
    if (tracer->mark) {
        JS_MarkValue(tracer->runtime, *value, tracer->mark);
        return;
    }
    JSValue held = *value;
    *value = JS_UNDEFINED;
    if (tracer->runtime) {
        JS_FreeValueRT(tracer->runtime, held);
    }
}

static void trace(bind_object *object, bind_tracer tracer) {
    for (const bind_class *type = object->type; type; type = type->parent) {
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
    *(object->newer ? &object->newer->older : &object->engine->newest_object) = object->older;
    if (object->older) {
        object->older->newer = object->newer;
    }
    trace(object, (bind_tracer){runtime, NULL});
    for (const bind_class *type = object->type; type; type = type->parent) {
        if (type->finalize) {
            type->finalize(object);
        }
    }
    js_free_rt(runtime, object);
}

void objects_abandon(engine *engine) {
    while (engine->newest_object) {
        finalize(engine->runtime, engine->newest_object->value);
    }
}

// The nearest class that has named properties, or NULL.
static const bind_class *named_class(const bind_class *type) {
    while (type && !type->named && !type->properties) {
        type = type->parent;
    }
    return type;
}

void *objects_create(engine *engine, const bind_class *type, JSValueConst prototype) {
    const bind_class *sized = type;
    while (sized && !sized->size) {
        sized = sized->parent;
    }
    JSValue value = JS_NewObjectProtoClass(engine->js, prototype,
                                           named_class(type) ? NAMED_CLASS_ID : BOUND_CLASS_ID);
    bind_object *object =
        JS_IsException(value) ? NULL : js_mallocz(engine->js, sized ? sized->size : sizeof *object);
    if (!object) {
        JS_FreeValue(engine->js, value);
        return NULL;
    }
    *object = (bind_object){type, engine, value, NULL, engine->newest_object};
    if (object->older) {
        object->older->newer = object;
    }
    engine->newest_object = object;
    trace(object, (bind_tracer){0});
    JS_SetOpaque(value, object);
    return object;
}

void *bind_new(engine *engine, const bind_class *type) {
    return objects_create(engine, type, bind_prototype(engine, type));
}

void *bind_global(engine *engine, const bind_class *type) {
    bind_object *object = bind_new(engine, type);
    engine->global_data = object;
    engine->global_holder = object->value;
    object->value = engine->global;
    JS_SetPrototype(engine->js, engine->global, bind_prototype(engine, type));
    JSAtom tag = bind_key(engine, "@@toStringTag"); // QuickJS's own would hide the class's
    JS_DeleteProperty(engine->js, engine->global, tag, 0);
    JS_FreeAtom(engine->js, tag);
    return object;
}

void *bind_data(engine *engine, JSValueConst value, const bind_class *type) {
    if (!JS_IsObject(value)) {
        return NULL;
    }
    bool is_global = engine_key_of(value) == engine_key_of(engine->global);
    bind_object *object = is_global ? engine->global_data : object_of(value);
    const bind_class *actual = object ? object->type : NULL;
    while (type && actual && actual != type) {
        actual = actual->parent;
    }
    return actual ? object : NULL;
}

void *bind_data_argument(const bind_call *call, int index, const bind_class *type) {
    void *data = bind_data(call->engine, bind_argument(call, index), type);
    if (!data) {
        JS_ThrowTypeError(call->js, "%s: parameter %d is not of type '%s'.",
                          call->member ? call->member->name : "constructor", index + 1, type->name);
    }
    return data;
}

void *bind_data_at(engine *engine, JSValueConst array, uint32_t index, const bind_class *type) {
    JSValue value = JS_GetPropertyUint32(engine->js, array, index);
    void *data = bind_data(engine, value, type);
    JS_FreeValue(engine->js, value);
    return data;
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

static const bind_class *begin_named(scope *s, JSValueConst self) {
    bind_object *object = object_of(self);
    scope_begin(s, object->engine);
    s->self = self;
    s->data = object;
    return named_class(object->type);
}

// Gives what QuickJS's hooks return: -1 with an exception.
static int end_named(scope *s, int result) {
    return JS_IsException(scope_return(s, JS_UNDEFINED)) ? -1 : result;
}

// The name to ask the class about; NULL for a symbol or one of the class's members.
static const char *name_to_ask(scope *s, JSAtom key) {
    JSValueConst name = scope_hold(s, JS_AtomToValue(s->js, key));
    JSValueConst prototype = class_prototype(s, ((bind_object *)s->data)->type);
    s->bindings->own_key = key;
    bool asked = !JS_IsSymbol(name) && JS_HasProperty(s->js, prototype, key) == 0;
    s->bindings->own_key = JS_ATOM_NULL;
    return asked ? scope_text(s, name, NULL) : NULL;
}

static int get_named(JSContext *js, JSPropertyDescriptor *found, JSValueConst self, JSAtom key) {
    scope s;
    const bind_class *type = begin_named(&s, self);
    const char *name = name_to_ask(&s, key);
    JSValueConst value = JS_UNINITIALIZED;
    if (name && type->named) {
        value = scope_hold(&s, type->named->get(s.data, name));
    } else if (name) {
        value = type->properties->get(&s, name);
    }
    bool exists = !s.failed && !JS_IsUninitialized(value);
    if (exists && found) {
        *found = (JSPropertyDescriptor){JS_PROP_C_W_E, JS_DupValue(js, value), JS_UNDEFINED,
                                        JS_UNDEFINED};
    }
    return end_named(&s, exists);
}

static int list_named(JSContext *js, JSPropertyEnum **keys, uint32_t *count, JSValueConst self) {
    scope s;
    const bind_class *type = begin_named(&s, self);
    JSValueConst names = JS_UNDEFINED;
    if (type->named && type->named->names) {
        names = scope_hold(&s, type->named->names(s.data));
    } else if (!type->named && type->properties->names) {
        names = type->properties->names(&s);
    }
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
    const bind_class *type = begin_named(&s, self);
    const char *name = name_to_ask(&s, key);
    if (name && type->named && type->named->remove) {
        type->named->remove(s.data, name);
    } else if (name && !type->named && type->properties->remove) {
        type->properties->remove(&s, name);
    }
    return end_named(&s, 1);
}

static int define_named(JSContext *js, JSValueConst self, JSAtom key, JSValueConst value,
                        JSValueConst getter, JSValueConst setter, int flags) {
    scope s;
    const bind_class *type = begin_named(&s, self);
    bool can_set = type->named ? type->named->set != NULL : type->properties->set != NULL;
    const char *name = can_set && (flags & JS_PROP_HAS_VALUE) ? name_to_ask(&s, key) : NULL;
    if (!name) {
        flags |= JS_PROP_NO_EXOTIC;
        return end_named(&s, JS_DefineProperty(js, self, key, value, getter, setter, flags));
    }
    if (type->named) {
        s.failed = !type->named->set(s.data, name, value);
    } else {
        type->properties->set(&s, name, value);
    }
    return end_named(&s, 1);
}

void objects_start(engine *engine) {
    static const JSClassExoticMethods named = {.get_own_property = get_named,
                                               .get_own_property_names = list_named,
                                               .delete_property = remove_named,
                                               .define_own_property = define_named};
    JSClassDef definition = {.class_name = "Object", .finalizer = finalize, .gc_mark = mark};
    JS_NewClass(engine->runtime, BOUND_CLASS_ID, &definition);
    definition.exotic = (JSClassExoticMethods *)&named;
    JS_NewClass(engine->runtime, NAMED_CLASS_ID, &definition);
}

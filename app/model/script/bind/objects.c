// Bound objects: a C struct behind a JavaScript object, traced and freed as its class says.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"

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

static const bind_named *named_of(const bind_class *type) {
    while (type && !type->named) {
        type = type->parent;
    }
    return type ? type->named : NULL;
}

void *objects_create(engine *engine, const bind_class *type, JSValueConst prototype) {
    const bind_class *sized = type;
    while (sized && !sized->size) {
        sized = sized->parent;
    }
    JSValue value = JS_NewObjectProtoClass(engine->js, prototype,
                                           named_of(type) ? NAMED_CLASS_ID : BOUND_CLASS_ID);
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

static const void *field_of(const bind_call *call) {
    return (const char *)call->data + call->magic;
}

JSValue bind_get_value(const bind_call *call) {
    return JS_DupValue(call->js, *(const JSValue *)field_of(call));
}

JSValue bind_get_bool(const bind_call *call) {
    return JS_NewBool(call->js, *(const bool *)field_of(call));
}

JSValue bind_get_int(const bind_call *call) {
    return JS_NewInt32(call->js, *(const int *)field_of(call));
}

JSValue bind_get_double(const bind_call *call) {
    return JS_NewFloat64(call->js, *(const double *)field_of(call));
}

JSValue bind_get_string(const bind_call *call) {
    const char *text = *(const char *const *)field_of(call);
    return JS_NewString(call->js, text ? text : "");
}

JSValue bind_nothing(const bind_call *call) {
    (void)call;
    return JS_UNDEFINED;
}

// ---- Named properties

// The name to ask the class about, to be freed; NULL for a symbol or one of the class's members.
static char *name_to_ask(const bind_object *object, JSAtom key) {
    JSContext *js = object->engine->js;
    JSValue name = JS_AtomToValue(js, key);
    JSValueConst prototype = bind_prototype(object->engine, object->type);
    bool asked = !JS_IsSymbol(name) && JS_HasProperty(js, prototype, key) == 0;
    char *text = asked ? bind_string(js, name) : NULL;
    JS_FreeValue(js, name);
    return text;
}

static int get_named(JSContext *js, JSPropertyDescriptor *found, JSValueConst self, JSAtom key) {
    bind_object *object = object_of(self);
    char *name = name_to_ask(object, key);
    JSValue value = name ? named_of(object->type)->get(object, name) : JS_UNINITIALIZED;
    free(name);
    if (JS_IsException(value) || JS_IsUninitialized(value)) {
        return JS_IsException(value) ? -1 : 0;
    }
    if (found) {
        *found = (JSPropertyDescriptor){JS_PROP_C_W_E, value, JS_UNDEFINED, JS_UNDEFINED};
    } else {
        JS_FreeValue(js, value);
    }
    return 1;
}

static int list_named(JSContext *js, JSPropertyEnum **keys, uint32_t *count, JSValueConst self) {
    bind_object *object = object_of(self);
    const bind_named *named = named_of(object->type);
    JSValue names = named->names ? named->names(object) : JS_NewArray(js);
    *count = bind_length(js, names);
    *keys = JS_IsException(names) ? NULL : js_mallocz(js, (*count + 1) * sizeof **keys);
    for (uint32_t i = 0; *keys && i < *count; i++) {
        JSValue name = JS_GetPropertyUint32(js, names, i);
        (*keys)[i].atom = JS_ValueToAtom(js, name);
        JS_FreeValue(js, name);
    }
    JS_FreeValue(js, names);
    return *keys ? 0 : -1;
}

static int remove_named(JSContext *js, JSValueConst self, JSAtom key) {
    (void)js;
    bind_object *object = object_of(self);
    const bind_named *named = named_of(object->type);
    char *name = named->remove ? name_to_ask(object, key) : NULL;
    if (name) {
        named->remove(object, name);
    }
    free(name);
    return 1;
}

static int define_named(JSContext *js, JSValueConst self, JSAtom key, JSValueConst value,
                        JSValueConst getter, JSValueConst setter, int flags) {
    bind_object *object = object_of(self);
    const bind_named *named = named_of(object->type);
    char *name = named->set && (flags & JS_PROP_HAS_VALUE) ? name_to_ask(object, key) : NULL;
    if (!name) {
        return JS_DefineProperty(js, self, key, value, getter, setter, flags | JS_PROP_NO_EXOTIC);
    }
    bool done = named->set(object, name, value);
    free(name);
    return done ? 1 : -1;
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

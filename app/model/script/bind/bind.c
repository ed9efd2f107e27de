// From tables to functions and prototypes, and the one door from script into C.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/stepping/stepper.h"
#include "loop/memory.h"

enum { HIDDEN = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE };
enum { MOST_VALUES = 7 };

typedef struct {
    JSValue constructor;
    JSValue prototype;
} class_objects;

// Every native function is called here.
static JSValue call_native(bind_native *native, const bind_call *call) {
    stepper *stepper = call->engine->stepper;
    return stepper ? stepper_call(stepper, native, call) : native(call);
}

static int add_entry(engine *engine, bind_entry entry) {
    engine->entries = ll_reserve(engine->entries, &engine->entry_capacity, engine->entry_count + 1,
                                 sizeof *engine->entries);
    engine->entries[engine->entry_count] = entry;
    return (int)engine->entry_count++;
}

static JSValue too_few(JSContext *js, const char *name, int required, int count) {
    return JS_ThrowTypeError(js, "%s: %d argument%s required, but only %d present.", name, required,
                             required == 1 ? "" : "s", count);
}

static JSValue call_member(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                           int index) {
    engine *engine = engine_of(js);
    bind_entry entry = engine->entries[index];
    const bind_member *member = entry.member;
    bind_call call = {engine, js, self, NULL, count, arguments, member->magic, member, NULL};
    if (entry.type) {
        call.self = JS_IsUndefined(self) || JS_IsNull(self) ? engine->global : self;
        call.data = bind_data(engine, call.self, entry.type);
        if (!call.data) {
            return JS_ThrowTypeError(js, "Illegal invocation");
        }
    }
    if (count < member->required) {
        return too_few(js, member->name, member->required, count);
    }
    return call_native(entry.call, &call);
}

static JSValue call_constructor(JSContext *js, JSValueConst target, int count,
                                JSValueConst *arguments, int index) {
    engine *engine = engine_of(js);
    const bind_class *type = engine->entries[index].type;
    if (!type->construct) {
        return JS_ThrowTypeError(js, "Illegal constructor");
    }
    if (count < type->required) {
        return too_few(js, type->name, type->required, count);
    }
    JSValue prototype = JS_GetPropertyStr(js, target, "prototype");
    if (JS_IsException(prototype)) {
        return prototype;
    }
    bind_object *object = objects_create(
        engine, type, JS_IsObject(prototype) ? prototype : bind_prototype(engine, type));
    JS_FreeValue(js, prototype);
    if (!object) {
        return JS_EXCEPTION;
    }
    bind_call call = {engine, js, object->value, object, count, arguments, 0, NULL, NULL};
    if (JS_IsException(call_native(type->construct, &call))) {
        bind_release(object);
        return JS_EXCEPTION;
    }
    return object->value;
}

static JSValue call_callback(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                             int magic, JSValue *data) {
    engine *engine = engine_of(js);
    if (engine_is_stopping(engine)) {
        return engine_throw_stop(engine); // QuickJS checks no stack before this kind of function
    }
    bind_call call = {engine, js, self, NULL, count, arguments, magic, NULL, data + 1};
    return call_native(engine->entries[JS_VALUE_GET_INT(data[0])].call, &call);
}

JSValue bind_callback(engine *engine, bind_native *call, int magic, int count,
                      JSValueConst *values) {
    int *index = table_get(&engine->callback_entries, (uintptr_t)call);
    if (!index) {
        index = ll_alloc(1, sizeof *index);
        *index = add_entry(engine, (bind_entry){.call = call});
        table_put(&engine->callback_entries, (uintptr_t)call, index);
    }
    JSValue data[MOST_VALUES + 1] = {JS_NewInt32(engine->js, *index)};
    for (int i = 0; i < count; i++) {
        data[i + 1] = values[i];
    }
    return JS_NewCFunctionData(engine->js, call_callback, 0, magic, count + 1, data);
}

JSValue bind_closure(engine *engine, JSCFunctionData *call, int magic, int count,
                     JSValueConst *values) {
    return JS_NewCFunctionData(engine->js, call, 0, magic, count, values);
}

static JSValue new_function(engine *engine, const bind_class *type, const bind_member *member,
                            bind_native *call) {
    if (!call) {
        return JS_UNDEFINED;
    }
    return JS_NewCFunctionMagic(engine->js, call_member, member->name, member->required,
                                JS_CFUNC_generic_magic,
                                add_entry(engine, (bind_entry){member, type, call}));
}

JSValue bind_function(engine *engine, const bind_member *member) {
    return new_function(engine, NULL, member, member->call);
}

JSAtom bind_key(engine *engine, const char *name) {
    if (strncmp(name, "@@", 2) != 0) {
        return JS_NewAtom(engine->js, name);
    }
    JSValueConst symbols = engine->builtins[BUILTIN_SYMBOL];
    JSValue symbol = JS_GetPropertyStr(engine->js, symbols, name + 2);
    if (!JS_IsSymbol(symbol)) {
        bind_store(engine->js, &symbol, JS_NewString(engine->js, name + 2));
        bind_store(engine->js, &symbol,
                   JS_Call(engine->js, engine->builtins[BUILTIN_SYMBOL_FOR], symbols, 1, &symbol));
    }
    JSAtom key = JS_ValueToAtom(engine->js, symbol);
    JS_FreeValue(engine->js, symbol);
    return key;
}

static void define_members(engine *engine, JSValueConst object, const bind_class *type,
                           const bind_member *members, int visible) {
    JSContext *js = engine->js;
    for (const bind_member *member = members; member && member->name; member++) {
        JSAtom key = bind_key(engine, member->name);
        int shown = member->name[0] == '@' ? 0 : visible;
        JSValue function = new_function(engine, type, member, member->call);
        if (member->kind == BIND_KIND_METHOD) {
            JS_DefinePropertyValue(js, object, key, function, HIDDEN | shown);
        } else if (member->kind == BIND_KIND_ACCESSOR) {
            JS_DefinePropertyGetSet(js, object, key, function,
                                    new_function(engine, type, member, member->set),
                                    JS_PROP_CONFIGURABLE | shown);
        } else {
            JS_DefinePropertyValue(js, object, key, JS_NewInt32(js, member->magic), shown);
        }
        JS_FreeAtom(js, key);
    }
}

void bind_define(engine *engine, JSValueConst object, const bind_class *type,
                 const bind_member *members) {
    define_members(engine, object, type, members, JS_PROP_ENUMERABLE);
}

void bind_define_hidden(engine *engine, JSValueConst object, const bind_member *members) {
    define_members(engine, object, NULL, members, 0);
}

static JSValue refuse(const bind_call *call) {
    char *what = bind_string(call->js, call->values[0]);
    JSValue thrown = what ? bind_unmodelled(call->engine, what) : JS_EXCEPTION;
    free(what);
    return thrown;
}

static void define_unmodelled(engine *engine, JSValueConst prototype, const bind_class *type) {
    JSContext *js = engine->js;
    for (const char *name = type->unmodelled; name && *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        char text[128];
        snprintf(text, sizeof text, "%s.%.*s", type->name, (int)length, name);
        JSValue what = JS_NewString(js, text);
        JSValue refusal = bind_callback(engine, refuse, 0, 1, &what);
        JSAtom key = JS_NewAtomLen(js, name, length);
        JS_DefinePropertyGetSet(js, prototype, key, JS_DupValue(js, refusal), refusal,
                                JS_PROP_CONFIGURABLE);
        JS_FreeAtom(js, key);
        JS_FreeValue(js, what);
        name += length;
    }
}

static const class_objects *set_up(engine *engine, const bind_class *type) {
    class_objects *made = table_get(&engine->classes, (uintptr_t)type);
    if (made) {
        return made;
    }
    JSContext *js = engine->js;
    const class_objects *parent = type->parent ? set_up(engine, type->parent) : NULL;
    made = ll_alloc(1, sizeof *made);
    table_put(&engine->classes, (uintptr_t)type, made);
    made->prototype = parent ? JS_NewObjectProto(js, parent->prototype) : JS_NewObject(js);
    made->constructor = JS_NewCFunctionMagic(js, call_constructor, type->name, type->required,
                                             JS_CFUNC_constructor_magic,
                                             add_entry(engine, (bind_entry){.type = type}));
    JS_SetConstructor(js, made->constructor, made->prototype);
    if (parent) {
        JS_SetPrototype(js, made->constructor, parent->constructor);
    }
    JSAtom tag = bind_key(engine, "@@toStringTag");
    JS_DefinePropertyValue(js, made->prototype, tag, JS_NewString(js, type->name),
                           JS_PROP_CONFIGURABLE);
    JS_FreeAtom(js, tag);
    bind_define(engine, made->prototype, type, type->members);
    bind_define(engine, made->constructor, NULL, type->statics);
    define_unmodelled(engine, made->prototype, type);
    bind_define(engine, made->prototype, NULL, type->shown ? show_members : NULL);
    return made;
}

JSValueConst bind_constructor(engine *engine, const bind_class *type) {
    return set_up(engine, type)->constructor;
}

JSValueConst bind_prototype(engine *engine, const bind_class *type) {
    return set_up(engine, type)->prototype;
}

void bind_expose(engine *engine, const bind_class *const *types) {
    for (; *types; types++) {
        JS_DefinePropertyValueStr(engine->js, engine->global, (*types)->name,
                                  JS_DupValue(engine->js, bind_constructor(engine, *types)),
                                  HIDDEN);
    }
}

void bind_start(engine *engine) {
    engine->global_holder = JS_UNDEFINED;
    objects_start(engine);
}

void bind_destroy(engine *engine) {
    for (size_t i = 0; i < engine->classes.capacity; i++) {
        class_objects *made = engine->classes.slots[i].value;
        if (made) {
            JS_FreeValue(engine->js, made->constructor);
            JS_FreeValue(engine->js, made->prototype);
            free(made);
        }
    }
    for (size_t i = 0; i < engine->callback_entries.capacity; i++) {
        free(engine->callback_entries.slots[i].value);
    }
    table_clear(&engine->classes);
    table_clear(&engine->callback_entries);
    JS_FreeValue(engine->js, engine->global_holder);
}

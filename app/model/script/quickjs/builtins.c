// Replacing QuickJS's built-ins, and the small ones that need it.
#include "app/model/script/quickjs/workarounds.h"

enum { HIDDEN = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE };

JSValueConst prototype_of_global(scope *s, const char *name) {
    return scope_get(s, scope_global(s, name), "prototype");
}

// Neither has accessors.
void copy_members(scope *s, JSValueConst to, JSValueConst from) {
    key_list keys = scope_own_keys(s, from, JS_GPN_STRING_MASK);
    for (size_t i = 0; i < keys.count; i++) {
        JSPropertyDescriptor member;
        if (scope_descriptor(s, from, keys.items[i], &member)) {
            scope_define_key(s, to, keys.items[i], member.value, member.flags & HIDDEN);
        }
    }
}

// A closure, which unlike a member is no step of its own to the step recorder.
void wrap_method(scope *s, JSValueConst object, const char *name, native *wrapper) {
    JSValueConst original = scope_get(s, object, name);
    JSValueConst function = define_closure(s, wrapper, 0, ARGS(original));
    if (!s->failed) {
        copy_members(s, function, original);
        scope_hide(s, object, name, function);
    }
}

JSValueConst call_wrapped(scope *s) {
    return scope_hold(s, JS_Call(s->js, s->captured[0], s->self, s->count, s->arguments));
}

void replace_constructor(scope *s, const char *name, JSValueConst constructor) {
    copy_members(s, constructor, scope_global(s, name));
    scope_hide(s, prototype_of_global(s, name), "constructor", constructor);
    scope_hide(s, engine_global(s->engine), name, constructor);
}

JSValueConst new_write_hook(scope *s, JSClassID id, const JSClassExoticMethods *hooks) {
    JS_NewClass(engine_runtime(s->engine), id,
                &(JSClassDef){.class_name = "Object", .exotic = (JSClassExoticMethods *)hooks});
    return scope_hold(s, JS_NewObjectProtoClass(s->js, JS_NULL, id));
}

// ---- WeakRef. Its target lives at least to the end of the checkpoint.

static JSValue construct_weak_reference(JSContext *js, JSValueConst target, int count,
                                        JSValueConst *arguments) {
    engine *engine = engine_of(js);
    JSValue made =
        JS_CallConstructor2(js, engine_builtin(engine, BUILTIN_WEAK_REF), target, count, arguments);
    if (!JS_IsException(made)) {
        engine_keep_alive(engine, arguments[0]);
    }
    return made;
}

static JSValueConst dereference(scope *s) {
    JSValueConst target = call_wrapped(s);
    if (JS_IsObject(target)) {
        engine_keep_alive(s->engine, target);
    }
    return target;
}

static void install_weak_references(scope *s) {
    JSValue constructor =
        JS_NewCFunction2(s->js, construct_weak_reference, "WeakRef", 1, JS_CFUNC_constructor, 0);
    replace_constructor(s, "WeakRef", scope_hold(s, constructor));
    wrap_method(s, prototype_of_global(s, "WeakRef"), "deref", dereference);
}

// ---- JSON, which takes no steps, and so is charged for each character of the text

enum { STRINGIFY_STACK = 2 << 20 };

static void charge_for_text(scope *s, JSValueConst text) {
    if (JS_IsString(text)) {
        int64_t length = 0;
        JS_ToInt64(s->js, &length, JS_GetPropertyStr(s->js, text, "length"));
        engine_count(s->engine, COST_JSON_CHARACTER, (uint64_t)length);
    }
}

static JSValueConst parse_json(scope *s) {
    JSValueConst result = call_wrapped(s);
    charge_for_text(s, scope_argument(s, 0));
    return result;
}

// QuickJS looks for each object among all that it is inside, so depth costs its square. With a
// small stack it ends in a RangeError after some thousands of levels.
static JSValueConst stringify_json(scope *s) {
    size_t stack = engine_narrow_stack(s->engine, STRINGIFY_STACK);
    JSValueConst text = call_wrapped(s);
    engine_limit_stack(s->engine, stack);
    charge_for_text(s, text);
    return text;
}

// QuickJS gives a new function its `length` and then its `name`, and builds the shape for each step
// afresh unless another object has it. That is a sixth of the cost of a promise.
static void keep_shapes_of_functions(scope *s) {
    static const char *const keys[] = {"length", "name"};
    JSValueConst prototype = prototype_of_global(s, "Function");
    for (size_t count = 0; count <= LL_COUNT(keys); count++) {
        JSValueConst object = scope_hold(s, JS_NewObjectProto(s->js, prototype));
        for (size_t i = 0; i < count; i++) {
            scope_define_key(s, object, scope_literal_key(s, keys[i]), JS_UNDEFINED,
                             JS_PROP_CONFIGURABLE);
        }
        scope_append(s, engine_slot(s->engine, keys), object);
    }
}

void workarounds_install(scope *s) {
    static const bind_member array[] = {METHOD("fromAsync", array_from_async, .length = 1), {0}};
    keep_shapes_of_functions(s);
    clock_install(s);
    errors_install(s);
    error_words_install(s);
    locale_install(s);
    install_weak_references(s);
    iteration_install(s);
    metering_install(s);
    wrap_method(s, scope_global(s, "JSON"), "stringify", stringify_json);
    wrap_method(s, scope_global(s, "JSON"), "parse", parse_json);
    define_hidden_members(s, scope_global(s, "Array"), array);
}

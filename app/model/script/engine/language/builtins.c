// Small parts of the language, as V8 has it, that QuickJS lacks and tutorials use.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"
#include "loop/memory.h"

enum { HIDDEN = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE };

// Neither has accessors.
static void copy_members(JSContext *js, JSValueConst to, JSValueConst from) {
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    JS_GetOwnPropertyNames(js, &keys, &count, from, JS_GPN_STRING_MASK);
    for (uint32_t i = 0; i < count; i++) {
        JSPropertyDescriptor member;
        if (JS_GetOwnProperty(js, &member, from, keys[i].atom) > 0) {
            JS_DefinePropertyValue(js, to, keys[i].atom, member.value, member.flags & HIDDEN);
        }
        JS_FreeAtom(js, keys[i].atom);
    }
    js_free(js, keys);
}

static JSValue prototype_of_global(engine *engine, const char *name) {
    JSValue value = JS_GetPropertyStr(engine->js, engine->global, name);
    bind_store(engine->js, &value, JS_GetPropertyStr(engine->js, value, "prototype"));
    return value;
}

void language_wrap(engine *engine, JSValueConst object, const char *name, bind_native *wrapper,
                   int magic) {
    JSValue original = JS_GetPropertyStr(engine->js, object, name);
    JSValue function = bind_callback(engine, wrapper, magic, 1, &original);
    copy_members(engine->js, function, original);
    JS_DefinePropertyValueStr(engine->js, object, name, function, HIDDEN);
    JS_FreeValue(engine->js, original);
}

void language_replace(engine *engine, const char *name, JSValueConst constructor) {
    JSContext *js = engine->js;
    JSValue original = JS_GetPropertyStr(js, engine->global, name);
    JSValue prototype = prototype_of_global(engine, name);
    copy_members(js, constructor, original);
    JS_DefinePropertyValueStr(js, prototype, "constructor", JS_DupValue(js, constructor), HIDDEN);
    JS_DefinePropertyValueStr(js, engine->global, name, JS_DupValue(js, constructor), HIDDEN);
    JS_FreeValue(js, prototype);
    JS_FreeValue(js, original);
}

// ---- Stack traces, which in V8 open with the error's name and message

// The newline before the frames to show. Those up to the function's are left out; or, if it has
// none, the first, which is that of the native function that is running.
static const char *frames_below(JSContext *js, const char *lines, JSValueConst function) {
    char *name = bind_text_property(js, function, "name");
    char *frame = name && *name ? ll_format("    at %s (", name) : NULL;
    const char *found = frame ? strstr(lines, frame) : NULL;
    free(frame);
    free(name);
    lines = found ? found : lines;
    return lines + strcspn(lines, "\n");
}

// Frees the frames.
static bool set_stack(engine *engine, JSValueConst error, JSValue frames, JSValueConst maker) {
    JSContext *js = engine->js;
    char *lines = bind_string(js, frames);
    JS_FreeValue(js, frames);
    JSValue title = lines ? JS_Call(js, engine->builtins[BUILTIN_ERROR_TO_STRING], error, 0, NULL)
                          : JS_EXCEPTION;
    strbuf text = {0};
    bool done = !JS_IsException(title) && inspect_string_of(js, &text, title);
    if (done) {
        const char *callers = frames_below(js, lines, maker);
        strbuf_append(&text, callers, strlen(callers) - (*callers != '\0'));
    }
    JSValue stack = inspect_result(js, &text, done);
    JS_FreeValue(js, title);
    free(lines);
    return !JS_IsException(stack) &&
           JS_DefinePropertyValueStr(js, error, "stack", stack, HIDDEN | JS_PROP_THROW) >= 0;
}

static JSValue capture_stack_trace(const bind_call *call) {
    if (!JS_IsObject(bind_argument(call, 0))) {
        return JS_ThrowTypeError(call->js, "Invalid argument");
    }
    return set_stack(call->engine, call->arguments[0], engine_stack(call->engine),
                     bind_argument(call, 1))
               ? JS_UNDEFINED
               : JS_EXCEPTION;
}

static void define_message(JSContext *js, JSValueConst error, const char *message) {
    JS_DefinePropertyValueStr(js, error, "message", JS_NewString(js, message), HIDDEN);
}

static JSValue construct_error(JSContext *js, JSValueConst target, int count,
                               JSValueConst *arguments, int which) {
    engine *engine = engine_of(js);
    JSValueConst original = engine->builtins[which];
    JSValue error = JS_CallConstructor2(js, original, JS_IsUndefined(target) ? original : target,
                                        count, arguments);
    if (which == BUILTIN_AGGREGATE_ERROR && !JS_IsException(error) &&
        (count < 2 || JS_IsUndefined(arguments[1]))) {
        define_message(js, error, ""); // see name_rejection_of_all()
    }
    if (!JS_IsException(error) &&
        !set_stack(engine, error, JS_GetPropertyStr(js, error, "stack"), target)) {
        bind_drop_exception(js); // a subclass's `name` may not be ready yet
    }
    return error;
}

static void install_errors(engine *engine) {
    JSContext *js = engine->js;
    JSValue base = JS_UNDEFINED;
    for (int which = BUILTIN_ERROR; which <= BUILTIN_AGGREGATE_ERROR; which++) {
        JSValue own_name = JS_GetPropertyStr(js, engine->builtins[which], "name");
        char *name = bind_string(js, own_name);
        JSValue constructor = JS_NewCFunctionMagic(js, construct_error, name,
                                                   which == BUILTIN_AGGREGATE_ERROR ? 2 : 1,
                                                   JS_CFUNC_constructor_or_func_magic, which);
        language_replace(engine, name, constructor);
        if (which == BUILTIN_ERROR) {
            base = JS_DupValue(js, constructor);
        } else {
            JS_SetPrototype(js, constructor, base);
        }
        JS_FreeValue(js, constructor);
        JS_FreeValue(js, own_name);
        free(name);
    }
    JS_FreeValue(js, base);
}

// QuickJS throws these for a stack overflow and for a string that is too long.
static void rename_internal_errors(engine *engine) {
    JSContext *js = engine->js;
    JSAtom name = JS_NewAtom(js, "InternalError");
    JSValue own = prototype_of_global(engine, "InternalError");
    JSValue range = prototype_of_global(engine, "RangeError");
    JS_SetPrototype(js, own, range);
    copy_members(js, own, range);
    JS_DeleteProperty(js, engine->global, name, 0);
    JS_FreeValue(js, range);
    JS_FreeValue(js, own);
    JS_FreeAtom(js, name);
}

// QuickJS gives the error of Promise.any no message, so it inherits V8's.
static void name_rejection_of_all(engine *engine) {
    JSValue prototype = prototype_of_global(engine, "AggregateError");
    define_message(engine->js, prototype, "All promises were rejected");
    JS_FreeValue(engine->js, prototype);
}

// ---- WeakRef. Its target lives at least to the end of the checkpoint; QuickJS frees it at once.

static void keep_alive(engine *engine, JSValueConst target) {
    JSValue *kept = &engine->kept_alive;
    if (!JS_IsObject(*kept)) {
        *kept = JS_CallConstructor(engine->js, engine->builtins[BUILTIN_SET], 0, NULL);
    }
    JSValue set = JS_Call(engine->js, engine->builtins[BUILTIN_SET_ADD], *kept, 1, &target);
    JS_FreeValue(engine->js, set);
}

static JSValue construct_weak_reference(JSContext *js, JSValueConst target, int count,
                                        JSValueConst *arguments) {
    engine *engine = engine_of(js);
    JSValue made =
        JS_CallConstructor2(js, engine->builtins[BUILTIN_WEAK_REF], target, count, arguments);
    if (!JS_IsException(made)) {
        keep_alive(engine, arguments[0]);
    }
    return made;
}

static JSValue dereference(const bind_call *call) {
    JSValue target = JS_Call(call->js, call->values[0], call->self, 0, NULL);
    if (JS_IsObject(target)) {
        keep_alive(call->engine, target);
    }
    return target;
}

static void install_weak_references(engine *engine) {
    JSValue constructor = JS_NewCFunction2(engine->js, construct_weak_reference, "WeakRef", 1,
                                           JS_CFUNC_constructor, 0);
    language_replace(engine, "WeakRef", constructor);
    JSValue prototype = prototype_of_global(engine, "WeakRef");
    language_wrap(engine, prototype, "deref", dereference, 0);
    JS_FreeValue(engine->js, prototype);
    JS_FreeValue(engine->js, constructor);
}

// ---- Installing

static void add_to(engine *engine, const char *global, bool to_prototype,
                   const bind_member *members) {
    JSValue object = to_prototype ? prototype_of_global(engine, global)
                                  : JS_GetPropertyStr(engine->js, engine->global, global);
    bind_define_hidden(engine, object, members);
    JS_FreeValue(engine->js, object);
}

void language_install(engine *engine) {
    static const bind_member error[] = {BIND_METHOD("captureStackTrace", 0, capture_stack_trace),
                                        {0}};
    static const bind_member array[] = {BIND_METHOD("fromAsync", 0, language_array_from_async),
                                        {0}};
    static const bind_member number[] = {BIND_METHOD("toLocaleString", 0, locale_number), {0}};
    static const bind_member date[] = {
        BIND_METHOD_MAGIC("toLocaleString", 0, locale_date, LOCALE_DAY | LOCALE_TIME),
        BIND_METHOD_MAGIC("toLocaleDateString", 0, locale_date, LOCALE_DAY),
        BIND_METHOD_MAGIC("toLocaleTimeString", 0, locale_date, LOCALE_TIME),
        {0},
    };
    install_errors(engine);
    rename_internal_errors(engine);
    name_rejection_of_all(engine);
    install_weak_references(engine);
    add_to(engine, "Date", true, date);
    add_to(engine, "Error", false, error);
    add_to(engine, "Array", false, array);
    add_to(engine, "Number", true, number);
    // Not as a member, which would be a step of its own in every comparison of a sort.
    JSValue strings = prototype_of_global(engine, "String");
    language_wrap(engine, strings, "localeCompare", locale_compare, 0);
    JS_FreeValue(engine->js, strings);
}

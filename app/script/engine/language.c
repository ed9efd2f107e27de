// Small parts of the language, as V8 has it, that QuickJS lacks and tutorials use.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/script/engine/internal.h"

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
    JSValue prototype = JS_GetPropertyStr(js, original, "prototype");
    copy_members(js, constructor, original);
    JS_DefinePropertyValueStr(js, prototype, "constructor", JS_DupValue(js, constructor), HIDDEN);
    JS_DefinePropertyValueStr(js, engine->global, name, JS_DupValue(js, constructor), HIDDEN);
    JS_FreeValue(js, prototype);
    JS_FreeValue(js, original);
}

// ---- Stack traces, which in V8 open with the error's name and message

// The first of the frames is that of the native function which is running. Frees them.
static bool set_stack(engine *engine, JSValueConst error, JSValue frames) {
    JSContext *js = engine->js;
    char *lines = bind_string(js, frames);
    JS_FreeValue(js, frames);
    JSValue title = lines ? JS_Call(js, engine->builtins[BUILTIN_ERROR_TO_STRING], error, 0, NULL)
                          : JS_EXCEPTION;
    strbuf text = {0};
    bool done = !JS_IsException(title) && inspect_string_of(js, &text, title);
    if (done) {
        const char *callers = lines + strcspn(lines, "\n");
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
    return set_stack(call->engine, call->arguments[0], engine_stack(call->engine)) ? JS_UNDEFINED
                                                                                   : JS_EXCEPTION;
}

static JSValue construct_error(JSContext *js, JSValueConst target, int count,
                               JSValueConst *arguments, int which) {
    engine *engine = engine_of(js);
    JSValueConst original = engine->builtins[which];
    JSValue error = JS_CallConstructor2(js, original, JS_IsUndefined(target) ? original : target,
                                        count, arguments);
    if (!JS_IsException(error) &&
        !set_stack(engine, error, JS_GetPropertyStr(js, error, "stack"))) {
        bind_drop_exception(js); // a subclass's `name` may not be ready yet
    }
    return error;
}

static void install_errors(engine *engine) {
    JSContext *js = engine->js;
    JSValue base = JS_UNDEFINED;
    for (int which = BUILTIN_ERROR; which <= BUILTIN_URI_ERROR; which++) {
        JSValue own_name = JS_GetPropertyStr(js, engine->builtins[which], "name");
        char *name = bind_string(js, own_name);
        JSValue constructor = JS_NewCFunctionMagic(js, construct_error, name, 1,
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

// ---- Number.prototype.toLocaleString, in en-US

static bool read_digits(const bind_call *call, double *least, double *most) {
    JSValueConst options = bind_argument(call, 1);
    *least = 0;
    *most = NAN;
    if (!bind_number_option(call->js, options, "minimumFractionDigits", least) ||
        !bind_number_option(call->js, options, "maximumFractionDigits", most)) {
        return false;
    }
    *most = isnan(*most) ? fmax(*least, 3) : *most;
    if (!(*least >= 0 && *least <= *most && *most <= 100)) {
        JS_ThrowRangeError(call->js, "The number of fraction digits is out of range.");
        return false;
    }
    JSValue style = bind_option(call->js, options, "style");
    if (!JS_IsUndefined(bind_argument(call, 0)) || !JS_IsUndefined(style)) {
        engine_note(call->engine, "toLocaleString writes plain numbers in en-US only");
    }
    JS_FreeValue(call->js, style);
    return !JS_IsException(style);
}

static JSValue number_to_locale_string(const bind_call *call) {
    double number = 0;
    double least = 0;
    double most = 0;
    if (JS_ToFloat64(call->js, &number, call->self) < 0 || !read_digits(call, &least, &most)) {
        return JS_EXCEPTION;
    }
    if (!isfinite(number)) {
        return JS_NewString(call->js, isnan(number) ? "NaN" : number < 0 ? "-∞" : "∞");
    }
    // Halves round away from zero, where printf would round them to even.
    char digits[512];
    double nudged =
        most < 10 && fabs(number) < 1e5 ? nextafter(fabs(number), INFINITY) : fabs(number);
    size_t end = (size_t)snprintf(digits, sizeof digits, "%.*f", (int)most, nudged);
    size_t whole = strspn(digits, "0123456789");
    while (end > whole + 1 + (size_t)least && digits[end - 1] == '0') {
        end--;
    }
    strbuf text = {0};
    strbuf_add(&text, signbit(number) ? "-" : "");
    for (size_t i = 0; i < whole; i++) {
        strbuf_printf(&text, i > 0 && (whole - i) % 3 == 0 ? ",%c" : "%c", digits[i]);
    }
    if (end > whole + 1) {
        strbuf_printf(&text, ".%.*s", (int)(end - whole - 1), digits + whole + 1);
    }
    return inspect_result(call->js, &text, true);
}

static void add_to(engine *engine, const char *global, bool to_prototype,
                   const bind_member *members) {
    JSValue object = JS_GetPropertyStr(engine->js, engine->global, global);
    if (to_prototype) {
        bind_store(engine->js, &object, JS_GetPropertyStr(engine->js, object, "prototype"));
    }
    bind_define_hidden(engine, object, members);
    JS_FreeValue(engine->js, object);
}

void language_install(engine *engine) {
    static const bind_member error[] = {BIND_METHOD("captureStackTrace", 0, capture_stack_trace),
                                        {0}};
    static const bind_member array[] = {BIND_METHOD("fromAsync", 0, language_array_from_async),
                                        {0}};
    static const bind_member number[] = {BIND_METHOD("toLocaleString", 0, number_to_locale_string),
                                         {0}};
    install_errors(engine);
    add_to(engine, "Error", false, error);
    add_to(engine, "Array", false, array);
    add_to(engine, "Number", true, number);
}

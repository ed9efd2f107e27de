// Small parts of the language, as V8 has it, that QuickJS lacks and tutorials use.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/script/engine/internal.h"

static JSValue capture_stack_trace(const bind_call *call) {
    if (!JS_IsObject(bind_argument(call, 0))) {
        return JS_ThrowTypeError(call->js, "Invalid argument");
    }
    JSValue stack = engine_stack(call->engine);
    char *frames = bind_string(call->js, stack);
    JS_FreeValue(call->js, stack);
    const char *callers = frames ? strchr(frames, '\n') : NULL;
    int defined =
        JS_DefinePropertyValueStr(call->js, bind_argument(call, 0), "stack",
                                  JS_NewString(call->js, callers ? callers + 1 : ""),
                                  JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE | JS_PROP_THROW);
    free(frames);
    return defined < 0 ? JS_EXCEPTION : JS_UNDEFINED;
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

// ---- Leaving a `for await` early. QuickJS calls the iterator's return() but does not wait for it,
// which no host can mend. So it is noted.

static JSValue close_generator(const bind_call *call) {
    if (call->count == 0) {
        engine_note(call->engine,
                    "after leaving a `for await` early, QuickJS goes on without "
                    "waiting for the generator to close; V8 waits, so the order here may differ");
    }
    return JS_Call(call->js, call->values[0], call->self, call->count, call->arguments);
}

void language_watch_async_loops(engine *engine) {
    JSContext *js = engine->js;
    bool *watching = &engine->watches_async_loops;
    JSAtom key = bind_key(engine, "@@toStringTag");
    JSValue wanted = JS_NewString(js, "AsyncGenerator");
    for (JSClassID id = 1; !*watching && JS_IsRegisteredClass(engine->runtime, id); id++) {
        JSValue prototype = JS_GetClassProto(js, id);
        JSValue tag = JS_IsObject(prototype) ? JS_GetProperty(js, prototype, key) : JS_UNDEFINED;
        *watching = JS_StrictEq(js, tag, wanted);
        if (*watching) {
            JSValue original = JS_GetPropertyStr(js, prototype, "return");
            JS_SetPropertyStr(js, prototype, "return",
                              bind_callback(engine, close_generator, 0, 1, &original));
            JS_FreeValue(js, original);
        }
        JS_FreeValue(js, tag);
        JS_FreeValue(js, prototype);
    }
    JS_FreeValue(js, wanted);
    JS_FreeAtom(js, key);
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
    add_to(engine, "Error", false, error);
    add_to(engine, "Array", false, array);
    add_to(engine, "Number", true, number);
}

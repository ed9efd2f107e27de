// Small parts of the language, as V8 has it, that QuickJS lacks and tutorials use.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/script/engine/internal.h"

static JSValue capture_stack_trace(const bind_call *call) {
    if (!JS_IsObject(bind_argument(call, 0))) {
        return JS_ThrowTypeError(call->js, "Invalid argument");
    }
    char *frames = NULL;
    JSValue stack = engine_stack(call->engine);
    frames = bind_string(call->js, stack);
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

// ---- Array.fromAsync: a loop with three awaits, each a step of this machine

enum { ITERATOR, NEXT, MAPPER, MAPPER_THIS, RESULT, RESOLVE, REJECT, MACHINE_VALUES };
typedef enum { GOT_STEP, GOT_ITEM, GOT_MAPPED, FAILED, SYNCHRONOUS = 8 } machine_step;

static bind_native resume;

static JSValue await(const bind_call *call, JSValue *machine, JSValue value, int step) {
    engine *engine = call->engine;
    JSContext *js = call->js;
    JSValue promise = JS_IsException(value) ? value
                                            : JS_Call(js, engine->builtins[BUILTIN_PROMISE_RESOLVE],
                                                      engine->builtins[BUILTIN_PROMISE], 1, &value);
    JS_FreeValue(js, value);
    if (JS_IsException(promise)) {
        bind_settle(engine, &machine[RESOLVE], promise);
        return JS_UNDEFINED;
    }
    JSValue go_on = bind_callback(engine, resume, step, MACHINE_VALUES, machine);
    JS_FreeValue(js, bind_then(engine, promise, go_on, machine[REJECT]));
    JS_FreeValue(js, go_on);
    JS_FreeValue(js, promise);
    return JS_UNDEFINED;
}

// Asks for the next step. What a synchronous iterator yields is awaited first.
static JSValue advance(const bind_call *call, JSValue *machine, int synchronous) {
    JSValue step = JS_Call(call->js, machine[NEXT], machine[ITERATOR], 0, NULL);
    return await(call, machine, step, GOT_STEP | synchronous);
}

static JSValue take_item(const bind_call *call, JSValue item, bool mapped) {
    JSContext *js = call->js;
    JSValue *machine = call->values;
    int synchronous = call->magic & SYNCHRONOUS;
    if (JS_IsException(item) || mapped || JS_IsUndefined(machine[MAPPER])) {
        if (JS_IsException(item)) {
            return await(call, machine, item, FAILED);
        }
        bind_push(js, &machine[RESULT], item);
        return advance(call, machine, synchronous);
    }
    JSValue arguments[] = {item, JS_NewUint32(js, bind_length(js, machine[RESULT]))};
    JSValue result = JS_Call(js, machine[MAPPER], machine[MAPPER_THIS], 2, arguments);
    JS_FreeValue(js, item);
    return await(call, machine, result, GOT_MAPPED | synchronous);
}

static JSValue resume(const bind_call *call) {
    JSContext *js = call->js;
    JSValueConst got = bind_argument(call, 0);
    int step = call->magic & ~SYNCHRONOUS;
    if (step != GOT_STEP) {
        return take_item(call, JS_DupValue(js, got), step == GOT_MAPPED);
    }
    JSValue done = JS_GetPropertyStr(js, got, "done");
    int finished = JS_ToBool(js, done);
    JS_FreeValue(js, done);
    if (finished) {
        bind_settle(call->engine, &call->values[RESOLVE],
                    finished < 0 ? JS_EXCEPTION : JS_DupValue(js, call->values[RESULT]));
        return JS_UNDEFINED;
    }
    JSValue item = JS_GetPropertyStr(js, got, "value");
    return call->magic & SYNCHRONOUS ? await(call, call->values, item, GOT_ITEM | SYNCHRONOUS)
                                     : take_item(call, item, false);
}

// Calls the method that a well-known symbol names; undefined if there is none.
static JSValue open_iterator(engine *engine, JSValueConst items, const char *symbol) {
    JSAtom key = kind_symbol(engine_kinds(engine), symbol);
    JSValue method = JS_GetProperty(engine->js, items, key);
    JS_FreeAtom(engine->js, key);
    if (!JS_IsException(method) && !JS_IsUndefined(method)) {
        bind_store(engine->js, &method, JS_Call(engine->js, method, items, 0, NULL));
    }
    return method;
}

static JSValue array_from_async(const bind_call *call) {
    engine *engine = call->engine;
    JSContext *js = call->js;
    JSValue machine[MACHINE_VALUES] = {
        [MAPPER] = bind_argument(call, 1), [MAPPER_THIS] = bind_argument(call, 2)};
    JSValue promise = JS_NewPromiseCapability(js, &machine[RESOLVE]);
    if (JS_IsException(promise)) {
        return promise;
    }
    JSValue items = bind_argument(call, 0);
    JSValue iterator = open_iterator(engine, items, "asyncIterator");
    int synchronous = JS_IsUndefined(iterator) ? SYNCHRONOUS : 0;
    if (synchronous) {
        iterator = open_iterator(engine, items, "iterator");
    }
    if (JS_IsUndefined(iterator)) {
        JSValue list = JS_Call(js, engine->builtins[BUILTIN_ARRAY_FROM], JS_UNDEFINED, 1, &items);
        iterator = JS_IsException(list) ? list : open_iterator(engine, list, "iterator");
        JS_FreeValue(js, list);
    }
    machine[ITERATOR] = iterator;
    machine[NEXT] = JS_IsException(iterator) ? iterator : JS_GetPropertyStr(js, iterator, "next");
    machine[RESULT] = JS_NewArray(js);
    if (JS_IsException(machine[NEXT])) {
        bind_settle(engine, &machine[RESOLVE], JS_EXCEPTION);
    } else {
        advance(call, machine, synchronous);
    }
    for (int i = 0; i < MACHINE_VALUES; i++) {
        JS_FreeValue(js, i == MAPPER || i == MAPPER_THIS ? JS_UNDEFINED : machine[i]);
    }
    return promise;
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
    static const bind_member array[] = {BIND_METHOD("fromAsync", 0, array_from_async), {0}};
    static const bind_member number[] = {BIND_METHOD("toLocaleString", 0, number_to_locale_string),
                                         {0}};
    add_to(engine, "Error", false, error);
    add_to(engine, "Array", false, array);
    add_to(engine, "Number", true, number);
}

// util, with the formatting that the console has.

#include "app/model/script/node/modules/modules.h"

static JSValueConst format(scope *s) {
    inspect_options options = *inspect_defaults(s);
    strbuf text = {0};
    inspect_read_options(s, s->magic ? scope_argument(s, 0) : JS_UNDEFINED, &options);
    inspect_format(s, &text, REST(s, s->magic), &options);
    return scope_string_from(s, &text);
}

// Captured: the name of an option.
static JSValueConst access_default(scope *s) {
    if (s->count == 0) {
        return scope_lookup(s, inspect_options_object(s, inspect_defaults(s)), s->captured[0]);
    }
    JSValueConst change = scope_object(s);
    scope_define(s, change, s->captured[0], scope_argument(s, 0), JS_PROP_C_W_E);
    inspect_read_options(s, change, inspect_defaults(s));
    return JS_UNDEFINED;
}

static JSValueConst default_options(scope *s) {
    inspect_read_options(s, scope_argument(s, 0), inspect_defaults(s));
    JSValueConst options = inspect_options_object(s, inspect_defaults(s));
    JSValueConst names = scope_keys(s, options, JS_GPN_STRING_MASK);
    for (uint32_t i = 0; i < scope_length(s, names); i++) {
        JSValueConst name = scope_at(s, names, i);
        define_accessor(s, options, name, define_closure(s, access_default, 0, ARGS(name)),
                        JS_PROP_C_W_E);
    }
    return options;
}

// Captured: the original function.
static JSValueConst call_promisified(scope *s) {
    deferred result = promise_defer(s);
    JSValueConst arguments = scope_array(s, REST(s, 0));
    scope_push(s, arguments, promise_callback(s, result));
    scope_apply(s, s->captured[0], s->self, arguments);
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        scope_call(s, result.reject, JS_UNDEFINED, ARGS(error));
    }
    return result.promise;
}

// Gives a wrapper the original's own properties, and its name with an ending.
static JSValueConst modelled_on(scope *s, JSValueConst wrapper, JSValueConst original,
                                const char *ending) {
    scope_invoke(s, engine_builtin(s->engine, BUILTIN_OBJECT), "assign", ARGS(wrapper, original));
    const char *name = scope_text(s, scope_get(s, original, "name"), NULL);
    return define_name(s, wrapper, scope_printf(s, "%s%s", name, ending));
}

static JSValueConst promisify(scope *s) {
    JSValueConst original = scope_argument(s, 0);
    expect_function(s, original, "original");
    JSValueConst key = scope_symbol(s, PROMISIFY_CUSTOM);
    JSValueConst made = scope_lookup(s, original, key);
    if (!scope_truth(s, made)) {
        made = modelled_on(s, define_closure(s, call_promisified, 0, ARGS(original)), original, "");
    }
    expect_function(s, made, "util.promisify.custom");
    scope_define(s, made, key, made, JS_PROP_CONFIGURABLE);
    return made;
}

// Captured: the callback.
static JSValueConst call_back(scope *s) {
    JSValueConst value = scope_argument(s, 0);
    if (!s->magic) {
        tick_queue(s, s->captured[0], ARGS(JS_NULL, value));
    } else if (scope_truth(s, value)) {
        tick_queue(s, s->captured[0], ARGS(value));
    } else {
        JSValueConst error = new_error(s, PLAIN_ERROR, "ERR_FALSY_VALUE_REJECTION",
                                       "Promise was rejected with falsy value");
        scope_put(s, error, "reason", value);
        tick_queue(s, s->captured[0], ARGS(error));
    }
    return JS_UNDEFINED;
}

static JSValueConst call_callbackified(scope *s) {
    JSValueConst callback = scope_argument(s, s->count - 1);
    if (expect_function(s, callback, "last argument")) {
        JSValueConst promise = scope_call(s, s->captured[0], s->self, s->count - 1, s->arguments);
        promise_await(s, promise, call_back, ARGS(callback));
    }
    return JS_UNDEFINED;
}

static JSValueConst callbackify(scope *s) {
    expect_function(s, scope_argument(s, 0), "original");
    return modelled_on(s, define_closure(s, call_callbackified, 0, ARGS(scope_argument(s, 0))),
                       scope_argument(s, 0), "Callbackified");
}

// Captured: the function, the warning until it is given, and its code.
static JSValueConst call_deprecated(scope *s) {
    JSValueConst message = scope_take(s, &s->captured[1]);
    if (!JS_IsUndefined(message)) {
        scope_set(s, process_warn(s, "DeprecationWarning", message), "code", s->captured[2]);
    }
    return scope_call(s, s->captured[0], s->self, REST(s, 0));
}

static JSValueConst deprecate(scope *s) {
    return define_closure(s, call_deprecated, 0,
                          ARGS(scope_argument(s, 0), scope_argument(s, 1), scope_argument(s, 2)));
}

static JSValueConst inherits(scope *s) {
    expect_function(s, scope_argument(s, 0), "ctor");
    expect_function(s, scope_argument(s, 1), "superCtor");
    scope_hide(s, scope_argument(s, 0), "super_", scope_argument(s, 1));
    scope_inherit(s, scope_get(s, scope_argument(s, 0), "prototype"),
                  scope_get(s, scope_argument(s, 1), "prototype"));
    return JS_UNDEFINED;
}

static JSValueConst is_deep_strict_equal(scope *s) {
    return bool_value(deep_equal(s, scope_argument(s, 0), scope_argument(s, 1), true));
}

// The output is no terminal, so Node would leave the text as it is too.
static JSValueConst style_text(scope *s) {
    expect_string(s, scope_argument(s, 1), "text");
    if (option_is_off(s, scope_argument(s, 2), "validateStream")) {
        throw_unmodelled(s, "The option validateStream of util.styleText");
    }
    return scope_argument(s, 1);
}

// NODE_DEBUG is never set.
static JSValueConst debug_log(scope *s) {
    JSValueConst logger = define_closure(s, return_nothing, 0, NO_ARGS);
    scope_put(s, logger, "enabled", JS_FALSE);
    return logger;
}

static JSValueConst is_kind(scope *s) {
    value_kind kind = scope_kind(s, scope_argument(s, 0));
    if (kind == KIND_ASYNC_GENERATOR_FUNCTION) {
        return bool_value(s->magic == KIND_ASYNC_FUNCTION || s->magic == KIND_GENERATOR_FUNCTION);
    }
    return bool_value((int)kind == s->magic);
}

static const bind_member types[] = {
    METHOD_AS("isPromise", is_kind, KIND_PROMISE),
    METHOD_AS("isDate", is_kind, KIND_DATE),
    METHOD_AS("isRegExp", is_kind, KIND_REGEXP),
    METHOD_AS("isMap", is_kind, KIND_MAP),
    METHOD_AS("isSet", is_kind, KIND_SET),
    METHOD_AS("isWeakMap", is_kind, KIND_WEAK_MAP),
    METHOD_AS("isWeakSet", is_kind, KIND_WEAK_SET),
    METHOD_AS("isNativeError", is_kind, KIND_ERROR),
    METHOD_AS("isProxy", is_kind, KIND_PROXY),
    METHOD_AS("isAsyncFunction", is_kind, KIND_ASYNC_FUNCTION),
    METHOD_AS("isGeneratorFunction", is_kind, KIND_GENERATOR_FUNCTION),
    METHOD_AS("isGeneratorObject", is_kind, KIND_GENERATOR),
    METHOD_AS("isArgumentsObject", is_kind, KIND_ARGUMENTS),
    METHOD_AS("isBoxedPrimitive", is_kind, KIND_BOXED),
    METHOD_AS("isTypedArray", is_kind, KIND_TYPED_ARRAY),
    METHOD_AS("isArrayBuffer", is_kind, KIND_ARRAY_BUFFER),
    METHOD_AS("isSharedArrayBuffer", is_kind, KIND_SHARED_ARRAY_BUFFER),
    METHOD_AS("isDataView", is_kind, KIND_DATA_VIEW),
    {0},
};

static const bind_member members[] = {
    METHOD_AS("format", format, false),
    METHOD_AS("formatWithOptions", format, true),
    METHOD("promisify", promisify),
    METHOD("callbackify", callbackify),
    METHOD("deprecate", deprecate),
    METHOD("inherits", inherits),
    METHOD("isDeepStrictEqual", is_deep_strict_equal),
    METHOD_AS("isArray", is_kind, KIND_ARRAY),
    METHOD("styleText", style_text),
    METHOD("debuglog", debug_log),
    {0},
};

static const bind_member inspect_members[] = {ACCESSOR("defaultOptions", default_options, 0), {0}};

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "util");
    JSValueConst inspect = inspect_function(s);
    JSValueConst checks = unmodelled_object(s, "util/types");
    define_members(s, exports, members);
    define_members(s, inspect, inspect_members);
    unmodelled_watch(s, inspect, "util.inspect");
    define_members(s, checks, types);
    scope_put(s, inspect, "custom", scope_symbol(s, INSPECT_CUSTOM));
    scope_put(s, scope_get(s, exports, "promisify"), "custom", scope_symbol(s, PROMISIFY_CUSTOM));
    scope_put(s, exports, "inspect", inspect);
    scope_put(s, exports, "types", checks);
    scope_put(s, exports, "TextEncoder", scope_global(s, "TextEncoder"));
    scope_put(s, exports, "TextDecoder", scope_global(s, "TextDecoder"));
    return exports;
}

const node_module util_module = {.name = "util", .build = build, .submodule = "types"};

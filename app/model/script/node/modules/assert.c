// assert, and assert.strict.
#include <ctype.h>
#include <string.h>

#include "app/model/script/node/modules/modules.h"

enum { NEGATED = 1, STRICT = 2, DEEP = 4 };

typedef struct {
    const char *operator;
    JSValueConst actual;
    JSValueConst expected;
    JSValueConst message; // the script's own, or undefined
} failure;

static const bind_class assertion_error_class;

// `text` is the message; undefined has one made from the comparison.
static JSValueConst new_failure(scope *s, const failure *f, JSValueConst text) {
    if (JS_IsUndefined(text)) {
        text = assert_message(s, f->operator, f->actual, f->expected, f->message);
    }
    JSValueConst error = make_error(s, PLAIN_ERROR, NULL, text);
    scope_inherit(s, error, class_prototype(s, &assertion_error_class));
    scope_put(s, error, "generatedMessage", bool_value(!scope_truth(s, f->message)));
    scope_put(s, error, "code", scope_string(s, "ERR_ASSERTION"));
    scope_put(s, error, "actual", f->actual);
    scope_put(s, error, "expected", f->expected);
    scope_put(s, error, "operator", scope_string(s, f->operator));
    scope_put(s, error, "diff", scope_string(s, "simple"));
    return error;
}

static JSValueConst fail_with(scope *s, failure f, JSValueConst otherwise) {
    if (scope_kind(s, f.message) == KIND_ERROR) {
        return scope_throw(s, f.message);
    }
    return scope_throw(s, new_failure(s, &f, is_nullish(f.message) ? otherwise : JS_UNDEFINED));
}

static JSValueConst construct_error(scope *s) {
    JSValueConst options = scope_argument(s, 0);
    failure f = {scope_text(s, scope_get(s, options, "operator"), NULL),
                 scope_get(s, options, "actual"), scope_get(s, options, "expected"),
                 scope_get(s, options, "message")};
    return new_failure(s, &f, JS_UNDEFINED);
}

// The text of the call that the script is in. QuickJS's place is that of its bracket.
static JSValueConst describe_falsy(scope *s) {
    engine_place place = engine_here(s->engine);
    if (!place.source) {
        return JS_UNDEFINED;
    }
    const char *end = engine_character_at(place);
    const char *line_end = end + strcspn(end, "\n");
    end += strcspn(end, "(\n");
    if (end == line_end) {
        return JS_UNDEFINED;
    }
    const char *call = end;
    while (call > place.source->text &&
           (isalnum((unsigned char)call[-1]) || strchr("._$", call[-1]))) {
        call--;
    }
    for (int depth = 0; end < line_end && (depth += (*end == '(') - (*end == ')')) > 0;) {
        end++;
    }
    return scope_format(s, "The expression evaluated to a falsy value:\n\n  %.*s\n",
                        (int)(end - call) + (*end == ')'), call);
}

static JSValueConst ok(scope *s) {
    if (scope_truth(s, scope_argument(s, 0))) {
        return JS_UNDEFINED;
    }
    return fail_with(s, (failure){"==", scope_argument(s, 0), JS_TRUE, scope_argument(s, 1)},
                     s->count > 0 ? describe_falsy(s)
                                  : scope_string(s, "No value argument passed to `assert.ok()`"));
}

static JSValueConst fail(scope *s) {
    return fail_with(s, (failure){"fail", JS_UNDEFINED, JS_UNDEFINED, scope_argument(s, 0)},
                     scope_string(s, "Failed"));
}

static JSValueConst compare(scope *s) {
    static const char *const operators[] = {
        "==",        "!=",           "strictEqual",     "notStrictEqual",
        "deepEqual", "notDeepEqual", "deepStrictEqual", "notDeepStrictEqual"};
    if (s->count < 2) {
        return throw_error(s, TYPE_ERROR, "ERR_MISSING_ARGS",
                           "The \"actual\" and \"expected\" arguments must be specified");
    }
    failure f = {operators[s->magic], scope_argument(s, 0), scope_argument(s, 1),
                 scope_argument(s, 2)};
    bool equal = false;
    if (s->magic & DEEP) {
        equal = deep_equal(s, f.actual, f.expected, s->magic & STRICT);
    } else if (s->magic & STRICT) {
        equal = JS_SameValue(s->js, f.actual, f.expected);
    } else {
        equal = loosely_equal(s, f.actual, f.expected);
    }
    return equal == (s->magic & NEGATED) ? fail_with(s, f, JS_UNDEFINED) : JS_UNDEFINED;
}

static bool matches(scope *s, JSValueConst pattern, JSValueConst text) {
    return scope_kind(s, pattern) == KIND_REGEXP && JS_IsString(text) &&
           scope_truth(s, scope_invoke(s, pattern, "test", ARGS(text)));
}

static JSValueConst describe_mismatch(scope *s, bool negated, JSValueConst pattern,
                                      JSValueConst text) {
    return scope_format(s, "The input %s match the regular expression %s. Input:\n\n%s\n",
                        negated ? "was expected to not" : "did not",
                        scope_inspect(s, pattern, NULL), scope_inspect(s, text, NULL));
}

static JSValueConst match(scope *s) {
    failure f = {s->magic ? "doesNotMatch" : "match", scope_argument(s, 0), scope_argument(s, 1),
                 scope_argument(s, 2)};
    if (scope_kind(s, f.expected) != KIND_REGEXP) {
        return throw_type_error(s, "regexp", "an instance of RegExp", f.expected);
    }
    if (!JS_IsString(f.actual) || matches(s, f.expected, f.actual) == s->magic) {
        fail_with(s, f, describe_mismatch(s, s->magic, f.expected, f.actual));
    }
    return JS_UNDEFINED;
}

static JSValueConst if_error(scope *s) {
    JSValueConst value = scope_argument(s, 0);
    if (is_nullish(value)) {
        return JS_UNDEFINED;
    }
    JSValueConst message = scope_get(s, value, "message");
    const char *text =
        JS_IsString(message) ? scope_text(s, message, NULL) : scope_inspect(s, value, NULL);
    return fail_with(s,
                     (failure){"ifError", value, JS_NULL,
                               scope_format(s, "ifError got unwanted exception: %s", text)},
                     JS_UNDEFINED);
}

// Each of these gives undefined if the error is as expected, and else says why it is not.
static JSValueConst check_properties(scope *s, JSValueConst error, JSValueConst expected) {
    JSValueConst keys = scope_keys(s, expected, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
    if (scope_kind(s, expected) == KIND_ERROR) {
        scope_push(s, keys, scope_string(s, "name"));
        scope_push(s, keys, scope_string(s, "message"));
    }
    JSValueConst found = scope_object(s);
    JSValueConst wanted = scope_object(s);
    for (uint32_t i = 0; i < scope_length(s, keys); i++) {
        JSValueConst key = scope_at(s, keys, i);
        JSValueConst value = scope_lookup(s, error, key);
        JSValueConst pattern = scope_lookup(s, expected, key);
        scope_define(s, found, key, value, JS_PROP_C_W_E);
        scope_define(s, wanted, key, matches(s, pattern, value) ? value : pattern, JS_PROP_C_W_E);
    }
    return deep_equal(s, found, wanted, true)
               ? JS_UNDEFINED
               : assert_message(s, "deepStrictEqual", found, wanted, JS_UNDEFINED);
}

static JSValueConst check_error(scope *s, JSValueConst error, JSValueConst expected) {
    engine_reword_error(s->engine, error);
    if (scope_kind(s, expected) == KIND_REGEXP) {
        JSValueConst text = scope_string(s, scope_text(s, error, NULL));
        return matches(s, expected, text) ? JS_UNDEFINED
                                          : describe_mismatch(s, false, expected, text);
    }
    if (!scope_is_function(s, expected)) {
        return check_properties(s, error, expected);
    }
    JSValueConst prototype = scope_get(s, expected, "prototype");
    if (JS_IsObject(prototype) && scope_is_instance(s, error, expected)) {
        return JS_UNDEFINED;
    }
    if (scope_is_instance(s, prototype, engine_builtin(s->engine, BUILTIN_ERROR))) {
        return scope_format(
            s,
            "The error is expected to be an instance of \"%s\". Received \"%s\"\n\nError "
            "message:\n\n%s",
            scope_text(s, scope_get(s, expected, "name"), NULL),
            scope_text(s, scope_get(s, scope_get(s, error, "constructor"), "name"), NULL),
            scope_text(s, scope_get(s, error, "message"), NULL));
    }
    JSValueConst result = scope_call(s, expected, scope_object(s), ARGS(error));
    return scope_same(s, result, JS_TRUE)
               ? JS_UNDEFINED
               : scope_format(s,
                              "The validation function is expected to return \"true\". Received "
                              "%s\n\nCaught error:\n\n%s",
                              scope_inspect(s, result, NULL), scope_text(s, error, NULL));
}

enum { ASYNC = 2 }; // beside NEGATED

static JSValueConst check_throw(scope *s, int how, bool threw, failure f) {
    static const char *const operators[] = {"throws", "doesNotThrow", "rejects", "doesNotReject"};
    const char *what = how & ASYNC ? "rejection" : "exception";
    f.operator= operators[how];
    if (JS_IsString(f.expected)) {
        f.message = f.expected;
        f.expected = JS_UNDEFINED;
    }
    const char *ending =
        scope_truth(s, f.message)
            ? scope_text(s, scope_format(s, ": %s", scope_text(s, f.message, NULL)), NULL)
            : ".";
    JSValueConst mismatch = threw ? check_error(s, f.actual, f.expected) : JS_UNDEFINED;
    if (threw && (how & NEGATED)) {
        f.message = scope_format(s, "Got unwanted %s%s\nActual message: \"%s\"", what, ending,
                                 scope_text(s, scope_get(s, f.actual, "message"), NULL));
        return JS_IsUndefined(mismatch) ? fail_with(s, f, JS_UNDEFINED) : scope_throw(s, f.actual);
    }
    if (!threw && !(how & NEGATED)) {
        JSValueConst name = scope_get(s, f.expected, "name");
        name = scope_truth(s, name) ? scope_format(s, " (%s)", scope_text(s, name, NULL))
                                    : scope_string(s, "");
        f.actual = JS_UNDEFINED;
        f.message =
            scope_format(s, "Missing expected %s%s%s", what, scope_text(s, name, NULL), ending);
        return fail_with(s, f, JS_UNDEFINED);
    }
    return JS_IsUndefined(mismatch) ? JS_UNDEFINED : fail_with(s, f, mismatch);
}

static JSValueConst throws(scope *s) {
    failure f = {NULL, JS_UNDEFINED, scope_argument(s, 1), scope_argument(s, 2)};
    if (!expect_function(s, scope_argument(s, 0), "fn")) {
        return JS_UNDEFINED;
    }
    scope_call(s, scope_argument(s, 0), JS_UNDEFINED, NO_ARGS);
    bool threw = scope_catch(s, &f.actual);
    return check_throw(s, s->magic, threw, f);
}

static JSValueConst record_outcome(scope *s) {
    return scope_array(s, ARGS(bool_value(s->magic), scope_argument(s, 0)));
}

// Captured: what is expected, and the message.
static JSValueConst check_outcome(scope *s) {
    JSValueConst outcome = scope_argument(s, 0);
    return check_throw(s, s->magic, scope_truth(s, scope_at(s, outcome, 0)),
                       (failure){NULL, scope_at(s, outcome, 1), s->captured[0], s->captured[1]});
}

static JSValueConst rejects(scope *s) {
    JSValueConst promise = scope_argument(s, 0);
    if (scope_is_function(s, promise)) {
        promise = scope_call(s, promise, JS_UNDEFINED, NO_ARGS);
    }
    if (!scope_is_function(s, scope_get(s, promise, "then"))) {
        throw_type_error(s, "promiseFn", "of type function or an instance of Promise", promise);
    }
    JSValueConst outcome = promise_of(s, promise_await(s, promise, record_outcome, NO_ARGS));
    return promise_then(s, outcome,
                        define_closure(s, check_outcome, s->magic,
                                       ARGS(scope_argument(s, 1), scope_argument(s, 2))),
                        JS_UNDEFINED);
}

static const bind_member error_members[] = {METHOD("toString", error_to_string), {0}};
static const bind_class assertion_error_class = {.name = "AssertionError",
                                                 .style = CLASS_FUNCTION,
                                                 .constructor = construct_error,
                                                 .members = error_members};

static const bind_member members[] = {

    METHOD("fail", fail),
    METHOD_AS("equal", compare, 0),
    METHOD_AS("notEqual", compare, NEGATED),
    METHOD_AS("strictEqual", compare, STRICT),
    METHOD_AS("notStrictEqual", compare, STRICT | NEGATED),
    METHOD_AS("deepEqual", compare, DEEP),
    METHOD_AS("notDeepEqual", compare, DEEP | NEGATED),
    METHOD_AS("deepStrictEqual", compare, DEEP | STRICT),
    METHOD_AS("notDeepStrictEqual", compare, DEEP | STRICT | NEGATED),
    METHOD_AS("match", match, 0),
    METHOD_AS("doesNotMatch", match, NEGATED),
    METHOD_AS("throws", throws, 0),
    METHOD_AS("doesNotThrow", throws, NEGATED),
    METHOD_AS("rejects", rejects, ASYNC),
    METHOD_AS("doesNotReject", rejects, ASYNC | NEGATED),
    METHOD("ifError", if_error),
    {0},
};

static const bind_member strict_members[] = {
    METHOD_AS("equal", compare, STRICT),
    METHOD_AS("notEqual", compare, STRICT | NEGATED),
    METHOD_AS("deepEqual", compare, DEEP | STRICT),
    METHOD_AS("notDeepEqual", compare, DEEP | STRICT | NEGATED),
    {0},
};

static JSValueConst make_assert(scope *s) {
    JSValueConst function = define_name(s, define_closure(s, ok, 0, NO_ARGS), "ok");
    scope_put(s, function, "ok", function);
    define_members(s, function, members);
    scope_put(s, function, "AssertionError", class_constructor(s, &assertion_error_class));
    unmodelled_watch(s, function, "assert");
    return function;
}

static JSValueConst build(scope *s) {
    JSValueConst prototype = class_prototype(s, &assertion_error_class);
    scope_inherit(s, prototype,
                  scope_get(s, engine_builtin(s->engine, BUILTIN_ERROR), "prototype"));
    scope_hide(s, prototype, "name", scope_string(s, "AssertionError"));
    scope_hide(s, prototype, "toString", scope_get(s, prototype, "toString"));
    JSValueConst exports = make_assert(s);
    JSValueConst strict = make_assert(s);
    define_members(s, strict, strict_members);
    scope_put(s, strict, "strict", strict);
    scope_put(s, exports, "strict", strict);
    return exports;
}

const node_module assert_module = {.name = "assert", .build = build, .submodule = "strict"};

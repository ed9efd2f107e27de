#include "app/model/script/node/core/errors.h"

#include <math.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/common/abort.h"

JSValueConst error_to_string(scope *s) {
    return scope_format(s, "%s [%s]: %s", scope_text(s, scope_get(s, s->self, "name"), NULL),
                        scope_text(s, scope_get(s, s->self, "code"), NULL),
                        scope_text(s, scope_get(s, s->self, "message"), NULL));
}

JSValueConst make_error(scope *s, error_kind kind, const char *code, JSValueConst message) {
    JSValueConst error =
        scope_construct(s, engine_builtin(s->engine, (builtin)kind), ARGS(message));
    if (code) {
        scope_put(s, error, "code", scope_string(s, code));
    }
    if (code && starts_with(code, "ERR_")) {
        scope_hide(s, error, "toString", define_closure(s, error_to_string, 0, NO_ARGS));
    }
    return error;
}

static JSValueConst describe(scope *s, JSValueConst value) {
    enum { LONGEST = 28, CUT_TO = 25 };
    if (is_nullish(value)) {
        return scope_string(s, scope_text(s, value, NULL));
    }
    if (scope_is_function(s, value)) {
        return scope_format(s, "function %s", scope_text(s, scope_get(s, value, "name"), NULL));
    }
    if (JS_IsObject(value)) {
        JSValueConst name = scope_get(s, scope_get(s, value, "constructor"), "name");
        return JS_IsString(name) ? scope_format(s, "an instance of %s", scope_text(s, name, NULL))
                                 : scope_string(s, "[Object: null prototype] {}");
    }
    if (JS_IsString(value)) {
        const char *text = scope_text(s, value, NULL);
        bool is_long = strlen(text) > LONGEST;
        return scope_format(s, "type string ('%.*s%s')", is_long ? CUT_TO : LONGEST, text,
                            is_long ? "..." : "");
    }
    const char *type = "bigint";
    if (JS_IsNumber(value)) {
        type = "number";
    } else if (JS_IsBool(value)) {
        type = "boolean";
    } else if (JS_IsSymbol(value)) {
        type = "symbol";
    }
    return scope_format(s, "type %s (%s)", type, scope_inspect(s, value, NULL));
}

JSValueConst new_type_error(scope *s, const char *name, const char *expected, JSValueConst value) {
    const char *received = scope_text(s, describe(s, value), NULL);
    return new_error(s, TYPE_ERROR, "ERR_INVALID_ARG_TYPE", "The \"%s\" %s must be %s. Received %s",
                     name, strchr(name, '.') ? "property" : "argument", expected, received);
}

JSValueConst new_abort_error(scope *s, JSValueConst signal) {
    JSValueConst error = new_error(s, PLAIN_ERROR, "ABORT_ERR", "The operation was aborted");
    scope_put(s, error, "name", scope_string(s, "AbortError"));
    if (JS_IsObject(signal)) {
        scope_hide(s, error, "cause", scope_get(s, signal, "reason"));
    }
    return error;
}

bool expect_function(scope *s, JSValueConst value, const char *name) {
    if (!scope_is_function(s, value)) {
        throw_type_error(s, name, "of type function", value);
    }
    return !s->failed;
}

bool expect_options(scope *s, JSValueConst value) {
    if (!JS_IsUndefined(value) && (!JS_IsObject(value) || scope_is_function(s, value))) {
        throw_type_error(s, "options", "of type object", value);
    }
    return !s->failed;
}

const char *expect_string(scope *s, JSValueConst value, const char *name) {
    if (!JS_IsString(value)) {
        throw_type_error(s, name, "of type string", value);
    }
    return scope_text(s, value, NULL);
}

double expect_integer(scope *s, JSValueConst value, const char *name, double low, double high) {
    if (!JS_IsNumber(value)) {
        throw_type_error(s, name, "of type number", value);
    }
    double number = scope_number(s, value);
    bool is_integer = isfinite(number) && number == trunc(number);
    if (!is_integer || number < low || number > high) {
        JSValueConst range = is_integer ? scope_format(s, ">= %.0f && <= %.0f", low, high)
                                        : scope_string(s, "an integer");
        throw_error(s, RANGE_ERROR, "ERR_OUT_OF_RANGE",
                    "The value of \"%s\" is out of range. It must be %s. Received %s", name,
                    scope_text(s, range, NULL), scope_inspect(s, value, NULL));
    }
    return s->failed ? low : number;
}

double optional_integer(scope *s, JSValueConst value, const char *name, double low, double high,
                        double otherwise) {
    return is_nullish(value) ? otherwise : expect_integer(s, value, name, low, high);
}

bool option_is_off(scope *s, JSValueConst options, const char *name) {
    return scope_same(s, scope_get(s, options, name), JS_FALSE);
}

void refuse_options(scope *s, JSValueConst options, const char *owner, const char *names) {
    for (char name[WORD_BYTES]; word_list_next(&names, name);) {
        if (scope_truth(s, scope_get(s, options, name))) {
            throw_unmodelled(s, scope_printf(s, "The option %s of %s", name, owner));
        }
    }
}

JSValueConst expect_signal(scope *s, JSValueConst options) {
    JSValueConst signal = scope_get(s, options, "signal");
    if (!JS_IsUndefined(signal) && !bind_data(s->engine, signal, &abort_signal_class)) {
        return throw_type_error(s, "options.signal", "an instance of AbortSignal", signal);
    }
    return signal;
}

bool signal_is_aborted(scope *s, JSValueConst signal) {
    const abort_signal *found = bind_data(s->engine, signal, &abort_signal_class);
    return found && found->aborted;
}

void signal_listen(scope *s, JSValueConst signal, JSValueConst listener, bool on) {
    if (JS_IsObject(signal)) {
        scope_invoke(s, signal, on ? "addEventListener" : "removeEventListener",
                     ARGS(scope_string(s, "abort"), listener));
    }
}

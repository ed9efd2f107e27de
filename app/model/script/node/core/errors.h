// Node's errors, which carry a code, and the checks of arguments that throw them.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/console/inspect.h"

typedef enum {
    PLAIN_ERROR = BUILTIN_ERROR,
    TYPE_ERROR = BUILTIN_TYPE_ERROR,
    RANGE_ERROR = BUILTIN_RANGE_ERROR
} error_kind;

// `code` may be NULL.
JSValueConst make_error(scope *s, error_kind kind, const char *code, JSValueConst message);
#define new_error(s, kind, code, ...) make_error(s, kind, code, scope_format(s, __VA_ARGS__))
#define throw_error(s, ...) scope_throw(s, new_error(s, __VA_ARGS__))

native error_to_string; // "Name [CODE]: message"

// "The "name" argument must be `expected`. Received ..."
JSValueConst new_type_error(scope *s, const char *name, const char *expected, JSValueConst value);
#define throw_type_error(s, ...) scope_throw(s, new_type_error(s, __VA_ARGS__))
// Undefined stands for no signal.
JSValueConst new_abort_error(scope *s, JSValueConst signal);

// Each returns whether the scope may go on.
bool expect_function(scope *s, JSValueConst value, const char *name);
// Undefined is accepted.
bool expect_options(scope *s, JSValueConst value);
// These give the value, or an empty or lowest one once the scope has failed.
const char *expect_string(scope *s, JSValueConst value, const char *name);
double expect_integer(scope *s, JSValueConst value, const char *name, double low, double high);
// The same, or `otherwise` for undefined and null.
double optional_integer(scope *s, JSValueConst value, const char *name, double low, double high,
                        double otherwise);
// Whether the option is given as false.
bool option_is_off(scope *s, JSValueConst options, const char *name);
// Fails by name if one of these options, which have spaces between them, is set.
void refuse_options(scope *s, JSValueConst options, const char *owner, const char *names);
// The `signal` among the options: an AbortSignal, or undefined.
JSValueConst expect_signal(scope *s, JSValueConst options);
bool signal_is_aborted(scope *s, JSValueConst signal);
// Adds or removes a listener for "abort". An undefined signal is left alone.
void signal_listen(scope *s, JSValueConst signal, JSValueConst listener, bool on);

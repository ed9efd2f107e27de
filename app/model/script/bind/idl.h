// Arguments, by Web IDL's rules. A wrong one fails the scope with a TypeError, and gives a harmless
// result, so a native can convert them all and then test `s->failed` once.
#pragma once

#include "app/model/script/bind/class.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

// A TypeError, in a browser led by "Failed to execute 'name' on 'Class': " as Chromium's are.
JSValueConst idl_throw(scope *s, const char *format, ...) PRINTF_LIKE(2);
// A DOMException, likewise. `name` is such as "AbortError".
JSValueConst idl_throw_dom(scope *s, const char *name, const char *format, ...) PRINTF_LIKE(3);

extern const bind_class dom_exception_class;
JSValueConst exception_new(scope *s, const char *name, const char *message);

// A DOMString as a value.
JSValueConst idl_to_string(scope *s, JSValueConst value);
// A `long`, which wraps around. Cast it for an `unsigned long`.
int32_t idl_long(scope *s, JSValueConst value);
// A `double`, which must be finite.
double idl_double(scope *s, JSValueConst value);
// A DOMString: as scope_text(), but a symbol is refused.
const char *idl_string(scope *s, JSValueConst value);
// A USVString, as well-formed UTF-8. `length` may be NULL.
const char *idl_utf8(scope *s, JSValueConst value, size_t *length);
// A DOMString that is an argument.
const char *idl_string_argument(scope *s, int index);
// The argument, if it is a function.
JSValueConst idl_function_argument(scope *s, int index);
// The struct behind an argument of this class, or NULL.
void *idl_data_argument(scope *s, int index, const bind_class *type);
// Whole milliseconds, which must be finite and not negative.
ll_time idl_duration(scope *s, JSValueConst value);
// The index of a string among `choices`, which end with NULL; 0 on failure. `what` is their name.
int idl_choice(scope *s, JSValueConst value, const char *const *choices, const char *what);
// A new array of what an iterable yields.
JSValueConst idl_sequence(scope *s, JSValueConst iterable);
// The bytes of an ArrayBuffer or a view of one, valid until script runs again. Never NULL.
uint8_t *idl_bytes(scope *s, JSValueConst value, size_t *length);

// A member of a dictionary, which may itself be undefined or null. The name must be a literal.
JSValueConst idl_option(scope *s, JSValueConst options, const char *name);
// These give `otherwise` for a member that is undefined.
bool idl_bool_option(scope *s, JSValueConst options, const char *name, bool otherwise);
double idl_number_option(scope *s, JSValueConst options, const char *name, double otherwise);
const char *idl_string_option(scope *s, JSValueConst options, const char *name,
                              const char *otherwise);

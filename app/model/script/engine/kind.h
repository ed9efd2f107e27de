// What a value really is, whatever its prototype and its tag claim.
//
// The engine's header names none of its classes, so they are learnt from a second context that no
// script can reach. The same context lends built-in methods that no script has replaced.
#pragma once

#include <stdbool.h>

#include <quickjs/quickjs.h>

typedef enum {
    KIND_PRIMITIVE = 1,
    KIND_OBJECT, // and whatever is not listed
    KIND_ARRAY,
    KIND_ARGUMENTS,
    KIND_FUNCTION,
    KIND_ASYNC_FUNCTION,
    KIND_GENERATOR_FUNCTION,
    KIND_ASYNC_GENERATOR_FUNCTION,
    KIND_GENERATOR,
    KIND_ERROR,
    KIND_DATE,
    KIND_REGEXP,
    KIND_PROMISE,
    KIND_MAP,
    KIND_SET,
    KIND_MAP_ITERATOR,
    KIND_SET_ITERATOR,
    KIND_WEAK_MAP,
    KIND_WEAK_SET,
    KIND_ARRAY_BUFFER,
    KIND_SHARED_ARRAY_BUFFER,
    KIND_TYPED_ARRAY,
    KIND_DATA_VIEW,
    KIND_BOXED, // new Number(1) and its like
    KIND_PROXY,
} value_kind;

typedef struct kinds kinds;

// Free until it is first asked about an object. Destroy it before the runtime.
kinds *kinds_create(JSContext *ctx);
void kinds_destroy(kinds *known);
// They have a context of their own, at whose first step QuickJS asks whether to go on.
bool kinds_are_starting(const kinds *known);

value_kind kind_of(kinds *known, JSValueConst value);
// Calls the original method of an object's own class, or reads its original accessor.
JSValue kind_call(kinds *known, JSValueConst object, const char *method);
// Calls an original global function, such as parseInt.
JSValue kind_call_global(kinds *known, const char *function, JSValueConst argument);
// Whether the language itself has a global of that name.
bool kind_is_built_in(kinds *known, const char *name);
// Borrowed. What a proxy stands for, without running a trap; anything else is returned as it is.
JSValueConst kind_unwrap(kinds *known, JSValueConst value);

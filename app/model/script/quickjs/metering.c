// Counts the work of built-ins, for the virtual clock. QuickJS takes no steps inside one, so each
// whose work is more than its allocations gets a wrapper that knows the size of that work.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/quickjs/workarounds.h"
#include "render/draw/hash.h"

typedef enum {
    SIZE_ONE,
    SIZE_OF_THIS,
    SIZE_OF_RESULT,
    SIZE_SEARCHED,  // from the start to the index that is the result, or to the end
    SIZE_BACKWARDS, // likewise from the end
    SIZE_INCLUDES,  // as for indexOf(), which is asked in its place
    SIZE_FOUND,     // up to the element that is the result
    SIZE_IF_FALSE,  // all of it; a search that ends early costs only its steps
    SIZE_IF_TRUE,
    SIZE_MOVED,   // by splice(): all after the index that is its first argument
    SIZE_SHIFTED, // V8 moves the start of any but a large array, and not its elements
    SIZE_SORTED,
} size_rule;

typedef enum {
    ARRAYS,
    TYPED_ARRAYS,
    STRINGS,
    REGEXPS,
    MAPS,
    SETS,
    NUMBERS,
    GLOBAL,
    OBJECT,
    ARRAY,
    REFLECT,
    MATH
} owner;

typedef struct {
    const char *name;
    owner owner;
    size_rule size;
    cost_kind kind;
    int callback; // the place, from 1, of a function that it calls for each element
} metered;

static const metered methods[] = {
    {"indexOf", ARRAYS, SIZE_SEARCHED, COST_SCANNED},
    {"includes", ARRAYS, SIZE_INCLUDES, COST_SCANNED},
    {"find", ARRAYS, SIZE_FOUND, COST_CALLBACK, 1},
    {"findIndex", ARRAYS, SIZE_SEARCHED, COST_CALLBACK, 1},
    {"some", ARRAYS, SIZE_IF_FALSE, COST_CALLBACK, 1},
    {"every", ARRAYS, SIZE_IF_TRUE, COST_CALLBACK, 1},
    {"forEach", ARRAYS, SIZE_OF_THIS, COST_CALLBACK, 1},
    {"map", ARRAYS, SIZE_OF_THIS, COST_CALLBACK, 1},
    {"filter", ARRAYS, SIZE_OF_THIS, COST_CALLBACK, 1},
    {"reduce", ARRAYS, SIZE_OF_THIS, COST_CALLBACK, 1},
    {"lastIndexOf", ARRAYS, SIZE_BACKWARDS, COST_SCANNED},
    {"fill", ARRAYS, SIZE_OF_THIS, COST_SCANNED},
    {"reverse", ARRAYS, SIZE_OF_THIS, COST_SCANNED},
    {"unshift", ARRAYS, SIZE_OF_THIS, COST_MOVED},
    {"splice", ARRAYS, SIZE_MOVED, COST_MOVED},
    {"shift", ARRAYS, SIZE_SHIFTED, COST_MOVED},
    {"join", ARRAYS, SIZE_OF_THIS, COST_VISITED},
    {"flat", ARRAYS, SIZE_OF_RESULT, COST_VISITED},
    {"flatMap", ARRAYS, SIZE_OF_RESULT, COST_VISITED, 1},
    {"sort", ARRAYS, SIZE_SORTED, COST_TEXT_COMPARISON},
    {"toSorted", ARRAYS, SIZE_SORTED, COST_TEXT_COMPARISON},
    {"indexOf", TYPED_ARRAYS, SIZE_SEARCHED, COST_SCANNED},
    {"includes", TYPED_ARRAYS, SIZE_INCLUDES, COST_SCANNED},
    {"fill", TYPED_ARRAYS, SIZE_OF_THIS, COST_SCANNED},
    {"reverse", TYPED_ARRAYS, SIZE_OF_THIS, COST_SCANNED},
    {"join", TYPED_ARRAYS, SIZE_OF_THIS, COST_VISITED},
    {"sort", TYPED_ARRAYS, SIZE_SORTED, COST_TYPED_COMPARISON},
    {"toSorted", TYPED_ARRAYS, SIZE_SORTED, COST_TYPED_COMPARISON},
    {"indexOf", STRINGS, SIZE_SEARCHED, COST_CHARACTER},
    {"includes", STRINGS, SIZE_INCLUDES, COST_CHARACTER},
    {"lastIndexOf", STRINGS, SIZE_BACKWARDS, COST_CHARACTER},
    {"toLowerCase", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"toUpperCase", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"normalize", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"split", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"replace", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"replaceAll", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"match", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"matchAll", STRINGS, SIZE_OF_THIS, COST_CHARACTER},
    {"search", STRINGS, SIZE_SEARCHED, COST_CHARACTER},
    {"test", REGEXPS, SIZE_ONE, COST_MATCH},
    {"get", MAPS, SIZE_ONE, COST_LOOKUP},
    {"has", MAPS, SIZE_ONE, COST_LOOKUP},
    {"set", MAPS, SIZE_ONE, COST_LOOKUP},
    {"delete", MAPS, SIZE_ONE, COST_DELETION},
    {"delete", SETS, SIZE_ONE, COST_DELETION},
    {"has", SETS, SIZE_ONE, COST_LOOKUP},
    {"add", SETS, SIZE_ONE, COST_LOOKUP},
    {"keys", OBJECT, SIZE_OF_RESULT, COST_KEY},
    {"values", OBJECT, SIZE_OF_RESULT, COST_KEY},
    {"entries", OBJECT, SIZE_OF_RESULT, COST_KEY},
    {"from", ARRAY, SIZE_OF_RESULT, COST_VISITED, 2},
    {"get", REFLECT, SIZE_ONE, COST_COMPUTED_KEY},
    {"set", REFLECT, SIZE_ONE, COST_COMPUTED_KEY},
    {"toString", NUMBERS, SIZE_ONE, COST_CONVERSION},
    {"toFixed", NUMBERS, SIZE_ONE, COST_CONVERSION},
    {"parseFloat", GLOBAL, SIZE_ONE, COST_CONVERSION},
    {"parseInt", GLOBAL, SIZE_ONE, COST_CONVERSION},
    {"sin", MATH, SIZE_ONE, COST_MATH},
    {"cos", MATH, SIZE_ONE, COST_MATH},
    {"tan", MATH, SIZE_ONE, COST_MATH},
    {"atan", MATH, SIZE_ONE, COST_MATH},
    {"atan2", MATH, SIZE_ONE, COST_MATH},
    {"exp", MATH, SIZE_ONE, COST_MATH},
    {"log", MATH, SIZE_ONE, COST_MATH},
    {"pow", MATH, SIZE_ONE, COST_MATH},
    {"hypot", MATH, SIZE_ONE, COST_MATH},
};

// What a wrapper holds. The last is a number: an atom that QuickJS never frees.
enum { ORIGINAL, INDEX_OF, ARRAY_CLASS, OBJECT_CLASS, LENGTH_ATOM, HELD_COUNT };

typedef struct {
    JSContext *js;
    const metered *method;
    JSValueConst self;
    int count;
    JSValueConst *arguments;
    const JSValue *held;
} call;

// Whether its length is its own, so that reading it runs no script.
static bool is_sequence(const call *c, JSValueConst value) {
    return JS_IsString(value) ||
           JS_GetClassID(value) == (JSClassID)JS_VALUE_GET_INT(c->held[ARRAY_CLASS]);
}

static double number_or(JSValueConst value, double otherwise) {
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) {
        return JS_VALUE_GET_INT(value);
    }
    bool is_number = JS_IsNumber(value) && !isnan(JS_VALUE_GET_FLOAT64(value));
    return is_number ? JS_VALUE_GET_FLOAT64(value) : otherwise;
}

static double length_of(const call *c, JSValueConst value) {
    if (is_sequence(c, value)) {
        JSAtom length = (JSAtom)JS_VALUE_GET_INT(c->held[LENGTH_ATOM]);
        return number_or(JS_GetProperty(c->js, value, length), 0);
    }
    if (c->method->owner != TYPED_ARRAYS) {
        return 0;
    }
    size_t bytes = 0;
    size_t element = 1;
    JSValue buffer = JS_GetTypedArrayBuffer(c->js, value, NULL, &bytes, &element);
    if (JS_IsException(buffer)) {
        value_drop_exception(c->js); // it has been detached
    }
    JS_FreeValue(c->js, buffer);
    return (double)bytes / (double)element;
}

// An index among the arguments, which counts from the end if it is negative.
static double index_argument(const call *c, int which, double length) {
    double index = which < c->count ? number_or(c->arguments[which], 0) : 0;
    return index < 0 ? fmax(0, length + index) : fmin(index, length);
}

static double index_of(const call *c, JSValueConst element) {
    JSValue index = JS_Call(c->js, c->held[INDEX_OF], c->self, 1, &element);
    if (JS_IsException(index)) {
        value_drop_exception(c->js); // the script is being stopped, or its stack is full
    }
    return number_or(index, 0);
}

static double size_of_work(const call *c, cost_kind kind, JSValueConst result) {
    enum { LARGE_ARRAY = 16000 };
    if (c->method->size == SIZE_ONE || kind == COST_MATCH) {
        return 1;
    }
    double length = length_of(c, c->method->size == SIZE_OF_RESULT ? result : c->self);
    double found = number_or(result, -1);
    switch (c->method->size) {
    case SIZE_SEARCHED:
    case SIZE_INCLUDES:
        return (found < 0 ? length : found) - index_argument(c, 1, length);
    case SIZE_BACKWARDS:
        return (c->count > 1 ? index_argument(c, 1, length) : length) - found;
    case SIZE_FOUND:
        return JS_IsUndefined(result) || length == 0 ? length : index_of(c, result);
    case SIZE_IF_FALSE:
        return JS_ToBool(c->js, result) ? 0 : length;
    case SIZE_IF_TRUE:
        return JS_ToBool(c->js, result) ? length : 0;
    case SIZE_MOVED:
        return length - index_argument(c, 0, length);
    case SIZE_SHIFTED:
        return length > LARGE_ARRAY ? length : 0;
    case SIZE_SORTED:
        return length > 1 ? length * log2(length) : 0;
    default:
        return length;
    }
}

// One that is tied to the start of a long text goes through little of it.
static bool is_anchored(const call *c, JSValueConst pattern) {
    enum { LONG_TEXT = 200 };
    if (length_of(c, c->self) < LONG_TEXT) {
        return false;
    }
    char *source = value_text_property(c->js, pattern, "source");
    char *flags = value_text_property(c->js, pattern, "flags");
    bool anchored = source && flags && *source == '^' && !strchr(flags, 'm');
    free(source);
    free(flags);
    return anchored;
}

static cost_kind kind_of_work(const call *c) {
    bool has_argument = c->count > 0 && !JS_IsUndefined(c->arguments[0]);
    if (c->method->size == SIZE_SORTED && has_argument) {
        return COST_COMPARISON;
    }
    if (c->method->kind == COST_CHARACTER && has_argument && JS_IsObject(c->arguments[0]) &&
        kind_of(engine_kinds(engine_of(c->js)), c->arguments[0]) == KIND_REGEXP) {
        return is_anchored(c, c->arguments[0]) ? COST_MATCH : COST_PATTERN_CHARACTER;
    }
    return c->method->kind;
}

// A hash of some elements of an array, by their identity. If a sort leaves it as it was, the array
// was in order, which V8 finds out in one pass.
static uint64_t sample_order(const call *c, JSValueConst array) {
    enum { SAMPLES = 32 };
    double length = is_sequence(c, array) ? length_of(c, array) : 0;
    uint64_t hash = 0;
    for (int i = 0; i < SAMPLES && length >= SAMPLES * SAMPLES; i++) {
        JSValue element = JS_GetPropertyUint32(c->js, array, (uint32_t)(length * i / SAMPLES));
        double number = number_or(element, 0);
        uint64_t bits = 0;
        memcpy(&bits, &number, sizeof bits);
        hash = hash_mix(hash, JS_VALUE_HAS_REF_COUNT(element) ? (uintptr_t)JS_VALUE_GET_PTR(element)
                                                              : bits);
        JS_FreeValue(c->js, element);
    }
    return hash;
}

// includes() does not say how far it had to look. indexOf() does, and agrees with it on these.
static bool can_ask_index(const call *c) {
    if (c->method->size != SIZE_INCLUDES || c->count == 0) {
        return false;
    }
    JSValueConst sought = c->arguments[0];
    if (c->method->owner == STRINGS) {
        return JS_IsString(c->self) && JS_IsString(sought);
    }
    bool is_nan = JS_IsNumber(sought) && isnan(number_or(sought, NAN));
    return !is_nan && !JS_IsUndefined(sought) &&
           (c->method->owner == TYPED_ARRAYS || is_sequence(c, c->self));
}

// Of what Array.from() is given: an array, or an object such as `{length: 1000}`.
static double length_of_items(const call *c) {
    JSValueConst items = c->count > 1 ? c->arguments[0] : JS_UNDEFINED;
    if (is_sequence(c, items)) {
        return length_of(c, items);
    }
    JSAtom name = (JSAtom)JS_VALUE_GET_INT(c->held[LENGTH_ATOM]);
    JSPropertyDescriptor length;
    if (JS_GetClassID(items) != (JSClassID)JS_VALUE_GET_INT(c->held[OBJECT_CLASS]) ||
        JS_GetOwnProperty(c->js, &length, items, name) <= 0) {
        return 0;
    }
    double number = number_or(length.value, 0);
    JS_FreeValue(c->js, length.value);
    JS_FreeValue(c->js, length.getter);
    JS_FreeValue(c->js, length.setter);
    return number;
}

static JSValue call_original(const call *c, JSValueConst original) {
    if (!c->method->callback) {
        return JS_Call(c->js, original, c->self, c->count, c->arguments);
    }
    double rounds = c->method->owner == ARRAY ? length_of_items(c) : length_of(c, c->self);
    return iteration_call(engine_of(c->js), &(iteration){original, c->self, c->count, c->arguments,
                                                         c->method->callback - 1, rounds});
}

static JSValue call_metered(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                            int index, JSValue *held) {
    call c = {js, &methods[index], self, count, arguments, held};
    bool asks_index = can_ask_index(&c);
    engine *engine = engine_of(js);
    cost_kind kind = kind_of_work(&c);
    uint64_t order = c.method->size == SIZE_SORTED ? sample_order(&c, self) : 0;
    uint64_t steps = engine_counted(engine, COST_STEP);
    JSValue result = call_original(&c, held[asks_index ? INDEX_OF : ORIGINAL]);
    if (JS_IsException(result)) {
        return result;
    }
    bool was_sorted = order != 0 && order == sample_order(&c, result);
    double size = was_sorted ? length_of(&c, self) : size_of_work(&c, kind, result);
    // With a second argument, the steps may be those of a function that gives the replacement.
    if (kind == COST_MATCH || (kind == COST_PATTERN_CHARACTER && count == 1)) {
        engine_count(engine, COST_PATTERN_STEP, engine_counted(engine, COST_STEP) - steps);
    }
    engine_count(engine, kind, size > 0 ? (uint64_t)size : 0);
    return asks_index ? JS_NewBool(js, number_or(result, -1) >= 0) : result;
}

void metering_install(scope *s) {
    const JSValueConst owners[] = {
        [ARRAYS] = prototype_of_global(s, "Array"),
        [TYPED_ARRAYS] = scope_prototype(s, prototype_of_global(s, "Uint8Array")),
        [STRINGS] = prototype_of_global(s, "String"),
        [REGEXPS] = prototype_of_global(s, "RegExp"),
        [MAPS] = prototype_of_global(s, "Map"),
        [SETS] = prototype_of_global(s, "Set"),
        [NUMBERS] = prototype_of_global(s, "Number"),
        [GLOBAL] = engine_global(s->engine),
        [ARRAY] = scope_global(s, "Array"),
        [REFLECT] = scope_global(s, "Reflect"),
        [OBJECT] = scope_global(s, "Object"),
        [MATH] = scope_global(s, "Math"),
    };
    JSValue held[HELD_COUNT] = {
        [ARRAY_CLASS] = JS_NewInt32(s->js, (int32_t)JS_GetClassID(scope_array(s, NO_ARGS))),
        [OBJECT_CLASS] = JS_NewInt32(s->js, (int32_t)JS_GetClassID(scope_object(s))),
        [LENGTH_ATOM] = JS_NewInt32(s->js, (int32_t)JS_NewAtom(s->js, "length")),
    };
    for (size_t i = 0; i < LL_COUNT(methods) && !s->failed; i++) {
        JSValueConst object = owners[methods[i].owner];
        held[ORIGINAL] = scope_get(s, object, methods[i].name);
        // An owner's indexOf() comes first in the table.
        if (strcmp(methods[i].name, "indexOf") == 0) {
            held[INDEX_OF] = held[ORIGINAL];
        }
        JSValueConst wrapper =
            scope_hold(s, JS_NewCFunctionData(s->js, call_metered, 0, (int)i, HELD_COUNT, held));
        if (!s->failed) {
            copy_members(s, wrapper, held[ORIGINAL]);
            scope_hide(s, object, methods[i].name, wrapper);
        }
        if (methods[i].owner == GLOBAL) { // Number has the very same function
            scope_hide(s, scope_global(s, "Number"), methods[i].name, wrapper);
        }
    }
}

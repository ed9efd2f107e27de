// The binding layer: all that the file of an API needs.
#pragma once

#include "app/model/script/bind/class.h"
#include "app/model/script/bind/idl.h"
#include "app/model/script/bind/unmodelled.h"

// ---- The rest is for natives that free values by hand.

struct bind_call {
    engine *engine;
    JSContext *js;
    JSValueConst self;
    void *data; // the struct behind `self`, already checked against the class; NULL without one
    int count;
    JSValueConst *arguments; // read them with bind_argument()
    int magic;
    const bind_member *member; // NULL in a constructor or a bind_callback()
    JSValue *values;           // of a bind_callback(), which may replace them
};

static inline JSValueConst bind_argument(const bind_call *call, int index) {
    return index < call->count ? call->arguments[index] : JS_UNDEFINED;
}

// clang-format off
#define BIND_METHOD_MAGIC(key, least, function, number) \
    {.name = (key), .call = (function), .required = (least), .magic = (number)}
#define BIND_METHOD(name, required, call) BIND_METHOD_MAGIC(name, required, call, 0)
#define BIND_ACCESSOR(key, get, put, number) \
    {.name = (key), .kind = BIND_KIND_ACCESSOR, .call = (get), .set = (put), .magic = (number)}
#define BIND_GETTER(name, get) BIND_ACCESSOR(name, get, NULL, 0)
#define BIND_CONSTANT CONSTANT
#define BIND_FIELD FIELD_GETTER
// clang-format on

bind_native bind_nothing; // returns undefined

// ---- Classes and objects. A class is set up in an engine when it is first used.

JSValueConst bind_constructor(engine *engine, const bind_class *type);
JSValueConst bind_prototype(engine *engine, const bind_class *type);
// Makes the classes globals; the list ends with NULL.
void bind_expose(engine *engine, const bind_class *const *types);
// Adds members to any object. With a `type`, `this` must be of it; without, `data` is NULL.
void bind_define(engine *engine, JSValueConst object, const bind_class *type,
                 const bind_member *members);
// The same, not enumerable, as the language's own members are.
void bind_define_hidden(engine *engine, JSValueConst object, const bind_member *members);
// The key that a member's name stands for. The caller frees it.
JSAtom bind_key(engine *engine, const char *name);
// The function for one method. The member must last as long as the engine.
JSValue bind_function(engine *engine, const bind_member *member);
// A function that is given `values` after its arguments, as QuickJS's JSCFunctionData is.
JSValue bind_closure(engine *engine, JSCFunctionData *call, int magic, int count,
                     JSValueConst *values);
// The same for a bind_native, which finds up to 7 of them in `call->values`.
JSValue bind_callback(engine *engine, bind_native *call, int magic, int count,
                      JSValueConst *values);

// A new, zeroed struct, whose `value` is the caller's reference. NULL with an exception.
void *bind_new(engine *engine, const bind_class *type);
// The same for an argument, but NULL comes with a TypeError.
void *bind_data_argument(const bind_call *call, int index, const bind_class *type);
// The same for an item of an array that the bindings made, which is what keeps it.
void *bind_data_at(engine *engine, JSValueConst array, uint32_t index, const bind_class *type);

// A new reference to a bound struct's object; null for NULL.
static inline JSValue bind_value(const void *data) {
    const bind_object *object = data;
    return object ? JS_DupValue(engine_js(object->engine), object->value) : JS_NULL;
}

// A new object whose struct needs no filling in.
static inline JSValue bind_instance(engine *engine, const bind_class *type) {
    const bind_object *object = bind_new(engine, type);
    return object ? object->value : JS_EXCEPTION;
}

// ---- Conversions. Those that return false, NULL or -1 leave an exception.

// Frees what the slot held, and puts the value there.
void bind_store(JSContext *js, JSValue *slot, JSValue value);
// Defines a plain property, whatever setters the script has put in the way.
void bind_put(JSContext *js, JSValueConst object, const char *name, JSValue value);
void bind_put_index(JSContext *js, JSValueConst array, uint32_t index, JSValue value);
// A member of an options dictionary, which may itself be undefined or null.
JSValue bind_option(JSContext *js, JSValueConst options, const char *name);
// Each leaves `*result` alone if the member is undefined.
bool bind_bool_option(JSContext *js, JSValueConst options, const char *name, bool *result);
bool bind_number_option(JSContext *js, JSValueConst options, const char *name, double *result);
// Whether the argument is a function; a TypeError if not.
bool bind_function_argument(const bind_call *call, int index);
// Whole milliseconds, which must be finite and not negative.
bool bind_duration(JSContext *js, JSValueConst value, ll_time *duration);
// The index of a string among `choices`, which end with NULL. `what` names them in the TypeError.
int bind_choice(JSContext *js, JSValueConst value, const char *const *choices, const char *what);
// An array of what an iterable yields, and its length.
JSValue bind_list(engine *engine, JSValueConst iterable, uint32_t *length);
// The bytes of an ArrayBuffer, a typed array or a DataView, valid until script runs again.
uint8_t *bind_bytes(engine *engine, JSValueConst value, size_t *length);
JSValue bind_new_bytes(JSContext *js, const void *bytes, size_t length); // a Uint8Array
// A string from UTF-8 that may be malformed.
JSValue bind_decode(JSContext *js, const void *bytes, size_t length);
// The length of the character, or of the malformed run, that the bytes start with.
typedef enum { UTF8_WHOLE, UTF8_MALFORMED, UTF8_CUT_SHORT } utf8_state;
size_t bind_utf8_step(const uint8_t *bytes, size_t length, utf8_state *state);
// A settled promise: of the value, or, for JS_EXCEPTION, rejected with the pending exception.
JSValue bind_promise_of(JSContext *js, JSValue value);
// What `await` makes of a value, which it frees: a promise as it is, and anything else in a new
// one. An exception is passed through.
JSValue bind_awaitable(engine *engine, JSValue value);
// The original `then`.
JSValue bind_then(engine *engine, JSValueConst promise, JSValueConst fulfilled,
                  JSValueConst rejected);
// Calls one of a promise's two resolving functions: with the value, or, for JS_EXCEPTION, the
// second with the pending exception. There is no checkpoint.
void bind_settle(engine *engine, JSValueConst resolvers[2], JSValue value);
// A copy of String(value), to be freed. It ends at the first zero character.
char *bind_string(JSContext *js, JSValueConst value);
// A property that is a string, to be freed, or NULL. No exception is left.
char *bind_text_property(JSContext *js, JSValueConst object, const char *name);
// The `length` of an array that the bindings made.
uint32_t bind_length(JSContext *js, JSValueConst array);
// Adds to the end of such an array, which is made if the slot holds none.
void bind_push(JSContext *js, JSValue *array, JSValue value);
void bind_drop_exception(JSContext *js);

// A row that tells the console how to show an object, and what such a method returns: the name of
// the object's class, and then `content`, which it frees.
#define BIND_SHOW(call) BIND_METHOD("@@" INSPECT_CUSTOM, 0, call)
JSValue bind_show_as(const bind_call *call, JSValue content);

// ---- Throwing

// `name` is a DOMException's, such as "AbortError".
JSValue bind_new_exception(engine *engine, const char *name, const char *message);
JSValue bind_throw(engine *engine, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Throws "`what` is not modelled by looplab", and notes it, in case the script swallows it.
JSValue bind_unmodelled(engine *engine, const char *what);

// Bindings as tables. A class is a constant description, and its objects are C structs that the
// garbage collector owns. A class is set up in an engine when it is first used.
#pragma once

#include "app/model/script/bind/scope.h"

typedef struct {
    JSRuntime *runtime; // NULL for a new object
    JS_MarkFunc *mark;  // NULL at its end
} bind_tracer;

// The first member of every bound struct.
typedef struct bind_object {
    const bind_class *type;
    engine *engine;
    JSValue value; // the object itself; this is not a reference
    struct bind_object *older;
    struct bind_object **link; // what points to it, in the engine's list of them all
} bind_object;

typedef enum {
    BIND_KIND_METHOD,
    BIND_KIND_ACCESSOR,
    BIND_KIND_CONSTANT,
    BIND_KIND_ALIAS,
    BIND_KIND_VALUE,
    BIND_KIND_CLASS,
} bind_kind;

// Tables of members end with {0}.
struct bind_member {
    const char *name; // "@@name" stands for scope_symbol(name)
    native *function; // the method or the getter
    native *setter;   // whose value is argument 0
    bind_kind kind;
    int required;           // with fewer arguments, a method throws a TypeError
    int length;             // of the function, where that is more than it requires
    int magic;              // for the natives, so that one can serve several rows
    const char *original;   // of an alias
    const bind_class *type; // of a class or an instance
};

// Other fields may follow the functions: METHOD("any", any, .required = 1).
// clang-format off
#define METHOD(key, ...) {.name = (key), .kind = BIND_KIND_METHOD, .function = __VA_ARGS__}
#define METHOD_AS(key, call, number) METHOD(key, call, .magic = (number))
#define GETTER(key, ...) {.name = (key), .kind = BIND_KIND_ACCESSOR, .function = __VA_ARGS__}
#define ATTRIBUTE(key, get, ...) GETTER(key, get, .setter = __VA_ARGS__)
// One function, which gets with no argument and sets with one.
#define ACCESSOR(key, call, number) ATTRIBUTE(key, call, call, .magic = (number))
#define CONSTANT(key, number) {.name = (key), .kind = BIND_KIND_CONSTANT, .magic = (number)}
// The very function that an earlier row or a parent has, under another name.
#define ALIAS(key, other) {.name = (key), .kind = BIND_KIND_ALIAS, .original = (other)}
// A plain property, whose value the function makes when it is defined.
#define VALUE(key, ...) {.name = (key), .kind = BIND_KIND_VALUE, .function = __VA_ARGS__}
// The same with a new object of a class, and with the class itself, under its own name.
#define INSTANCE(key, of) VALUE(key, new_instance_of_row, .type = (of))
#define CLASS(of) {.name = "", .kind = BIND_KIND_CLASS, .type = (of)}
// A read-only property straight from the struct: a JSValue, bool, int, double or C string.
#define FIELD_GETTER(key, type, field) \
    GETTER(key, _Generic(((type *)0)->field, \
        JSValue: field_value, bool: field_bool, int: field_int, double: field_double, \
        char *: field_string, const char *: field_string), .magic = (int)offsetof(type, field))
// clang-format on

native field_value, field_bool, field_int, field_double, field_string;
native return_nothing, return_self, new_instance_of_row;
native return_magic_bool; // for a getter that is always true, or always false

// Properties that come and go, as in `localStorage` and `dataset`. Only `get` is required. Each
// finds the object's struct in `s->data`.
typedef struct {
    // JS_UNINITIALIZED if there is none of that name. It is not asked about the class's members.
    JSValueConst (*get)(scope *s, const char *name);
    void (*set)(scope *s, const char *name, JSValueConst value);
    void (*remove)(scope *s, const char *name);
    native *names; // gives an array of strings
} named_properties;

// How a class's objects go through structured cloning: by `copy` if they are cloned, by `detach` if
// they are transferred. Either gives a parcel, which belongs to no engine.
typedef struct {
    void *(*copy)(void *self);
    void *(*detach)(void *self);
    bool (*is_detached)(const void *self); // with `detach`
    size_t (*weigh)(const void *parcel);   // may be NULL, for a parcel that is always small
    // Each takes the parcel over: one makes an object of it, the other is for an unread message.
    JSValueConst (*deserialize)(scope *s, void *parcel);
    void (*discard)(void *parcel);
    bool is_plain; // in place of all these: it is cloned as an ordinary object is
} clone_hooks;

// How the real class is written, which scripts can tell.
typedef enum {
    CLASS_INTERFACE, // Web IDL: enumerable members, and a Symbol.toStringTag
    CLASS_SYNTAX,    // `class`: hidden members
    // An old-style function, which a script may call without `new`, or on an object of its own. Its
    // objects are plain ones, unless it has a `size`.
    CLASS_FUNCTION,
} class_style;

// Where a struct keeps values: in all its fields from `first` to `last`, which are JSValues.
typedef struct {
    size_t start, end;
} held_values;
#define HELD(type, first, last) \
    { offsetof(type, first), offsetof(type, last) + sizeof(((type *)0)->last) }

struct bind_class {
    const char *name;
    const bind_class *parent;
    size_t size; // of the struct, which starts with its parent's; 0 if it is the parent's
    // Fills in `s->data` or `s->self`, or returns another object. It does not run the parent's.
    // Without it, `new` throws.
    native *constructor;
    int required;
    class_style style;
    const bind_member *members;
    const bind_member *statics; // constants among them go on the prototype too
    const char *shown; // the members, with spaces between, that the console shows of an object
    const named_properties *properties;
    // For plain objects that keep a struct of this other class in their property CLASS_STATE.
    const bind_class *state;
    // The values that this class's part of the struct holds. They are set to undefined in a new
    // object, shown to the collector, and freed in the end.
    held_values held;
    // For values that are kept in any other way: calls bind_trace() on each.
    void (*trace)(void *self, bind_tracer *tracer);
    // Frees the rest, after `trace`. Other objects may be gone already, and no script may run.
    void (*finalize)(void *self);
    const clone_hooks *clone; // without it, cloning throws
    native *construct;
};

#define CLASS_STATE "_state_"

static inline void bind_trace(const bind_tracer *tracer, JSValue *value) {
    JSValue held = *value;
    if (!tracer->mark) {
        *value = JS_UNDEFINED;
    }
    if (!tracer->runtime || !JS_VALUE_HAS_REF_COUNT(held)) {
        return;
    }
    if (tracer->mark) {
        JS_MarkValue(tracer->runtime, held, tracer->mark);
    } else {
        JS_FreeValueRT(tracer->runtime, held);
    }
}

JSValueConst class_constructor(scope *s, const bind_class *type);
JSValueConst class_prototype(scope *s, const bind_class *type);
// A new object, without its constructor.
JSValueConst class_instance(scope *s, const bind_class *type);
// The same, giving its zeroed struct. The scope holds it. NULL if the scope has failed.
void *class_new(scope *s, const bind_class *type);
// The struct behind a value, or NULL if it is not of that class. A NULL class matches any.
void *bind_data(engine *engine, JSValueConst value, const bind_class *type);
// The same, which also finds a `state`.
void *class_data(scope *s, JSValueConst value, const bind_class *type);
// Makes the global object one of this class. Returns its struct, which lasts as the engine does.
void *bind_global(engine *engine, const bind_class *type);

// The object that a struct is behind; null for NULL.
static inline JSValueConst value_of(const void *data) {
    return data ? ((const bind_object *)data)->value : JS_NULL;
}

// For C that must keep an object alive, though no other object refers to it.
static inline void bind_retain(void *data) {
    JS_DupValue(engine_js(((bind_object *)data)->engine), value_of(data));
}

static inline void bind_release(void *data) {
    JS_FreeValue(engine_js(((bind_object *)data)->engine), value_of(data));
}

// ---- Members of other objects

void define_members(scope *s, JSValueConst object, const bind_member *members);
// The same, not enumerable, as the language's own members are.
void define_hidden_members(scope *s, JSValueConst object, const bind_member *members);
// The same as define_members(), and `this` must be of the class.
void define_members_of(scope *s, JSValueConst object, const bind_class *type,
                       const bind_member *members);
// Makes the classes globals. The list ends with NULL.
void define_classes(scope *s, const bind_class *const *types);
// The function gets with no argument, and sets with one.
void define_accessor(scope *s, JSValueConst object, JSValueConst key, JSValueConst function,
                     int flags);
// A property that is made when it is first read, by calling `make`.
void define_lazily(scope *s, JSValueConst object, const char *name, native *make, int magic);

// The function for one method, whose row must last as long as the engine. Unless the class is NULL,
// `this` must be of it.
JSValueConst define_function_of(scope *s, const bind_class *type, const bind_member *method);
// A function that finds values in `s->captured`, and may replace them.
JSValueConst define_closure(scope *s, native *call, int magic, int count, JSValueConst *captured);
JSValueConst define_name(scope *s, JSValueConst function, const char *name);

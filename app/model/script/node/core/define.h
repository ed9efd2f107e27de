// Functions, closures and classes whose bodies run in a scope.
#pragma once

#include "app/model/script/node/core/scope.h"

// Tables of members end with {0}. "@@name" stands for scope_symbol(name).
typedef struct {
    const char *name;
    native *call;
    int magic;
    bool is_accessor; // `call` gets with no argument, and sets with one
} member;

// clang-format off
#define METHOD(name, call) {name, call, 0, false}
#define METHOD_AS(name, call, magic) {name, call, magic, false}
#define ACCESSOR(name, call, magic) {name, call, magic, true}
// clang-format on

// Node's classes are old-style functions: a script may extend them, or call them on its own object.
typedef struct node_class node_class;
struct node_class {
    bind_class bound; // the name; with a size, the objects are structs
    const node_class *parent;
    native *construct; // fills in `self`, or returns another object; without it, `new` throws
    const member *members;
    const member *statics;
    const char *unmodelled; // see define_unmodelled()
    // For objects that are plain, and keep a struct in the property DEFINE_STATE.
    const node_class *state;
};

#define DEFINE_STATE "_state_"

void define_members(scope *s, JSValueConst object, const member *members);
// Real functions, with spaces between their names, that fail by name when they are called. A name
// that ends in '=' is data, and fails when it is read.
void define_unmodelled(scope *s, JSValueConst object, const char *owner, const char *names);
// The function gets with no argument, and sets with one.
void define_accessor(scope *s, JSValueConst object, JSValueConst key, JSValueConst function,
                     int flags);
// A property that is made when it is first read, by calling `make`.
void define_lazily(scope *s, JSValueConst object, const char *name, native *make, int magic);

// The function finds the values in `captured`, and may replace them.
JSValueConst define_closure(scope *s, native *call, int magic, int count, JSValueConst *captured);
JSValueConst define_name(scope *s, JSValueConst function, const char *name);

// A class is set up when it is first used.
JSValueConst class_constructor(scope *s, const node_class *type);
JSValueConst class_prototype(scope *s, const node_class *type);
// A new object, without its constructor.
JSValueConst class_instance(scope *s, const node_class *type);
// The same for a class of structs. The scope holds it. NULL if the scope has failed.
void *class_new(scope *s, const node_class *type);
// The struct behind a value, or NULL.
void *class_data(scope *s, JSValueConst value, const node_class *type);

static inline JSValueConst value_of(const void *data) {
    return ((const bind_object *)data)->value;
}

// A method that does nothing but return `this`.
JSValueConst return_self(scope *s);

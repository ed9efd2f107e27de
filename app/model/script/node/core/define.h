// Functions, closures and classes whose bodies run in a scope.
#pragma once

#include "app/model/script/node/core/scope.h"

typedef bind_member member;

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

#define DEFINE_STATE CLASS_STATE

// Real functions, with spaces between their names, that fail by name when they are called. A name
// that ends in '=' is data, and fails when it is read.
void define_unmodelled(scope *s, JSValueConst object, const char *owner, const char *names);

JSValueConst node_class_constructor(scope *s, const node_class *type);
JSValueConst node_class_prototype(scope *s, const node_class *type);
JSValueConst node_class_instance(scope *s, const node_class *type);
void *node_class_new(scope *s, const node_class *type);
void *node_class_data(scope *s, JSValueConst value, const node_class *type);

#define EITHER_CLASS(type, function) \
    _Generic((type), const node_class * : node_##function, default : function)
#define class_constructor(s, type) EITHER_CLASS(type, class_constructor)(s, type)
#define class_prototype(s, type) EITHER_CLASS(type, class_prototype)(s, type)
#define class_instance(s, type) EITHER_CLASS(type, class_instance)(s, type)
#define class_new(s, type) EITHER_CLASS(type, class_new)(s, type)
#define class_data(s, value, type) EITHER_CLASS(type, class_data)(s, value, type)

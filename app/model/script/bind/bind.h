// The binding layer: all that the file of an API needs.
#pragma once

#include "app/model/script/bind/class.h"
#include "app/model/script/bind/idl.h"
#include "app/model/script/bind/unmodelled.h"

// ---- Old names, until their last callers have moved
typedef struct bind_call bind_call;
struct bind_call {
    engine *engine;
    JSContext *js;
    JSValueConst self;
    void *data;
    int count;
    JSValueConst *arguments;
    int magic;
    const bind_member *member;
    JSValue *values;
};
typedef JSValue bind_native(const bind_call *call);
#define bind_store value_store
#define bind_drop_exception value_drop_exception
#define bind_string value_string
#define bind_utf8_step utf8_step
void bind_push(JSContext *js, JSValue *array, JSValue value);

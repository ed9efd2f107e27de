// The bindings that free values by hand, on top of those that use scopes.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/script/bind/internal.h"

static JSValue call_callback(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                             int magic, JSValue *data) {
    engine *engine = engine_of(js);
    if (engine_is_stopping(engine)) {
        return engine_throw_stop(engine);
    }
    int32_t address[2] = {JS_VALUE_GET_INT(data[0]), JS_VALUE_GET_INT(data[1])};
    bind_native *run = NULL;
    memcpy((void *)&run, address, sizeof run);
    return run(&(bind_call){engine, js, self, NULL, count, arguments, magic, NULL, data + 2});
}

JSValue bind_callback(engine *engine, bind_native *call, int magic, int count,
                      JSValueConst *values) {
    int32_t address[2] = {0};
    memcpy(address, (const void *)&call, sizeof call);
    JSValue data[9] = {JS_NewInt32(engine->js, address[0]), JS_NewInt32(engine->js, address[1])};
    for (int i = 0; i < count; i++) {
        data[i + 2] = values[i];
    }
    return JS_NewCFunctionData(engine->js, call_callback, 0, magic, count + 2, data);
}

JSValue bind_closure(engine *engine, JSCFunctionData *call, int magic, int count,
                     JSValueConst *values) {
    return JS_NewCFunctionData(engine->js, call, 0, magic, count, values);
}

JSValue bind_function(engine *engine, const bind_member *member) {
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, define_function(&s, member));
}

void bind_define(engine *engine, JSValueConst object, const bind_class *type,
                 const bind_member *members) {
    scope s;
    scope_begin(&s, engine);
    define_members_of(&s, object, type, members);
    scope_return(&s, JS_UNDEFINED);
}

void bind_define_hidden(engine *engine, JSValueConst object, const bind_member *members) {
    scope s;
    scope_begin(&s, engine);
    define_hidden_members(&s, object, members);
    scope_return(&s, JS_UNDEFINED);
}

static JSValueConst refuse(scope *s) {
    return throw_unmodelled(s, scope_text(s, s->captured[0], NULL));
}

void old_define_unmodelled(scope *s, JSValueConst prototype, const bind_class *type) {
    char name[WORD_BYTES];
    for (const char *rest = type->unmodelled; rest && word_list_next(&rest, name);) {
        JSValueConst what = scope_format(s, "%s.%s", type->name, name);
        define_accessor(s, prototype, scope_string(s, name),
                        define_closure(s, refuse, 0, ARGS(what)), JS_PROP_CONFIGURABLE);
    }
}

JSValueConst bind_constructor(engine *engine, const bind_class *type) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst constructor = class_constructor(&s, type);
    scope_return(&s, JS_UNDEFINED);
    return constructor;
}

JSValueConst bind_prototype(engine *engine, const bind_class *type) {
    scope s;
    scope_begin(&s, engine);
    JSValueConst prototype = class_prototype(&s, type);
    scope_return(&s, JS_UNDEFINED);
    return prototype;
}

void bind_expose(engine *engine, const bind_class *const *types) {
    scope s;
    scope_begin(&s, engine);
    define_classes(&s, types);
    scope_return(&s, JS_UNDEFINED);
}

JSValue bind_nothing(const bind_call *call) {
    (void)call;
    return JS_UNDEFINED;
}

JSValue bind_show_as(const bind_call *call, JSValue content) {
    scope s;
    scope_begin(&s, call->engine);
    s.self = call->self;
    s.count = call->count;
    s.arguments = call->arguments;
    return scope_return(&s, show_as(&s, scope_hold(&s, content)));
}

JSValue bind_throw(engine *engine, const char *name, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, scope_throw(&s, exception_new(&s, name, message)));
}

JSValue bind_new_exception(engine *engine, const char *name, const char *message) {
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, exception_new(&s, name, message));
}

JSValue bind_unmodelled(engine *engine, const char *what) {
    scope s;
    scope_begin(&s, engine);
    return scope_return(&s, throw_unmodelled(&s, what));
}

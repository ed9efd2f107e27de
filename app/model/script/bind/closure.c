// Natives with captured values. QuickJS's own such functions each get a `name` and a `length`,
// which takes longer than most of them run. These inherit the two.
#include <assert.h>

#include "app/model/script/bind/internal.h"

typedef struct {
    bindings *bindings;
    native *call;
    int magic;
    int count;
    JSValue captured[];
} closure;

// Before such a function QuickJS does not check the stack, and so misses a stop.
static JSValue call_closure(JSContext *js, JSValueConst function, JSValueConst self, int count,
                            JSValueConst *arguments, int flags) {
    (void)js, (void)flags;
    closure *called = JS_GetOpaque(function, CLOSURE_CLASS_ID);
    scope s;
    scope_open(&s, called->bindings);
    s.self = self;
    s.count = count;
    s.arguments = arguments;
    s.magic = called->magic;
    s.captured = called->captured;
    s.data = called->count > 0 ? bind_data(s.engine, s.captured[0], NULL) : NULL;
    return scope_close(&s, scope_goes_on(&s) ? called->call(&s) : JS_UNDEFINED);
}

JSValueConst define_closure(scope *s, native *call, int magic, int count, JSValueConst *captured) {
    assert(count >= 0);
    if (s->failed) {
        return JS_UNDEFINED;
    }
    JSValueConst function = scope_hold(
        s, JS_NewObjectProtoClass(s->js, s->bindings->function_prototype, CLOSURE_CLASS_ID));
    closure *made =
        s->failed ? NULL : js_malloc(s->js, sizeof *made + (size_t)count * sizeof(JSValue));
    if (!made) {
        s->failed = true;
        return JS_UNDEFINED;
    }
    *made = (closure){s->bindings, call, magic, count};
    for (int i = 0; i < count; i++) {
        made->captured[i] = JS_DupValue(s->js, captured[i]);
    }
    JS_SetOpaque(function, made);
    return function;
}

static void mark(JSRuntime *runtime, JSValueConst function, JS_MarkFunc *mark_value) {
    closure *self = JS_GetOpaque(function, CLOSURE_CLASS_ID);
    for (int i = 0; self && i < self->count; i++) {
        bind_trace(&(bind_tracer){runtime, mark_value}, &self->captured[i]);
    }
}

static void finalize(JSRuntime *runtime, JSValue function) {
    mark(runtime, function, NULL);
    js_free_rt(runtime, JS_GetOpaque(function, CLOSURE_CLASS_ID));
}

void closures_start(bindings *all) {
    JS_NewClass(engine_runtime(all->engine), CLOSURE_CLASS_ID,
                &(JSClassDef){.class_name = "Function",
                              .finalizer = finalize,
                              .gc_mark = mark,
                              .call = call_closure});
    all->function_prototype = JS_GetPrototype(all->js, engine_builtin(all->engine, BUILTIN_OBJECT));
    all->closure_shape_keeper = JS_NewObjectProto(all->js, all->function_prototype);
}

// The context that follows a script through its microtasks, which scheduler.yield() inherits from.
//
// QuickJS has no hook for this, so two kinds of job of our own go into its queue. Neither changes
// the order of the script's.
//
// - A marker. `then` and `await` both ask a promise for its constructor. That is the moment to add
//   a reaction, which will run just before theirs and say what the context was.
// - A fence. Awaiting what is no promise queues a job at once. A fence is queued whenever the
//   context changes, and says what it is for the jobs behind it.
#include "app/model/script/engine/internal.h"

void context_start(engine *engine) {
    engine->contexts = (engine_contexts){.current = JS_UNDEFINED,
                                         .at_head = JS_UNDEFINED,
                                         .at_tail = JS_UNDEFINED,
                                         .next = JS_UNINITIALIZED};
}

void context_destroy(engine *engine) {
    JS_FreeValue(engine->js, engine->contexts.current);
    JS_FreeValue(engine->js, engine->contexts.at_head);
    JS_FreeValue(engine->js, engine->contexts.at_tail);
    JS_FreeValue(engine->js, engine->contexts.next);
}

JSValueConst engine_context(const engine *engine) {
    return engine->contexts.current;
}

static JSValue pass_fence(JSContext *js, int count, JSValueConst *arguments) {
    (void)count;
    engine_contexts *contexts = &engine_of(js)->contexts;
    value_store(js, &contexts->at_head, JS_DupValue(js, arguments[0]));
    contexts->fences--;
    contexts->ran = RAN_FENCE;
    return JS_UNDEFINED;
}

void engine_set_context(engine *engine, JSValueConst context) {
    JSContext *js = engine->js;
    engine_contexts *contexts = &engine->contexts;
    value_store(js, &contexts->current, JS_DupValue(js, context));
    if (!contexts->following) {
        return;
    }
    bool changed = !JS_StrictEq(js, context, contexts->at_tail);
    value_store(js, &contexts->at_tail, JS_DupValue(js, context));
    if (!JS_IsJobPending(engine->runtime)) {
        value_store(js, &contexts->at_head, JS_DupValue(js, context));
    } else if (changed && JS_EnqueueJob(js, pass_fence, 1, &context) == 0) {
        contexts->fences++;
    }
}

int context_run_microtask(engine *engine) {
    engine_contexts *contexts = &engine->contexts;
    JSContext *js = engine->js;
    JSContext *ran_in = NULL;
    if (!contexts->following) {
        return JS_ExecutePendingJob(engine->runtime, &ran_in);
    }
    // Setting the context may queue another fence. Once more have passed in a row than there were,
    // nothing else is left, and they are let through.
    int status = 0;
    size_t fences_left = contexts->fences + 1;
    do {
        JSValue marked = contexts->next;
        contexts->next = JS_UNINITIALIZED;
        if (fences_left > 0) {
            engine_set_context(engine, JS_IsUninitialized(marked) ? contexts->at_head : marked);
            fences_left--;
        }
        JS_FreeValue(js, marked);
        contexts->ran = RAN_SCRIPT;
        status = JS_ExecutePendingJob(engine->runtime, &ran_in);
        if (contexts->ran == RAN_MARKER) {
            fences_left = contexts->fences + 1;
        }
    } while (status > 0 && contexts->ran != RAN_SCRIPT && JS_IsJobPending(engine->runtime));
    return status;
}

int engine_run_microtask(engine *engine, bool *was_scripts) {
    int status = context_run_microtask(engine);
    *was_scripts = !engine->contexts.following || engine->contexts.ran == RAN_SCRIPT;
    return status;
}

static JSValue call_muted(engine *engine, builtin which, JSValueConst self, int count,
                          JSValueConst *arguments) {
    engine->contexts.muted++;
    JSValue result = JS_Call(engine->js, engine->builtins[which], self, count, arguments);
    engine->contexts.muted--;
    return result;
}

JSValue engine_awaitable(engine *engine, JSValueConst value) {
    return call_muted(engine, BUILTIN_PROMISE_RESOLVE, engine->builtins[BUILTIN_PROMISE], 1,
                      &value);
}

JSValue engine_then(engine *engine, JSValueConst promise, JSValueConst fulfilled,
                    JSValueConst rejected) {
    return call_muted(engine, BUILTIN_THEN, promise, 2, (JSValue[]){fulfilled, rejected});
}

static JSValue pass_marker(JSContext *js, JSValueConst self, int count, JSValueConst *arguments,
                           int magic, JSValue *context) {
    (void)self, (void)count, (void)arguments, (void)magic;
    engine_contexts *contexts = &engine_of(js)->contexts;
    value_store(js, &contexts->next, JS_DupValue(js, *context));
    contexts->ran = RAN_MARKER;
    return JS_UNDEFINED;
}

static JSValue get_constructor(JSContext *js, JSValueConst self, int count,
                               JSValueConst *arguments) {
    (void)count, (void)arguments;
    engine *engine = engine_of(js);
    if (!engine->contexts.muted && (int)JS_PromiseState(js, self) >= 0) {
        JSValue marker = JS_NewCFunctionData(js, pass_marker, 0, 0, 1, &engine->contexts.current);
        JS_FreeValue(js, engine_then(engine, self, marker, marker));
        JS_FreeValue(js, marker);
    }
    return JS_DupValue(js, engine->builtins[BUILTIN_PROMISE]);
}

static JSValue set_constructor(JSContext *js, JSValueConst self, int count,
                               JSValueConst *arguments) {
    (void)count;
    value_put(js, self, "constructor", JS_DupValue(js, arguments[0]));
    return JS_UNDEFINED;
}

// It asks for the constructor too, but adds no reaction.
static JSValue resolve_quietly(JSContext *js, JSValueConst self, int count,
                               JSValueConst *arguments) {
    return call_muted(engine_of(js), BUILTIN_PROMISE_RESOLVE, self, count, arguments);
}

void context_follow_promises(engine *engine) {
    if (engine->contexts.following) {
        return;
    }
    engine->contexts.following = true;
    JSContext *js = engine->js;
    JSValueConst promise = engine->builtins[BUILTIN_PROMISE];
    JSValue prototype = JS_GetPropertyStr(js, promise, "prototype");
    JSAtom key = JS_NewAtom(js, "constructor");
    JS_DefinePropertyGetSet(
        js, prototype, key, JS_NewCFunction(js, get_constructor, "constructor", 0),
        JS_NewCFunction(js, set_constructor, "constructor", 1), JS_PROP_CONFIGURABLE);
    JS_DefinePropertyValueStr(js, promise, "resolve",
                              JS_NewCFunction(js, resolve_quietly, "resolve", 1),
                              JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    JS_FreeAtom(js, key);
    JS_FreeValue(js, prototype);
}

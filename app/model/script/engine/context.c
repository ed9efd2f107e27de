// The context that follows a script through its microtasks, which scheduler.yield() inherits from.
//
// QuickJS has no hook for this, so two kinds of job of our own go into its queue. Neither changes
// the order of the script's.
//
// - A herald. `then` and `await` both ask a promise for its constructor. That is the moment to add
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
    bind_store(js, &contexts->at_head, JS_DupValue(js, arguments[0]));
    contexts->fences--;
    contexts->ran = RAN_FENCE;
    return JS_UNDEFINED;
}

void engine_set_context(engine *engine, JSValueConst context) {
    JSContext *js = engine->js;
    engine_contexts *contexts = &engine->contexts;
    bind_store(js, &contexts->current, JS_DupValue(js, context));
    if (!contexts->following) {
        return;
    }
    bool changed = !JS_StrictEq(js, context, contexts->at_tail);
    bind_store(js, &contexts->at_tail, JS_DupValue(js, context));
    if (!JS_IsJobPending(engine->runtime)) {
        bind_store(js, &contexts->at_head, JS_DupValue(js, context));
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
    size_t patience = contexts->fences + 1;
    do {
        JSValue heralded = contexts->next;
        contexts->next = JS_UNINITIALIZED;
        if (patience > 0) {
            engine_set_context(engine, JS_IsUninitialized(heralded) ? contexts->at_head : heralded);
            patience--;
        }
        JS_FreeValue(js, heralded);
        contexts->ran = RAN_SCRIPT;
        status = JS_ExecutePendingJob(engine->runtime, &ran_in);
        if (contexts->ran == RAN_HERALD) {
            patience = contexts->fences + 1;
        }
    } while (status > 0 && contexts->ran != RAN_SCRIPT && JS_IsJobPending(engine->runtime));
    return status;
}

static JSValue herald(const bind_call *call) {
    engine_contexts *contexts = &call->engine->contexts;
    bind_store(call->js, &contexts->next, JS_DupValue(call->js, call->values[0]));
    contexts->ran = RAN_HERALD;
    return JS_UNDEFINED;
}

static JSValue get_constructor(const bind_call *call) {
    engine *engine = call->engine;
    if (!engine->contexts.muted && (int)JS_PromiseState(call->js, call->self) >= 0) {
        JSValue reaction = bind_callback(engine, herald, 0, 1, &engine->contexts.current);
        JS_FreeValue(call->js, bind_then(engine, call->self, reaction, reaction));
        JS_FreeValue(call->js, reaction);
    }
    return JS_DupValue(call->js, engine->builtins[BUILTIN_PROMISE]);
}

static JSValue set_constructor(const bind_call *call) {
    JS_DefinePropertyValueStr(call->js, call->self, "constructor",
                              JS_DupValue(call->js, bind_argument(call, 0)), JS_PROP_C_W_E);
    return JS_UNDEFINED;
}

// It asks for the constructor too, but adds no reaction.
static JSValue resolve_quietly(const bind_call *call) {
    call->engine->contexts.muted++;
    JSValue promise = JS_Call(call->js, call->engine->builtins[BUILTIN_PROMISE_RESOLVE], call->self,
                              call->count, call->arguments);
    call->engine->contexts.muted--;
    return promise;
}

void context_follow_promises(engine *engine) {
    static const bind_member members[] = {
        BIND_ACCESSOR("constructor", get_constructor, set_constructor, 0), {0}};
    static const bind_member statics[] = {BIND_METHOD("resolve", 0, resolve_quietly), {0}};
    if (!engine->contexts.following) {
        engine->contexts.following = true;
        JSValueConst promise = engine->builtins[BUILTIN_PROMISE];
        JSValue prototype = JS_GetPropertyStr(engine->js, promise, "prototype");
        bind_define_hidden(engine, prototype, members);
        bind_define_hidden(engine, promise, statics);
        JS_FreeValue(engine->js, prototype);
    }
}

JSValue bind_awaitable(engine *engine, JSValue value) {
    if (!JS_IsException(value)) {
        engine->contexts.muted++;
        bind_store(engine->js, &value,
                   JS_Call(engine->js, engine->builtins[BUILTIN_PROMISE_RESOLVE],
                           engine->builtins[BUILTIN_PROMISE], 1, &value));
        engine->contexts.muted--;
    }
    return value;
}

JSValue bind_then(engine *engine, JSValueConst promise, JSValueConst fulfilled,
                  JSValueConst rejected) {
    engine->contexts.muted++;
    JSValue chained = JS_Call(engine->js, engine->builtins[BUILTIN_THEN], promise, 2,
                              (JSValue[]){fulfilled, rejected});
    engine->contexts.muted--;
    return chained;
}

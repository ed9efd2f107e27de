#include "app/model/script/engine/language/async_iterator.h"

#include "app/model/script/engine/internal.h"

static void trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((async_iterator *)self)->iterator);
    bind_trace(tracer, &((async_iterator *)self)->next);
}

const bind_class async_iterator_class = {
    .name = "AsyncIterator", .size = sizeof(async_iterator), .trace = trace};

bool async_iterator_check(JSContext *js, JSValueConst result) {
    if (!JS_IsObject(result) && !JS_IsException(result)) {
        JS_ThrowTypeError(js, "Iterator result is not an object");
    }
    return JS_IsObject(result);
}

// Uninitialised if the object has no such method.
static JSValue call_if_present(engine *engine, JSValueConst object, const char *name) {
    JSAtom key = bind_key(engine, name);
    JSValue method = JS_GetProperty(engine->js, object, key);
    JS_FreeAtom(engine->js, key);
    if (JS_IsUndefined(method) || JS_IsNull(method)) {
        return JS_UNINITIALIZED;
    }
    if (!JS_IsException(method)) {
        bind_store(engine->js, &method, JS_Call(engine->js, method, object, 0, NULL));
    }
    return method;
}

int async_iterator_open(async_iterator *self, JSValueConst iterable) {
    engine *engine = self->object.engine;
    JSValue iterator = call_if_present(engine, iterable, "@@asyncIterator");
    self->is_sync = JS_IsUninitialized(iterator);
    if (self->is_sync) {
        iterator = call_if_present(engine, iterable, "@@iterator");
    }
    if (JS_IsUninitialized(iterator)) {
        return 0;
    }
    JSValue next = async_iterator_check(engine->js, iterator)
                       ? JS_GetPropertyStr(engine->js, iterator, "next")
                       : JS_EXCEPTION;
    bind_store(engine->js, &self->iterator, iterator);
    bind_store(engine->js, &self->next, next);
    return JS_IsException(next) ? -1 : 1;
}

// ---- An ordinary iterator, whose values are awaited

static JSValue make_result(JSContext *js, JSValueConst value, bool done) {
    JSValue result = JS_NewObject(js);
    if (!JS_IsException(result)) {
        bind_put(js, result, "value", JS_DupValue(js, value));
        bind_put(js, result, "done", JS_NewBool(js, done));
    }
    return result;
}

static JSValue pass_value(const bind_call *call) {
    return make_result(call->js, bind_argument(call, 0), call->magic);
}

static JSValue close_and_rethrow(const bind_call *call) {
    JSValue result = call_if_present(call->engine, call->values[0], "return");
    JS_FreeValue(call->js, result);
    return JS_Throw(call->js, JS_DupValue(call->js, bind_argument(call, 0)));
}

// Frees the result.
static JSValue await_value(async_iterator *self, JSValue result, bool closes_on_rejection) {
    engine *engine = self->object.engine;
    JSContext *js = engine->js;
    JSValue flag =
        async_iterator_check(js, result) ? JS_GetPropertyStr(js, result, "done") : JS_EXCEPTION;
    JSValue promise = JS_IsException(flag)
                          ? flag
                          : bind_awaitable(engine, JS_GetPropertyStr(js, result, "value"));
    bool done = JS_ToBool(js, flag) > 0;
    JS_FreeValue(js, flag);
    JS_FreeValue(js, result);
    if (JS_IsException(promise)) {
        return bind_promise_of(js, promise);
    }
    JSValue fulfilled = bind_callback(engine, pass_value, done, 0, NULL);
    JSValue rejected = closes_on_rejection && !done
                           ? bind_callback(engine, close_and_rethrow, 0, 1, &self->iterator)
                           : JS_UNDEFINED;
    bind_store(js, &promise, bind_then(engine, promise, fulfilled, rejected));
    JS_FreeValue(js, fulfilled);
    JS_FreeValue(js, rejected);
    return promise;
}

// ---- Either kind

JSValue async_iterator_next(async_iterator *self) {
    engine *engine = self->object.engine;
    JSValue result = JS_Call(engine->js, self->next, self->iterator, 0, NULL);
    return self->is_sync ? await_value(self, result, true) : bind_awaitable(engine, result);
}

JSValue async_iterator_close(async_iterator *self) {
    engine *engine = self->object.engine;
    JSValue result = call_if_present(engine, self->iterator, "return");
    if (JS_IsUninitialized(result)) {
        return self->is_sync ? bind_awaitable(engine, make_result(engine->js, JS_UNDEFINED, true))
                             : JS_UNDEFINED;
    }
    return self->is_sync ? await_value(self, result, false) : bind_awaitable(engine, result);
}

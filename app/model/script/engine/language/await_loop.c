// What a mended `for await` runs on; see mend.c. QuickJS is given an iterator without a return(),
// so closing the real one is left to the code around the loop.
#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/async_iterator.h"
#include "app/model/script/engine/language/language.h"
#include "loop/memory.h"

typedef struct {
    async_iterator source;
    JSValue step; // the promise of the latest result, until the iterator is closed
} await_loop;

static void trace(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((await_loop *)self)->step);
}

static const bind_class loop_class = {.name = "AsyncLoop",
                                      .parent = &async_iterator_class,
                                      .size = sizeof(await_loop),
                                      .trace = trace};

static JSValue open_loop(await_loop *self, JSValueConst iterable) {
    int opened = async_iterator_open(&self->source, iterable);
    return opened > 0 ? bind_value(self)
           : opened < 0
               ? JS_EXCEPTION
               : JS_ThrowTypeError(self->source.object.engine->js, "value is not async iterable");
}

static JSValue give_itself(await_loop *self, JSValueConst unused) {
    (void)unused;
    return bind_value(self);
}

static JSValue take_step(await_loop *self, JSValueConst unused) {
    (void)unused;
    JSContext *js = self->source.object.engine->js;
    bind_store(js, &self->step, async_iterator_next(&self->source));
    return JS_DupValue(js, self->step);
}

// An iterator that has run out, or has failed, is not closed.
static JSValue close_loop(await_loop *self, JSValueConst unused) {
    (void)unused;
    JSContext *js = self->source.object.engine->js;
    JSValue result = JS_PromiseState(js, self->step) == JS_PROMISE_FULFILLED
                         ? JS_PromiseResult(js, self->step)
                         : JS_UNDEFINED;
    bind_store(js, &self->step, JS_UNDEFINED);
    JSValue done = JS_IsObject(result) ? JS_GetPropertyStr(js, result, "done") : JS_TRUE;
    JSValue closing = JS_IsException(done)  ? done
                      : JS_ToBool(js, done) ? JS_UNDEFINED
                                            : async_iterator_close(&self->source);
    JS_FreeValue(js, done);
    JS_FreeValue(js, result);
    return closing;
}

static JSValue check_result(await_loop *self, JSValueConst result) {
    return async_iterator_check(self->source.object.engine->js, result) ? JS_UNDEFINED
                                                                        : JS_EXCEPTION;
}

static const struct {
    const char *name;
    JSValue (*run)(await_loop *self, JSValueConst argument);
} methods[] = {
    {"over", open_loop},   {"@@asyncIterator", give_itself}, {"next", take_step},
    {"close", close_loop}, {"check", check_result},
};

static JSValue call_method(const bind_call *call) {
    await_loop *self = bind_data(call->engine, call->self, &loop_class);
    return self ? methods[call->magic].run(self, bind_argument(call, 0))
                : JS_ThrowTypeError(call->js, "Illegal invocation");
}

static JSValue create_loop(const bind_call *call) {
    return bind_instance(call->engine, &loop_class);
}

// They are callbacks, and not members, so that stepping does not show them.
JSValue await_loop_maker(engine *engine) {
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        JSAtom key = bind_key(engine, methods[i].name);
        JS_DefinePropertyValue(engine->js, bind_prototype(engine, &loop_class), key,
                               bind_callback(engine, call_method, (int)i, 0, NULL), 0);
        JS_FreeAtom(engine->js, key);
    }
    return bind_callback(engine, create_loop, 0, 0, NULL);
}

// Array.fromAsync: a loop with awaits in it, as a machine that goes on where the last one ended.
#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/async_iterator.h"
#include "app/model/script/engine/language/language.h"

typedef struct {
    async_iterator source;
    bool is_array_like; // whose items are awaited, but not the steps that give them
    JSValue mapper, mapper_this;
    JSValue result;
    JSValue resolvers[2];
    JSValue error; // while the iterator closes
} machine;

typedef enum { GOT_STEP, GOT_ITEM, GOT_MAPPED, FAILED, CLOSED } stage;

static void trace(void *object, bind_tracer *tracer) {
    machine *self = object;
    bind_trace(tracer, &self->mapper);
    bind_trace(tracer, &self->mapper_this);
    bind_trace(tracer, &self->result);
    bind_trace(tracer, &self->resolvers[0]);
    bind_trace(tracer, &self->resolvers[1]);
    bind_trace(tracer, &self->error);
}

static const bind_class machine_class = {
    .name = "FromAsync", .parent = &async_iterator_class, .size = sizeof(machine), .trace = trace};

static JSContext *js_of(const machine *self) {
    return self->source.object.engine->js;
}

static void settle(machine *self, JSValue value) {
    bind_settle(self->source.object.engine, self->resolvers, value);
}

static bind_native resume;
static void go_on(machine *self, stage next, JSValueConst value);

// Frees the value, which may be an exception.
static void await(machine *self, JSValue value, stage fulfilled, stage rejected) {
    engine *engine = self->source.object.engine;
    JSValue promise = bind_awaitable(engine, value);
    if (JS_IsException(promise)) {
        JSValue error = JS_GetException(engine->js);
        go_on(self, rejected, error);
        JS_FreeValue(engine->js, error);
        return;
    }
    JSValue *own = &self->source.object.value;
    JSValue handlers[] = {bind_callback(engine, resume, (int)fulfilled, 1, own),
                          bind_callback(engine, resume, (int)rejected, 1, own)};
    JS_FreeValue(engine->js, bind_then(engine, promise, handlers[0], handlers[1]));
    JS_FreeValue(engine->js, handlers[0]);
    JS_FreeValue(engine->js, handlers[1]);
    JS_FreeValue(engine->js, promise);
}

static void take_step(machine *self, JSValueConst step) {
    JSContext *js = js_of(self);
    JSValue done =
        async_iterator_check(js, step) ? JS_GetPropertyStr(js, step, "done") : JS_EXCEPTION;
    bool ended = JS_ToBool(js, done) > 0;
    JS_FreeValue(js, done);
    JSValue item = JS_IsException(done) ? done
                   : ended              ? JS_DupValue(js, self->result)
                                        : JS_GetPropertyStr(js, step, "value");
    if (ended || JS_IsException(item)) {
        settle(self, item);
    } else if (self->is_array_like) {
        await(self, item, GOT_ITEM, FAILED);
    } else {
        go_on(self, GOT_ITEM, item);
        JS_FreeValue(js, item);
    }
}

static void advance(machine *self) {
    if (self->is_array_like) {
        JSValue step = JS_Call(js_of(self), self->source.next, self->source.iterator, 0, NULL);
        take_step(self, step);
        JS_FreeValue(js_of(self), step);
    } else {
        await(self, async_iterator_next(&self->source), GOT_STEP, FAILED);
    }
}

// V8 closes the iterator even if it is the one that failed, which the standard does not.
static void close_and_fail(machine *self, JSValueConst error) {
    self->error = JS_DupValue(js_of(self), error);
    JSValue closing = self->is_array_like ? JS_UNDEFINED : async_iterator_close(&self->source);
    if (JS_IsUndefined(closing)) {
        go_on(self, CLOSED, error);
    } else {
        await(self, closing, CLOSED, CLOSED);
    }
}

static void go_on(machine *self, stage next, JSValueConst value) {
    JSContext *js = js_of(self);
    if (next == GOT_STEP) {
        take_step(self, value);
    } else if (next == GOT_ITEM && !JS_IsUndefined(self->mapper)) {
        JSValue arguments[] = {value, JS_NewUint32(js, bind_length(js, self->result))};
        await(self, JS_Call(js, self->mapper, self->mapper_this, 2, arguments), GOT_MAPPED, FAILED);
    } else if (next == GOT_ITEM || next == GOT_MAPPED) {
        bind_push(js, &self->result, JS_DupValue(js, value));
        advance(self);
    } else if (next == FAILED) {
        close_and_fail(self, value);
    } else {
        settle(self, JS_Throw(js, JS_DupValue(js, self->error)));
    }
}

static JSValue resume(const bind_call *call) {
    go_on(bind_data(call->engine, call->values[0], &machine_class), (stage)call->magic,
          bind_argument(call, 0));
    return JS_UNDEFINED;
}

static bool open_source(machine *self, JSValueConst items) {
    engine *engine = self->source.object.engine;
    int opened = async_iterator_open(&self->source, items);
    self->is_array_like = opened == 0;
    if (self->is_array_like) {
        JSValue list =
            JS_Call(engine->js, engine->builtins[BUILTIN_ARRAY_FROM], JS_UNDEFINED, 1, &items);
        opened = JS_IsException(list) ? -1 : async_iterator_open(&self->source, list);
        JS_FreeValue(engine->js, list);
    }
    return opened >= 0;
}

JSValue language_array_from_async(const bind_call *call) {
    JSContext *js = call->js;
    machine *self = bind_new(call->engine, &machine_class);
    if (!self) {
        return JS_EXCEPTION;
    }
    JSValue resolvers[2];
    JSValue promise = JS_NewPromiseCapability(js, resolvers);
    if (!JS_IsException(promise)) {
        self->resolvers[0] = resolvers[0];
        self->resolvers[1] = resolvers[1];
        self->mapper = JS_DupValue(js, bind_argument(call, 1));
        self->mapper_this = JS_DupValue(js, bind_argument(call, 2));
        self->result = JS_NewArray(js);
        if (open_source(self, bind_argument(call, 0))) {
            advance(self);
        } else {
            settle(self, JS_EXCEPTION);
        }
    }
    bind_release(self);
    return promise;
}

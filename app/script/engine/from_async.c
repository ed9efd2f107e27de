// Array.fromAsync: a loop with awaits in it, as a machine that goes on where the last one ended.
// It awaits as often as the standard does, since scripts here count the ticks.
#include "app/script/engine/internal.h"

enum { ITERATOR, NEXT, MAPPER, MAPPER_THIS, RESULT, RESOLVE, REJECT, MACHINE_VALUES };
typedef enum { GOT_STEP, GOT_ITEM, GOT_MAPPED, GOT_END, STAGES } stage;
typedef enum { FROM_ASYNC_ITERATOR, FROM_ITERATOR, FROM_ARRAY_LIKE } source_kind;

typedef struct {
    engine *engine;
    JSContext *js;
    JSValue *values;
    source_kind source;
} machine;

static bind_native resume;

static void await(const machine *self, JSValue value, stage next) {
    engine *engine = self->engine;
    if (!JS_IsException(value)) {
        bind_store(self->js, &value,
                   JS_Call(self->js, engine->builtins[BUILTIN_PROMISE_RESOLVE],
                           engine->builtins[BUILTIN_PROMISE], 1, &value));
    }
    if (JS_IsException(value)) {
        bind_settle(engine, &self->values[RESOLVE], value);
        return;
    }
    JSValue go_on = bind_callback(engine, resume, (int)(self->source * STAGES + next),
                                  MACHINE_VALUES, self->values);
    JS_FreeValue(self->js, bind_then(engine, value, go_on, self->values[REJECT]));
    JS_FreeValue(self->js, go_on);
    JS_FreeValue(self->js, value);
}

static void finish(const machine *self) {
    bind_settle(self->engine, &self->values[RESOLVE], JS_DupValue(self->js, self->values[RESULT]));
}

static void take_step(const machine *self, JSValueConst step);

static void advance(const machine *self) {
    JSValue step = JS_Call(self->js, self->values[NEXT], self->values[ITERATOR], 0, NULL);
    if (self->source == FROM_ARRAY_LIKE && !JS_IsException(step)) {
        take_step(self, step);
        JS_FreeValue(self->js, step);
    } else {
        await(self, step, GOT_STEP);
    }
}

static void keep(const machine *self, JSValueConst item) {
    bind_push(self->js, &self->values[RESULT], JS_DupValue(self->js, item));
    advance(self);
}

static void take_item(const machine *self, JSValueConst item) {
    JSValueConst mapper = self->values[MAPPER];
    if (JS_IsUndefined(mapper)) {
        keep(self, item);
        return;
    }
    JSValue arguments[] = {item,
                           JS_NewUint32(self->js, bind_length(self->js, self->values[RESULT]))};
    await(self, JS_Call(self->js, mapper, self->values[MAPPER_THIS], 2, arguments), GOT_MAPPED);
}

static void take_step(const machine *self, JSValueConst step) {
    JSValue done = JS_GetPropertyStr(self->js, step, "done");
    bool ended = JS_ToBool(self->js, done) > 0;
    JS_FreeValue(self->js, done);
    JSValue item = JS_IsException(done) ? done : JS_GetPropertyStr(self->js, step, "value");
    if (JS_IsException(item) || self->source == FROM_ITERATOR ||
        (self->source == FROM_ARRAY_LIKE && !ended)) {
        await(self, item, ended ? GOT_END : GOT_ITEM);
        return;
    }
    if (ended) {
        finish(self);
    } else {
        take_item(self, item);
    }
    JS_FreeValue(self->js, item);
}

static JSValue resume(const bind_call *call) {
    static void (*const stages[])(const machine *, JSValueConst) = {take_step, take_item, keep};
    machine self = {call->engine, call->js, call->values, (source_kind)(call->magic / STAGES)};
    if (call->magic % STAGES == GOT_END) {
        finish(&self);
    } else {
        stages[call->magic % STAGES](&self, bind_argument(call, 0));
    }
    return JS_UNDEFINED;
}

// Calls the method that a well-known symbol names; undefined if there is none.
static JSValue open_iterator(engine *engine, JSValueConst items, const char *symbol) {
    JSAtom key = bind_key(engine, symbol);
    JSValue method = JS_GetProperty(engine->js, items, key);
    JS_FreeAtom(engine->js, key);
    if (!JS_IsException(method) && !JS_IsUndefined(method)) {
        bind_store(engine->js, &method, JS_Call(engine->js, method, items, 0, NULL));
    }
    return method;
}

static JSValue open_source(machine *self, JSValueConst items) {
    JSValue iterator = open_iterator(self->engine, items, "@@asyncIterator");
    if (JS_IsUndefined(iterator)) {
        self->source = FROM_ITERATOR;
        iterator = open_iterator(self->engine, items, "@@iterator");
    }
    if (JS_IsUndefined(iterator)) {
        self->source = FROM_ARRAY_LIKE;
        JSValue list =
            JS_Call(self->js, self->engine->builtins[BUILTIN_ARRAY_FROM], JS_UNDEFINED, 1, &items);
        iterator = JS_IsException(list) ? list : open_iterator(self->engine, list, "@@iterator");
        JS_FreeValue(self->js, list);
    }
    return iterator;
}

JSValue language_array_from_async(const bind_call *call) {
    JSContext *js = call->js;
    JSValue values[MACHINE_VALUES];
    machine self = {call->engine, js, values, FROM_ASYNC_ITERATOR};
    JSValue promise = JS_NewPromiseCapability(js, &values[RESOLVE]);
    if (JS_IsException(promise)) {
        return promise;
    }
    values[MAPPER] = JS_DupValue(js, bind_argument(call, 1));
    values[MAPPER_THIS] = JS_DupValue(js, bind_argument(call, 2));
    values[RESULT] = JS_NewArray(js);
    JSValue iterator = values[ITERATOR] = open_source(&self, bind_argument(call, 0));
    values[NEXT] = JS_IsException(iterator) ? iterator : JS_GetPropertyStr(js, iterator, "next");
    if (JS_IsException(values[NEXT])) {
        bind_settle(call->engine, &values[RESOLVE], JS_EXCEPTION);
    } else {
        advance(&self);
    }
    for (int i = 0; i < MACHINE_VALUES; i++) {
        JS_FreeValue(js, values[i]);
    }
    return promise;
}

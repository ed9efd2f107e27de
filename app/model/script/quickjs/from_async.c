// Array.fromAsync: a loop with awaits in it, as a machine that goes on where the last one ended.
#include "app/model/script/bind/promise.h"
#include "app/model/script/quickjs/async_iterator.h"

typedef struct {
    async_iterator source;
    bool is_array_like; // whose items are awaited, but not the steps that give them
    JSValue mapper, mapper_this;
    JSValue result;
    JSValue resolve, reject;
    JSValue error; // while the iterator closes
} machine;

typedef enum { GOT_STEP, GOT_ITEM, GOT_MAPPED, FAILED, CLOSED } stage;

static const bind_class machine_class = {.name = "FromAsync",
                                         .parent = &async_iterator_class,
                                         .size = sizeof(machine),
                                         .held = HELD(machine, mapper, error)};

// Rejects it if the scope has failed.
static void settle(scope *s, machine *self, JSValueConst value) {
    bool failed = scope_catch(s, &value);
    scope_call(s, failed ? self->reject : self->resolve, JS_UNDEFINED, ARGS(value));
}

static void go_on(scope *s, machine *self, stage next, JSValueConst value);

static JSValueConst resume(scope *s) {
    go_on(s, s->data, (stage)s->magic, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static void await(scope *s, machine *self, JSValueConst value, stage fulfilled, stage rejected) {
    JSValueConst promise = awaitable(s, value);
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        go_on(s, self, rejected, error);
        return;
    }
    when_settled(s, promise, define_closure(s, resume, (int)fulfilled, ARGS(value_of(self))),
                 define_closure(s, resume, (int)rejected, ARGS(value_of(self))));
}

static void take_step(scope *s, machine *self, JSValueConst step) {
    bool ended = scope_truth(s, scope_get(s, async_iterator_check(s, step), "done"));
    JSValueConst item = ended ? self->result : scope_get(s, step, "value");
    if (ended || s->failed) {
        settle(s, self, item);
    } else if (self->is_array_like) {
        await(s, self, item, GOT_ITEM, FAILED);
    } else {
        go_on(s, self, GOT_ITEM, item);
    }
}

static void advance(scope *s, machine *self) {
    if (self->is_array_like) {
        take_step(s, self, scope_call(s, self->source.next, self->source.iterator, NO_ARGS));
    } else {
        await(s, self, async_iterator_next(s, &self->source), GOT_STEP, FAILED);
    }
}

// V8 closes the iterator even if it is the one that failed, which the standard does not.
static void close_and_fail(scope *s, machine *self, JSValueConst error) {
    scope_store(s, &self->error, error);
    JSValueConst closing =
        self->is_array_like ? JS_UNDEFINED : async_iterator_close(s, &self->source);
    if (JS_IsUndefined(closing) && !s->failed) {
        go_on(s, self, CLOSED, error);
    } else {
        await(s, self, closing, CLOSED, CLOSED);
    }
}

static void go_on(scope *s, machine *self, stage next, JSValueConst value) {
    if (next == GOT_STEP) {
        take_step(s, self, value);
    } else if (next == GOT_ITEM && !JS_IsUndefined(self->mapper)) {
        JSValueConst index = number_value(scope_length(s, self->result));
        JSValueConst mapped = scope_call(s, self->mapper, self->mapper_this, ARGS(value, index));
        await(s, self, mapped, GOT_MAPPED, FAILED);
    } else if (next == GOT_ITEM || next == GOT_MAPPED) {
        scope_push(s, self->result, value);
        advance(s, self);
    } else if (next == FAILED) {
        close_and_fail(s, self, value);
    } else {
        settle(s, self, scope_throw(s, self->error));
    }
}

JSValueConst array_from_async(scope *s) {
    machine *self = class_new(s, &machine_class);
    deferred outcome = promise_defer(s);
    if (s->failed) {
        return JS_UNDEFINED;
    }
    scope_store(s, &self->resolve, outcome.resolve);
    scope_store(s, &self->reject, outcome.reject);
    scope_store(s, &self->mapper, scope_argument(s, 1));
    scope_store(s, &self->mapper_this, scope_argument(s, 2));
    scope_store(s, &self->result, scope_array(s, NO_ARGS));
    JSValueConst items = scope_argument(s, 0);
    self->is_array_like = !async_iterator_open(s, &self->source, items);
    if (self->is_array_like) {
        JSValueConst from = engine_builtin(s->engine, BUILTIN_ARRAY_FROM);
        async_iterator_open(s, &self->source, scope_call(s, from, JS_UNDEFINED, ARGS(items)));
    }
    if (s->failed) {
        settle(s, self, JS_UNDEFINED);
    } else {
        advance(s, self);
    }
    return outcome.promise;
}

// An async generator serves its requests in order. Each is an array: how, value, resolve, reject.
#include "app/model/script/node/core/generator.h"

typedef enum { HOW_NEXT, HOW_RETURN, HOW_THROW } request_kind;
enum { REQUEST_HOW, REQUEST_VALUE, REQUEST_RESOLVE, REQUEST_REJECT };

static void serve(scope *s, generator *self);

static void answer(scope *s, generator *self, int settle, JSValueConst value) {
    JSValueConst request = queue_shift(s, &self->requests);
    scope_call(s, scope_at(s, request, (uint32_t)settle), JS_UNDEFINED, ARGS(value));
}

static void finish(scope *s, generator *self, bool threw, JSValueConst value) {
    if (self->has_started) {
        self->has_started = false;
        self->body->clean_up(s, self, threw);
        threw |= scope_catch(s, &value);
    }
    answer(s, self, threw ? REQUEST_REJECT : REQUEST_RESOLVE,
           threw ? value : iterator_result(s, value, true));
    self->state = GENERATOR_DONE;
}

void generator_return(scope *s, generator *self) {
    finish(s, self, false, JS_UNDEFINED);
}

static void step(scope *s, generator *self) {
    self->has_started = true;
    self->body->step(s, self);
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        finish(s, self, true, error);
    }
}

static JSValueConst after_return(scope *s) {
    finish(s, s->data, s->magic, scope_argument(s, 0));
    serve(s, s->data);
    return JS_UNDEFINED;
}

static JSValueConst after_sleep(scope *s) {
    if (s->magic) {
        return after_return(s);
    }
    step(s, s->data);
    serve(s, s->data);
    return JS_UNDEFINED;
}

static JSValueConst after_yield(scope *s) {
    generator *self = s->data;
    if (s->magic) {
        return after_return(s);
    }
    answer(s, self, REQUEST_RESOLVE, iterator_result(s, scope_argument(s, 0), false));
    self->state = GENERATOR_PAUSED;
    serve(s, self);
    return JS_UNDEFINED;
}

void generator_yield(scope *s, generator *self, JSValueConst value) {
    promise_await(s, value, after_yield, ARGS(value_of(self)));
}

void generator_sleep(scope *s, generator *self) {
    deferred woken = promise_defer(s);
    scope_store(s, &self->wake, woken.resolve);
    promise_await(s, woken.promise, after_sleep, ARGS(value_of(self)));
}

void generator_wake(scope *s, generator *self, JSValueConst value) {
    JSValueConst wake = scope_take(s, &self->wake);
    if (!JS_IsUndefined(wake)) {
        scope_call(s, wake, JS_UNDEFINED, ARGS(value));
    }
}

static void serve(scope *s, generator *self) {
    while (self->state != GENERATOR_RUNNING && self->requests.count > 0 && scope_goes_on(s)) {
        JSValueConst request = queue_peek(s, &self->requests, 0);
        request_kind how = (request_kind)scope_number(s, scope_at(s, request, REQUEST_HOW));
        JSValueConst value = scope_at(s, request, REQUEST_VALUE);
        bool is_done = self->state == GENERATOR_DONE;
        self->state = GENERATOR_RUNNING;
        if (how == HOW_RETURN) {
            promise_await(s, value, after_return, ARGS(value_of(self)));
        } else if (how == HOW_THROW) {
            finish(s, self, true, value);
        } else if (is_done) {
            generator_return(s, self);
        } else {
            step(s, self);
        }
    }
}

static JSValueConst request(scope *s) {
    generator *self = s->data;
    deferred result = promise_defer(s);
    queue_push(s, &self->requests,
               scope_array(s, ARGS(number_value(s->magic), scope_argument(s, 0), result.resolve,
                                   result.reject)));
    serve(s, self);
    return result.promise;
}

static void trace(void *data, bind_tracer *tracer) {
    queue_trace(&((generator *)data)->requests, tracer);
}

static void finalize(void *data) {
    queue_finalize(&((generator *)data)->requests);
}

static const bind_member members[] = {
    METHOD_AS("next", request, HOW_NEXT),
    METHOD_AS("return", request, HOW_RETURN),
    METHOD_AS("throw", request, HOW_THROW),
    METHOD("@@asyncIterator", return_self),
    {0},
};

static const bind_class generator_class = {
    .name = "AsyncGenerator",
    .size = sizeof(generator),
    .held = HELD(generator, wake, slots),
    .trace = trace,
    .finalize = finalize,
    .style = CLASS_SYNTAX,
    .members = members,
};

JSValueConst generator_create(scope *s, const generator_body *body, int count,
                              JSValueConst *values) {
    generator *self = class_new(s, &generator_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->body = body;
    for (int i = 0; i < count; i++) {
        scope_store(s, &self->slots[i], values[i]);
    }
    return value_of(self);
}

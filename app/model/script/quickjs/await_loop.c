// What a rewritten `for await` runs on; see source_rewrite.c. QuickJS is given an iterator without
// a return(), so closing the real one is left to the code around the loop.
#include "app/model/script/quickjs/async_iterator.h"

typedef struct {
    async_iterator source;
    JSValue step; // the promise of the latest result, until the iterator is closed
} await_loop;

static const bind_class loop_class = {.name = "AsyncLoop",
                                      .parent = &async_iterator_class,
                                      .size = sizeof(await_loop),
                                      .held = HELD(await_loop, step, step)};

static JSValueConst open_loop(scope *s) {
    if (!async_iterator_open(s, s->data, scope_argument(s, 0)) && !s->failed) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "value is not async iterable"));
    }
    return s->self;
}

static JSValueConst take_step(scope *s) {
    await_loop *self = s->data;
    JSValueConst step = async_iterator_next(s, &self->source);
    scope_store(s, &self->step, step);
    return step;
}

// An iterator that has run out, or has failed, is not closed.
static JSValueConst close_loop(scope *s) {
    await_loop *self = s->data;
    JSValueConst step = scope_take(s, &self->step);
    if (JS_PromiseState(s->js, step) != JS_PROMISE_FULFILLED) {
        return JS_UNDEFINED;
    }
    JSValueConst result = scope_hold(s, JS_PromiseResult(s->js, step));
    if (!JS_IsObject(result) || scope_truth(s, scope_get(s, result, "done")) || s->failed) {
        return JS_UNDEFINED;
    }
    return async_iterator_close(s, &self->source);
}

static JSValueConst check_result(scope *s) {
    return async_iterator_check(s, scope_argument(s, 0));
}

static const bind_member methods[] = {
    METHOD("over", open_loop),   METHOD("@@asyncIterator", return_self), METHOD("next", take_step),
    METHOD("close", close_loop), METHOD("check", check_result),
};

static JSValueConst call_method(scope *s) {
    s->data = class_data(s, s->self, &loop_class);
    if (!s->data) {
        return scope_hold(s, JS_ThrowTypeError(s->js, "Illegal invocation"));
    }
    return methods[s->magic].function(s);
}

static JSValueConst create_loop(scope *s) {
    return class_instance(s, &loop_class);
}

// They are closures, and not members, so that stepping does not show them.
JSValueConst await_loop_maker(scope *s) {
    for (size_t i = 0; i < LL_COUNT(methods); i++) {
        const char *name = methods[i].name;
        JSValueConst key = *name == '@' ? scope_symbol(s, name + 2) : scope_string(s, name);
        scope_define(s, class_prototype(s, &loop_class), key,
                     define_closure(s, call_method, (int)i, NO_ARGS), 0);
    }
    return define_closure(s, create_loop, 0, NO_ARGS);
}

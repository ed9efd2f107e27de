// `for await` over a readable stream, and toArray().
#include "app/model/script/node/core/generator.h"
#include "app/model/script/node/stream/stream.h"

enum { SLOT_STREAM, SLOT_OPTIONS, SLOT_LISTENER, SLOT_OUTCOME }; // the outcome: an error, or null

static JSValueConst on_readable(scope *s) {
    generator_wake(s, s->data, JS_UNDEFINED);
    return JS_UNDEFINED;
}

static JSValueConst on_end(scope *s) {
    generator *self = s->data;
    scope_store(s, &self->slots[SLOT_OUTCOME],
                scope_truth(s, scope_argument(s, 0)) ? scope_argument(s, 0) : JS_NULL);
    return on_readable(s);
}

static void step(scope *s, generator *self) {
    stream *source = class_data(s, self->slots[SLOT_STREAM], &stream_state_class);
    if (JS_IsUndefined(self->slots[SLOT_LISTENER])) {
        scope_store(s, &self->slots[SLOT_LISTENER],
                    define_closure(s, on_readable, 0, ARGS(value_of(self))));
        emitter_listen(s, source->owner, "on", "readable", self->slots[SLOT_LISTENER]);
        stream_watch_end(s, source, STREAM_READABLE,
                         define_closure(s, on_end, 0, ARGS(value_of(self))));
    }
    JSValueConst chunk =
        source->destroyed ? JS_NULL : scope_invoke(s, source->owner, "read", NO_ARGS);
    JSValueConst outcome = self->slots[SLOT_OUTCOME];
    if (!JS_IsNull(chunk)) {
        generator_yield(s, self, chunk);
    } else if (JS_IsUndefined(outcome)) {
        generator_sleep(s, self);
    } else if (JS_IsNull(outcome)) {
        generator_return(s, self);
    } else {
        scope_throw(s, outcome);
    }
}

static void clean_up(scope *s, generator *self, bool threw) {
    stream *source = class_data(s, self->slots[SLOT_STREAM], &stream_state_class);
    bool keeps = option_is_off(s, self->slots[SLOT_OPTIONS], "destroyOnReturn");
    bool left_early = !threw && JS_IsUndefined(self->slots[SLOT_OUTCOME]);
    if ((threw || !keeps) && (left_early || source->auto_destroy)) {
        stream_destroy_unfinished(s, source, JS_NULL);
    } else {
        emitter_listen(s, source->owner, "off", "readable", self->slots[SLOT_LISTENER]);
    }
}

static const generator_body body = {step, clean_up};

JSValueConst readable_iterator(scope *s) {
    return generator_create(s, &body, ARGS(value_of(s->data), scope_argument(s, 0)));
}

// Captured: the iterator, the array, the resolve and the reject.
static JSValueConst collect(scope *s) {
    JSValueConst step_result = scope_argument(s, 0);
    if (s->magic) {
        return scope_call(s, s->captured[3], JS_UNDEFINED, ARGS(step_result));
    }
    if (scope_truth(s, scope_get(s, step_result, "done"))) {
        return scope_call(s, s->captured[2], JS_UNDEFINED, ARGS(s->captured[1]));
    }
    scope_push(s, s->captured[1], scope_get(s, step_result, "value"));
    promise_await(s, scope_invoke(s, s->captured[0], "next", NO_ARGS), collect, 4, s->captured);
    return JS_UNDEFINED;
}

JSValueConst readable_to_array(scope *s) {
    deferred result = promise_defer(s);
    JSValueConst iterator = readable_iterator(s);
    promise_await(s, scope_invoke(s, iterator, "next", NO_ARGS), collect,
                  ARGS(iterator, scope_array(s, NO_ARGS), result.resolve, result.reject));
    return result.promise;
}

// A transform: what is written goes through _transform() to the readable side, whose back pressure
// holds up the next write.
#include "app/model/script/node/stream/stream.h"

// Returns false if the script's callback was given an error.
static bool push_result(scope *s, stream *self) {
    if (scope_truth(s, scope_argument(s, 0))) {
        if (scope_is_function(s, s->captured[1])) {
            scope_call(s, s->captured[1], JS_UNDEFINED, ARGS(scope_argument(s, 0)));
        } else {
            scope_invoke(s, self->owner, "destroy", ARGS(scope_argument(s, 0)));
        }
        return false;
    }
    if (!is_nullish(scope_argument(s, 1))) {
        scope_invoke(s, self->owner, "push", ARGS(scope_argument(s, 1)));
    }
    return true;
}

// Captured after the stream: the write's callback, and how much was buffered before it.
static JSValueConst on_transformed(scope *s) {
    stream *self = s->data;
    JSValueConst callback = s->captured[1];
    if (!push_result(s, self)) {
        return JS_UNDEFINED;
    }
    if (self->ended) {
        tick_queue(s, callback, NO_ARGS);
    } else if (self->ending || self->in.length == scope_number(s, s->captured[2]) ||
               self->in.length < self->in.high_water_mark) {
        scope_call(s, callback, JS_UNDEFINED, NO_ARGS);
    } else {
        scope_store(s, &self->transform_callback, callback);
    }
    return JS_UNDEFINED;
}

JSValueConst transform_write(scope *s) {
    stream *self = s->data;
    JSValueConst done =
        define_closure(s, on_transformed, 0,
                       ARGS(value_of(self), scope_argument(s, 2), number_value(self->in.length)));
    return scope_invoke(s, s->self, "_transform",
                        ARGS(scope_argument(s, 0), scope_argument(s, 1), done));
}

JSValueConst transform_read(scope *s) {
    stream *self = s->data;
    JSValueConst callback = scope_take(s, &self->transform_callback);
    return JS_IsUndefined(callback) ? callback : scope_call(s, callback, JS_UNDEFINED, NO_ARGS);
}

static JSValueConst on_flushed(scope *s) {
    stream *self = s->data;
    if (push_result(s, self)) {
        scope_invoke(s, self->owner, "push", ARGS(JS_NULL));
        if (scope_is_function(s, s->captured[1])) {
            scope_call(s, s->captured[1], JS_UNDEFINED, NO_ARGS);
        }
    }
    return JS_UNDEFINED;
}

JSValueConst transform_final(scope *s) {
    stream *self = s->data;
    JSValueConst flushed = stream_closure(s, self, on_flushed, scope_argument(s, 0));
    return scope_is_function(s, scope_get(s, s->self, "_flush")) && !self->destroyed
               ? scope_invoke(s, s->self, "_flush", ARGS(flushed))
               : scope_call(s, flushed, JS_UNDEFINED, NO_ARGS);
}

JSValueConst transform_pass(scope *s) {
    return scope_call(s, scope_argument(s, 2), JS_UNDEFINED, ARGS(JS_NULL, scope_argument(s, 0)));
}

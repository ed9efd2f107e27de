// Opening a stream with _construct(), and closing it with destroy(), "error" and "close".
#include "app/model/script/node/stream/stream.h"

void stream_keep_error(scope *s, stream *self, JSValueConst error) {
    if (scope_truth(s, error) && JS_IsUndefined(self->error)) {
        scope_store(s, &self->error, error);
    }
}

JSValueConst stream_combine_errors(scope *s, JSValueConst outer, JSValueConst inner) {
    if (!scope_truth(s, outer) || !scope_truth(s, inner) || scope_same(s, outer, inner)) {
        return scope_truth(s, inner) ? inner : outer;
    }
    JSValueConst both =
        scope_construct(s, engine_builtin(s->engine, BUILTIN_AGGREGATE_ERROR),
                        ARGS(scope_array(s, ARGS(outer, inner)), scope_get(s, outer, "message")));
    scope_put(s, both, "code", scope_get(s, outer, "code"));
    return both;
}

static void emit_error(scope *s, stream *self, JSValueConst error) {
    if (!self->error_emitted) {
        self->error_emitted = true;
        stream_emit(s, self, "error", ARGS(error));
    }
}

static JSValueConst emit_error_later(scope *s) {
    emit_error(s, s->data, s->captured[1]);
    return JS_UNDEFINED;
}

static JSValueConst emit_close(scope *s) {
    stream *self = s->data;
    if (scope_truth(s, s->captured[1])) {
        emit_error(s, self, s->captured[1]);
    }
    self->close_emitted = true;
    if (self->emits_close) {
        stream_emit(s, self, "close", NO_ARGS);
    }
    return JS_UNDEFINED;
}

static void close_with(scope *s, stream *self, JSValueConst error) {
    if (self->closed) {
        return;
    }
    stream_keep_error(s, self, error);
    self->closed = true;
    JSValueConst callback = scope_take(s, &self->destroy_callback);
    if (scope_is_function(s, callback)) {
        scope_call(s, callback, JS_UNDEFINED, ARGS(error));
    }
    stream_later(s, self, emit_close, error);
}

static JSValueConst on_destroyed(scope *s) {
    close_with(s, s->data, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static void call_destroy(scope *s, stream *self, JSValueConst error) {
    scope_invoke(s, self->owner, "_destroy",
                 ARGS(scope_truth(s, error) ? error : JS_NULL,
                      stream_closure(s, self, on_destroyed, JS_UNDEFINED)));
    if (scope_catch(s, &error)) {
        close_with(s, self, error);
    }
}

static JSValueConst fail_buffer(scope *s) {
    writable_fail_buffer(s, s->data);
    return JS_UNDEFINED;
}

JSValueConst stream_destroy(scope *s) {
    stream *self = s->data;
    if (self->destroyed) {
        if (scope_is_function(s, scope_argument(s, 1))) {
            scope_call(s, scope_argument(s, 1), JS_UNDEFINED, NO_ARGS);
        }
        return s->self;
    }
    if (self->out.buffer.count > 0 || !JS_IsUndefined(self->finish_callbacks)) {
        stream_later(s, self, fail_buffer, JS_UNDEFINED);
    }
    stream_keep_error(s, self, scope_argument(s, 0));
    scope_store(s, &self->destroy_callback, scope_argument(s, 1));
    self->destroyed = true;
    if (self->constructed) {
        call_destroy(s, self, scope_argument(s, 0));
    }
    return s->self;
}

JSValueConst stream_default_destroy(scope *s) {
    return scope_call(s, scope_argument(s, 1), JS_UNDEFINED, ARGS(scope_argument(s, 0)));
}

JSValueConst stream_undo_destroy(scope *s) {
    stream *self = stream_of(s, s->self);
    stream_default_destroy(s);
    if (self) {
        self->destroyed = self->closed = self->error_emitted = false;
        self->ending = self->final_called = self->prefinished = self->finished = false;
        scope_take(s, &self->error);
    }
    return JS_UNDEFINED;
}

JSValueConst stream_was_destroyed(scope *s, const char *method) {
    return new_error(s, PLAIN_ERROR, "ERR_STREAM_DESTROYED",
                     "Cannot call %s after a stream was destroyed", method);
}

void stream_fail(scope *s, stream *self, JSValueConst error, bool in_a_tick) {
    if (self->destroyed) {
        return;
    }
    if (self->auto_destroy) {
        scope_invoke(s, self->owner, "destroy", ARGS(error));
        return;
    }
    stream_keep_error(s, self, error);
    if (in_a_tick) {
        stream_later(s, self, emit_error_later, error);
    } else {
        emit_error(s, self, error);
    }
}

void stream_fail_repeated(scope *s, stream *self, JSValueConst error) {
    if (is_nullish(error)) {
        error =
            new_error(s, PLAIN_ERROR, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
    }
    stream_fail(s, self, error, false);
}

void stream_destroy_unfinished(scope *s, stream *self, JSValueConst error) {
    if (self->destroyed) {
        return;
    }
    if (!scope_truth(s, error) &&
        (stream_is_open(self, STREAM_READABLE) || stream_is_open(self, STREAM_WRITABLE))) {
        error = new_abort_error(s, JS_UNDEFINED);
    }
    scope_invoke(s, self->owner, "destroy", ARGS(error));
}

static JSValueConst finish_construction(scope *s) {
    stream *self = s->data;
    JSValueConst error = s->captured[1];
    if (self->constructed) {
        stream_fail_repeated(s, self, error);
        return JS_UNDEFINED;
    }
    self->constructed = true;
    if (self->destroyed) {
        call_destroy(s, self, stream_combine_errors(s, scope_keep(s, self->error), error));
    } else if (scope_truth(s, error)) {
        stream_fail(s, self, error, true);
    } else {
        if (self->needs_readable) {
            readable_read_more(s, self);
        }
        writable_start(s, self);
    }
    return JS_UNDEFINED;
}

static JSValueConst on_constructed(scope *s) {
    stream_later(s, s->data, finish_construction, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static JSValueConst call_construct(scope *s) {
    stream *self = s->data;
    JSValueConst error = JS_UNDEFINED;
    scope_invoke(s, self->owner, "_construct",
                 ARGS(stream_closure(s, self, on_constructed, JS_UNDEFINED)));
    if (scope_catch(s, &error)) {
        stream_later(s, self, finish_construction, error);
    }
    return JS_UNDEFINED;
}

void stream_construct(scope *s, stream *self) {
    if (scope_is_function(s, scope_get(s, self->owner, "_construct"))) {
        self->constructed = false;
        stream_later(s, self, call_construct, JS_UNDEFINED);
    }
}

// The writable side: one _write() at a time, back pressure, and the way to "finish".
#include "app/model/script/node/stream/stream.h"

enum { VALUES_A_WRITE = 3 }; // in the buffer

static void maybe_finish(scope *s, stream *self, bool in_a_tick);
static void write_buffered(scope *s, stream *self);

static void call_back(scope *s, JSValueConst callback, JSValueConst error) {
    if (scope_is_function(s, callback)) {
        scope_call(s, callback, JS_UNDEFINED, ARGS(error));
    }
}

static void call_each(scope *s, JSValueConst callbacks, JSValueConst error) {
    for (uint32_t i = 0; i < scope_length(s, callbacks); i++) {
        call_back(s, scope_at(s, callbacks, i), error);
    }
}

static void call_finish_callbacks(scope *s, stream *self, JSValueConst error) {
    call_each(s, scope_take(s, &self->finish_callbacks), error);
}

static JSValueConst why_closed(scope *s, const stream *self, const char *method) {
    return JS_IsUndefined(self->error) ? stream_was_destroyed(s, method)
                                       : scope_keep(s, self->error);
}

static double size_of(scope *s, const stream *self, JSValueConst chunk) {
    return self->out.object_mode ? 1 : scope_length(s, chunk);
}

void writable_fail_buffer(scope *s, stream *self) {
    if (self->writing) {
        return;
    }
    while (self->out.buffer.count > 0 && !s->failed) {
        self->out.length -= size_of(s, self, queue_shift(s, &self->out.buffer));
        queue_shift(s, &self->out.buffer);
        call_back(s, queue_shift(s, &self->out.buffer), why_closed(s, self, "write"));
    }
    if (!JS_IsUndefined(self->finish_callbacks)) {
        call_finish_callbacks(s, self, why_closed(s, self, "end"));
    }
}

// Captured after the stream: the write's callback, and its error.
static JSValueConst after_failed_write(scope *s) {
    stream *self = s->data;
    self->pending_callbacks--;
    call_back(s, s->captured[1], s->captured[2]);
    writable_fail_buffer(s, self);
    stream_fail(s, self, s->captured[2], false);
    return JS_UNDEFINED;
}

static JSValueConst after_write(scope *s) {
    stream *self = s->data;
    self->after_write_pending = false;
    if (self->needs_drain && self->out.length == 0 && !self->ending && !self->destroyed) {
        self->needs_drain = false;
        stream_emit(s, self, "drain", NO_ARGS);
    }
    self->pending_callbacks--;
    call_back(s, s->captured[1], JS_NULL);
    if (self->destroyed) {
        writable_fail_buffer(s, self);
    }
    maybe_finish(s, self, true);
    return JS_UNDEFINED;
}

static JSValueConst on_written(scope *s) {
    stream *self = s->data;
    JSValueConst error = scope_argument(s, 0);
    if (!self->writing) {
        stream_fail_repeated(s, self, JS_UNDEFINED);
        return JS_UNDEFINED;
    }
    bool was_sync = self->out.is_sync;
    bool failed = scope_truth(s, error);
    JSValueConst callback = scope_take(s, &self->write_callback);
    JSValueConst after = define_closure(s, failed ? after_failed_write : after_write, 0,
                                        ARGS(value_of(self), callback, error));
    self->writing = false;
    self->out.length -= self->write_length;
    stream_keep_error(s, self, error);
    if (!failed) {
        write_buffered(s, self);
    }
    if (!was_sync) {
        scope_call(s, after, JS_UNDEFINED, NO_ARGS);
    } else if (failed || scope_is_function(s, callback) ||
               (!self->after_write_pending &&
                (self->out.object_mode || (self->needs_drain && self->out.length == 0)))) {
        self->after_write_pending |= !failed;
        tick_queue(s, after, NO_ARGS);
    } else {
        self->pending_callbacks--;
        maybe_finish(s, self, true);
    }
    return JS_UNDEFINED;
}

// Without an encoding, `chunk` is a list for _writev(), and holds all that is unwritten.
static void write_now(scope *s, stream *self, JSValueConst chunk, const JSValueConst *coding,
                      JSValueConst callback) {
    if (JS_IsUndefined(self->on_written)) {
        scope_store(s, &self->on_written, stream_closure(s, self, on_written, JS_UNDEFINED));
    }
    JSValueConst written = self->on_written;
    self->write_length = coding ? size_of(s, self, chunk) : self->out.length;
    scope_store(s, &self->write_callback, callback);
    self->writing = self->out.is_sync = true;
    if (self->destroyed) {
        call_back(s, written, why_closed(s, self, "write"));
    } else if (coding) {
        scope_invoke(s, self->owner, "_write", ARGS(chunk, *coding, written));
    } else {
        scope_invoke(s, self->owner, "_writev", ARGS(chunk, written));
    }
    self->out.is_sync = false;
}

static bool has_writev(scope *s, const stream *self) {
    return scope_is_function(s, scope_get(s, self->owner, "_writev"));
}

static JSValueConst writev_entry(scope *s, JSValueConst chunk, JSValueConst coding) {
    JSValueConst entry = scope_object(s);
    scope_put(s, entry, "chunk", chunk);
    scope_put(s, entry, "encoding", coding);
    return entry;
}

JSValueConst writable_default_write(scope *s) {
    if (!has_writev(s, s->data)) {
        return stream_not_implemented(s, "_write");
    }
    JSValueConst entry = writev_entry(s, scope_argument(s, 0), scope_argument(s, 1));
    return scope_invoke(s, s->self, "_writev",
                        ARGS(scope_array(s, ARGS(entry)), scope_argument(s, 2)));
}

// Captured: an array of callbacks.
static JSValueConst after_writev(scope *s) {
    call_each(s, s->captured[0], scope_argument(s, 0));
    return JS_UNDEFINED;
}

static void write_together(scope *s, stream *self) {
    JSValueConst entries = scope_array(s, NO_ARGS);
    JSValueConst callbacks = scope_array(s, NO_ARGS);
    self->pending_callbacks++;
    for (size_t mark = s->held_count; self->out.buffer.count > 0; scope_rewind(s, mark)) {
        JSValueConst chunk = queue_shift(s, &self->out.buffer);
        scope_push(s, entries, writev_entry(s, chunk, queue_shift(s, &self->out.buffer)));
        JSValueConst callback = queue_shift(s, &self->out.buffer);
        if (!JS_IsUndefined(callback)) {
            scope_push(s, callbacks, callback);
        }
        self->pending_callbacks--;
    }
    write_now(s, self, entries, NULL,
              scope_length(s, callbacks) > 0 ? define_closure(s, after_writev, 0, ARGS(callbacks))
                                             : JS_UNDEFINED);
}

static void write_buffered(scope *s, stream *self) {
    if (self->destroyed || self->draining_buffer || self->corked > 0 || !self->constructed) {
        return;
    }
    self->draining_buffer = true;
    if (self->out.buffer.count > VALUES_A_WRITE && !self->writing && has_writev(s, self)) {
        write_together(s, self);
    }
    size_t mark = s->held_count;
    while (self->out.buffer.count > 0 && !self->writing && scope_goes_on(s)) {
        JSValueConst chunk = queue_shift(s, &self->out.buffer);
        JSValueConst coding = queue_shift(s, &self->out.buffer);
        write_now(s, self, chunk, &coding, queue_shift(s, &self->out.buffer));
        scope_rewind(s, mark);
    }
    self->draining_buffer = false;
}

void writable_start(scope *s, stream *self) {
    write_buffered(s, self);
    maybe_finish(s, self, false);
}

static bool has_room(const stream *self) {
    return self->out.length < self->out.high_water_mark || self->out.length == 0;
}

// Returns the error that refused the chunk, or undefined.
static JSValueConst accept_chunk(scope *s, stream *self, JSValueConst chunk, JSValueConst coding,
                                 JSValueConst callback) {
    if (JS_IsNull(chunk)) {
        throw_error(s, TYPE_ERROR, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
    } else if (self->keeps_strings && JS_IsString(chunk)) {
        coding = scope_truth(s, coding) ? coding
                                        : scope_string(s, encoding_name(self->default_encoding));
    } else if (!self->out.object_mode) {
        chunk = stream_as_buffer(s, chunk, coding, self->default_encoding);
        coding = scope_string(s, "buffer");
    }
    if (s->failed) {
        return JS_UNDEFINED;
    }
    if (self->ending || self->destroyed) {
        JSValueConst error = self->ending ? new_error(s, PLAIN_ERROR, "ERR_STREAM_WRITE_AFTER_END",
                                                      "write after end")
                                          : stream_was_destroyed(s, "write");
        if (scope_is_function(s, callback)) {
            tick_queue(s, callback, ARGS(error));
        }
        stream_fail(s, self, error, true);
        return error;
    }
    self->pending_callbacks++;
    self->out.length += size_of(s, self, chunk);
    if (self->writing || self->corked > 0 || !self->constructed || stream_has_failed(self)) {
        queue_push(s, &self->out.buffer, chunk);
        queue_push(s, &self->out.buffer, coding);
        queue_push(s, &self->out.buffer, callback);
    } else {
        write_now(s, self, chunk, &coding, callback);
    }
    self->needs_drain |= !has_room(self) && !s->failed;
    return JS_UNDEFINED;
}

// The callback comes last, whatever is left out before it.
static JSValueConst take_callback(scope *s) {
    bool has_one = s->count > 0 && scope_is_function(s, s->arguments[s->count - 1]);
    return has_one ? s->arguments[--s->count] : JS_UNDEFINED;
}

JSValueConst writable_write(scope *s) {
    stream *self = s->data;
    JSValueConst callback = s->count > 1 ? take_callback(s) : JS_UNDEFINED;
    if (!JS_IsUndefined(
            accept_chunk(s, self, scope_argument(s, 0), scope_argument(s, 1), callback))) {
        return JS_FALSE;
    }
    return bool_value(has_room(self) && !stream_has_failed(self));
}

JSValueConst writable_cork(scope *s) {
    stream *self = s->data;
    if (s->magic) {
        self->corked++;
    } else if (self->corked > 0) {
        self->corked--;
    }
    write_buffered(s, self);
    return JS_UNDEFINED;
}

static bool can_finish(const stream *self) {
    return self->ending && self->constructed && !self->finished && !self->writing &&
           !stream_has_failed(self) && !self->draining_buffer && self->out.buffer.count == 0 &&
           self->out.length == 0;
}

static void finish(scope *s, stream *self) {
    self->finished = true;
    call_finish_callbacks(s, self, JS_NULL);
    stream_emit(s, self, "finish", NO_ARGS);
    if (self->auto_destroy && (!self->in.exists || self->in.is_off || self->end_emitted)) {
        scope_invoke(s, self->owner, "destroy", NO_ARGS);
    }
}

// Captured after the stream: whether to finish whatever has happened since.
static JSValueConst finish_later(scope *s) {
    stream *self = s->data;
    self->pending_callbacks--;
    if (scope_truth(s, s->captured[1]) || can_finish(self)) {
        finish(s, self);
    }
    return JS_UNDEFINED;
}

static void emit_prefinish(scope *s, stream *self) {
    self->prefinished = true;
    // A transform whose _final() is the script's own still has to flush and end its other side.
    if (scope_is_instance(s, self->owner, class_constructor(s, &transform_class))) {
        JSValueConst original = scope_get(s, class_prototype(s, &transform_class), "_final");
        if (!scope_same(s, original, scope_get(s, self->owner, "_final"))) {
            scope_call(s, original, self->owner, NO_ARGS);
        }
    }
    stream_emit(s, self, "prefinish", NO_ARGS);
}

static void after_final(scope *s, stream *self, JSValueConst error) {
    if (self->prefinished) {
        stream_fail_repeated(s, self, error);
        return;
    }

    self->pending_callbacks--;
    if (scope_truth(s, error)) {
        call_finish_callbacks(s, self, error);
        stream_fail(s, self, error, self->out.is_sync);
    } else if (can_finish(self)) {
        emit_prefinish(s, self);
        self->pending_callbacks++;
        stream_later(s, self, finish_later, JS_TRUE);
    }
}

static JSValueConst on_final(scope *s) {
    after_final(s, s->data, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static void call_final(scope *s, stream *self) {
    JSValueConst error = JS_UNDEFINED;
    self->final_called = true;
    if (!scope_is_function(s, scope_get(s, self->owner, "_final"))) {
        emit_prefinish(s, self);
        return;
    }
    self->out.is_sync = true;
    self->pending_callbacks++;
    scope_invoke(s, self->owner, "_final", ARGS(stream_closure(s, self, on_final, JS_UNDEFINED)));
    if (scope_catch(s, &error)) {
        after_final(s, self, error);
    }
    self->out.is_sync = false;
}

static void maybe_finish(scope *s, stream *self, bool in_a_tick) {
    if (!can_finish(self)) {
        return;
    }
    if (!self->final_called) {
        call_final(s, self);
    }
    if (self->pending_callbacks == 0 && in_a_tick) {
        self->pending_callbacks++;
        stream_later(s, self, finish_later, JS_FALSE);
    } else if (self->pending_callbacks == 0 && can_finish(self)) {
        finish(s, self);
    }
}

JSValueConst writable_end(scope *s) {
    stream *self = s->data;
    JSValueConst callback = take_callback(s);
    JSValueConst error = JS_UNDEFINED;
    if (!is_nullish(scope_argument(s, 0))) {
        error = accept_chunk(s, self, scope_argument(s, 0), scope_argument(s, 1), JS_UNDEFINED);
    }
    if (self->corked > 0) {
        self->corked = 0;
        write_buffered(s, self);
    }
    if (s->failed || !JS_IsUndefined(error)) {
        // The stream does not end.
    } else if (!self->ending && JS_IsUndefined(self->error)) {
        self->ending = true;
        maybe_finish(s, self, true);
    } else if (self->finished) {
        error = new_error(s, PLAIN_ERROR, "ERR_STREAM_ALREADY_FINISHED",
                          "Cannot call end after a stream was finished");
    } else if (self->destroyed) {
        error = stream_was_destroyed(s, "end");
    }
    error = JS_IsUndefined(error) ? self->error : error;
    if (!JS_IsUndefined(callback) && !JS_IsUndefined(error)) {
        tick_queue(s, callback, ARGS(error));
    } else if (!JS_IsUndefined(callback)) {
        scope_append(s, &self->finish_callbacks, callback);
    }
    return s->self;
}

// The buffer of a readable stream: push() fills it and read() empties it.
#include <math.h>

#include "app/model/script/node/stream/stream.h"

static double size_of(scope *s, const stream *self, JSValueConst chunk) {
    return self->in.object_mode ? 1 : scope_length(s, chunk);
}

static void keep_chunk(scope *s, stream *self, JSValueConst chunk, bool in_front) {
    self->in.length += size_of(s, self, chunk);
    if (in_front) {
        queue_unshift(s, &self->in.buffer, chunk);
    } else {
        queue_push(s, &self->in.buffer, chunk);
    }
}

static void emit_data(scope *s, stream *self, JSValueConst chunk) {
    self->data_emitted = true;
    stream_emit(s, self, "data", ARGS(chunk));
}

static void add_chunk(scope *s, stream *self, JSValueConst chunk, bool in_front) {
    if (self->flow == FLOW_FLOWING && self->data_listening && !self->in.is_sync &&
        self->in.length == 0) {
        scope_take(s, &self->full_pipes);
        emit_data(s, self, chunk);
        return;
    }
    keep_chunk(s, self, chunk, in_front);
    if (self->needs_readable) {
        readable_emit_readable(s, self);
    }
}

static void add_end(scope *s, stream *self) {
    self->reading = false;
    if (self->ended) {
        return;
    }
    if (self->decoder.pending_count > 0) {
        keep_chunk(s, self, decoder_end(s, &self->decoder), false);
    }
    self->ended = true;
    if (self->in.is_sync) {
        readable_emit_readable(s, self);
    } else {
        self->needs_readable = false;
        self->readable_emitted = true;
        readable_emit_readable_now(s, self);
    }
}

// Returns false if the stream is in no state to take it.
static bool accept_chunk(scope *s, stream *self, JSValueConst chunk, bool in_front) {
    bool is_empty = size_of(s, self, chunk) == 0;
    if (!is_empty && (in_front ? self->end_emitted : self->ended)) {
        stream_fail(s, self,
                    in_front ? new_error(s, PLAIN_ERROR, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT",
                                         "stream.unshift() after end event")
                             : new_error(s, PLAIN_ERROR, "ERR_STREAM_PUSH_AFTER_EOF",
                                         "stream.push() after EOF"),
                    false);
        return false;
    }
    if (!is_empty && stream_has_failed(self)) {
        return false;
    }
    self->reading &= in_front;
    if (!is_empty && self->decoder.kind != ENCODING_NONE) {
        chunk = decoder_write(s, &self->decoder, chunk);
    }
    if (size_of(s, self, chunk) > 0) {
        add_chunk(s, self, chunk, in_front);
    }
    readable_read_more(s, self);
    return true;
}

JSValueConst readable_push(scope *s) {
    stream *self = s->data;
    JSValueConst chunk = scope_argument(s, 0);
    if (JS_IsNull(chunk)) {
        add_end(s, self);
        return JS_FALSE;
    }
    if (!self->in.object_mode && !JS_IsUndefined(chunk)) {
        chunk = stream_as_buffer(s, chunk, scope_argument(s, 1), self->default_encoding);
    }
    if (scope_catch(s, &chunk)) {
        stream_fail(s, self, chunk, false);
        return JS_FALSE;
    }
    return bool_value(accept_chunk(s, self, chunk, s->magic) && !self->ended &&
                      (self->in.length < self->in.high_water_mark || self->in.length == 0));
}

JSValueConst readable_set_encoding(scope *s) {
    stream *self = s->data;
    encoding kind = encoding_expect(s, scope_argument(s, 0));
    self->decoder = (decoder){.kind = kind == ENCODING_NONE ? ENCODING_UTF8 : kind};
    JSValueConst pieces = scope_array(s, NO_ARGS);
    while (self->in.buffer.count > 0 && !s->failed) {
        scope_push(s, pieces, decoder_write(s, &self->decoder, queue_shift(s, &self->in.buffer)));
    }
    JSValueConst text = scope_invoke(s, pieces, "join", ARGS(scope_string(s, "")));
    self->in.length = 0;
    if (scope_truth(s, text)) {
        keep_chunk(s, self, text, false);
    }
    return s->self;
}

// NaN asks for whatever there is.
static double amount_to_read(scope *s, const stream *self, double wanted) {
    if (wanted <= 0 || (self->in.length == 0 && self->ended)) {
        return 0;
    }
    if (self->in.object_mode) {
        return 1;
    }
    if (isnan(wanted)) {
        return self->flow == FLOW_FLOWING ? scope_length(s, queue_peek(s, &self->in.buffer, 0))
                                          : self->in.length;
    }
    if (wanted <= self->in.length) {
        return wanted;
    }
    return self->ended ? self->in.length : 0;
}

static JSValueConst slice_of(scope *s, JSValueConst chunk, double start, double end) {
    JSValueConst slice =
        s->failed ? JS_UNDEFINED : scope_hold(s, JS_GetPropertyStr(s->js, chunk, "slice"));
    return scope_call(s, slice, chunk, ARGS(number_value(start), number_value(end)));
}

static JSValueConst take_out(scope *s, stream *self, double amount) {
    value_queue *buffer = &self->in.buffer;
    self->in.length -= amount;
    if (self->in.object_mode || scope_length(s, queue_peek(s, buffer, 0)) == amount) {
        return queue_shift(s, buffer);
    }
    JSValueConst pieces = scope_array(s, NO_ARGS);
    while (amount > 0 && buffer->count > 0 && !s->failed) {
        JSValueConst piece = queue_shift(s, buffer);
        double size = scope_length(s, piece);
        if (size > amount) {
            queue_unshift(s, buffer, slice_of(s, piece, amount, size));
            piece = slice_of(s, piece, 0, amount);
        }
        scope_push(s, pieces, piece);
        amount -= size;
    }
    return self->decoder.kind != ENCODING_NONE
               ? scope_invoke(s, pieces, "join", ARGS(scope_string(s, "")))
               : buffer_concat(s, pieces, JS_UNDEFINED);
}

static JSValueConst end_other_side(scope *s) {
    stream *self = s->data;
    return self->ending || self->destroyed ? JS_UNDEFINED
                                           : scope_invoke(s, self->owner, "end", NO_ARGS);
}

static JSValueConst emit_end(scope *s) {
    stream *self = s->data;
    if (!JS_IsUndefined(self->error) || self->close_emitted || self->end_emitted ||
        self->in.length > 0) {
        return JS_UNDEFINED;
    }
    self->end_emitted = true;
    stream_emit(s, self, "end", NO_ARGS);
    if (stream_is_open(self, STREAM_WRITABLE) && option_is_off(s, self->owner, "allowHalfOpen")) {
        stream_later(s, self, end_other_side, JS_UNDEFINED);
    } else if (self->auto_destroy && (!self->out.exists || self->out.is_off || self->finished)) {
        scope_invoke(s, self->owner, "destroy", NO_ARGS);
    }
    return JS_UNDEFINED;
}

static void end_soon(scope *s, stream *self) {
    if (!self->end_emitted) {
        stream_later(s, self, emit_end, JS_UNDEFINED);
    }
}

static void call_read(scope *s, stream *self) {
    JSValueConst error = JS_UNDEFINED;
    self->reading = self->in.is_sync = true;
    self->needs_readable |= self->in.length == 0;
    scope_invoke(s, self->owner, "_read", ARGS(number_value(self->in.high_water_mark)));
    if (scope_catch(s, &error)) {
        stream_fail(s, self, error, false);
    }
    self->in.is_sync = false;
}

static JSValueConst emit_chunk(scope *s, stream *self, double amount, double wanted) {
    JSValueConst chunk = JS_NULL;
    if (amount > 0 && self->in.buffer.count > 0) {
        chunk = take_out(s, self, amount);
        scope_take(s, &self->full_pipes);
    } else {
        self->needs_readable |= self->in.length <= self->in.high_water_mark;
        amount = 0;
    }
    if (self->in.length == 0) {
        self->needs_readable |= !self->ended;
        if (self->ended && wanted != amount) {
            end_soon(s, self);
        }
    }
    if (!JS_IsNull(chunk) && !self->error_emitted && !self->close_emitted) {
        emit_data(s, self, chunk);
    }
    return chunk;
}

JSValueConst readable_read(scope *s) {
    stream *self = s->data;
    stream_side *in = &self->in;
    double wanted = trunc(scope_number(s, scope_argument(s, 0)));
    if (wanted > in->high_water_mark) {
        in->high_water_mark = exp2(ceil(log2(wanted)));
    }
    self->readable_emitted &= wanted == 0;
    bool is_full = in->length >= in->high_water_mark && in->length > 0;
    double amount = amount_to_read(s, self, wanted);
    if (self->ended && in->length == 0) {
        end_soon(s, self);
        return JS_NULL;
    }
    if (wanted == 0 && self->needs_readable && (is_full || self->ended)) {
        readable_emit_readable(s, self);
        return JS_NULL;
    }
    if (amount == 0 && self->ended) {
        return JS_NULL;
    }
    bool wants_more =
        self->needs_readable || in->length == 0 || in->length - amount < in->high_water_mark;
    if (wants_more && self->constructed && !self->reading && !self->ended &&
        !stream_has_failed(self)) {
        call_read(s, self);
        amount = self->reading ? amount : amount_to_read(s, self, wanted);
    }
    return emit_chunk(s, self, amount, wanted);
}

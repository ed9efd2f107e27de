// finished(), which tells when a stream is done, and pipeline(), which is built on it.
#include "app/script/node/stream/stream.h"

enum { ON_END, ON_FINISH, ON_ERROR, ON_CLOSE, ON_COUNT, ON_DONE_BEFORE = ON_COUNT };

static int sides_of(const stream *self) {
    return (self->in.exists ? STREAM_READABLE : 0) | (self->out.exists ? STREAM_WRITABLE : 0);
}

static bool are_done(const stream *self, int sides) {
    bool is_read = self->end_emitted || (self->ended && self->in.length == 0);
    bool is_written = self->finished || (self->ending && self->out.length == 0);
    return (is_read || !(sides & STREAM_READABLE)) && (is_written || !(sides & STREAM_WRITABLE));
}

// Whether "close" will follow when these sides are done, and so is the event to wait for.
static bool will_close(const stream *self, int sides) {
    return self->auto_destroy && self->emits_close && !self->destroyed && sides == sides_of(self);
}

// Captured: the stream, an array that holds the callback until it is called, and the sides.
static JSValueConst on_event(scope *s) {
    stream *self = s->data;
    int sides = (int)scope_number(s, s->captured[2]);
    JSValueConst error = s->magic == ON_ERROR ? scope_argument(s, 0) : JS_UNDEFINED;
    if (s->magic == ON_END || s->magic == ON_FINISH) {
        bool all_done = (self->end_emitted || !(sides & STREAM_READABLE)) &&
                        (self->finished || !(sides & STREAM_WRITABLE));
        if (!all_done || will_close(self, sides)) {
            return JS_UNDEFINED;
        }
    } else if (s->magic != ON_ERROR) {
        error = scope_keep(s, self->error);
        if (s->magic == ON_CLOSE && JS_IsUndefined(error) && !are_done(self, sides)) {
            error = new_error(s, PLAIN_ERROR, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
        }
    }
    JSValueConst callback = scope_at(s, s->captured[1], 0);
    scope_set(s, s->captured[1], "length", number_value(0));
    return JS_IsUndefined(callback)
               ? callback
               : scope_call(s, callback, self->owner, !JS_IsUndefined(error), &error);
}

void stream_watch_end(scope *s, stream *self, int sides, JSValueConst callback) {
    static const char *const events[ON_COUNT] = {"end", "finish", "error", "close"};
    JSValueConst captured[] = {value_of(self), scope_array(s, ARGS(callback)), number_value(sides)};
    for (int event = 0; event < ON_COUNT; event++) {
        emitter_listen(s, self->owner, "on", events[event],
                       define_closure(s, on_event, event, LL_COUNT(captured), captured));
    }
    bool was_done = sides == STREAM_READABLE ? are_done(self, sides)
                                             : sides == STREAM_WRITABLE && self->finished;
    if (self->closed) {
        tick_later(s, on_event, ON_CLOSE, LL_COUNT(captured), captured);
    } else if ((self->error_emitted || was_done) && !will_close(self, sides) && !self->destroyed) {
        tick_later(s, on_event, ON_DONE_BEFORE, LL_COUNT(captured), captured);
    }
}

JSValueConst stream_finished(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    stream *self = stream_of(s, scope_argument(s, 0));
    if (!self) {
        throw_type_error(s, "stream", "an instance of Stream", scope_argument(s, 0));
    } else {
        int sides = sides_of(self);
        sides &= scope_same(s, scope_get(s, scope_argument(s, 1), "readable"), JS_FALSE)
                     ? STREAM_WRITABLE
                     : sides;
        sides &= scope_same(s, scope_get(s, scope_argument(s, 1), "writable"), JS_FALSE)
                     ? STREAM_READABLE
                     : sides;
        stream_watch_end(s, self, sides, callback);
    }
    return form_result(s, define_closure(s, return_self, 0, NO_ARGS), promise);
}

typedef struct {
    bind_object object;
    JSValue callback;
    JSValue error;
    JSValue unfinished; // an array of the streams to destroy if anything fails, with gaps
    int waiting;        // for how many ends
} pipeline;

static void trace(void *data, bind_tracer *tracer) {
    pipeline *self = data;
    bind_trace(tracer, &self->callback);
    bind_trace(tracer, &self->error);
    bind_trace(tracer, &self->unfinished);
}

static const node_class pipeline_class = {
    .bound = {.name = "Pipeline", .size = sizeof(pipeline), .trace = trace}};

// Such an error only says that something else went wrong.
static bool is_secondary(scope *s, JSValueConst error) {
    return scope_is_string(s, scope_get(s, error, "code"), "ERR_STREAM_PREMATURE_CLOSE") ||
           scope_is_string(s, scope_get(s, error, "name"), "AbortError");
}

static JSValueConst conclude(scope *s, pipeline *self, JSValueConst error, bool is_last) {
    if (scope_truth(s, error) && (JS_IsUndefined(self->error) || is_secondary(s, self->error))) {
        scope_store(s, &self->error, error);
    }
    error = scope_keep(s, self->error);
    JSValueConst streams = JS_IsUndefined(error) ? JS_UNDEFINED : scope_take(s, &self->unfinished);
    for (uint32_t i = 0; i < scope_length(s, streams); i++) {
        stream *part = stream_of(s, scope_at(s, streams, i));
        if (part) {
            stream_abandon(s, part, error);
        }
    }
    if (is_last) {
        tick_queue(s, self->callback, ARGS(error, JS_UNDEFINED));
    }
    return JS_UNDEFINED;
}

static JSValueConst on_side_done(scope *s) {
    pipeline *self = s->data;
    return conclude(s, self, scope_argument(s, 0), --self->waiting == 0);
}

static JSValueConst on_error(scope *s) {
    return is_secondary(s, scope_argument(s, 0))
               ? JS_UNDEFINED
               : conclude(s, s->data, scope_argument(s, 0), false);
}

static JSValueConst on_abort(scope *s) {
    return conclude(s, s->data, new_abort_error(s, s->captured[1]), false);
}

// Captured after the pipeline: the stream's place in it.
static JSValueConst on_stream_done(scope *s) {
    pipeline *self = s->data;
    if (!scope_truth(s, scope_argument(s, 0))) {
        scope_delete(s, self->unfinished, s->captured[1]);
    }
    return JS_UNDEFINED;
}

// Captured after the pipeline: the target. The standard streams never end.
static JSValueConst end_target(scope *s) {
    if (scope_truth(s, scope_get(s, s->captured[1], "_isStdio"))) {
        return on_side_done(s);
    }
    return scope_invoke(s, s->captured[1], "end", NO_ARGS);
}

static void connect_parts(scope *s, pipeline *self, stream *from, stream *to) {
    JSValueConst options = scope_object(s);
    JSValueConst done = define_closure(s, on_side_done, 0, ARGS(value_of(self)));
    JSValueConst end = define_closure(s, end_target, 0, ARGS(value_of(self), to->owner));
    self->waiting += 2;
    scope_put(s, options, "end", JS_FALSE);
    scope_invoke(s, from->owner, "pipe", ARGS(to->owner, options));
    if (from->end_emitted) {
        tick_queue(s, end, NO_ARGS);
    } else {
        emitter_listen(s, from->owner, "once", "end", end);
    }
    stream_watch_end(s, from, STREAM_READABLE, done);
    stream_watch_end(s, to, STREAM_WRITABLE, done);
}

// A function is given what comes before it; what it returns, like any iterable, becomes a stream.
static stream *stream_for(scope *s, JSValueConst part, const stream *before) {
    if (scope_is_function(s, part)) {
        part = scope_call(s, part, JS_UNDEFINED, ARGS(before ? before->owner : scope_object(s)));
    }
    stream *found = stream_of(s, part);
    return found ? found
                 : stream_of(s, scope_invoke(s, class_constructor(s, &readable_class), "from",
                                             ARGS(part)));
}

static JSValueConst on_consumed(scope *s) {
    pipeline *self = s->data;
    return conclude(s, self, s->magic ? scope_argument(s, 0) : JS_UNDEFINED, --self->waiting == 0);
}

static stream *add_part(scope *s, pipeline *self, JSValueConst parts, uint32_t index,
                        stream *before) {
    JSValueConst given = scope_at(s, parts, index);
    bool is_last = index + 1 == scope_length(s, parts);
    if (is_last && before && scope_is_function(s, given)) {
        self->waiting++;
        promise_await(s, scope_call(s, given, JS_UNDEFINED, ARGS(before->owner)), on_consumed,
                      ARGS(value_of(self)));
        return NULL;
    }
    stream *part = stream_for(s, given, before);
    if (!part) {
        return NULL;
    }
    bool is_written = before && !scope_is_function(s, given);
    scope_define(s, self->unfinished, number_value(index), part->owner, JS_PROP_C_W_E);
    stream_watch_end(
        s, part, (is_last ? 0 : STREAM_READABLE) | (is_written ? STREAM_WRITABLE : 0),
        define_closure(s, on_stream_done, 0, ARGS(value_of(self), number_value(index))));
    emitter_listen(s, part->owner, "on", "error",
                   define_closure(s, on_error, 0, ARGS(value_of(self))));
    if (is_written) {
        connect_parts(s, self, before, part);
    }
    return part;
}

JSValueConst stream_pipeline(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst last = scope_argument(s, s->count - 1);
    JSValueConst signal = JS_UNDEFINED;
    if (s->magic && s->count > 1 && JS_IsObject(last) && !scope_is_function(s, last) &&
        !stream_of(s, last)) {
        signal = expect_signal(s, s->arguments[--s->count]);
    }
    JSValueConst parts = s->count == 1 ? s->arguments[0] : scope_array(s, REST(s, 0));
    if (scope_length(s, parts) < 2) {
        throw_error(s, TYPE_ERROR, "ERR_MISSING_ARGS",
                    "The \"streams\" argument must be specified");
    }
    pipeline *self = class_new(s, &pipeline_class);
    stream *part = NULL;
    if (self) {
        scope_store(s, &self->callback, callback);
        scope_store(s, &self->unfinished, scope_array(s, NO_ARGS));
        JSValueConst abort_all = define_closure(s, on_abort, 0, ARGS(value_of(self), signal));
        signal_listen(s, signal, abort_all, true);
        for (uint32_t i = 0; i < scope_length(s, parts); i++) {
            part = add_part(s, self, parts, i, part);
        }
        if (signal_is_aborted(s, signal)) {
            tick_queue(s, abort_all, NO_ARGS);
        }
    }
    return form_result(s, part ? part->owner : JS_UNDEFINED, promise);
}

// pipeline(): joins streams, iterables and functions, and destroys them all if one fails.
#include "app/model/script/common/abort.h"
#include "app/model/script/node/stream/stream.h"

typedef struct {
    bind_object object;
    JSValue callback;
    JSValue error;
    JSValue value;      // of a last stage that is an async function
    JSValue unfinished; // an array of the streams to destroy in the end, with gaps
    JSValue cleanups;   // an array of functions that leave a last stream free for other readers
    JSValue controller; // whose signal the functions are given
    int waiting;        // for how many ends
} pipeline;

static const bind_class pipeline_class = {
    .name = "Pipeline", .size = sizeof(pipeline), .held = HELD(pipeline, callback, controller)};

// ---- The end

// Such an error only says that something else went wrong.
static bool is_secondary(scope *s, JSValueConst error) {
    return scope_is_string(s, scope_get(s, error, "code"), "ERR_STREAM_PREMATURE_CLOSE") ||
           scope_is_string(s, scope_get(s, error, "name"), "AbortError");
}

static JSValueConst finish_side(scope *s, pipeline *self, JSValueConst error, bool is_last) {
    if (scope_truth(s, error) && (JS_IsUndefined(self->error) || is_secondary(s, self->error))) {
        scope_store(s, &self->error, error);
    }
    error = scope_keep(s, self->error);
    if (JS_IsUndefined(error) && !is_last) {
        return JS_UNDEFINED;
    }
    JSValueConst streams = scope_take(s, &self->unfinished);
    for (uint32_t i = 0; i < scope_length(s, streams); i++) {
        stream *part = stream_of(s, scope_at(s, streams, i));
        if (part) {
            stream_destroy_unfinished(
                s, part, JS_IsUndefined(error) ? stream_was_destroyed(s, "pipe") : error);
        }
    }
    scope_invoke(s, self->controller, "abort", NO_ARGS);
    for (uint32_t i = 0; JS_IsUndefined(error) && i < scope_length(s, self->cleanups); i++) {
        scope_call(s, scope_at(s, self->cleanups, i), JS_UNDEFINED, NO_ARGS);
    }
    if (is_last) {
        tick_queue(s, self->callback, ARGS(error, self->value));
    }
    return JS_UNDEFINED;
}

static JSValueConst on_side_done(scope *s) {
    pipeline *self = s->data;
    return finish_side(s, self, scope_argument(s, 0), --self->waiting == 0);
}

// A callback that the pipeline waits for.
static JSValueConst await_side(scope *s, pipeline *self) {
    self->waiting++;
    return define_closure(s, on_side_done, 0, ARGS(value_of(self)));
}

static JSValueConst on_error(scope *s) {
    return is_secondary(s, scope_argument(s, 0))
               ? JS_UNDEFINED
               : finish_side(s, s->data, scope_argument(s, 0), false);
}

static JSValueConst on_abort(scope *s) {
    return finish_side(s, s->data, new_abort_error(s, s->captured[1]), false);
}

// Captured after the pipeline: the stream's place among the unfinished, and the stream.
static JSValueConst on_stream_done(scope *s) {
    pipeline *self = s->data;
    JSValueConst left = scope_truth(s, scope_argument(s, 0)) ? s->captured[2] : JS_UNDEFINED;
    scope_define(s, self->unfinished, s->captured[1], left, JS_PROP_C_W_E);
    return JS_UNDEFINED;
}

// Gives the function that stops the watch.
static JSValueConst destroy_in_the_end(scope *s, pipeline *self, stream *part, int sides) {
    JSValueConst place = number_value(scope_length(s, self->unfinished));
    JSValueConst done =
        define_closure(s, on_stream_done, 0, ARGS(value_of(self), place, part->owner));
    scope_push(s, self->unfinished, part->owner);
    emitter_listen(s, part->owner, "on", "close", done);
    return stream_watch_end(s, part, sides, done);
}

// Captured: a stream, and its listener for "error".
static JSValueConst stop_listening(scope *s) {
    emitter_listen(s, s->captured[0], "removeListener", "error", s->captured[1]);
    return JS_UNDEFINED;
}

// ---- Stages

// Captured: the target, and an array that is empty until it has been ended.
static JSValueConst end_target(scope *s) {
    scope_push(s, s->captured[1], JS_TRUE);
    return scope_invoke(s, s->captured[0], "end", NO_ARGS);
}

// Captured after the pipeline: that array.
static JSValueConst on_target_closed(scope *s) {
    if (scope_length(s, s->captured[1]) == 0) {
        finish_side(s, s->data, stream_premature_close(s), false);
    }
    return JS_UNDEFINED;
}

// Captured: the source's state, and the callback. One that closes with its end still in its buffer
// is waited for.
static JSValueConst on_source_done(scope *s) {
    const stream *from = s->data;
    JSValueConst code = scope_get(s, scope_argument(s, 0), "code");
    if (scope_is_string(s, code, "ERR_STREAM_PREMATURE_CLOSE") && from->ended &&
        JS_IsUndefined(from->error) && !from->error_emitted) {
        emitter_listen(s, from->owner, "once", "end", s->captured[1]);
        emitter_listen(s, from->owner, "once", "error", s->captured[1]);
        return JS_UNDEFINED;
    }
    return scope_call(s, s->captured[1], JS_UNDEFINED, REST(s, 0));
}

// Gives the function that stops the watch of the target.
static JSValueConst pipe_streams(scope *s, pipeline *self, stream *from, stream *to, bool ends) {
    JSValueConst options = scope_object(s);
    JSValueConst ended = scope_array(s, NO_ARGS);
    JSValueConst end = define_closure(s, end_target, 0, ARGS(to->owner, ended));
    emitter_listen(s, to->owner, "on", "close",
                   define_closure(s, on_target_closed, 0, ARGS(value_of(self), ended)));
    scope_put(s, options, "end", JS_FALSE);
    scope_invoke(s, from->owner, "pipe", ARGS(to->owner, options));
    if (ends && from->end_emitted && JS_IsUndefined(from->error)) {
        tick_queue(s, end, NO_ARGS);
    } else if (ends) {
        emitter_listen(s, from->owner, "once", "end", end);
    }
    JSValueConst done = await_side(s, self);
    self->waiting += ends; // a target that stays open is watched, but not waited for
    stream_watch_end(s, from, STREAM_READABLE, stream_closure(s, from, on_source_done, done));
    return stream_watch_end(s, to, STREAM_WRITABLE, done);
}

// Captured after the pipeline: the stream that stands for the last stage, and the callback.
static JSValueConst on_consumed(scope *s) {
    pipeline *self = s->data;
    JSValueConst value = scope_argument(s, 0);
    if (!s->magic) {
        scope_store(s, &self->value, value);
    }
    scope_invoke(s, s->captured[1], s->magic ? "destroy" : "end", ARGS(value));
    tick_queue(s, s->captured[2], s->magic, &value);
    return JS_UNDEFINED;
}

// What a last function returns comes out of a stream, which is the pipeline's result.
static JSValueConst consume(scope *s, pipeline *self, JSValueConst result, bool ends) {
    JSValueConst options = scope_object(s);
    scope_put(s, options, "objectMode", JS_TRUE);
    stream *last =
        stream_of(s, scope_construct(s, class_constructor(s, &pass_through_class), ARGS(options)));
    if (!last) {
        return JS_UNDEFINED;
    }
    if (scope_is_function(s, scope_get(s, result, "then"))) {
        promise_await(s, result, on_consumed,
                      ARGS(value_of(self), last->owner, await_side(s, self)));
    } else {
        stream_pump(s, result, last, ends, await_side(s, self));
    }
    scope_push(s, self->cleanups, destroy_in_the_end(s, self, last, STREAM_WRITABLE));
    return last->owner;
}

static JSValueConst call_stage(scope *s, pipeline *self, JSValueConst function, JSValueConst before,
                               int sides) {
    JSValueConst options = scope_object(s);
    scope_put(s, options, "signal", scope_get(s, self->controller, "signal"));
    JSValueConst result = sides & STREAM_WRITABLE
                              ? scope_call(s, function, JS_UNDEFINED, ARGS(before, options))
                              : scope_call(s, function, JS_UNDEFINED, ARGS(options));
    bool is_async = false;
    bool iterates = !JS_IsUndefined(iterator_method(s, result, &is_async));
    bool is_promise = scope_is_function(s, scope_get(s, result, "then"));
    bool is_usable = is_async || (sides == STREAM_READABLE && iterates) ||
                     (sides == STREAM_WRITABLE && is_promise);
    if (!is_usable) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_RETURN_VALUE",
                    "Expected %s to be returned from a function of the pipeline",
                    sides == STREAM_WRITABLE ? "AsyncIterable or Promise" : "AsyncIterable");
    }
    return result;
}

// `sides` says whether a stage follows, which reads this one, and whether one comes before it.
// Returns what the next will read.
static JSValueConst add_stage(scope *s, pipeline *self, JSValueConst stage, JSValueConst before,
                              int sides, bool ends) {
    if (scope_is_function(s, stage)) {
        JSValueConst result = call_stage(s, self, stage, before, sides);
        return sides & STREAM_READABLE ? result : consume(s, self, result, ends);
    }
    stream *part = stream_of(s, stage);
    if (!part) {
        bool is_async = false;
        if (sides != STREAM_READABLE || JS_IsUndefined(iterator_method(s, stage, &is_async))) {
            throw_unmodelled(s, "A pipeline's stage that is no stream, function or first iterable");
        }
        return stage;
    }
    stream *from = stream_of(s, before);
    // Someone may go on to read a last stream, and must then hear of its errors.
    bool stays_in_use = !(sides & STREAM_READABLE) && stream_is_open(part, STREAM_READABLE);
    JSValueConst cleanups = stays_in_use ? self->cleanups : scope_array(s, NO_ARGS);
    if (ends) {
        scope_push(s, cleanups, destroy_in_the_end(s, self, part, sides));
    }
    JSValueConst listener = define_closure(s, on_error, 0, ARGS(value_of(self)));
    emitter_listen(s, stage, "on", "error", listener);
    scope_push(s, cleanups, define_closure(s, stop_listening, 0, ARGS(stage, listener)));
    if (from) {
        scope_push(s, cleanups, pipe_streams(s, self, from, part, ends));
    } else if (sides & STREAM_WRITABLE) {
        stream_pump(s, before, part, ends, await_side(s, self));
    }
    return stage;
}

// The promise's form may end with options.
static JSValueConst take_options(scope *s) {
    JSValueConst last = scope_argument(s, s->count - 1);
    bool has_options = s->magic == FORM_PROMISE && s->count > 1 && JS_IsObject(last) &&
                       !scope_is_function(s, last) && !stream_of(s, last);
    return has_options ? s->arguments[--s->count] : JS_UNDEFINED;
}

JSValueConst stream_pipeline(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst options = take_options(s);
    JSValueConst signal = expect_signal(s, options);
    JSValueConst stages = s->count == 1 ? scope_argument(s, 0) : scope_array(s, REST(s, 0));
    uint32_t count = scope_kind(s, stages) == KIND_ARRAY ? scope_length(s, stages) : 0;
    if (count < 2) {
        throw_error(s, TYPE_ERROR, "ERR_MISSING_ARGS",
                    "The \"streams\" argument must be specified");
    }
    pipeline *self = class_new(s, &pipeline_class);
    if (!self) {
        return form_result(s, JS_UNDEFINED, promise);
    }
    scope_store(s, &self->callback, callback);
    scope_store(s, &self->unfinished, scope_array(s, NO_ARGS));
    scope_store(s, &self->cleanups, scope_array(s, NO_ARGS));
    scope_store(s, &self->controller,
                scope_construct(s, class_constructor(s, &abort_controller_class), NO_ARGS));
    JSValueConst abort_all = define_closure(s, on_abort, 0, ARGS(value_of(self), signal));
    signal_listen(s, signal, abort_all, true);
    JSValueConst last = JS_UNDEFINED;
    for (uint32_t i = 0; i < count && scope_goes_on(s); i++) {
        int sides = (i + 1 < count ? STREAM_READABLE : 0) | (i > 0 ? STREAM_WRITABLE : 0);
        const stream *next = stream_of(s, scope_at(s, stages, i + 1));
        if (next && next->destroyed && stream_of(s, scope_at(s, stages, i))) {
            throw_error(s, PLAIN_ERROR, "ERR_STREAM_UNABLE_TO_PIPE",
                        "Cannot pipe to a closed or destroyed stream");
        }
        last = add_stage(s, self, scope_at(s, stages, i), last, sides,
                         i + 1 < count || !option_is_off(s, options, "end"));
    }
    if (signal_is_aborted(s, signal)) {
        tick_queue(s, abort_all, NO_ARGS);
    }
    return form_result(s, last, promise);
}

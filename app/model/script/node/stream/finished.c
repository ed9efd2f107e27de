// finished(), which tells once that a stream is done, or has failed.
#include "app/model/script/node/stream/stream.h"

enum { ON_END, ON_FINISH, ON_ERROR, ON_CLOSE, ON_ABORT, ON_DONE_BEFORE, ON_COUNT };

static const char *const events[ON_ABORT] = {"end", "finish", "error", "close"};

typedef struct {
    bind_object object;
    JSValue stream;   // its state
    JSValue callback; // undefined once it has been called
    JSValue signal;
    JSValue listeners[ON_COUNT];
    int sides;
    bool has_finished; // which a standard stream forgets
} watch;

static void trace(void *data, bind_tracer *tracer) {
    watch *self = data;
    bind_trace(tracer, &self->stream);
    bind_trace(tracer, &self->callback);
    bind_trace(tracer, &self->signal);
    for (size_t i = 0; i < ON_COUNT; i++) {
        bind_trace(tracer, &self->listeners[i]);
    }
}

static const node_class watch_class = {
    .bound = {.name = "Watch", .size = sizeof(watch), .trace = trace}};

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

static stream *watched(scope *s, const watch *self) {
    return class_data(s, self->stream, &stream_state_class);
}

static JSValueConst stop_watching(scope *s) {
    watch *self = s->data;
    scope_take(s, &self->callback);
    for (size_t i = 0; i < LL_COUNT(events); i++) {
        emitter_listen(s, watched(s, self)->owner, "removeListener", events[i], self->listeners[i]);
    }
    return JS_UNDEFINED;
}

static JSValueConst on_event(scope *s) {
    watch *self = s->data;
    const stream *target = watched(s, self);
    int sides = self->sides;
    JSValueConst error = JS_UNDEFINED;
    self->has_finished |= s->magic == ON_FINISH;
    if (s->magic == ON_END || s->magic == ON_FINISH) {
        bool all_done = (target->end_emitted || !(sides & STREAM_READABLE)) &&
                        (target->finished || !(sides & STREAM_WRITABLE));
        if (!all_done || will_close(target, sides)) {
            return JS_UNDEFINED;
        }
    } else if (s->magic == ON_ERROR) {
        error = scope_argument(s, 0);
    } else if (s->magic == ON_ABORT) {
        error = new_abort_error(s, self->signal);
    } else if (s->magic == ON_CLOSE && JS_IsUndefined(target->error) &&
               !are_done(target, sides & ~(self->has_finished ? STREAM_WRITABLE : 0))) {
        error = stream_premature_close(s);
    } else {
        error = scope_keep(s, target->error);
    }
    JSValueConst callback = scope_take(s, &self->callback);
    signal_listen(s, self->signal, self->listeners[ON_ABORT], false);
    if (s->magic == ON_ABORT) {
        stop_watching(s);
    }
    return JS_IsUndefined(callback)
               ? callback
               : scope_call(s, callback, target->owner, !JS_IsUndefined(error), &error);
}

JSValueConst stream_premature_close(scope *s) {
    return new_error(s, PLAIN_ERROR, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
}

static JSValueConst start_watching(scope *s, stream *target, int sides, JSValueConst callback,
                                   JSValueConst signal) {
    watch *self = class_new(s, &watch_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->sides = sides;
    scope_store(s, &self->stream, value_of(target));
    scope_store(s, &self->callback, callback);
    scope_store(s, &self->signal, signal);
    for (int i = 0; i < ON_COUNT; i++) {
        scope_store(s, &self->listeners[i], define_closure(s, on_event, i, ARGS(value_of(self))));
    }
    for (size_t i = 0; i < LL_COUNT(events); i++) {
        emitter_listen(s, target->owner, "on", events[i], self->listeners[i]);
    }
    bool was_done = sides == STREAM_READABLE ? are_done(target, sides)
                                             : sides == STREAM_WRITABLE && target->finished;
    if (target->closed) {
        tick_queue(s, self->listeners[ON_CLOSE], NO_ARGS);
    } else if ((target->error_emitted || was_done) && !will_close(target, sides) &&
               !target->destroyed) {
        tick_queue(s, self->listeners[ON_DONE_BEFORE], NO_ARGS);
    }
    if (signal_is_aborted(s, signal)) {
        tick_queue(s, self->listeners[ON_ABORT], NO_ARGS);
    }
    signal_listen(s, signal, self->listeners[ON_ABORT], true);
    return define_closure(s, stop_watching, 0, ARGS(value_of(self)));
}

JSValueConst stream_watch_end(scope *s, stream *self, int sides, JSValueConst callback) {
    return start_watching(s, self, sides, callback, JS_UNDEFINED);
}

JSValueConst stream_finished(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst options = scope_argument(s, 1);
    stream *target = stream_of(s, scope_argument(s, 0));
    if (!target) {
        throw_type_error(s, "stream", "an instance of Stream", scope_argument(s, 0));
        return form_result(s, JS_UNDEFINED, promise);
    }
    int unwanted = (option_is_off(s, options, "readable") ? STREAM_READABLE : 0) |
                   (option_is_off(s, options, "writable") ? STREAM_WRITABLE : 0);
    return form_result(s,
                       start_watching(s, target, sides_of(target) & ~unwanted, callback,
                                      expect_signal(s, options)),
                       promise);
}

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
    int done_sides;
    bool awaits_close; // which will follow when the sides are done
    bool cleans_up;
} watch;

static const bind_class watch_class = {
    .name = "Watch", .size = sizeof(watch), .held = HELD(watch, stream, listeners)};

static int sides_of(const stream *self) {
    bool is_readable = self->in.exists && !(self->in.is_off && self->out.exists);
    bool is_writable = self->out.exists && !(self->out.is_off && self->in.exists);
    return (is_readable ? STREAM_READABLE : 0) | (is_writable ? STREAM_WRITABLE : 0);
}

// Those that have ended and have nothing buffered, whether or not they have said so.
static int done_sides_of(const stream *self) {
    bool is_sound = JS_IsUndefined(self->error);
    bool is_read = is_sound && (self->end_emitted || (self->ended && self->in.length == 0));
    bool is_written = self->finished || (is_sound && self->ending && self->out.length == 0);
    return sides_of(self) & ((is_read ? STREAM_READABLE : 0) | (is_written ? STREAM_WRITABLE : 0));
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

// Takes in "end" or "finish", and says whether that is all.
static bool is_last_side(watch *self, const stream *target, int side) {
    int other = side ^ (STREAM_READABLE | STREAM_WRITABLE);
    self->done_sides |= side;
    self->awaits_close &= !target->destroyed;
    if (self->awaits_close && (self->sides & other || !stream_is_open(target, other))) {
        return false;
    }
    return !(self->sides & other & ~self->done_sides);
}

static bool has_closed_early(const watch *self, const stream *target) {
    int unfinished = self->sides & ~self->done_sides & ~done_sides_of(target);
    return unfinished & (sides_of(target) | STREAM_WRITABLE);
}

static JSValueConst on_event(scope *s) {
    watch *self = s->data;
    const stream *target = watched(s, self);
    JSValueConst error = JS_UNDEFINED;
    if (s->magic == ON_END || s->magic == ON_FINISH) {
        if (!is_last_side(self, target, s->magic == ON_END ? STREAM_READABLE : STREAM_WRITABLE)) {
            return JS_UNDEFINED;
        }
    } else if (s->magic == ON_ERROR) {
        error = scope_argument(s, 0);
    } else if (s->magic == ON_ABORT) {
        error = new_abort_error(s, self->signal);
    } else if (s->magic == ON_CLOSE && JS_IsUndefined(target->error) &&
               has_closed_early(self, target)) {
        error = stream_premature_close(s);
    } else {
        error = scope_keep(s, target->error);
    }
    JSValueConst callback = scope_take(s, &self->callback);
    signal_listen(s, self->signal, self->listeners[ON_ABORT], false);
    if (s->magic == ON_ABORT || self->cleans_up) {
        stop_watching(s);
    }
    if (!JS_IsUndefined(callback)) {
        scope_call(s, callback, target->owner, !JS_IsUndefined(error), &error);
    }
    return JS_UNDEFINED;
}

// Whether the one side that is watched is over already, with no event to come that will say so.
static bool was_done_before(const watch *self, const stream *target) {
    if (target->error_emitted) {
        return !self->awaits_close;
    }
    for (int side = STREAM_READABLE; side <= STREAM_WRITABLE; side++) {
        int other = side ^ (STREAM_READABLE | STREAM_WRITABLE);
        bool exists = side == STREAM_READABLE ? target->in.exists : target->out.exists;
        bool is_over = self->done_sides & side || (exists && !stream_is_open(target, side));
        if (is_over && !(self->sides & other) &&
            (!self->awaits_close || stream_is_open(target, other)) &&
            (side == STREAM_READABLE || target->pending_callbacks == 0)) {
            return true;
        }
    }
    return false;
}

JSValueConst stream_premature_close(scope *s) {
    return new_error(s, PLAIN_ERROR, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
}

static JSValueConst start_watching(scope *s, stream *target, int sides, JSValueConst callback,
                                   JSValueConst options) {
    JSValueConst signal = expect_signal(s, options);
    watch *self = class_new(s, &watch_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->sides = sides;
    self->done_sides = done_sides_of(target);
    self->awaits_close =
        target->auto_destroy && target->emits_close && !target->closed && sides == sides_of(target);
    self->cleans_up = s->magic == FORM_PROMISE && scope_truth(s, scope_get(s, options, "cleanup"));
    scope_store(s, &self->stream, value_of(target));
    scope_store(s, &self->callback, callback);
    scope_store(s, &self->signal, signal);
    for (int i = 0; i < ON_COUNT; i++) {
        scope_store(s, &self->listeners[i], define_closure(s, on_event, i, ARGS(value_of(self))));
    }
    for (size_t i = 0; i < LL_COUNT(events); i++) {
        if (i != ON_ERROR || !option_is_off(s, options, "error")) {
            emitter_listen(s, target->owner, "on", events[i], self->listeners[i]);
        }
    }
    if (target->closed) {
        tick_queue(s, self->listeners[ON_CLOSE], NO_ARGS);
    } else if (was_done_before(self, target)) {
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
    int sides = sides_of(target);
    for (int side = STREAM_READABLE; side <= STREAM_WRITABLE; side++) {
        JSValueConst wanted =
            scope_get(s, options, side == STREAM_READABLE ? "readable" : "writable");
        if (!is_nullish(wanted)) {
            sides = scope_truth(s, wanted) ? sides | side : sides & ~side;
        }
    }
    return form_result(s, start_watching(s, target, sides, callback, options), promise);
}

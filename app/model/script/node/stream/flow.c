// When a readable stream is read: flowing or paused, as its listeners and the script decide.
#include "app/model/script/node/stream/stream.h"

static void read_nothing(scope *s, stream *self) {
    scope_invoke(s, self->owner, "read", ARGS(number_value(0)));
}

static void flow(scope *s, stream *self) {
    size_t mark = s->held_count;
    while (self->flow == FLOW_FLOWING && scope_goes_on(s) &&
           !JS_IsNull(scope_invoke(s, self->owner, "read", NO_ARGS))) {
        scope_rewind(s, mark);
    }
}

void readable_emit_readable_now(scope *s, stream *self) {
    if (!stream_has_failed(self) && (self->in.length > 0 || self->ended)) {
        stream_emit(s, self, "readable", NO_ARGS);
        self->readable_emitted = false;
    }
    self->needs_readable |=
        self->flow != FLOW_FLOWING && !self->ended && self->in.length <= self->in.high_water_mark;
    flow(s, self);
}

static JSValueConst emit_readable_later(scope *s) {
    readable_emit_readable_now(s, s->data);
    return JS_UNDEFINED;
}

void readable_emit_readable(scope *s, stream *self) {
    self->needs_readable = false;
    if (!self->readable_emitted) {
        self->readable_emitted = true;
        stream_later(s, self, emit_readable_later, JS_UNDEFINED);
    }
}

static JSValueConst fill_buffer(scope *s) {
    stream *self = s->data;
    size_t mark = s->held_count;
    for (double before = -1;
         before != self->in.length && !self->reading && !self->ended && scope_goes_on(s);) {
        before = self->in.length;
        if (before < self->in.high_water_mark || (self->flow == FLOW_FLOWING && before == 0)) {
            read_nothing(s, self);
        }
        scope_rewind(s, mark);
    }
    self->reading_more = false;
    return JS_UNDEFINED;
}

void readable_read_more(scope *s, stream *self) {
    if (self->constructed && !self->reading && !self->reading_more) {
        self->reading_more = true;
        stream_later(s, self, fill_buffer, JS_UNDEFINED);
    }
}

static JSValueConst start_flowing(scope *s) {
    stream *self = s->data;
    if (!self->reading) {
        read_nothing(s, self);
    }
    self->resume_scheduled = false;
    stream_emit(s, self, "resume", NO_ARGS);
    flow(s, self);
    if (self->flow == FLOW_FLOWING && !self->reading) {
        read_nothing(s, self);
    }
    return JS_UNDEFINED;
}

JSValueConst readable_resume(scope *s) {
    stream *self = s->data;
    if (self->flow != FLOW_FLOWING && !self->destroyed) {
        self->flow = self->readable_listening ? FLOW_PAUSED : FLOW_FLOWING;
        if (!self->resume_scheduled) {
            self->resume_scheduled = true;
            stream_later(s, self, start_flowing, JS_UNDEFINED);
        }
    }
    self->paused &= self->destroyed;
    return s->self;
}

JSValueConst readable_pause(scope *s) {
    stream *self = s->data;
    if (self->destroyed) {
        return s->self;
    }
    if (self->flow != FLOW_PAUSED) {
        self->flow = FLOW_PAUSED;
        stream_emit(s, self, "pause", NO_ARGS);
    }
    self->paused = true;
    return s->self;
}

static JSValueConst start_reading(scope *s) {
    read_nothing(s, s->data);
    return JS_UNDEFINED;
}

JSValueConst readable_on(scope *s) {
    stream *self = s->data;
    emitter_add(s);
    if (scope_is_string(s, scope_argument(s, 0), "data")) {
        self->data_listening = true;
        self->readable_listening = emitter_count(s, s->self, "readable") > 0;
        if (self->flow != FLOW_PAUSED) {
            scope_invoke(s, s->self, "resume", NO_ARGS);
        }
    } else if (scope_is_string(s, scope_argument(s, 0), "readable") && !self->end_emitted &&
               !self->readable_listening) {
        self->readable_listening = self->needs_readable = true;
        self->readable_emitted = false;
        self->flow = FLOW_PAUSED;
        if (self->in.length > 0) {
            readable_emit_readable(s, self);
        } else if (!self->reading) {
            stream_later(s, self, start_reading, JS_UNDEFINED);
        }
    }
    return s->self;
}

static JSValueConst reconsider_flow(scope *s) {
    stream *self = s->data;
    self->readable_listening = emitter_count(s, self->owner, "readable") > 0;
    if (self->resume_scheduled && !self->paused) {
        self->flow = FLOW_FLOWING;
    } else if (self->data_listening) {
        scope_invoke(s, self->owner, "resume", NO_ARGS);
    } else if (!self->readable_listening) {
        self->flow = FLOW_UNDECIDED;
    }
    return JS_UNDEFINED;
}

// With a true magic, it removes all.
JSValueConst readable_off(scope *s) {
    stream *self = s->data;
    JSValueConst event = scope_argument(s, 0);
    if (s->magic) {
        emitter_remove_all(s);
    } else {
        emitter_remove(s);
    }
    if (scope_is_string(s, event, "readable") || (s->magic && JS_IsUndefined(event))) {
        stream_later(s, self, reconsider_flow, JS_UNDEFINED);
    } else if (!s->magic && scope_is_string(s, event, "data")) {
        self->data_listening &= emitter_count(s, s->self, "data") > 0;
    }
    return s->self;
}

// Readable.from(): a stream that pulls from an iterator for as long as push() has room.
#include "app/model/script/node/stream/stream.h"

typedef struct {
    bind_object object;
    JSValue stream;
    JSValue iterator;
    bool is_async;
    bool is_reading;
} source;

static const bind_class source_class = {
    .name = "Source", .size = sizeof(source), .held = HELD(source, stream, iterator)};

static native after_step, after_value;

// Each of these returns whether to pull again at once.
static bool push_value(scope *s, source *self, JSValueConst value) {
    if (JS_IsNull(value)) {
        throw_error(s, TYPE_ERROR, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
    }
    return self->is_reading = scope_truth(s, scope_invoke(s, self->stream, "push", ARGS(value)));
}

static bool take_step(scope *s, source *self, JSValueConst step) {
    JSValueConst value = scope_get(s, step, "value");
    if (scope_truth(s, scope_get(s, step, "done"))) {
        scope_invoke(s, self->stream, "push", ARGS(JS_NULL));
        return false;
    }
    if (!self->is_async && scope_is_function(s, scope_get(s, value, "then"))) {
        promise_await(s, value, after_value, ARGS(value_of(self)));
        return false;
    }
    return push_value(s, self, value);
}

static JSValueConst pull(scope *s, source *self, bool wanted) {
    for (size_t mark = s->held_count; wanted && scope_goes_on(s); scope_rewind(s, mark)) {
        JSValueConst step = scope_invoke(s, self->iterator, "next", NO_ARGS);
        if (self->is_async) {
            promise_await(s, step, after_step, ARGS(value_of(self)));
        }
        wanted = !self->is_async && take_step(s, self, step);
    }
    JSValueConst error = JS_UNDEFINED;
    if (scope_catch(s, &error)) {
        scope_invoke(s, self->stream, "destroy", ARGS(error));
    }
    return JS_UNDEFINED;
}

static JSValueConst after_step(scope *s) {
    return pull(s, s->data, take_step(s, s->data, promise_awaited(s)));
}

static JSValueConst after_value(scope *s) {
    return pull(s, s->data, push_value(s, s->data, promise_awaited(s)));
}

static JSValueConst read_source(scope *s) {
    source *self = s->data;
    bool was_reading = self->is_reading;
    self->is_reading = true;
    return pull(s, self, !was_reading);
}

// Closing the iterator is Node's async function: throw() into it, then return() from it, and await
// each result and its value. Captured: the source, the resolve, the reject, and the stage.
enum { AFTER_THROW, AFTER_THROWN_VALUE, AFTER_RETURN, AFTER_LAST_VALUE };

static JSValueConst close_further(scope *s);

static void await_stage(scope *s, JSValueConst value, int stage, const JSValueConst *captured) {
    promise_await(s, value, close_further,
                  ARGS(captured[0], captured[1], captured[2], number_value(stage)));
}

static JSValueConst close_from(scope *s, source *self, int stage, JSValueConst value,
                               const JSValueConst *captured) {
    if (stage == AFTER_THROW || stage == AFTER_RETURN) {
        bool is_last = stage == AFTER_RETURN || scope_truth(s, scope_get(s, value, "done"));
        await_stage(s, scope_get(s, value, "value"),
                    is_last ? AFTER_LAST_VALUE : AFTER_THROWN_VALUE, captured);
    } else if (stage == AFTER_THROWN_VALUE &&
               scope_is_function(s, scope_get(s, self->iterator, "return"))) {
        await_stage(s, scope_invoke(s, self->iterator, "return", NO_ARGS), AFTER_RETURN, captured);
    } else {
        scope_call(s, captured[1], JS_UNDEFINED, NO_ARGS);
    }
    if (scope_catch(s, &value)) {
        scope_call(s, captured[2], JS_UNDEFINED, ARGS(value));
    }
    return JS_UNDEFINED;
}

static JSValueConst close_further(scope *s) {
    int stage = (int)scope_number(s, s->captured[3]);
    return close_from(s, s->data, stage, promise_awaited(s), s->captured);
}

// Captured: the callback of _destroy(), and its error.
static JSValueConst after_close(scope *s) {
    bool has_error = scope_truth(s, s->captured[1]);
    tick_queue(s, s->captured[0],
               ARGS(s->magic && !has_error ? scope_argument(s, 0) : s->captured[1]));
    return JS_UNDEFINED;
}

static JSValueConst destroy_source(scope *s) {
    source *self = s->data;
    JSValueConst error = scope_argument(s, 0);
    deferred closed = promise_defer(s);
    JSValueConst captured[] = {value_of(self), closed.resolve, closed.reject};
    bool throws = !is_nullish(error) && scope_is_function(s, scope_get(s, self->iterator, "throw"));
    if (throws) {
        await_stage(s, scope_invoke(s, self->iterator, "throw", ARGS(error)), AFTER_THROW,
                    captured);
    }
    if (!throws || s->failed) {
        close_from(s, self, AFTER_THROWN_VALUE, JS_UNDEFINED, captured);
    }
    return promise_await(s, closed.promise, after_close, ARGS(scope_argument(s, 1), error));
}

// Captured: a string or a Buffer, which is one chunk and not a series.
static JSValueConst read_whole(scope *s) {
    scope_invoke(s, s->self, "push", ARGS(s->captured[0]));
    return scope_invoke(s, s->self, "push", ARGS(JS_NULL));
}

JSValueConst readable_from(scope *s) {
    JSValueConst iterable = scope_argument(s, 0);
    bool is_whole = JS_IsString(iterable) ||
                    scope_is_instance(s, iterable, class_constructor(s, &buffer_class));
    JSValueConst options = scope_object(s);
    scope_put(s, options, "objectMode", JS_TRUE);
    scope_put(s, options, "highWaterMark", is_whole ? JS_UNDEFINED : number_value(1));
    scope_invoke(s, engine_builtin(s->engine, BUILTIN_OBJECT), "assign",
                 ARGS(options, scope_argument(s, 1)));
    JSValueConst readable =
        scope_construct(s, class_constructor(s, &readable_class), ARGS(options));
    if (is_whole) {
        scope_set(s, readable, "_read", define_closure(s, read_whole, 0, ARGS(iterable)));
        return readable;
    }
    bool is_async = false;
    JSValueConst open = iterator_method(s, iterable, &is_async);
    if (JS_IsUndefined(open)) {
        throw_type_error(s, "iterable", "an instance of Iterable", iterable);
    }
    source *self = class_new(s, &source_class);
    if (self) {
        self->is_async = is_async;
        scope_store(s, &self->stream, readable);
        scope_store(s, &self->iterator, scope_call(s, open, iterable, NO_ARGS));
        scope_set(s, readable, "_read", define_closure(s, read_source, 0, ARGS(value_of(self))));
        scope_set(s, readable, "_destroy",
                  define_closure(s, destroy_source, 0, ARGS(value_of(self))));
    }
    return readable;
}

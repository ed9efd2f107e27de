// The classes of the stream module, their constructors and their properties.
#include "app/model/script/node/stream/stream.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_BYTES = 64 * 1024, DEFAULT_OBJECTS = 16 };

stream *stream_of(scope *s, JSValueConst value) {
    return class_data(s, value, &readable_class);
}

JSValueConst stream_closure(scope *s, stream *self, native *call, JSValueConst value) {
    return define_closure(s, call, 0, ARGS(value_of(self), value));
}

void stream_later(scope *s, stream *self, native *call, JSValueConst value) {
    tick_later(s, call, 0, ARGS(value_of(self), value));
}

void stream_emit(scope *s, stream *self, const char *event, int count, JSValueConst *arguments) {
    emitter_emit(s, self->owner, event, count, arguments);
}

JSValueConst stream_as_buffer(scope *s, JSValueConst chunk, JSValueConst encoding_name,
                              encoding otherwise) {
    if (scope_is_instance(s, chunk, class_constructor(s, &buffer_class))) {
        return chunk;
    }
    encoding kind = JS_IsString(chunk) ? encoding_expect(s, encoding_name) : ENCODING_NONE;
    bytes found = bytes_of(s, chunk, kind == ENCODING_NONE ? otherwise : kind, "chunk");
    return buffer_copy_of(s, found.data, found.length);
}

// The option for both sides, or else the one for this side, such as "readableObjectMode".
static JSValueConst side_option(scope *s, JSValueConst options, const char *side,
                                const char *name) {
    JSValueConst value = scope_get(s, options, name);
    return !is_nullish(value)
               ? value
               : scope_lookup(s, options,
                              scope_format(s, "%s%c%s", side, name[0] - 'a' + 'A', name + 1));
}

static void init_side(scope *s, stream_side *side, JSValueConst options, const char *name) {
    side->exists = side->is_sync = true;
    side->object_mode = scope_truth(s, side_option(s, options, name, "objectMode"));
    JSValueConst mark = side_option(s, options, name, "highWaterMark");
    if (is_nullish(mark)) {
        side->high_water_mark = side->object_mode ? DEFAULT_OBJECTS : DEFAULT_BYTES;
        return;
    }
    double size = side->high_water_mark = scope_number(s, mark);
    if (!JS_IsNumber(mark) || size < 0 || !isfinite(size) || size != trunc(size)) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The property 'options.highWaterMark' is invalid. Received %s",
                    scope_inspect(s, mark, NULL));
    }
}

static JSValueConst abort_stream(scope *s) {
    stream *self = s->data;
    return scope_invoke(s, self->owner, "destroy", ARGS(new_abort_error(s, s->captured[1])));
}

stream *stream_init(scope *s, JSValueConst owner, JSValueConst options, int sides) {
    static const char *const hooks[] = {"_read",    "_write",     "_writev",    "_final",
                                        "_destroy", "_construct", "_transform", "_flush"};
    stream *self = class_new(s, &stream_state_class);
    if (!self) {
        return NULL;
    }
    scope_store(s, &self->owner, owner);
    scope_store(s, &self->pipes, scope_array(s, NO_ARGS));
    self->constructed = true;
    self->auto_destroy = !option_is_off(s, options, "autoDestroy");
    self->emits_close = !option_is_off(s, options, "emitClose");

    self->keeps_strings = option_is_off(s, options, "decodeStrings");
    encoding given = encoding_expect(s, scope_get(s, options, "defaultEncoding"));
    self->default_encoding = given == ENCODING_NONE ? ENCODING_UTF8 : given;
    if (sides == (STREAM_READABLE | STREAM_WRITABLE)) {
        self->in.is_off = self->ended = self->end_emitted = option_is_off(s, options, "readable");
        self->out.is_off = self->ending = self->finished = option_is_off(s, options, "writable");
        scope_put(s, owner, "allowHalfOpen",
                  bool_value(!option_is_off(s, options, "allowHalfOpen")));
    }
    if (sides & STREAM_READABLE) {
        init_side(s, &self->in, options, "readable");
        self->decoder.kind = encoding_expect(s, scope_get(s, options, "encoding"));
    }
    if (sides & STREAM_WRITABLE) {
        init_side(s, &self->out, options, "writable");
    }
    for (size_t i = 0; i < LL_COUNT(hooks); i++) {
        JSValueConst hook = scope_get(s, options, hooks[i] + 1);
        if (scope_is_function(s, hook)) {
            scope_set(s, owner, hooks[i], hook);
        }
    }
    scope_hide(s, owner, CLASS_STATE, value_of(self));
    emitter_init(s, owner, options);
    JSValueConst signal = expect_signal(s, options);
    if (signal_is_aborted(s, signal)) {
        scope_call(s, stream_closure(s, self, abort_stream, signal), JS_UNDEFINED, NO_ARGS);
    }
    signal_listen(s, signal, stream_closure(s, self, abort_stream, signal), true);
    stream_construct(s, self);
    return s->failed ? NULL : self;
}

static JSValueConst construct_plain(scope *s) {
    emitter_init(s, s->self, scope_argument(s, 0));
    return JS_UNDEFINED;
}

static JSValueConst construct_readable(scope *s) {
    stream_init(s, s->self, scope_argument(s, 0), STREAM_READABLE);
    return JS_UNDEFINED;
}

static JSValueConst construct_writable(scope *s) {
    stream_init(s, s->self, scope_argument(s, 0), STREAM_WRITABLE);
    return JS_UNDEFINED;
}

static JSValueConst construct_duplex(scope *s) {
    stream_init(s, s->self, scope_argument(s, 0), STREAM_READABLE | STREAM_WRITABLE);
    return JS_UNDEFINED;
}

static JSValueConst construct_transform(scope *s) {
    stream *self = stream_init(s, s->self, scope_argument(s, 0), STREAM_READABLE | STREAM_WRITABLE);
    if (self) {
        self->in.is_sync = false;
    }
    return JS_UNDEFINED;
}

static JSValueConst get_error(scope *s) {
    const stream *self = s->data;
    return JS_IsUndefined(self->error) ? JS_NULL : self->error;
}

bool stream_is_open(const stream *self, int side) {
    if (stream_has_failed(self)) {
        return false;
    }
    return side == STREAM_READABLE ? self->in.exists && !self->in.is_off && !self->end_emitted
                                   : self->out.exists && !self->out.is_off && !self->ending;
}

static JSValueConst access_open(scope *s) {
    stream *self = s->data;
    stream_side *side = s->magic == STREAM_READABLE ? &self->in : &self->out;
    if (s->count > 0) {
        side->is_off = !scope_truth(s, scope_argument(s, 0));
    }
    return bool_value(stream_is_open(self, s->magic));
}

static JSValueConst access_destroyed(scope *s) {
    stream *self = s->data;
    if (s->count > 0) {
        self->destroyed = scope_truth(s, scope_argument(s, 0));
    }
    return bool_value(self->destroyed);
}

static JSValueConst is_aborted(scope *s) {
    const stream *self = s->data;
    bool was_unfinished = s->magic == STREAM_READABLE ? !self->in.is_off && !self->end_emitted
                                                      : !self->out.is_off && !self->finished;
    return bool_value(was_unfinished && stream_has_failed(self));
}

static JSValueConst refuse_pipe(scope *s) {
    stream_fail(s, s->data,
                new_error(s, PLAIN_ERROR, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"),
                false);
    return JS_UNDEFINED;
}

// With `captureRejections`, a listener's rejection destroys the stream.
static JSValueConst on_rejection(scope *s) {
    return scope_invoke(s, s->self, "destroy", ARGS(scope_argument(s, 0)));
}

static JSValueConst get_flowing(scope *s) {
    const stream *self = s->data;
    return self->flow == FLOW_UNDECIDED ? JS_NULL : bool_value(self->flow == FLOW_FLOWING);
}

static JSValueConst is_paused(scope *s) {
    const stream *self = s->data;
    return bool_value(self->paused || self->flow == FLOW_PAUSED);
}

static JSValueConst get_encoding(scope *s) {
    const stream *self = s->data;
    return self->decoder.kind ? scope_string(s, encoding_name(self->decoder.kind)) : JS_NULL;
}

static JSValueConst needs_drain(scope *s) {
    const stream *self = s->data;
    return bool_value(self->needs_drain && !self->destroyed && !self->ending);
}

// A Duplex inherits from Readable alone, but counts as a Writable too.
static JSValueConst has_instance(scope *s) {
    const stream *found = stream_of(s, scope_argument(s, 0));
    JSValueConst inherits =
        scope_invoke(s, scope_get(s, s->self, "prototype"), "isPrototypeOf", REST(s, 0));
    return bool_value(scope_truth(s, inherits) ||
                      (found && found->out.exists &&
                       scope_same(s, s->self, class_constructor(s, &writable_class))));
}

JSValueConst stream_not_implemented(scope *s, const char *method) {
    return throw_error(s, PLAIN_ERROR, "ERR_METHOD_NOT_IMPLEMENTED",
                       "The %s() method is not implemented", method);
}

static JSValueConst not_implemented(scope *s) {
    return stream_not_implemented(s, s->magic ? "_transform" : "_read");
}

static void trace(void *data, bind_tracer *tracer) {
    stream *self = data;
    queue_trace(&self->in.buffer, tracer);
    queue_trace(&self->out.buffer, tracer);
}

static void finalize(void *data) {
    stream *self = data;
    queue_finalize(&self->in.buffer);
    queue_finalize(&self->out.buffer);
}

#define COMMON_MEMBERS                                                                          \
    METHOD("destroy", stream_destroy), METHOD("_destroy", stream_default_destroy),              \
        METHOD("@@nodejs.rejection", on_rejection), ACCESSOR("destroyed", access_destroyed, 0), \
        FIELD_GETTER("closed", stream, closed), GETTER("errored", get_error)

#define WRITABLE_MEMBERS                                                                          \
    METHOD("write", writable_write), METHOD("end", writable_end),                                 \
        METHOD_AS("cork", writable_cork, true), METHOD_AS("uncork", writable_cork, false),        \
        METHOD("_write", writable_default_write),                                                 \
        ACCESSOR("writable", access_open, STREAM_WRITABLE),                                       \
        FIELD_GETTER("writableCorked", stream, corked), GETTER("writableNeedDrain", needs_drain), \
        FIELD_GETTER("writableEnded", stream, ending),                                            \
        FIELD_GETTER("writableFinished", stream, finished),                                       \
        FIELD_GETTER("writableObjectMode", stream, out.object_mode),                              \
        FIELD_GETTER("writableLength", stream, out.length),                                       \
        FIELD_GETTER("writableHighWaterMark", stream, out.high_water_mark)

static const bind_member readable_members[] = {
    COMMON_MEMBERS,
    METHOD_AS("push", readable_push, false),
    METHOD_AS("unshift", readable_push, true),
    METHOD("read", readable_read),
    METHOD_AS("_read", not_implemented, false),
    METHOD("setEncoding", readable_set_encoding),
    METHOD("resume", readable_resume),
    METHOD("pause", readable_pause),
    METHOD("isPaused", is_paused),
    METHOD("on", readable_on),
    ALIAS("addListener", "on"),

    METHOD_AS("removeListener", readable_off, false),
    ALIAS("off", "removeListener"),

    METHOD_AS("removeAllListeners", readable_off, true),
    METHOD("pipe", readable_pipe),
    METHOD("unpipe", readable_unpipe),
    METHOD("@@asyncIterator", readable_iterator),
    METHOD("iterator", readable_iterator),
    METHOD("toArray", readable_to_array),
    ACCESSOR("readable", access_open, STREAM_READABLE),
    GETTER("readableFlowing", get_flowing),
    GETTER("readableEncoding", get_encoding),
    GETTER("readableAborted", is_aborted, .magic = STREAM_READABLE),
    FIELD_GETTER("readableDidRead", stream, data_emitted),
    FIELD_GETTER("readableEnded", stream, end_emitted),
    FIELD_GETTER("readableObjectMode", stream, in.object_mode),
    FIELD_GETTER("readableLength", stream, in.length),
    FIELD_GETTER("readableHighWaterMark", stream, in.high_water_mark),
    {0},
};
static const bind_member readable_statics[] = {METHOD("from", readable_from), {0}};
static const bind_member writable_members[] = {
    COMMON_MEMBERS,
    WRITABLE_MEMBERS,
    METHOD("pipe", refuse_pipe),
    GETTER("writableAborted", is_aborted, .magic = STREAM_WRITABLE),
    {0},
};
static const bind_member writable_statics[] = {METHOD("@@hasInstance", has_instance), {0}};
static const bind_member duplex_members[] = {WRITABLE_MEMBERS, {0}};
static const bind_member transform_members[] = {METHOD("_write", transform_write),
                                                METHOD("_read", transform_read),
                                                METHOD("_final", transform_final),
                                                METHOD_AS("_transform", not_implemented, true),
                                                {0}};
static const bind_member pass_through_members[] = {METHOD("_transform", transform_pass), {0}};

const bind_class stream_state_class = {.name = "StreamState",
                                       .size = sizeof(stream),
                                       .held = HELD(stream, owner, transform_callback),
                                       .trace = trace,
                                       .finalize = finalize};

const bind_class stream_class = {.name = "Stream",
                                 .style = CLASS_FUNCTION,
                                 .parent = &emitter_class,
                                 .constructor = construct_plain};

const bind_class readable_class = {
    .name = "Readable",
    .style = CLASS_FUNCTION,
    .parent = &stream_class,
    .constructor = construct_readable,
    .members = readable_members,
    .statics = readable_statics,
    .state = &stream_state_class,
};

const bind_class writable_class = {
    .name = "Writable",
    .style = CLASS_FUNCTION,
    .parent = &stream_class,
    .constructor = construct_writable,
    .members = writable_members,
    .statics = writable_statics,
    .state = &stream_state_class,
};

const bind_class duplex_class = {
    .name = "Duplex",
    .style = CLASS_FUNCTION,
    .parent = &readable_class,
    .constructor = construct_duplex,
    .members = duplex_members,
    .state = &stream_state_class,
};

const bind_class transform_class = {
    .name = "Transform",
    .style = CLASS_FUNCTION,
    .parent = &duplex_class,
    .constructor = construct_transform,
    .members = transform_members,
    .state = &stream_state_class,
};

const bind_class pass_through_class = {
    .name = "PassThrough",
    .style = CLASS_FUNCTION,
    .parent = &transform_class,
    .constructor = construct_transform,
    .members = pass_through_members,
    .state = &stream_state_class,
};

static const bind_member functions[] = {
    METHOD("pipeline", stream_pipeline), METHOD("finished", stream_finished), {0}};
static const bind_member promise_functions[] = {
    METHOD_AS("pipeline", stream_pipeline, FORM_PROMISE),
    METHOD_AS("finished", stream_finished, FORM_PROMISE),
    {0}};

static JSValueConst build(scope *s) {
    static const bind_class *const classes[] = {&stream_class,    &readable_class,
                                                &writable_class,  &duplex_class,
                                                &transform_class, &pass_through_class};
    modules_get(s, "events");
    JSValueConst exports = class_constructor(s, &stream_class);
    for (size_t i = 0; i < LL_COUNT(classes); i++) {
        scope_put(s, exports, classes[i]->name, class_constructor(s, classes[i]));
    }
    JSValueConst promises = unmodelled_object(s, "stream/promises");
    define_members(s, exports, functions);
    define_members(s, promises, promise_functions);
    scope_put(s, exports, "promises", promises);
    for (const bind_member *function = functions; function->name; function++) {
        scope_define(s, scope_get(s, exports, function->name), scope_symbol(s, PROMISIFY_CUSTOM),
                     scope_get(s, promises, function->name), JS_PROP_CONFIGURABLE);
    }

    return exports;
}

const node_module stream_module = {.name = "stream", .build = build, .submodule = "promises"};

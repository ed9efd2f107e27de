// fs.createReadStream(): a Readable that opens in _construct(), reads in _read() and closes in
// _destroy(), each on the pool.
#include <math.h>

#include "app/model/script/node/pool/disk.h"
#include "app/model/script/node/stream/stream.h"

typedef struct {
    bind_object object;
    JSValue stream;
    JSValue path;      // the real one, once it is open
    JSValue when_idle; // a close that waits for a read
    double position;
    double end; // the last byte to read
    bool is_reading;
} file_source;

static const bind_class source_class = {.name = "FileSource",
                                        .size = sizeof(file_source),
                                        .held = HELD(file_source, stream, when_idle)};

// Captured after the source: the callback of _construct().
static JSValueConst after_open(scope *s) {
    file_source *self = s->data;
    if (scope_truth(s, scope_argument(s, 0))) {
        return scope_call(s, s->captured[1], JS_UNDEFINED, REST(s, 0));
    }
    scope_store(s, &self->path, scope_argument(s, 1));
    JSValueConst descriptor = fs_add_descriptor(s, self->path);
    scope_set(s, self->stream, "fd", descriptor);
    scope_set(s, self->stream, "pending", JS_FALSE);
    scope_call(s, s->captured[1], JS_UNDEFINED, NO_ARGS);
    emitter_emit(s, self->stream, "open", ARGS(descriptor));
    emitter_emit(s, self->stream, "ready", NO_ARGS);
    return JS_UNDEFINED;
}

static JSValueConst open_source(scope *s) {
    file_source *self = s->data;
    return disk_run(s, DISK_OPEN, scope_get(s, self->stream, "path"),
                    define_closure(s, after_open, 0, ARGS(value_of(self), scope_argument(s, 0))));
}

static JSValueConst after_read(scope *s) {
    file_source *self = s->data;
    JSValueConst piece = scope_argument(s, 1);
    uint32_t length = scope_length(s, piece);
    self->is_reading = false;
    if (!JS_IsUndefined(self->when_idle)) {
        return scope_call(s, scope_take(s, &self->when_idle), JS_UNDEFINED, NO_ARGS);
    }
    if (scope_truth(s, scope_argument(s, 0))) {
        return scope_invoke(s, self->stream, "destroy", REST(s, 0));
    }
    self->position += length;
    scope_set(s, self->stream, "bytesRead",
              number_value(scope_number(s, scope_get(s, self->stream, "bytesRead")) + length));
    return scope_invoke(s, self->stream, "push", ARGS(length > 0 ? piece : JS_NULL));
}

static JSValueConst read_source(scope *s) {
    file_source *self = s->data;
    double length =
        fmin(scope_clamp(s, scope_argument(s, 0), 0, INT32_MAX, 0), self->end - self->position + 1);
    if (length <= 0) {
        return scope_invoke(s, self->stream, "push", ARGS(JS_NULL));
    }
    self->is_reading = true;
    return disk_read(s, self->path, self->position, length,
                     define_closure(s, after_read, 0, ARGS(value_of(self))));
}

// Both have captured, after the source, the error and the callback of _destroy().
static JSValueConst after_close(scope *s) {
    return scope_call(s, s->captured[2], JS_UNDEFINED, ARGS(s->captured[1]));
}

static JSValueConst close_now(scope *s) {
    file_source *self = s->data;
    if (JS_IsUndefined(self->path)) {
        return after_close(s);
    }
    fs_remove_descriptor(s, scope_get(s, self->stream, "fd"));
    scope_set(s, self->stream, "fd", JS_NULL);
    return disk_run(s, DISK_CLOSE, self->path, define_closure(s, after_close, 0, 3, s->captured));
}

static JSValueConst close_source(scope *s) {
    file_source *self = s->data;
    JSValueConst close = define_closure(
        s, close_now, 0, ARGS(value_of(self), scope_argument(s, 0), scope_argument(s, 1)));
    if (self->is_reading) {
        scope_store(s, &self->when_idle, close);
        return JS_UNDEFINED;
    }
    return scope_call(s, close, JS_UNDEFINED, NO_ARGS);
}

static JSValueConst construct(scope *s) {
    static const char *const passed[] = {"encoding", "highWaterMark", "emitClose", "signal"};
    JSValueConst given = scope_argument(s, 1);
    JSValueConst options = scope_object(s);
    for (size_t i = 0; i < LL_COUNT(passed); i++) {
        scope_put(s, options, passed[i], fs_option(s, given, passed[i]));
    }
    scope_put(s, options, "autoDestroy", fs_option(s, given, "autoClose"));
    refuse_options(s, given, "fs.createReadStream", "fd fs");
    fs_expect_reading(s, fs_option(s, given, "flags"));
    scope_put(s, s->self, "fd", JS_NULL);
    scope_put(s, s->self, "path", scope_string(s, path_argument(s, scope_argument(s, 0))));
    scope_put(s, s->self, "bytesRead", number_value(0));
    scope_hide(s, s->self, "pending", JS_TRUE);
    file_source *self = class_new(s, &source_class);
    if (self) {
        JSValueConst end = fs_option(s, given, "end");
        self->end = scope_number(s, end) == INFINITY
                        ? 0x1p53
                        : optional_integer(s, end, "end", 0, 0x1p53, 0x1p53);
        self->position =
            optional_integer(s, fs_option(s, given, "start"), "start", 0, self->end, 0);
        scope_store(s, &self->stream, s->self);
        scope_hide(s, s->self, "_construct",
                   define_closure(s, open_source, 0, ARGS(value_of(self))));
        scope_hide(s, s->self, "_read", define_closure(s, read_source, 0, ARGS(value_of(self))));
        scope_hide(s, s->self, "_destroy",
                   define_closure(s, close_source, 0, ARGS(value_of(self))));
        stream_init(s, s->self, options, STREAM_READABLE);
    }
    return JS_UNDEFINED;
}

static JSValueConst close_stream(scope *s) {
    if (scope_is_function(s, scope_argument(s, 0))) {
        stream_watch_end(s, s->data, STREAM_READABLE, scope_argument(s, 0));
    }
    scope_invoke(s, s->self, "destroy", NO_ARGS);
    return JS_UNDEFINED;
}

static const bind_member members[] = {METHOD("close", close_stream), {0}};

const bind_class read_stream_class = {.name = "ReadStream",
                                      .style = CLASS_FUNCTION,
                                      .parent = &readable_class,
                                      .constructor = construct,
                                      .members = members,
                                      .state = &stream_state_class};

// zlib. As in Node, gzip() runs a stream, and each 16 KB of output is one trip to the pool.
#include <zlib.h>

#include "app/model/script/node/pool/work.h"
#include "app/model/script/node/stream/stream.h"

enum { OUTPUT_BYTES = 16 * 1024, SLICE_BYTES = 64 * 1024, STATE_BYTES = 300 * 1024 };
enum { GZIP_MAGIC = 0x1f };

static const struct {
    const char *function, *type;
    bool deflates;
    int window_bits;
} formats[] = {
    {"gzip", "Gzip", true, MAX_WBITS + 16},         {"gunzip", "Gunzip", false, MAX_WBITS + 16},
    {"deflate", "Deflate", true, MAX_WBITS},        {"inflate", "Inflate", false, MAX_WBITS},
    {"deflateRaw", "DeflateRaw", true, -MAX_WBITS}, {"inflateRaw", "InflateRaw", false, -MAX_WBITS},
    {"unzip", "Unzip", false, MAX_WBITS + 32},
};

typedef struct {
    bind_object object;
    JSValue stream; // undefined for a Sync function
    JSValue input;  // a Buffer of its own, which no script can reach
    z_stream state;
    size_t unfed; // of the input, past what `state` has been shown
    bool deflates;
    bool has_members; // one gzip file may follow another
    bool is_last;     // no more input will come
    bool is_busy;
    bool has_ended;
    int status;
    size_t produced;
    uint8_t output[OUTPUT_BYTES];
} codec;

static void end_codec(void *data) {
    codec *self = data;
    if (!self->has_ended) {
        self->has_ended = true;
        if (self->deflates) {
            deflateEnd(&self->state);
        } else {
            inflateEnd(&self->state);
        }
        engine_account(self->object.engine, -STATE_BYTES);
    }
}

static const bind_class codec_class = {.name = "Codec",
                                       .size = sizeof(codec),
                                       .held = HELD(codec, stream, input),
                                       .finalize = end_codec};

static codec *new_codec(scope *s, int format, JSValueConst options) {
    int level = (int)optional_integer(s, scope_get(s, options, "level"), "options.level", -1,
                                      Z_BEST_COMPRESSION, Z_DEFAULT_COMPRESSION);
    refuse_options(
        s, options, "zlib",
        "windowBits memLevel strategy dictionary chunkSize flush finishFlush maxOutputLength info");
    codec *self = class_new(s, &codec_class);
    if (!self) {
        return NULL;
    }
    self->deflates = formats[format].deflates;
    int bits = formats[format].window_bits;
    self->has_members = !self->deflates && bits > MAX_WBITS;
    if ((self->deflates ? deflateInit2(&self->state, level, Z_DEFLATED, bits, 8, Z_DEFAULT_STRATEGY)
                        : inflateInit2(&self->state, bits)) != Z_OK) {
        scope_hold(s, JS_ThrowOutOfMemory(s->js));
    }
    engine_account(s->engine, STATE_BYTES); // zlib's own memory
    return s->failed ? NULL : self;
}

static void feed(scope *s, codec *self, JSValueConst chunk, bool is_last) {
    bytes given = bytes_of(s, chunk, ENCODING_NONE, "buffer");
    scope_store(s, &self->input, buffer_copy_of(s, given.data, given.length));
    given = bytes_of(s, self->input, ENCODING_NONE, "buffer");
    self->state.next_in = given.data;
    self->state.avail_in = 0;
    self->unfed = given.length;
    self->is_last = is_last;
}

typedef struct {
    work work;
    codec *codec;
} trip;

// Fills the output, or uses up the input, a slice at a time so that it can be stopped.
static void perform(work *base) {
    codec *self = ((trip *)base)->codec;
    z_stream *z = &self->state;
    z->next_out = self->output;
    z->avail_out = OUTPUT_BYTES;
    for (bool goes_on = true; goes_on;) {
        if (z->avail_in == 0) {
            z->avail_in = self->unfed < SLICE_BYTES ? (uInt)self->unfed : SLICE_BYTES;
            self->unfed -= z->avail_in;
        }
        int flush = self->is_last && self->unfed == 0 ? Z_FINISH : Z_NO_FLUSH;
        uInt before = self->deflates ? z->avail_in : z->avail_out;
        self->status = self->deflates ? deflate(z, flush) : inflate(z, flush);
        ll_time cost = self->deflates ? (before - z->avail_in) * DEFLATED_BYTE_COST
                                      : (before - z->avail_out) * INFLATED_BYTE_COST;
        bool has_more = z->avail_in > 0 || self->unfed > 0;
        if (self->status == Z_STREAM_END && self->has_members && has_more &&
            *z->next_in == GZIP_MAGIC) {
            self->status = inflateReset(z);
        }
        goes_on = work_progress(base, cost) && self->status == Z_OK && z->avail_out > 0 && has_more;
    }
    self->produced = OUTPUT_BYTES - z->avail_out;
}

static JSValueConst finish(scope *s, work *base) {
    codec *self = ((trip *)base)->codec;
    self->is_busy = false;
    bool is_cut_short =
        self->status == Z_BUF_ERROR && self->is_last && self->produced < OUTPUT_BYTES;
    if (self->status == Z_OK || self->status == Z_STREAM_END ||
        (self->status == Z_BUF_ERROR && !is_cut_short)) {
        return buffer_copy_of(s, self->output, self->produced);
    }
    const char *problem = self->state.msg ? self->state.msg : zError(self->status);
    JSValueConst error =
        new_error(s, PLAIN_ERROR, NULL, "%s", is_cut_short ? "unexpected end of file" : problem);
    scope_put(s, error, "errno", number_value(self->status));
    scope_put(s, error, "code", scope_string(s, is_cut_short ? "Z_BUF_ERROR" : "Z_DATA_ERROR"));
    return scope_throw(s, error);
}

static const work_kind trip_kind = {sizeof(trip), perform, finish, NULL};

static JSValueConst take_trip(scope *s, codec *self, JSValueConst callback) {
    trip *next = work_create(s, &trip_kind, self->deflates ? "zlib deflate" : "zlib inflate", 0);
    if (next) {
        next->codec = self;
        scope_store(s, &next->work.kept, value_of(self));
        self->is_busy = true;
    }
    return work_run(s, (work *)next, callback);
}

// Captured after the codec: the callback of _transform() or _flush().
static JSValueConst after_trip(scope *s) {
    codec *self = s->data;
    if (scope_truth(s, scope_argument(s, 0))) {
        return scope_invoke(s, self->stream, "destroy", REST(s, 0));
    }
    bool is_full = self->produced == OUTPUT_BYTES;
    if (self->produced > 0) {
        scope_invoke(s, self->stream, "push", REST(s, 1));
    }
    if (is_full && !self->is_busy && !self->has_ended &&
        !scope_truth(s, scope_get(s, self->stream, "destroyed"))) {
        return take_trip(s, self, define_closure(s, after_trip, 0, 2, s->captured));
    }
    return scope_call(s, s->captured[1], JS_UNDEFINED, NO_ARGS);
}

// With a true magic it is _flush().
static JSValueConst transform(scope *s) {
    codec *self = s->data;
    const stream *side = stream_of(s, self->stream);
    if (self->is_busy || self->has_ended || !side) {
        return throw_error(s, PLAIN_ERROR, NULL, "zlib is in the middle of a write");
    }
    JSValueConst chunk = s->magic ? scope_string(s, "") : scope_argument(s, 0);
    feed(s, self, chunk, s->magic || (side->ending && side->out.buffer.count == 0));
    return take_trip(s, self,
                     define_closure(s, after_trip, 0,
                                    ARGS(value_of(self), scope_argument(s, s->magic ? 0 : 2))));
}

// The collector does not see zlib's memory, and so would come for it too late.
static JSValueConst destroy_stream(scope *s) {
    codec *self = s->data;
    if (!self->is_busy) {
        end_codec(self);
    }
    return stream_default_destroy(s);
}

static JSValueConst new_stream(scope *s, int format, JSValueConst options) {
    modules_get(s, "stream");
    codec *self = new_codec(s, format, options);
    if (!self) {
        return JS_UNDEFINED;
    }
    JSValueConst hooks = scope_object(s);
    scope_invoke(s, engine_builtin(s->engine, BUILTIN_OBJECT), "assign", ARGS(hooks, options));
    scope_put(s, hooks, "transform", define_closure(s, transform, false, ARGS(value_of(self))));
    scope_put(s, hooks, "flush", define_closure(s, transform, true, ARGS(value_of(self))));
    scope_put(s, hooks, "destroy", define_closure(s, destroy_stream, 0, ARGS(value_of(self))));
    scope_store(s, &self->stream,
                scope_construct(s, class_constructor(s, &transform_class), ARGS(hooks)));
    unmodelled_watch(s, self->stream, "Zlib");
    return self->stream;
}

static JSValueConst create_stream(scope *s) {
    return new_stream(s, s->magic, scope_argument(s, 0));
}

static JSValueConst convert_now(scope *s) {
    codec *self = new_codec(s, s->magic, scope_argument(s, 1));
    JSValueConst pieces = scope_array(s, NO_ARGS);
    if (self) {
        feed(s, self, scope_argument(s, 0), true);
        do {
            scope_push(s, pieces, take_trip(s, self, JS_UNDEFINED));
        } while (self->produced == OUTPUT_BYTES && !s->failed);
    }
    return buffer_concat(s, pieces, JS_UNDEFINED);
}

// Captured: the pieces, and the callback. The magic says which event it is.
static JSValueConst collect(scope *s) {
    if (s->magic == 0) {
        scope_push(s, s->captured[0], scope_argument(s, 0));
        return JS_UNDEFINED;
    }
    return s->magic == 1
               ? scope_call(s, s->captured[1], JS_UNDEFINED, REST(s, 0))
               : scope_call(s, s->captured[1], JS_UNDEFINED,
                            ARGS(JS_NULL, buffer_concat(s, s->captured[0], JS_UNDEFINED)));
}

static JSValueConst convert_later(scope *s) {
    static const char *const events[] = {"data", "error", "end"};
    JSValueConst callback = scope_argument(s, s->count - 1);
    expect_function(s, callback, "callback");
    JSValueConst converter = new_stream(s, s->magic, scope_argument(s, 1));
    JSValueConst pieces = scope_array(s, NO_ARGS);
    for (int i = 0; i < (int)LL_COUNT(events); i++) {
        emitter_listen(s, converter, "on", events[i],
                       define_closure(s, collect, i, ARGS(pieces, callback)));
    }
    scope_invoke(s, converter, "end",
                 ARGS(stream_as_buffer(s, scope_argument(s, 0), JS_UNDEFINED, ENCODING_UTF8)));
    return JS_UNDEFINED;
}

static void export_function(scope *s, JSValueConst exports, JSValueConst name, native *call,
                            int format) {
    const char *text = scope_text(s, name, NULL);
    scope_put(s, exports, text, define_name(s, define_closure(s, call, format, NO_ARGS), text));
}

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "zlib");
    for (int i = 0; i < (int)LL_COUNT(formats); i++) {
        export_function(s, exports, scope_string(s, formats[i].function), convert_later, i);
        export_function(s, exports, scope_format(s, "%sSync", formats[i].function), convert_now, i);
        export_function(s, exports, scope_format(s, "create%s", formats[i].type), create_stream, i);
    }
    JSValueConst constants = unmodelled_object(s, "zlib.constants");
    scope_put(s, constants, "Z_NO_COMPRESSION", number_value(Z_NO_COMPRESSION));
    scope_put(s, constants, "Z_BEST_SPEED", number_value(Z_BEST_SPEED));
    scope_put(s, constants, "Z_BEST_COMPRESSION", number_value(Z_BEST_COMPRESSION));
    scope_put(s, constants, "Z_DEFAULT_COMPRESSION", number_value(Z_DEFAULT_COMPRESSION));
    scope_put(s, exports, "constants", constants);
    return exports;
}

const node_module zlib_module = {.name = "zlib", .build = build};

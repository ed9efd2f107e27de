// Node's streams. A stream is a plain emitter; all its state, of both sides, is one struct.
//
// Which of their events come at once, and which from a tick, decides what a script prints. The
// flags and the steps are therefore those of Node's own streams.
#pragma once

#include "app/model/script/bind/queue.h"
#include "app/model/script/node/modules/bytes.h"
#include "app/model/script/node/modules/events.h"

typedef enum { FLOW_UNDECIDED, FLOW_PAUSED, FLOW_FLOWING } flow_state;

typedef struct {
    bool exists;
    bool is_off; // by an option of a Duplex, or by setting `readable` or `writable`
    bool object_mode;
    double high_water_mark;
    double length; // of what is buffered: bytes, characters or objects
    value_queue buffer;
    bool is_sync; // inside _read() or _write()
} stream_side;

typedef struct {
    bind_object object;
    JSValue owner;
    JSValue error;            // or undefined
    JSValue destroy_callback; // of a destroy() that waits for _construct()
    JSValue pipes;            // an array of its destinations
    JSValue full_pipes;       // an array of those whose "drain" it waits for, or undefined
    JSValue write_callback;
    JSValue on_written;         // the callback of every _write(), once there has been one
    JSValue finish_callbacks;   // an array, or undefined
    JSValue transform_callback; // held back until the readable side is read

    bool auto_destroy;
    bool emits_close;
    bool constructed;
    bool destroyed;
    bool closed;
    bool close_emitted;
    bool error_emitted;
    encoding default_encoding; // of the strings that it is given

    stream_side in; // the readable side
    decoder decoder;
    flow_state flow;
    bool paused; // by pause(), and not by a "readable" listener
    bool reading;
    bool reading_more;
    bool needs_readable;
    bool readable_emitted;
    bool readable_listening;
    bool data_listening;
    bool resume_scheduled;
    bool ended;
    bool end_emitted;
    bool data_emitted;
    bool has_piped_to_many;

    stream_side out; // the writable side, whose buffer holds chunk, encoding and callback in turn
    bool keeps_strings;
    bool writing;
    bool draining_buffer;
    bool needs_drain;
    bool after_write_pending;
    bool ending;
    bool final_called;
    bool prefinished;
    bool finished;

    int corked;
    int pending_callbacks;
    double write_length;
} stream;

extern const bind_class stream_state_class, stream_class, readable_class, writable_class,
    duplex_class, transform_class, pass_through_class;

enum { STREAM_READABLE = 1, STREAM_WRITABLE = 2 };

// ---- stream.c

// The constructor's part. NULL if the scope has failed.
stream *stream_init(scope *s, JSValueConst owner, JSValueConst options, int sides);
// NULL for anything but a stream.
stream *stream_of(scope *s, JSValueConst value);
// A closure, and a tick, whose `data` is the stream and whose second captured value is `value`.
JSValueConst stream_closure(scope *s, stream *self, native *call, JSValueConst value);
void stream_later(scope *s, stream *self, native *call, JSValueConst value);
void stream_emit(scope *s, stream *self, const char *event, int count, JSValueConst *arguments);
JSValueConst stream_not_implemented(scope *s, const char *method);
// A string or any view becomes a Buffer; the rest throws.
JSValueConst stream_as_buffer(scope *s, JSValueConst chunk, JSValueConst encoding_name,
                              encoding otherwise);

// Whether a side can still be read or written: the properties `readable` and `writable`.
bool stream_is_open(const stream *self, int side);

static inline bool stream_has_failed(const stream *self) {
    return self->destroyed || !JS_IsUndefined(self->error);
}

// ---- destroy.c

native stream_destroy, stream_default_destroy;
// The _destroy() of the standard streams, which leaves them as good as new.
native stream_undo_destroy;
// The error of a method that was called too late.
JSValueConst stream_was_destroyed(scope *s, const char *method);
void stream_construct(scope *s, stream *self);
// Destroys the stream with the error, or emits that if the stream does not destroy itself.
void stream_fail(scope *s, stream *self, JSValueConst error, bool in_a_tick);
// Whichever there is, or an AggregateError of both that reads as the outer one.
JSValueConst stream_combine_errors(scope *s, JSValueConst outer, JSValueConst inner);
void stream_keep_error(scope *s, stream *self, JSValueConst error);
// Fails the stream for a callback that was called again, with its error if it has one.
void stream_fail_repeated(scope *s, stream *self, JSValueConst error);
// Destroys a stream, with an AbortError if there is no other and it has not finished.
void stream_destroy_unfinished(scope *s, stream *self, JSValueConst error);

// ---- readable.c and flow.c

native readable_push, readable_read, readable_set_encoding, readable_resume, readable_pause,
    readable_on, readable_off;
void readable_emit_readable(scope *s, stream *self);
void readable_emit_readable_now(scope *s, stream *self);
void readable_read_more(scope *s, stream *self);

// ---- pipe.c, from.c, iterator.c, finished.c, pump.c and pipeline.c

native readable_pipe, readable_unpipe, readable_from, readable_iterator, readable_to_array,
    stream_finished, stream_pipeline;
// Calls back once, when these sides of the stream are done or have failed. Gives the function that
// stops the watch.
JSValueConst stream_watch_end(scope *s, stream *self, int sides, JSValueConst callback);
JSValueConst stream_premature_close(scope *s);
// The method that gives a value's iterator, an async one if it has that. Undefined if it has none.
JSValueConst iterator_method(scope *s, JSValueConst value, bool *is_async);
// Writes all that the iterable yields. The callback gets the error, if there is one.
void stream_pump(scope *s, JSValueConst iterable, stream *target, bool ends_target,
                 JSValueConst callback);

// ---- writable.c and transform.c

native writable_write, writable_default_write, writable_end, writable_cork, transform_write,
    transform_read, transform_final, transform_pass;
// Goes on with what waited for _construct().
void writable_start(scope *s, stream *self);
// Fails the callbacks of what is still buffered.
void writable_fail_buffer(scope *s, stream *self);

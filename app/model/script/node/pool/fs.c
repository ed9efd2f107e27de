// fs, for reading. readFile() makes Node's own trips to the pool: open, stat, each read, close.
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "app/base/word_list.h"
#include "app/model/script/engine/files.h"
#include "app/model/script/node/pool/disk.h"

enum { READ_BYTES = 512 * 1024, FIRST_DESCRIPTOR = 20 };

JSValueConst fs_option(scope *s, JSValueConst options, const char *name) {
    if (JS_IsString(options)) {
        return strcmp(name, "encoding") == 0 ? options : JS_UNDEFINED;
    }
    if (!is_nullish(options) && !JS_IsObject(options)) {
        throw_type_error(s, "options", "one of type string or object", options);
    }
    return scope_get(s, options, name);
}

void fs_expect_reading(scope *s, JSValueConst flags) {
    if (scope_truth(s, flags) && !scope_is_string(s, flags, "r")) {
        throw_unmodelled(s, "Opening a file for writing");
    }
}

// ---- readFile

typedef struct {
    bind_object object;
    JSValue callback;
    JSValue signal;
    JSValue path;
    JSValue pieces;
    JSValue error;
    encoding kind;
    disk_call call; // the one that is under way
    double size;
    double position;
} reading;

static const bind_class reading_class = {
    .name = "Reading", .size = sizeof(reading), .held = HELD(reading, callback, error)};

static double size_in(scope *s, JSValueConst stats) {
    double size = scope_number(s, scope_get(s, stats, "size"));
    if (size > FILES_MAX_BYTES) {
        throw_error(s, RANGE_ERROR, "ERR_FS_FILE_TOO_LARGE",
                    "File size (%.0f) is greater than 256 MiB", size);
    }
    return size;
}

static JSValueConst decoded(scope *s, JSValueConst buffer, encoding kind) {
    return kind == ENCODING_NONE
               ? buffer
               : bytes_to_string(s, bytes_of(s, buffer, ENCODING_NONE, "buffer"), kind);
}

// Takes in what the last call gave, and says which comes next.
static disk_call next_call(scope *s, reading *self, JSValueConst result) {
    if (self->call == DISK_OPEN) {
        scope_store(s, &self->path, result);
        return DISK_STAT;
    }
    if (self->call == DISK_STAT) {
        self->size = size_in(s, result);
    } else {
        scope_push(s, self->pieces, result);
        self->position += scope_length(s, result);
        if (scope_length(s, result) == 0 || self->position >= self->size) {
            return DISK_CLOSE;
        }
    }
    if (signal_is_aborted(s, self->signal)) {
        scope_throw(s, new_abort_error(s, self->signal));
    }
    return DISK_READ;
}

static JSValueConst read_further(scope *s) {
    reading *self = s->data;
    JSValueConst error = scope_argument(s, 0);
    if (self->call == DISK_CLOSE) {
        error = self->error;
    }
    if (scope_truth(s, error) && (self->call == DISK_CLOSE || self->call == DISK_OPEN)) {
        return scope_call(s, self->callback, JS_UNDEFINED, ARGS(error));
    }
    if (self->call == DISK_CLOSE) {
        JSValueConst whole = decoded(s, buffer_concat(s, self->pieces, JS_UNDEFINED), self->kind);
        return scope_call(s, self->callback, JS_UNDEFINED, ARGS(JS_NULL, whole));
    }
    self->call = scope_truth(s, error) ? DISK_CLOSE : next_call(s, self, scope_argument(s, 1));
    if (scope_catch(s, &error)) {
        self->call = DISK_CLOSE;
    }
    scope_store(s, &self->error, error);
    JSValueConst next = define_closure(s, read_further, 0, ARGS(value_of(self)));
    return self->call == DISK_READ ? disk_read(s, self->path, self->position,
                                               fmin(READ_BYTES, self->size - self->position), next)
                                   : disk_run(s, self->call, self->path, next);
}

static JSValueConst read_file(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst options = scope_argument(s, 1);
    encoding kind = encoding_expect(s, fs_option(s, options, "encoding"));
    JSValueConst signal = expect_signal(s, options);
    fs_expect_reading(s, fs_option(s, options, "flag"));
    if (JS_IsNumber(scope_argument(s, 0))) {
        throw_unmodelled(s, "fs.readFile of a descriptor");
    }
    if (s->magic == FORM_SYNC) {
        JSValueConst path = disk_run(s, DISK_OPEN, scope_argument(s, 0), JS_UNDEFINED);
        double size = size_in(s, disk_run(s, DISK_STAT, path, JS_UNDEFINED));
        return decoded(s, disk_read(s, path, 0, size, JS_UNDEFINED), kind);
    }
    reading *self = class_new(s, &reading_class);
    if (signal_is_aborted(s, signal)) {
        scope_call(s, callback, JS_UNDEFINED, ARGS(new_abort_error(s, signal)));
    } else if (self) {
        self->kind = kind;
        scope_store(s, &self->callback, callback);
        scope_store(s, &self->signal, signal);
        scope_store(s, &self->pieces, scope_array(s, NO_ARGS));
        disk_run(s, DISK_OPEN, scope_argument(s, 0),
                 define_closure(s, read_further, 0, ARGS(value_of(self))));
    }
    return form_result(s, JS_UNDEFINED, promise);
}

// ---- Single calls

static JSValueConst call_once(scope *s, disk_call call) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst options = scope_argument(s, 1);
    refuse_options(s, options, "fs", "withFileTypes recursive bigint");
    if (call == DISK_ACCESS) {
        if ((int)scope_clamp(s, options, 0, INT32_MAX, 0) & ~R_OK) {
            throw_unmodelled(s, "fs.access with W_OK or X_OK");
        }
    } else if (scope_truth(s, fs_option(s, options, "encoding")) &&
               encoding_find(s, fs_option(s, options, "encoding")) != ENCODING_UTF8) {
        throw_unmodelled(s, "A file name in an encoding other than UTF-8");
    }
    JSValueConst result = disk_run(s, call, scope_argument(s, 0), callback);
    JSValueConst error = JS_UNDEFINED;
    if (s->magic == FORM_SYNC && scope_catch(s, &error) &&
        !(option_is_off(s, options, "throwIfNoEntry") &&
          word_list_has("ENOENT ENOTDIR", scope_text(s, scope_get(s, error, "code"), NULL)))) {
        scope_throw(s, error);
    }
    return form_result(s, result, promise);
}

static JSValueConst stat_file(scope *s) {
    return call_once(s, DISK_STAT);
}

static JSValueConst access_file(scope *s) {
    return call_once(s, DISK_ACCESS);
}

static JSValueConst read_folder(scope *s) {
    return call_once(s, DISK_LIST);
}

static JSValueConst real_path(scope *s) {
    return call_once(s, DISK_OPEN);
}

static JSValueConst exists(scope *s) {
    JSValueConst error = JS_UNDEFINED;
    disk_run(s, DISK_ACCESS, scope_argument(s, 0), JS_UNDEFINED);
    return bool_value(!scope_catch(s, &error));
}

static JSValueConst create_read_stream(scope *s) {
    modules_get(s, "stream");
    return scope_construct(s, class_constructor(s, &read_stream_class), REST(s, 0));
}

// ---- Descriptors. Each stands for an object with a `path` and a `position`.

static JSValueConst descriptors(scope *s) {
    return scope_dictionary_in(s, &node_of(s)->descriptors);
}

JSValueConst fs_add_descriptor(scope *s, JSValueConst path) {
    JSValueConst descriptor = number_value(FIRST_DESCRIPTOR + node_of(s)->descriptors_made++);
    JSValueConst file = scope_dictionary(s);
    scope_put(s, file, "path", path);
    scope_put(s, file, "position", number_value(0));
    scope_define(s, descriptors(s), descriptor, file, JS_PROP_C_W_E);
    return descriptor;
}

void fs_remove_descriptor(scope *s, JSValueConst descriptor) {
    scope_delete(s, descriptors(s), descriptor);
}

static JSValueConst file_argument(scope *s, const char *call) {
    expect_integer(s, scope_argument(s, 0), "fd", 0, INT32_MAX);
    JSValueConst file = scope_lookup(s, descriptors(s), scope_argument(s, 0));
    return JS_IsObject(file)
               ? file
               : throw_error(s, PLAIN_ERROR, "EBADF", "EBADF: bad file descriptor, %s", call);
}

// Captured: the callback.
static JSValueConst after_open(scope *s) {
    return s->count < 2 ? scope_call(s, s->captured[0], JS_UNDEFINED, REST(s, 0))
                        : scope_call(s, s->captured[0], JS_UNDEFINED,
                                     ARGS(JS_NULL, fs_add_descriptor(s, scope_argument(s, 1))));
}

static JSValueConst open_file(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    fs_expect_reading(s, scope_argument(s, 1));
    if (s->magic == FORM_SYNC) {
        return fs_add_descriptor(s, disk_run(s, DISK_OPEN, scope_argument(s, 0), JS_UNDEFINED));
    }
    return disk_run(s, DISK_OPEN, scope_argument(s, 0),
                    define_closure(s, after_open, 0, ARGS(callback)));
}

static JSValueConst close_file(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    bool is_ignored = s->magic == FORM_CALLBACK && s->count < 2;
    JSValueConst callback =
        is_ignored ? define_closure(s, return_self, 0, NO_ARGS) : form_callback(s, &promise);
    JSValueConst path = scope_get(s, file_argument(s, "close"), "path");
    fs_remove_descriptor(s, scope_argument(s, 0));
    return disk_run(s, DISK_CLOSE, path, callback);
}

static JSValueConst stat_open_file(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    return disk_run(s, DISK_STAT, scope_get(s, file_argument(s, "fstat"), "path"), callback);
}

// Captured: the callback or undefined, the buffer, the offset in it, and the file if it moves on.
static JSValueConst after_read(scope *s) {
    JSValueConst piece = scope_argument(s, 1);
    JSValueConst count = number_value(scope_length(s, piece));
    if (JS_IsObject(piece)) {
        scope_invoke(s, piece, "copy", ARGS(s->captured[1], s->captured[2]));
        double position = scope_number(s, scope_get(s, s->captured[3], "position"));
        scope_set(s, s->captured[3], "position", number_value(position + scope_length(s, piece)));
    }
    return JS_IsUndefined(s->captured[0])
               ? count
               : scope_call(s, s->captured[0], JS_UNDEFINED,
                            ARGS(scope_argument(s, 0), count, s->captured[1]));
}

static JSValueConst read_part(scope *s) {
    JSValueConst promise = JS_UNDEFINED;
    JSValueConst callback = form_callback(s, &promise);
    JSValueConst file = file_argument(s, "read");
    JSValueConst buffer = scope_argument(s, 1);
    if (scope_kind(s, buffer) != KIND_TYPED_ARRAY || JS_IsObject(scope_argument(s, 2))) {
        throw_unmodelled(s, "fs.read with options in place of (buffer, offset, length, position)");
    }
    double room = (double)bytes_of(s, buffer, ENCODING_NONE, "buffer").length;
    double offset = optional_integer(s, scope_argument(s, 2), "offset", 0, room, 0);
    double length =
        optional_integer(s, scope_argument(s, 3), "length", 0, room - offset, room - offset);
    double position = optional_integer(s, scope_argument(s, 4), "position", -1, 0x1p53, -1);
    JSValueConst after = define_closure(
        s, after_read, 0,
        ARGS(callback, buffer, number_value(offset), position < 0 ? file : JS_UNDEFINED));
    position = position < 0 ? scope_number(s, scope_get(s, file, "position")) : position;
    JSValueConst piece = disk_read(s, scope_get(s, file, "path"), position, length,
                                   s->magic == FORM_SYNC ? JS_UNDEFINED : after);
    return s->magic == FORM_SYNC ? scope_call(s, after, JS_UNDEFINED, ARGS(JS_NULL, piece))
                                 : JS_UNDEFINED;
}

// Captured: the resolve and the reject.
static JSValueConst settle_read(scope *s) {
    bool failed = scope_truth(s, scope_argument(s, 0));
    JSValueConst result = scope_object(s);
    scope_put(s, result, "bytesRead", scope_argument(s, 1));
    scope_put(s, result, "buffer", scope_argument(s, 2));
    return scope_call(s, s->captured[failed], JS_UNDEFINED,
                      ARGS(failed ? scope_argument(s, 0) : result));
}

// util.promisify(fs.read). Captured: fs.read.
static JSValueConst promise_read(scope *s) {
    deferred result = promise_defer(s);
    JSValueConst arguments = scope_array(s, REST(s, 0));
    scope_push(s, arguments,
               define_closure(s, settle_read, 0, ARGS(result.resolve, result.reject)));
    scope_apply(s, s->captured[0], JS_UNDEFINED, arguments);
    return promise_of(s, result.promise);
}

// Scripts that study the loop write to standard output this way, past the console.
static JSValueConst write_standard(scope *s) {
    double descriptor = scope_number(s, scope_argument(s, 0));
    if ((descriptor != 1 && descriptor != 2) || s->count > 2) {
        throw_unmodelled(s, "fs.writeSync, but for all of its data to descriptor 1 or 2,");
    }
    bytes data = bytes_of(s, scope_argument(s, 1), ENCODING_NONE, "buffer");
    if (!s->failed) {
        engine_log(s->engine, descriptor == 1 ? LL_LOG_OUTPUT : LL_LOG_ERROR,
                   (const char *)data.data, data.length);
    }
    return number_value((double)data.length);
}

#define BOTH_FORMS(name, call) \
    METHOD_AS(name, call, FORM_CALLBACK), METHOD_AS(name "Sync", call, FORM_SYNC)

static const bind_member members[] = {
    BOTH_FORMS("readFile", read_file),
    BOTH_FORMS("stat", stat_file),
    BOTH_FORMS("access", access_file),
    BOTH_FORMS("readdir", read_folder),
    BOTH_FORMS("realpath", real_path),
    BOTH_FORMS("open", open_file),
    BOTH_FORMS("close", close_file),
    BOTH_FORMS("fstat", stat_open_file),
    BOTH_FORMS("read", read_part),
    METHOD("existsSync", exists),
    METHOD("writeSync", write_standard),
    METHOD("createReadStream", create_read_stream),
    {0},
};

static const bind_member promise_members[] = {
    METHOD_AS("readFile", read_file, FORM_PROMISE), METHOD_AS("stat", stat_file, FORM_PROMISE),
    METHOD_AS("access", access_file, FORM_PROMISE), METHOD_AS("readdir", read_folder, FORM_PROMISE),
    METHOD_AS("realpath", real_path, FORM_PROMISE), {0},
};

static JSValueConst build(scope *s) {
    JSValueConst exports = unmodelled_object(s, "fs");
    JSValueConst promises = unmodelled_object(s, "fs/promises");
    JSValueConst constants = unmodelled_object(s, "fs.constants");
    define_members(s, exports, members);
    define_members(s, promises, promise_members);
    scope_put(s, constants, "F_OK", number_value(0));
    scope_put(s, constants, "R_OK", number_value(4));
    scope_put(s, constants, "W_OK", number_value(2));
    scope_put(s, constants, "X_OK", number_value(1));
    JSValueConst read = scope_get(s, exports, "read");
    scope_define(s, read, scope_symbol(s, PROMISIFY_CUSTOM),
                 define_closure(s, promise_read, 0, ARGS(read)), JS_PROP_CONFIGURABLE);
    scope_put(s, promises, "constants", constants);
    scope_put(s, exports, "constants", constants);
    scope_put(s, exports, "promises", promises);
    return exports;
}

const node_module fs_module = {.name = "fs", .build = build, .submodule = "promises"};

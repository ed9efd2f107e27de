// process. It tells nothing of the real machine: its environment is empty, and its ids are fixed.
#include <math.h>

#include "app/model/script/node/process/environment.h"
#include "app/model/script/node/stream/stream.h"
#include "app/model/script/node/threads/threads.h"

enum { PROCESS_ID = 4242 };

// Where process.hrtime() stands when the page starts, as on a machine that has been up a while.
#define BOOT_TIME (1000 * LL_SECOND)

static JSValueConst print_warning(scope *s) {
    size_t length = 0;
    const char *text = scope_text(
        s, scope_format(s, "(node:%d) %s\n", PROCESS_ID, scope_text(s, scope_argument(s, 0), NULL)),
        &length);
    if (!s->failed) {
        node_write(s->engine, LL_LOG_WARNING, text, length);
    }
    return JS_UNDEFINED;
}

static JSValueConst next_tick(scope *s) {
    tick_queue(s, scope_argument(s, 0), REST(s, 1));
    return JS_UNDEFINED;
}

static JSValueConst access_exit_code(scope *s) {
    if (s->count > 0) {
        JSValueConst code = scope_argument(s, 0);
        if (JS_IsString(code) && scope_truth(s, code) && !isnan(scope_number(s, code))) {
            code = number_value(scope_number(s, code));
        }
        code = is_nullish(code)
                   ? JS_UNDEFINED
                   : number_value(expect_integer(s, code, "code", INT32_MIN, INT32_MAX));
        node_of(s)->exit_code = s->failed ? node_of(s)->exit_code : code;
    }
    return node_of(s)->exit_code;
}

static JSValueConst exit_process(scope *s) {
    access_exit_code(s);
    return s->failed ? JS_UNDEFINED : ending_exit(s);
}

static JSValueConst high_resolution_time(scope *s) {
    JSValueConst since = scope_argument(s, 0);
    ll_time now = BOOT_TIME + engine_read_clock(s->engine);
    if (s->magic) {
        return scope_hold(s, JS_NewBigInt64(s->js, now));
    }
    if (!JS_IsUndefined(since) && scope_kind(s, since) != KIND_ARRAY) {
        throw_type_error(s, "time", "an instance of Array", since);
    } else if (!JS_IsUndefined(since) && scope_length(s, since) != 2) {
        throw_error(s, RANGE_ERROR, "ERR_OUT_OF_RANGE",
                    "The value of \"time\" is out of range. It must be 2. Received %u",
                    scope_length(s, since));
    }
    ll_time whole_seconds = now / LL_SECOND;
    double seconds = (double)whole_seconds - scope_clamp(s, scope_at(s, since, 0), 0, INFINITY, 0);
    double nanoseconds =
        (double)(now % LL_SECOND) - scope_clamp(s, scope_at(s, since, 1), 0, INFINITY, 0);
    bool borrows = nanoseconds < 0;
    return scope_array(
        s, ARGS(number_value(seconds - borrows), number_value(nanoseconds + borrows * 1e9)));
}

static JSValueConst uptime(scope *s) {
    return number_value(ll_time_to_ms(engine_read_clock(s->engine)) / 1000);
}

// What an earlier reading has under that name, or 0 without one.
static double earlier_usage(scope *s, const char *name) {
    if (!scope_truth(s, scope_argument(s, 0))) {
        return 0;
    }
    JSValueConst value = scope_get(s, scope_argument(s, 0), name);
    if (!JS_IsNumber(value)) {
        throw_type_error(s, "prevValue", "a result of process.cpuUsage()", scope_argument(s, 0));
    } else if (!(scope_number(s, value) >= 0)) {
        throw_error(s, RANGE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The property 'prevValue.%s' is invalid", name);
    }
    return scope_number(s, value);
}

// The time that all the process's threads have spent in tasks, less what they slept of it.
static JSValueConst cpu_usage(scope *s) {
    ll_record *record = page_record(node_of(s)->process->page);
    ll_time now = engine_read_clock(s->engine);
    ll_time busy = -atomics_time_asleep(node_of(s)->process, now);
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        busy += ll_track_busy(track, now);
    }
    double microseconds = trunc(ll_time_to_ms(busy) * 1000);
    JSValueConst usage = scope_object(s);
    scope_put(s, usage, "user", number_value(fmax(0, microseconds - earlier_usage(s, "user"))));
    scope_put(s, usage, "system", number_value(0 - earlier_usage(s, "system")));
    return usage;
}

static JSValueConst is_exiting(scope *s) {
    return bool_value(node_of(s)->is_exiting);
}

// QuickJS has no figure for them, but they are nearly all that it counts and does not list.
static double count_buffer_bytes(JSRuntime *runtime) {
    JSMemoryUsage used;
    JS_ComputeMemoryUsage(runtime, &used);
    int64_t strings = used.atom_size + used.str_size;
    int64_t objects = used.obj_size + used.prop_size + used.shape_size +
                      used.fast_array_elements * (int64_t)sizeof(JSValue);
    int64_t code = used.js_func_size + used.js_func_code_size + used.js_func_pc2line_size;
    return (double)(used.memory_used_size - strings - objects - code);
}

typedef struct {
    size_t heap_size; // when they were counted
    double buffer_bytes;
} buffer_count;

// Counting them walks the whole heap, so that is done again only once its size has changed enough.
static double buffer_bytes(scope *s) {
    static const char key = 0;
    buffer_count *last = engine_state(s->engine, &key, sizeof *last, NULL);
    size_t size = engine_heap_size(s->engine);
    size_t margin = size / 64;
    if (size + margin < last->heap_size || size > last->heap_size + margin) {
        *last = (buffer_count){size, count_buffer_bytes(engine_runtime(s->engine))};
    }
    return last->buffer_bytes;
}

// QuickJS's own figures, which are smaller than V8's. With a true magic it is rss().
static JSValueConst memory_usage(scope *s) {
    double size = (double)engine_heap_size(s->engine);
    if (s->magic) {
        return number_value(size);
    }
    double buffers = fmin(buffer_bytes(s), size);
    JSValueConst usage = scope_object(s);
    scope_put(s, usage, "rss", number_value(size));
    scope_put(s, usage, "heapTotal", number_value(size - buffers));
    scope_put(s, usage, "heapUsed", number_value(size - buffers));
    scope_put(s, usage, "external", number_value(buffers));
    scope_put(s, usage, "arrayBuffers", number_value(buffers));
    return usage;
}

static JSValueConst current_folder(scope *s) {
    return scope_string(s, path_cwd(s));
}

static JSValueConst get_builtin_module(scope *s) {
    const char *name = expect_string(s, scope_argument(s, 0), "id");
    return modules_include(name) ? modules_get(s, name) : JS_UNDEFINED;
}

static JSValueConst write_out(scope *s) {
    JSValueConst chunk = scope_argument(s, 0);
    bool is_text = JS_IsString(chunk);
    bytes given = bytes_of(
        s, chunk, is_text ? encoding_expect(s, scope_argument(s, 1)) : ENCODING_NONE, "chunk");
    if (!s->failed) {
        node_write(s->engine, (ll_log_level)s->magic, (const char *)given.data, given.length);
    }
    return scope_call(s, scope_argument(s, 2), JS_UNDEFINED, NO_ARGS);
}

// As when the output is a file: each write is done when it returns.
static JSValueConst make_stream(scope *s) {
    modules_get(s, "stream");
    JSValueConst options = scope_object(s);
    scope_put(s, options, "decodeStrings", JS_FALSE);
    scope_put(s, options, "write", define_closure(s, write_out, s->magic, NO_ARGS));
    scope_put(s, options, "destroy", define_closure(s, stream_undo_destroy, 0, NO_ARGS));
    JSValueConst output = scope_construct(s, class_constructor(s, &writable_class), ARGS(options));
    scope_put(s, output, "fd", number_value(s->magic == LL_LOG_OUTPUT ? 1 : 2));
    scope_put(s, output, "_isStdio", JS_TRUE);
    unmodelled_watch(s, output, "process.stdout");
    scope_store(s, &node_of(s)->streams[s->magic != LL_LOG_OUTPUT], output);
    return output;
}

static const bind_member members[] = {
    METHOD("nextTick", next_tick, .length = 1),
    METHOD("exit", exit_process),
    ACCESSOR("_exiting", is_exiting, 0),
    ACCESSOR("exitCode", access_exit_code, 0),
    METHOD("emitWarning", process_emit_warning),
    METHOD_AS("hrtime", high_resolution_time, false),
    METHOD("uptime", uptime),
    METHOD("cpuUsage", cpu_usage),
    METHOD("memoryUsage", memory_usage),
    METHOD("cwd", current_folder),
    METHOD("getActiveResourcesInfo", timers_active),
    METHOD("getBuiltinModule", get_builtin_module),
    {0},
};
static const bind_member hrtime_members[] = {METHOD_AS("bigint", high_resolution_time, true), {0}};
static const bind_member memory_members[] = {METHOD_AS("rss", memory_usage, true), {0}};

static const bind_class process_class = {
    .name = "process", .style = CLASS_FUNCTION, .parent = &emitter_class};

static JSValueConst make_arguments(scope *s) {
    const script_source *source = node_of(s)->source;
    JSValueConst file = scope_string(s, source->path ? source->path : source->name);
    JSValueConst first = scope_array(s, ARGS(scope_string(s, "node"), file));
    return node_of(s)->worker
               ? scope_invoke(s, first, "concat", ARGS(worker_start_value(s, "argv")))
               : first;
}

static void add_facts(scope *s, JSValueConst process) {
    static const char *const facts[][2] = {{"title", "node"},     {"version", "v24.16.0"},
                                           {"platform", "linux"}, {"arch", "x64"},
                                           {"argv0", "node"},     {"execPath", "node"}};
    for (size_t i = 0; i < LL_COUNT(facts); i++) {
        scope_put(s, process, facts[i][0], scope_string(s, facts[i][1]));
    }
    JSValueConst versions = unmodelled_object(s, "process.versions");
    JSValueConst release = scope_object(s);
    scope_put(s, versions, "node", scope_string(s, "24.16.0"));
    scope_put(s, versions, "uv", scope_string(s, "1.52.1"));
    scope_put(s, release, "name", scope_string(s, "node"));
    scope_put(s, process, "release", release);
    scope_put(s, process, "versions", versions);
    scope_put(s, process, "env", process_environment(s));
    scope_put(s, process, "pid", number_value(PROCESS_ID));
    scope_put(s, process, "argv", make_arguments(s));
    scope_put(s, process, "execArgv", scope_array(s, NO_ARGS));
}

static JSValueConst build(scope *s) {
    modules_get(s, "events");
    JSValueConst process = class_instance(s, &process_class);
    emitter_init(s, process, JS_UNDEFINED);
    add_facts(s, process);
    scope_define(s, process, scope_symbol(s, "toStringTag"), scope_string(s, "process"), 0);
    define_members(s, process, members);
    define_members(s, scope_get(s, process, "hrtime"), hrtime_members);
    define_members(s, scope_get(s, process, "memoryUsage"), memory_members);
    define_lazily(s, process, "stdout", make_stream, LL_LOG_OUTPUT);
    define_lazily(s, process, "stderr", make_stream, LL_LOG_ERROR);
    emitter_listen(s, process, "on", "warning", define_closure(s, print_warning, 0, NO_ARGS));
    scope_store(s, &node_of(s)->process_object, process);
    return process;
}

const node_module process_module = {.name = "process", .build = build};

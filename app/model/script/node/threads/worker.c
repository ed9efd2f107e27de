// worker_threads: the Worker as its parent sees it, and the module as either side sees it.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/files.h"
#include "app/model/script/node/modules/events.h"
#include "app/model/script/node/threads/threads.h"

typedef struct {
    bind_object object;
    worker_thread *thread; // NULL once it has exited
    JSValue port;
} worker;

static const bind_class worker_class;

void worker_emit(scope *s, JSValueConst object, const char *event, JSValueConst value) {
    worker *self = class_data(s, object, &worker_class);
    bool is_online = strcmp(event, "online") == 0;
    bool is_exit = strcmp(event, "exit") == 0;
    if (is_exit) {
        self->thread = NULL;
    }
    if (!is_online) {
        port_drain(s, self->port);
    }
    if (is_exit) {
        scope_invoke(s, self->port, "close", NO_ARGS);
    }
    emitter_emit(s, object, event, !is_online, &value);
    if (is_exit) {
        scope_invoke(s, object, "removeAllListeners", NO_ARGS);
    }
}

void worker_forget_thread(engine *engine, JSValueConst object) {
    worker *self = bind_data(engine, object, &worker_class);
    self->thread = NULL;
}

static JSValueConst forward_message(scope *s) {
    emitter_emit(s, s->captured[0], "message", ARGS(scope_argument(s, 0)));
    return JS_UNDEFINED;
}

// Listening for messages keeps the loop alive, even after unref(). The magic says that one is
// added.
static JSValueConst follow_listeners(scope *s) {
    if (scope_is_string(s, scope_argument(s, 0), "message") &&
        emitter_count(s, s->captured[0], "message") == 0) {
        scope_invoke(s, ((worker *)s->data)->port, s->magic ? "ref" : "unref", NO_ARGS);
    }
    return JS_UNDEFINED;
}

// A copy of the object whose values are strings.
static JSValueConst as_strings(scope *s, JSValueConst object, JSValueConst copy) {
    JSValueConst keys = scope_keys(s, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
    for (uint32_t i = 0; i < scope_length(s, keys); i++) {
        const char *text = scope_text(s, scope_lookup(s, object, scope_at(s, keys, i)), NULL);
        scope_define(s, copy, scope_at(s, keys, i), scope_string(s, text), JS_PROP_C_W_E);
    }
    return copy;
}

// What the worker starts with, as worker_start_value() has it.
static JSValueConst gather_start_values(scope *s, JSValueConst options) {
    JSValueConst environment = scope_get(s, options, "env");
    if (is_nullish(environment)) {
        environment = scope_get(s, modules_get(s, "process"), "env");
    }
    if (!JS_IsObject(environment)) {
        throw_type_error(s, "options.env", "of type object", environment);
    }
    JSValueConst arguments = scope_get(s, options, "argv");
    if (scope_truth(s, arguments) && scope_kind(s, arguments) != KIND_ARRAY) {
        throw_type_error(s, "options.argv", "an instance of Array", arguments);
    }
    JSValueConst given = scope_object(s);
    scope_put(s, given, "workerData", scope_get(s, options, "workerData"));
    scope_put(s, given, "env", as_strings(s, environment, scope_object(s)));
    scope_put(s, given, "argv", as_strings(s, arguments, scope_array(s, NO_ARGS)));
    return given;
}

JSValueConst worker_start_value(scope *s, const char *name) {
    worker_thread *thread = node_of(s)->worker;
    JSValue *given = engine_slot(s->engine, &worker_class.constructor);
    if (thread && thread->end && !s->failed) {
        channel_end *end = thread->end;
        message *data = thread->data;
        thread->end = NULL;
        thread->data = NULL;
        JSValueConst parent_port = port_open(s, end);
        scope_store(s, given, message_deserialize(s, data, NULL));
        scope_put(s, *given, "parentPort", parent_port);
    }
    return thread ? scope_get(s, *given, name) : JS_NULL;
}

// A script that cannot be loaded or compiled fails in its thread, as it does in Node.
static script_source *load_source(scope *s, JSValueConst given, bool is_code) {
    size_t length = 0;
    const char *text = is_code ? scope_text(s, given, &length) : path_argument(s, given);
    if (is_code && !JS_IsString(given)) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_VALUE",
                    "The property 'options.eval' must be false when 'filename' is not a string");
    } else if (!is_code && text[0] != '/' && !starts_with(text, "./") &&
               !starts_with(text, "../")) {
        throw_error(s, TYPE_ERROR, "ERR_WORKER_PATH",
                    "The worker script or module filename must be an absolute path or a relative "
                    "path starting with './' or '../'. Received \"%s\"",
                    text);
    }
    if (s->failed) {
        return NULL;
    }
    char *problem = NULL;
    script_source *source =
        is_code ? script_from_text("[worker eval]", text, length, &problem)
                : files_load_script(node_of(s)->process->source, NULL, text, &problem);
    if (source) {
        engine_detect_module(s->engine, source);
    } else if (is_code) {
        throw_error(s, PLAIN_ERROR, NULL, "%s", problem);
    } else {
        source = ll_alloc(1, sizeof(*source));
        source->name = ll_strdup(text);
    }
    free(problem);
    return source;
}

static JSValueConst construct(scope *s) {
    worker *self = s->data;
    JSValueConst options = scope_argument(s, 1);
    refuse_options(s, options, "a Worker", "stdin stdout stderr resourceLimits");
    modules_get(s, "events");
    emitter_init(s, s->self, JS_UNDEFINED);
    JSValueConst data = gather_start_values(s, options);
    JSValueConst transferred = scope_get(s, options, "transferList");
    channel_end *outside = NULL;
    channel_end *inside = NULL;
    channel_create(&outside, &inside);
    scope_store(s, &self->port, port_open(s, outside));
    emitter_listen(s, self->port, "on", "message",
                   define_closure(s, forward_message, 0, ARGS(s->self)));
    scope_invoke(s, self->port, "unref", NO_ARGS);
    emitter_listen(s, s->self, "on", "newListener",
                   define_closure(s, follow_listeners, true, ARGS(s->self)));
    emitter_listen(s, s->self, "on", "removeListener",
                   define_closure(s, follow_listeners, false, ARGS(s->self)));
    script_source *source =
        load_source(s, scope_argument(s, 0), scope_truth(s, scope_get(s, options, "eval")));
    message *written = source ? message_serialize(s, data, transferred) : NULL;
    if (!written) {
        script_free(source);
        channel_close(inside);
        return scope_hold(s, JS_EXCEPTION);
    }
    self->thread = worker_spawn(s, s->self, source, written, inside);
    return JS_UNDEFINED;
}

static JSValueConst post_message(scope *s) {
    scope_invoke(s, ((worker *)s->data)->port, "postMessage", REST(s, 0));
    return JS_UNDEFINED;
}

static JSValueConst change_ref(scope *s) {
    worker *self = s->data;
    if (self->thread) {
        worker_keep_alive(self->thread, s->magic);
        scope_invoke(s, self->port, s->magic ? "ref" : "unref", NO_ARGS);
    }
    return JS_UNDEFINED;
}

static JSValueConst terminate(scope *s) {
    worker *self = s->data;
    if (!self->thread) {
        return promise_of(s, JS_UNDEFINED);
    }
    worker_keep_alive(self->thread, true);
    ll_loop_quit(self->thread->loop);
    deferred result = promise_defer(s);
    emitter_listen(s, s->self, "once", "exit", result.resolve);
    return result.promise;
}

static JSValueConst thread_id(scope *s) {
    const worker *self = s->data;
    return number_value(self->thread ? self->thread->id : -1);
}

static const bind_member members[] = {
    METHOD("postMessage", post_message), METHOD("terminate", terminate),
    METHOD_AS("ref", change_ref, true),  METHOD_AS("unref", change_ref, false),
    ACCESSOR("threadId", thread_id, 0),  {0},
};

static const bind_class worker_class = {
    .name = "Worker",
    .size = sizeof(worker),
    .held = HELD(worker, port, port),
    .style = CLASS_SYNTAX,
    .parent = &emitter_class,
    .constructor = construct,
    .members = members,
};

static const bind_member functions[] = {METHOD("receiveMessageOnPort", port_receive), {0}};

static JSValueConst build(scope *s) {
    worker_thread *thread = node_of(s)->worker;
    JSValueConst exports = unmodelled_object(s, "worker_threads");
    scope_put(s, exports, "isMainThread", bool_value(!thread));
    scope_put(s, exports, "threadId", number_value(thread ? thread->id : 0));
    scope_put(s, exports, "parentPort", worker_start_value(s, "parentPort"));
    scope_put(s, exports, "workerData", worker_start_value(s, "workerData"));
    scope_put(s, exports, "Worker", class_constructor(s, &worker_class));
    scope_put(s, exports, "MessagePort", class_constructor(s, &port_class));
    scope_put(s, exports, "MessageChannel", class_constructor(s, &channel_class));
    define_members(s, exports, functions);
    return exports;
}

const node_module worker_threads_module = {.name = "worker_threads", .build = build};

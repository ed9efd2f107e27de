// worker_threads: the Worker as its parent sees it, and the module as either side sees it.
#include <stdlib.h>
#include <string.h>

#include "app/script/engine/files.h"
#include "app/script/node/modules/events.h"
#include "app/script/node/threads/threads.h"

typedef struct {
    bind_object object;
    worker_thread *thread; // NULL once it has exited
    JSValue port;
} worker;

static const node_class worker_class;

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
}

void worker_forget_thread(engine *engine, JSValueConst object) {
    worker *self = bind_data(engine, object, &worker_class.bound);
    self->thread = NULL;
}

static JSValueConst forward_message(scope *s) {
    emitter_emit(s, s->captured[0], "message", ARGS(scope_argument(s, 0)));
    return JS_UNDEFINED;
}

// A script that cannot be loaded or compiled fails in its thread, as it does in Node.
static script_source *load_source(scope *s, JSValueConst given, bool is_code) {
    size_t length = 0;
    const char *text = is_code ? scope_text(s, given, &length) : path_argument(s, given);
    if (!is_code && text[0] != '/' && text[0] != '.') {
        throw_error(s, TYPE_ERROR, "ERR_WORKER_PATH",
                    "The worker script or module filename must be an absolute path or a relative "
                    "path starting with './' or '../'. Received \"%s\"",
                    text);
    }
    if (s->failed) {
        return NULL;
    }
    char *problem = NULL;
    script_source *source = is_code
                                ? script_from_text("[worker eval]", text, length, &problem)
                                : files_load_script(s->node->process->source, NULL, text, &problem);
    if (source) {
        free(script_check(source, SCRIPT_NODE));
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
    static const char *const refused[] = {"stdin", "stdout", "stderr"};
    for (size_t i = 0; i < LL_COUNT(refused); i++) {
        if (scope_truth(s, scope_get(s, options, refused[i]))) {
            throw_unmodelled(s, "A worker's own stdin, stdout or stderr");
        }
    }
    modules_get(s, "events");
    emitter_init(s, s->self, JS_UNDEFINED);
    JSValueConst data = scope_get(s, options, "workerData");
    JSValueConst transferred = scope_get(s, options, "transferList");
    channel_end *outside = NULL;
    channel_end *inside = NULL;
    channel_create(&outside, &inside);
    scope_store(s, &self->port, port_open(s, outside));
    emitter_listen(s, self->port, "on", "message",
                   define_closure(s, forward_message, 0, ARGS(s->self)));
    scope_invoke(s, self->port, "unref", NO_ARGS);
    script_source *source =
        load_source(s, scope_argument(s, 0), scope_truth(s, scope_get(s, options, "eval")));
    message *written = source && !s->failed ? message_write(s->engine, data, transferred) : NULL;
    if (!written) {
        script_free(source);
        channel_close(inside);
        return scope_hold(s, JS_EXCEPTION);
    }
    self->thread = worker_spawn(s, s->self, source, written, inside);
    return JS_UNDEFINED;
}

static JSValueConst post_message(scope *s) {
    return scope_invoke(s, ((worker *)s->data)->port, "postMessage", REST(s, 0));
}

static JSValueConst change_ref(scope *s) {
    worker *self = s->data;
    if (self->thread) {
        worker_keep_alive(self->thread, s->magic);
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

static void trace(void *data, bind_tracer *tracer) {
    bind_trace(tracer, &((worker *)data)->port);
}

static const member members[] = {
    METHOD("postMessage", post_message), METHOD("terminate", terminate),
    METHOD_AS("ref", change_ref, true),  METHOD_AS("unref", change_ref, false),
    ACCESSOR("threadId", thread_id, 0),  {0},
};

static const node_class worker_class = {
    .bound = {.name = "Worker", .size = sizeof(worker), .trace = trace},
    .parent = &emitter_class,
    .construct = construct,
    .members = members,
    .unmodelled = "getHeapSnapshot getHeapStatistics cpuUsage performance= stdin= stdout= stderr= "
                  "resourceLimits=",
};

static const member functions[] = {METHOD("receiveMessageOnPort", port_receive), {0}};

JSValueConst worker_threads_module(scope *s) {
    worker_thread *thread = s->node->worker;
    JSValueConst exports = scope_object(s);
    JSValueConst parent_port = JS_NULL;
    JSValueConst data = JS_NULL;
    if (thread && thread->end && !s->failed) {
        parent_port = port_open(s, thread->end);
        data = scope_hold(s, message_read(s->engine, thread->data, NULL));
        thread->end = NULL;
        thread->data = NULL;
    }
    scope_put(s, exports, "isMainThread", bool_value(!thread));
    scope_put(s, exports, "threadId", number_value(thread ? thread->id : 0));
    scope_put(s, exports, "parentPort", parent_port);
    scope_put(s, exports, "workerData", data);
    scope_put(s, exports, "Worker", class_constructor(s, &worker_class));
    scope_put(s, exports, "MessagePort", class_constructor(s, &port_class));
    scope_put(s, exports, "MessageChannel", class_constructor(s, &channel_class));
    define_members(s, exports, functions);
    define_unmodelled(
        s, exports, "worker_threads",
        "BroadcastChannel getEnvironmentData setEnvironmentData markAsUncloneable "
        "markAsUntransferable "
        "moveMessagePortToContext postMessageToThread resourceLimits= locks= SHARE_ENV=");
    return exports;
}

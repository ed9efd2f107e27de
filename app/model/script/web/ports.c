// MessageChannel and MessagePort (HTML 9.4).
#include "app/base/table.h"
#include "app/model/script/web/realm.h"

typedef struct {
    event_target target;
    channel_end *end; // NULL once it is closed or transferred
    bool started;
    bool transferred;
} port;

// Its half of the channel, its place among the started ones, and a last notice.
enum { PORT_WEIGHT = 400 };

static const bind_class port_class;

// A started port must outlive the script's references to it, for as long as a message can come.
static void release_started(engine *engine, void *state) {
    (void)engine;
    table *started = state;
    for (size_t i = 0; i < started->capacity; i++) {
        if (started->slots[i].value) {
            bind_release(started->slots[i].value);
        }
    }
    table_clear(started);
}

static table *started_ports(engine *engine) {
    return engine_state(engine, &port_class, sizeof(table), release_started);
}

// This may free the port.
static void stop_listening(port *self) {
    if (table_take(started_ports(self->target.object.engine), (uintptr_t)self)) {
        channel_listen(self->end, NULL);
        bind_release(self);
    }
}

static void receive(void *context) {
    port *self = context;
    message *next = channel_take(self->end);
    if (next) {
        JSValue held = bind_value(self);
        engine *engine = self->target.object.engine;
        event_fire(&self->target, channel_event_for(engine, next));
        JS_FreeValue(engine_js(engine), held);
    } else if (channel_is_finished(self->end)) {
        stop_listening(self);
    }
}

static void start(port *self) {
    engine *engine = self->target.object.engine;
    if (self->end && !self->started) {
        self->started = true;
        bind_value(self);
        table_put(started_ports(engine), (uintptr_t)self, self);
        channel_listen(self->end, &(channel_listener){engine_loop(engine), LL_QUEUE_MESSAGE,
                                                      "message", receive, self});
    }
}

static JSValue start_port(const bind_call *call) {
    start(call->data);
    return JS_UNDEFINED;
}

static JSValue set_onmessage(const bind_call *call) {
    start(call->data);
    return event_set_handler(call);
}

// The caller holds a reference to the port.
static void *take_end(port *self) {
    channel_end *end = self->end;
    stop_listening(self);
    self->end = NULL;
    return end;
}

static JSValue close_port(const bind_call *call) {
    channel_end *end = take_end(call->data);
    if (end) {
        channel_close(end);
    }
    return JS_UNDEFINED;
}

JSValue ports_post(const bind_call *call, channel_end *const *end) {
    message *written = message_write(call->engine, call->arguments[0], bind_argument(call, 1));
    if (!written) {
        return JS_EXCEPTION;
    }
    if (*end) {
        channel_send(*end, written);
    } else {
        message_free(written);
    }
    return JS_UNDEFINED;
}

static JSValue post_message(const bind_call *call) {
    port *self = call->data;
    bool was_open = self->end != NULL;
    JSValue result = ports_post(call, &self->end);
    return was_open && self->transferred
               ? bind_throw(call->engine, "DataCloneError", "The list contains the source port.")
               : result;
}

static void finalize_port(void *self) {
    engine_account(((bind_object *)self)->engine, -PORT_WEIGHT);
    if (((port *)self)->end) {
        channel_close(((port *)self)->end);
    }
}

// A closed port travels as one whose other end has gone.
static void *detach(void *self) {
    ((port *)self)->transferred = true;
    channel_end *end = take_end(self);
    if (!end) {
        channel_end *other = NULL;
        channel_create(&end, &other);
        channel_close(other);
    }
    return end;
}

static bool is_detached(const void *self) {
    return ((const port *)self)->transferred;
}

static void discard(void *end) {
    channel_close(end);
}

static JSValue new_port(engine *engine, void *end) {
    port *made = bind_new(engine, &port_class);
    if (!made) {
        channel_close(end);
        return JS_EXCEPTION;
    }
    made->end = end;
    engine_account(engine, PORT_WEIGHT);
    return made->target.object.value;
}

static const bind_member port_members[] = {
    BIND_METHOD("postMessage", 1, post_message),
    BIND_METHOD("start", 0, start_port),
    BIND_METHOD("close", 0, close_port),
    BIND_ACCESSOR("onmessage", event_get_handler, set_onmessage, 0),
    EVENT_HANDLER("onmessageerror"),
    {0},
};

static const bind_class port_class = {
    .name = "MessagePort",
    .parent = &event_target_class,
    .size = sizeof(port),
    .members = port_members,
    .finalize = finalize_port,
    .clone =
        &(const clone_hooks){
            .detach = detach, .is_detached = is_detached, .unpack = new_port, .discard = discard},
};

typedef struct {
    bind_object object;
    JSValue first;
    JSValue second;
} message_channel;

static JSValue construct_channel(const bind_call *call) {
    message_channel *self = call->data;
    channel_end *ends[2];
    channel_create(&ends[0], &ends[1]);
    channel_pipe(ends[0]);
    self->first = new_port(call->engine, ends[0]);
    self->second = new_port(call->engine, ends[1]);
    return JS_IsException(self->first) || JS_IsException(self->second) ? JS_EXCEPTION
                                                                       : JS_UNDEFINED;
}

static void trace_channel(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((message_channel *)self)->first);
    bind_trace(tracer, &((message_channel *)self)->second);
}

static const bind_class channel_class = {
    .name = "MessageChannel",
    .size = sizeof(message_channel),
    .construct = construct_channel,
    .members = (const bind_member[]){BIND_FIELD("port1", message_channel, first),
                                     BIND_FIELD("port2", message_channel, second),
                                     {0}},
    .trace = trace_channel,
};

void ports_install(engine *engine) {
    bind_expose(engine, (const bind_class *const[]){&channel_class, &port_class, NULL});
}

// MessageChannel and MessagePort (HTML 9.4).
#include "app/base/table.h"
#include "app/model/script/web/apis.h"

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
        channel_deliver(&self->target, next);
    } else if (channel_is_finished(self->end)) {
        stop_listening(self);
    }
}

static void start(port *self) {
    engine *engine = self->target.object.engine;
    if (self->end && !self->started) {
        self->started = true;
        bind_retain(self);
        table_put(started_ports(engine), (uintptr_t)self, self);
        channel_listen(self->end, &(channel_listener){engine_loop(engine), LL_QUEUE_MESSAGE,
                                                      "message", receive, self});
    }
}

static JSValueConst start_port(scope *s) {
    start(s->data);
    return JS_UNDEFINED;
}

static JSValueConst set_onmessage(scope *s) {
    start(s->data);
    return event_handler_set(s);
}

// The caller holds a reference to the port.
static void *take_end(port *self) {
    channel_end *end = self->end;
    stop_listening(self);
    self->end = NULL;
    return end;
}

static JSValueConst close_port(scope *s) {
    channel_end *end = take_end(s->data);
    if (end) {
        channel_close(end);
    }
    return JS_UNDEFINED;
}

JSValueConst ports_post(scope *s, channel_end *const *end) {
    JSValueConst transfer = s->count > 1 ? message_transfer_list(s, s->arguments[1]) : JS_UNDEFINED;
    for (uint32_t i = 0; JS_IsObject(transfer) && i < scope_length(s, transfer); i++) {
        if (scope_same(s, scope_at(s, transfer, i), s->self)) {
            idl_throw_dom(s, "DataCloneError", "Port at index %u contains the source port.", i);
        }
    }
    message *written = message_serialize(s, s->arguments[0], transfer);
    if (written && *end) {
        channel_send(*end, written);
    } else if (written) {
        message_free(written);
    }
    return JS_UNDEFINED;
}

static JSValueConst post_message(scope *s) {
    port *self = s->data;
    return self->end ? ports_post(s, &self->end) : JS_UNDEFINED;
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
    channel_transfer(end);
    return end;
}

static bool is_detached(const void *self) {
    return ((const port *)self)->transferred;
}

static void discard(void *end) {
    channel_close(end);
}

static JSValueConst new_port(scope *s, void *end) {
    port *made = class_new(s, &port_class);
    if (made) {
        made->end = end;
        engine_account(s->engine, PORT_WEIGHT);
    } else {
        channel_close(end);
    }
    return value_of(made);
}

static const bind_member port_members[] = {
    METHOD("postMessage", post_message, .required = 1),
    METHOD("start", start_port),
    METHOD("close", close_port),
    ATTRIBUTE("onmessage", event_handler_get, set_onmessage),
    EVENT_HANDLER("onmessageerror"),
    {0},
};

static const bind_class port_class = {
    .name = "MessagePort",
    .parent = &event_target_class,
    .size = sizeof(port),
    .members = port_members,
    .finalize = finalize_port,
    .clone = &(const clone_hooks){.detach = detach,
                                  .is_detached = is_detached,
                                  .deserialize = new_port,
                                  .discard = discard},
};

typedef struct {
    bind_object object;
    JSValue first;
    JSValue second;
} message_channel;

static JSValueConst construct_channel(scope *s) {
    message_channel *self = s->data;
    channel_end *ends[2];
    channel_create_local(&ends[0], &ends[1]);
    channel_pipe(ends[0]);
    scope_store(s, &self->first, new_port(s, ends[0]));
    scope_store(s, &self->second, new_port(s, ends[1]));
    return JS_UNDEFINED;
}

static const bind_class channel_class = {
    .name = "MessageChannel",
    .size = sizeof(message_channel),
    .constructor = construct_channel,
    .members = (const bind_member[]){FIELD_GETTER("port1", message_channel, first),
                                     FIELD_GETTER("port2", message_channel, second),
                                     {0}},
    .held = HELD(message_channel, first, second),
};

const bind_member port_api[] = {CLASS(&channel_class), CLASS(&port_class), {0}};

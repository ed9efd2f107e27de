// MessagePort and MessageChannel.
//
// To libuv each port is a handle that can be woken. One visit in the poll phase goes through all of
// them in the order they were made, and empties each before it turns to the next.
#include "app/base/chain.h"
#include "app/model/script/common/events.h"
#include "app/model/script/common/listener.h"
#include "app/model/script/node/threads/threads.h"

// A port whose listener feeds it gives way after this many, if fewer were waiting.
enum { MESSAGES_PER_VISIT = 1000 };

// What it takes to wake another thread, which thereby gets its turn on the virtual clock.
#define CROSSING_COST (20 * LL_US)
#define DELIVERY_COST LL_US

struct port {
    event_target target;
    ll_job closing;
    node *node;
    channel_end *end;        // NULL once it is closed or transferred
    channel_end *closed_end; // the other port learns of a close only in the close phase
    port *previous;          // the node's list holds a reference, up to the "close" event
    port *next;

    bool is_listened_to;
    bool is_started;
    bool is_held; // it keeps the loop alive
};

static void hold_loop(port *self, bool holds) {
    holds &= self->end != NULL;
    if (holds != self->is_held) {
        self->is_held = holds;
        node_hold_loop(self->node, holds);
    }
}

static void visit_ports(ll_loop *loop, ll_job *job);

// Only a port that keeps the loop alive makes it wait for the visit.
static void wake(port *self) {
    ll_job *job = &self->node->wake;
    if (!ll_job_is_pending(job)) {
        job->run = visit_ports;
        job->name = "message";
        job->unref = true;
        ll_node_post_last(self->node->loop, job);
    }
}

static void on_arrival(void *context) {
    wake(context);
}

static void watch_end(port *self) {
    channel_listen(self->end, &(channel_listener){self->node->loop, LL_QUEUE_CONTROL, "message",
                                                  on_arrival, self});
}

static port *port_of(ll_job *job) {
    return (port *)((char *)job - offsetof(port, closing));
}

static void close_channel(port *self) {
    if (self->closed_end) {
        channel_close(self->closed_end);
        self->closed_end = NULL;
    }
}

static void emit_close(ll_loop *loop, ll_job *job) {
    (void)loop;
    port *self = port_of(job);
    close_channel(self);
    scope s;
    scope_begin(&s, self->node->engine);
    event_dispatch(&self->target, event_new(&s, &event_class, "close", 0));
    scope_end(&s);
}

static void forget(ll_job *job) {
    port *self = port_of(job);
    close_channel(self);
    CHAIN_REMOVE(&self->node->ports, self);
    bind_release(self);
}

// Gives up the port's end, and has it emit "close".
static channel_end *take_end(port *self) {
    channel_end *end = self->end;
    channel_listen(end, NULL);
    self->end = NULL;
    hold_loop(self, false);
    self->closing = (ll_job){.run = emit_close, .release = forget, .name = "close"};
    ll_loop_post(self->node->loop, &self->closing, LL_QUEUE_CLOSE);
    return end;
}

static void close_port(port *self) {
    if (self->end) {
        self->closed_end = take_end(self);
    }
}

void ports_close_all(node *self) {
    for (port *open = self->ports.first, *next = NULL; open; open = next) {
        next = open->next;
        close_port(open);
    }
}

// The oldest message, or NULL. Up to its "close" event, a closed port keeps those that it had.
static message *take_message(const port *self) {
    channel_end *end = self->end ? self->end : self->closed_end;
    return end ? channel_take(end) : NULL;
}

// Returns false if nothing was waiting.
static bool emit_one(port *self) {
    engine *engine = self->node->engine;
    message *arrived = self->is_started && !engine_is_stopping(engine) ? take_message(self) : NULL;
    if (!arrived) {
        return false;
    }
    ll_loop_charge(self->node->loop, DELIVERY_COST);
    channel_deliver(&self->target, arrived);
    return true;
}

static void visit(port *self) {
    if (!self->end) {
        return;
    }
    size_t waiting = channel_waiting(self->end);
    size_t allowed = waiting > MESSAGES_PER_VISIT ? waiting : MESSAGES_PER_VISIT;
    size_t served = 0;
    for (; served < allowed && emit_one(self); served++) {
        ll_loop_checkpoint(self->node->loop);
        if (served == 1 && self->end) {
            // A busy port needs no notice of what it is about to take.
            channel_listen(self->end, NULL);
        }
    }
    if (served > 1 && self->end) {
        watch_end(self);
    }
    if (self->end && (served == allowed || engine_is_stopping(self->node->engine))) {
        wake(self);
    } else if (self->end && channel_is_finished(self->end)) {
        close_port(self);
    }
}

static void visit_ports(ll_loop *loop, ll_job *job) {
    (void)loop;
    const node *self = (node *)((char *)job - offsetof(node, wake));
    const port *last = self->ports.last; // those made meanwhile wait for the next visit
    for (port *open = self->ports.first; open; open = open == last ? NULL : open->next) {
        visit(open);
    }
}

void port_drain(scope *s, JSValueConst value) {
    port *self = class_data(s, value, &port_class);
    while (self && emit_one(self)) {
    }
}

static void start(port *self) {
    if (self->end && !self->is_started) {
        self->is_started = true;
        if (channel_waiting(self->end) > 0) {
            wake(self);
        }
    }
}

static bool has_message_listener(const event_target *target) {
    JSContext *js = engine_js(target->object.engine);
    JSAtom wanted = JS_NewAtom(js, "message");
    const event_listener *each = target->last;
    while (each && each->type != wanted) {
        each = each->previous;
    }
    JS_FreeAtom(js, wanted);
    return each != NULL;
}

// The first listener for messages starts the port and keeps the loop alive, until the last goes.
static void listeners_changed(event_target *target, JSAtom type, bool is_handler) {
    (void)type;
    (void)is_handler;
    port *self = (port *)target;
    bool listens = has_message_listener(target);
    if (listens != self->is_listened_to) {
        self->is_listened_to = listens;
        self->is_started &= listens;
        hold_loop(self, listens);
        if (listens) {
            start(self);
        }
    }
}

JSValueConst port_open(scope *s, channel_end *end) {
    static const event_target_hooks hooks = {.changed = listeners_changed};
    port *self = class_new(s, &port_class);
    if (!self) {
        channel_close(end);
        return JS_UNDEFINED;
    }
    self->target.hooks = &hooks;
    self->node = node_of(s);
    self->end = end;
    CHAIN_APPEND(&self->node->ports, self);
    watch_end(self);

    JS_DupValue(s->js, value_of(self)); // for the list
    return value_of(self);
}

// An array of what postMessage() is to transfer: an iterable, or an object with one as `transfer`.
static JSValueConst transfer_list(scope *s, JSValueConst given) {
    JSValueConst iterator = scope_symbol(s, "iterator");
    if (JS_IsObject(given) && JS_IsUndefined(scope_lookup(s, given, iterator))) {
        given = scope_get(s, given, "transfer");
    }
    if (is_nullish(given)) {
        return JS_UNDEFINED;
    }
    if (JS_IsUndefined(scope_lookup(s, given, iterator))) {
        throw_error(s, TYPE_ERROR, "ERR_INVALID_ARG_TYPE",
                    "Optional transferList argument must be an iterable");
    }
    JSValueConst list =
        scope_call(s, engine_builtin(s->engine, BUILTIN_ARRAY_FROM), JS_UNDEFINED, ARGS(given));
    if (scope_truth(s, scope_invoke(s, list, "includes", ARGS(s->self)))) {
        idl_throw_dom(s, "DataCloneError", "Transfer list contains source port");
    }
    return list;
}

static JSValueConst post_message(scope *s) {
    port *self = s->data;
    if (s->count == 0) {
        throw_error(s, TYPE_ERROR, "ERR_MISSING_ARGS",
                    "Not enough arguments to MessagePort.postMessage");
    }
    JSValueConst list = s->count > 1 ? transfer_list(s, scope_argument(s, 1)) : JS_UNDEFINED;
    message *written = message_serialize(s, scope_argument(s, 0), list);
    if (written && self->end) {
        channel_send(self->end, written);
    } else if (written) {
        message_free(written);
    }
    if (node_of(s)->worker) {
        ll_loop_charge(node_of(s)->loop, CROSSING_COST);
    }
    return self->end ? JS_TRUE : JS_UNDEFINED;
}

JSValueConst port_receive(scope *s) {
    port *self = class_data(s, scope_argument(s, 0), &port_class);
    if (!self) {
        return throw_type_error(s, "port", "a MessagePort instance", scope_argument(s, 0));
    }
    message *arrived = take_message(self);
    JSValueConst result = arrived ? scope_object(s) : JS_UNDEFINED;
    if (arrived) {
        scope_put(s, result, "message", message_deserialize(s, arrived, NULL));
    }
    return result;
}

static JSValueConst start_port(scope *s) {
    start(s->data);
    return JS_UNDEFINED;
}

static JSValueConst close_method(scope *s) {
    if (scope_is_function(s, scope_argument(s, 0))) {
        scope_invoke(s, s->self, "once", ARGS(scope_string(s, "close"), scope_argument(s, 0)));
    }
    close_port(s->data);
    return JS_UNDEFINED;
}

static JSValueConst change_ref(scope *s) {
    hold_loop(s->data, s->magic);
    return JS_UNDEFINED;
}

static JSValueConst has_ref(scope *s) {
    return bool_value(((port *)s->data)->is_held);
}

// ---- The emitter's methods, whose listeners get the data in place of the event

// With a true magic it is for once only.
static JSValueConst add_listener(scope *s) {
    event_target *target = s->data;
    const event_listener *last = target->last;
    JSValueConst options = scope_object(s);
    expect_function(s, scope_argument(s, 1), "listener");
    scope_put(s, options, "once", bool_value(s->magic));
    scope_invoke(s, s->self, "addEventListener",
                 ARGS(scope_argument(s, 0), scope_argument(s, 1), options));
    if (target->last && target->last != last) {
        target->last->gives_data = true;
    }
    return s->self;
}

static JSValueConst remove_listener(scope *s) {
    scope_invoke(s, s->self, "removeEventListener",
                 ARGS(scope_argument(s, 0), scope_argument(s, 1)));
    return s->self;
}

static JSValueConst remove_all_listeners(scope *s) {
    const event_target *target = s->data;
    JSAtom type = s->count > 0 ? event_type_from(s, scope_argument(s, 0)) : JS_ATOM_NULL;
    for (event_listener *each = target->first, *next = NULL; each && !s->failed; each = next) {
        next = each->next;
        if (s->count == 0 || each->type == type) {
            listener_remove(each);
        }
    }
    JS_FreeAtom(s->js, type);
    return s->self;
}

static JSValueConst listener_count(scope *s) {
    return number_value(
        (double)event_count_listeners(s->data, scope_text(s, scope_argument(s, 0), NULL)));
}

static void *detach(void *data) {
    channel_end *end = take_end(data);
    channel_transfer(end);
    return end;
}

static bool is_detached(const void *data) {
    return ((const port *)data)->end == NULL;
}

static JSValueConst deserialize(scope *s, void *parcel) {
    return port_open(s, parcel);
}

static void discard(void *parcel) {
    channel_close(parcel);
}

static const clone_hooks transfer = {
    .detach = detach, .is_detached = is_detached, .deserialize = deserialize, .discard = discard};
static const bind_member members[] = {
    EVENT_HANDLER("onmessage"),
    EVENT_HANDLER("onmessageerror"),
    METHOD("postMessage", post_message),
    METHOD("start", start_port),
    METHOD("close", close_method),
    METHOD_AS("ref", change_ref, true),
    METHOD_AS("unref", change_ref, false),
    METHOD("hasRef", has_ref),
    METHOD_AS("on", add_listener, false),
    METHOD_AS("addListener", add_listener, false),
    METHOD_AS("once", add_listener, true),
    METHOD("off", remove_listener),
    METHOD("removeListener", remove_listener),
    METHOD("removeAllListeners", remove_all_listeners),
    METHOD("listenerCount", listener_count),
    {0},
};

const bind_class port_class = {
    .name = "MessagePort",
    .parent = &event_target_class,
    .size = sizeof(port),
    .clone = &transfer,
    .style = CLASS_SYNTAX,
    .members = members,
};

static JSValueConst construct_channel(scope *s) {
    channel_end *one = NULL;
    channel_end *other = NULL;
    channel_create_local(&one, &other);
    scope_put(s, s->self, "port1", port_open(s, one));
    scope_put(s, s->self, "port2", port_open(s, other));
    return JS_UNDEFINED;
}

const bind_class channel_class = {.name = "MessageChannel",
                                  .style = CLASS_SYNTAX,
                                  .size = sizeof(bind_object),
                                  .constructor = construct_channel};

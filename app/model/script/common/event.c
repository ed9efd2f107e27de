// Event, and the kinds of it that every host has.
#include "app/model/script/common/events.h"

static void stamp(event *event) {
    ll_time now = ll_loop_now(engine_loop(event->object.engine));
    event->time_stamp = ll_time_to_ms(now - now % LL_US);
    event->target = JS_NULL;
}

event *event_create(engine *engine, const bind_class *kind, const char *type, unsigned flags) {
    event *event = bind_new(engine, kind);
    if (event) {
        stamp(event);
        event->type = JS_NewAtom(engine_js(engine), type);
        event->flags = flags;
        event->trusted = true;
    }
    return event;
}

JSValueConst event_field(const event *event, unsigned slot) {
    return event->filled & 1U << slot ? event->slots[slot] : JS_UNDEFINED;
}

void event_set(event *event, unsigned slot, JSValue value) {
    if (!event) {
        return;
    }
    JSValue old = event_field(event, slot);
    event->slots[slot] = JS_IsException(value) ? JS_UNDEFINED : value;
    event->filled |= 1U << slot;
    JS_FreeValue(engine_js(event->object.engine), old);
}

JSValue event_get_field(const bind_call *call) {
    event *event = call->data;
    unsigned slot = (unsigned)call->magic % EVENT_SLOTS;
    if (!(event->filled & 1U << slot)) {
        switch ((event_field_kind)(call->magic / EVENT_SLOTS)) {
        case FIELD_ANY:
            return JS_NULL;
        case FIELD_OPTIONAL:
            return JS_UNDEFINED;
        case FIELD_NUMBER:
            return JS_NewInt32(call->js, 0);
        case FIELD_BOOL:
            return JS_FALSE;
        case FIELD_STRING:
            return JS_NewString(call->js, "");
        case FIELD_LIST:
            event_set(event, slot, JS_NewArray(call->js));
        }
    }
    return JS_DupValue(call->js, event->slots[slot]);
}

static JSValue convert_field(engine *engine, JSValueConst value, event_field_kind kind) {
    JSContext *js = engine_js(engine);
    double number = 0;
    uint32_t length = 0;
    switch (kind) {
    case FIELD_NUMBER:
        return JS_ToFloat64(js, &number, value) < 0 ? JS_EXCEPTION : JS_NewFloat64(js, number);
    case FIELD_BOOL:
        return JS_NewBool(js, JS_ToBool(js, value));
    case FIELD_STRING:
        return JS_ToString(js, value);
    case FIELD_LIST:
        return bind_list(engine, value, &length);
    default:
        return JS_DupValue(js, value);
    }
}

static bool read_field(const bind_call *call, const bind_member *field) {
    JSValue value = bind_option(call->js, bind_argument(call, 1), field->name);
    if (!JS_IsUndefined(value) && !JS_IsException(value)) {
        event_field_kind kind = (event_field_kind)(field->magic / EVENT_SLOTS);
        bind_store(call->js, &value, convert_field(call->engine, value, kind));
        event_set(call->data, (unsigned)field->magic % EVENT_SLOTS, value);
    }
    return !JS_IsException(value);
}

JSValue event_construct(const bind_call *call) {
    static const char *const flags[] = {"bubbles", "cancelable", "composed"};
    event *event = call->data;
    stamp(event);
    if (call->count == 0) {
        return JS_ThrowTypeError(call->js, "%s: the type is required.", event->object.type->name);
    }
    event->type = event_type_of(call->js, call->arguments[0]);
    bool done = event->type != JS_ATOM_NULL;
    for (unsigned i = 0; i < 3 && done; i++) {
        bool set = false;
        done = bind_bool_option(call->js, bind_argument(call, 1), flags[i], &set);
        event->flags |= (unsigned)set << i;
    }
    for (const bind_class *kind = event->object.type; kind; kind = kind->parent) {
        for (const bind_member *field = kind->members; done && field && field->name; field++) {
            done = field->call != event_get_field || read_field(call, field);
        }
    }
    return done ? JS_UNDEFINED : JS_EXCEPTION;
}

JSAtom event_type_of(JSContext *js, JSValueConst value) {
    JSValue text = JS_ToString(js, value);
    JSAtom type = JS_IsException(text) ? JS_ATOM_NULL : JS_ValueToAtom(js, text);
    JS_FreeValue(js, text);
    return type;
}

static JSValue get_type(const bind_call *call) {
    return JS_AtomToString(call->js, ((event *)call->data)->type);
}

static JSValue get_flag(const bind_call *call) {
    return JS_NewBool(call->js, (((event *)call->data)->flags & (unsigned)call->magic) != 0);
}

static JSValue get_current_target(const bind_call *call) {
    return bind_value(((event *)call->data)->current);
}

static JSValue composed_path(const bind_call *call) {
    const event *event = call->data;
    JSValue path = JS_NewArray(call->js);
    for (uint32_t i = 0; i < event->path_length; i++) {
        bind_put_index(call->js, path, i, bind_value(event->path[i]));
    }
    return path;
}

void event_cancel(event *event) {
    event->canceled |= (event->flags & EVENT_CANCELABLE) && !event->passive;
}

static JSValue prevent_default(const bind_call *call) {
    event_cancel(call->data);
    return JS_UNDEFINED;
}

static JSValue stop_propagation(const bind_call *call) {
    event *event = call->data;
    event->stopped = true;
    event->stopped_at_once |= call->magic;
    return JS_UNDEFINED;
}

static JSValue get_return_value(const bind_call *call) {
    return JS_NewBool(call->js, !((event *)call->data)->canceled);
}

static JSValue set_return_value(const bind_call *call) {
    return JS_ToBool(call->js, bind_argument(call, 0)) ? JS_UNDEFINED : prevent_default(call);
}

static JSValue get_cancel_bubble(const bind_call *call) {
    return JS_NewBool(call->js, ((event *)call->data)->stopped);
}

static JSValue set_cancel_bubble(const bind_call *call) {
    return JS_ToBool(call->js, bind_argument(call, 0)) ? stop_propagation(call) : JS_UNDEFINED;
}

static void trace_event(void *self, bind_tracer *tracer) {
    event *event = self;
    bind_trace(tracer, &event->target);
    for (uint32_t left = event->filled; left; left &= left - 1) {
        bind_trace(tracer, &event->slots[__builtin_ctz(left)]);
    }
}

static void finalize_event(void *self) {
    event *event = self;
    JS_FreeAtomRT(engine_runtime(event->object.engine), event->type);
}

#define PHASES                                                                                    \
    BIND_CONSTANT("NONE", 0), BIND_CONSTANT("CAPTURING_PHASE", 1), BIND_CONSTANT("AT_TARGET", 2), \
        BIND_CONSTANT("BUBBLING_PHASE", 3)

static const bind_member event_members[] = {
    BIND_GETTER("type", get_type),
    BIND_FIELD("target", event, target),
    BIND_FIELD("srcElement", event, target),
    BIND_GETTER("currentTarget", get_current_target),
    BIND_FIELD("eventPhase", event, phase),
    BIND_ACCESSOR("bubbles", get_flag, NULL, EVENT_BUBBLES),
    BIND_ACCESSOR("cancelable", get_flag, NULL, EVENT_CANCELABLE),
    BIND_ACCESSOR("composed", get_flag, NULL, EVENT_COMPOSED),
    BIND_FIELD("defaultPrevented", event, canceled),
    BIND_FIELD("isTrusted", event, trusted),
    BIND_FIELD("timeStamp", event, time_stamp),
    BIND_ACCESSOR("returnValue", get_return_value, set_return_value, 0),
    BIND_ACCESSOR("cancelBubble", get_cancel_bubble, set_cancel_bubble, 0),
    BIND_METHOD("composedPath", 0, composed_path),
    BIND_METHOD("preventDefault", 0, prevent_default),
    BIND_METHOD("stopPropagation", 0, stop_propagation),
    BIND_METHOD_MAGIC("stopImmediatePropagation", 0, stop_propagation, true),
    PHASES,
    {0},
};

const bind_class event_class = {
    .name = "Event",
    .shown = "type defaultPrevented cancelable timeStamp",
    .size = sizeof(event),
    .construct = event_construct,
    .members = event_members,
    .statics = (const bind_member[]){PHASES, {0}},
    .unmodelled = "initEvent",
    .trace = trace_event,
    .finalize = finalize_event,
};

const bind_class custom_event_class = {
    .name = "CustomEvent",
    .shown = "detail",
    .parent = &event_class,
    .construct = event_construct,
    .members = (const bind_member[]){EVENT_FIELD("detail", 0, FIELD_ANY), {0}},
};

static const bind_member message_members[] = {
    EVENT_FIELD("data", MESSAGE_DATA, FIELD_ANY),
    EVENT_FIELD("origin", MESSAGE_ORIGIN, FIELD_STRING),
    EVENT_FIELD("lastEventId", MESSAGE_LAST_ID, FIELD_STRING),
    EVENT_FIELD("source", MESSAGE_SOURCE, FIELD_ANY),
    EVENT_FIELD("ports", MESSAGE_PORTS, FIELD_LIST),
    {0},
};

const bind_class message_event_class = {
    .name = "MessageEvent",
    .shown = "data",
    .parent = &event_class,
    .construct = event_construct,
    .members = message_members,
};

static const bind_member error_members[] = {
    EVENT_FIELD("message", ERROR_MESSAGE, FIELD_STRING),
    EVENT_FIELD("filename", ERROR_FILE, FIELD_STRING),
    EVENT_FIELD("lineno", ERROR_LINE, FIELD_NUMBER),
    EVENT_FIELD("colno", ERROR_COLUMN, FIELD_NUMBER),
    EVENT_FIELD("error", ERROR_VALUE, FIELD_OPTIONAL),
    {0},
};

const bind_class error_event_class = {
    .name = "ErrorEvent",
    .shown = "message",
    .parent = &event_class,
    .construct = event_construct,
    .members = error_members,
};

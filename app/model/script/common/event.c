// Event, and the kinds of it that every host has.
#include <assert.h>
#include <string.h>

#include "app/model/script/common/clock.h"
#include "app/model/script/common/events.h"

enum { CUSTOM_DETAIL };

#define SIZE_WITH(slots) (sizeof(event) + (slots) * sizeof(JSValue))

// A browser's events each have an `isTrusted` of their own, which no script can replace.
typedef struct {
    JSAtom key; // JS_ATOM_NULL until the first event
    JSValue getter;
    const bind_class *latest_kind;
} trust_property;

static void release_trust(engine *engine, void *state) {
    JS_FreeValue(engine_js(engine), ((trust_property *)state)->getter);
}

static void define_trust(scope *s, const trust_property *trust, JSValueConst object) {
    scope_define_accessor(s, object, trust->key, trust->getter, JS_UNDEFINED, JS_PROP_ENUMERABLE);
}

// QuickJS frees a shape with its last object, so one of each kind's shape is kept.
static void prepare_trust(scope *s, trust_property *trust, const bind_class *kind) {
    static const bind_member get_trust =
        METHOD("get isTrusted", field_bool, .magic = offsetof(struct event, trusted));
    if (trust->key == JS_ATOM_NULL) {
        scope_store(s, &trust->getter, define_function_of(s, &event_class, &get_trust));
        trust->key = SCOPE_KEY(s, "isTrusted");
    }
    JSValue *kept = engine_slot(s->engine, &kind->members);
    if (JS_IsUndefined(*kept) && !s->failed) {
        scope_store(s, kept, class_instance(s, kind));
        define_trust(s, trust, *kept);
    }
    trust->latest_kind = s->failed ? NULL : kind;
}

static void begin_event(scope *s, event *event) {
    event->time_stamp = script_moment_ms(s->engine, ll_loop_now(engine_loop(s->engine)));
    event->target = JS_NULL;
    if (!engine_is_web(s->engine)) {
        return;
    }
    static const char key = 0;
    trust_property *trust = engine_state(s->engine, &key, sizeof *trust, release_trust);
    if (trust->latest_kind != event->object.type) {
        prepare_trust(s, trust, event->object.type);
    }
    define_trust(s, trust, value_of(event));
}

event *event_create(scope *s, const bind_class *kind, JSAtom type, unsigned flags) {
    event *event = class_new(s, kind);
    if (event) {
        begin_event(s, event);
        event->type = JS_DupAtom(s->js, type);
        event->flags = flags;
        event->trusted = true;
    }
    return event;
}

JSAtom event_type_from(scope *s, JSValueConst value) {
    JSValueConst text = idl_to_string(s, value);
    JSAtom type = s->failed ? JS_ATOM_NULL : JS_ValueToAtom(s->js, text);
    s->failed = type == JS_ATOM_NULL;
    return type;
}

// ---- The fields of each kind

static bool is_filled(const event *event, unsigned slot) {
    assert(slot < EVENT_SLOTS);
    return event->filled & 1U << slot;
}

JSValueConst event_field(const event *event, unsigned slot) {
    return is_filled(event, slot) ? event->slots[slot] : JS_UNDEFINED;
}

void event_store(scope *s, event *event, unsigned slot, JSValueConst value) {
    if (event) {
        event->slots[slot] = event_field(event, slot);
        event->filled |= 1U << slot;
        scope_store(s, &event->slots[slot], value);
    }
}

static JSValueConst convert_field(scope *s, JSValueConst value, event_field_kind kind) {
    switch (kind) {
    case FIELD_NUMBER:
        return number_value(scope_number(s, value));
    case FIELD_FINITE:
        return number_value(idl_double(s, value));
    case FIELD_INTEGER:
        return number_value(idl_long(s, value));
    case FIELD_BOOL:
        return bool_value(scope_truth(s, value));
    case FIELD_STRING:
        return idl_to_string(s, value);
    case FIELD_LIST:
        return scope_freeze(s, idl_sequence(s, value));
    default:
        return value;
    }
}

static JSValueConst default_of(scope *s, event_field_kind kind) {
    switch (kind) {
    case FIELD_ANY:
        return JS_NULL;
    case FIELD_OPTIONAL:
    case FIELD_REQUIRED:
        return JS_UNDEFINED;
    case FIELD_BOOL:
        return JS_FALSE;
    case FIELD_STRING:
        return scope_string(s, "");
    case FIELD_LIST:
        return scope_freeze(s, scope_array(s, NO_ARGS));
    default:
        return number_value(0);
    }
}

JSValueConst event_get_field(scope *s) {
    unsigned slot = (unsigned)s->magic % EVENT_SLOTS;
    if (!is_filled(s->data, slot)) {
        event_store(s, s->data, slot, default_of(s, (event_field_kind)(s->magic / EVENT_SLOTS)));
    }
    return event_field(s->data, slot);
}

static void read_field(scope *s, const bind_member *field) {
    event_field_kind kind = (event_field_kind)(field->magic / EVENT_SLOTS);
    JSValueConst value = scope_get_key(s, scope_argument(s, 1), scope_literal_key(s, field->name));
    if (!JS_IsUndefined(value)) {
        event_store(s, s->data, (unsigned)field->magic % EVENT_SLOTS,
                    convert_field(s, value, kind));
    } else if (kind == FIELD_REQUIRED) {
        idl_throw(s, "Required member %s is undefined.", field->name);
    }
}

JSValueConst event_constructor(scope *s) {
    event *event = s->data;
    begin_event(s, event);
    event->type = event_type_from(s, scope_argument(s, 0));
    JSValueConst options = scope_argument(s, 1);
    if (!JS_IsObject(options)) {
        idl_option(s, options, "bubbles"); // which refuses all but undefined and null
    }
    event->flags |= scope_truth(s, scope_get(s, options, "bubbles")) ? EVENT_BUBBLES : 0;
    event->flags |= scope_truth(s, scope_get(s, options, "cancelable")) ? EVENT_CANCELABLE : 0;
    event->flags |= scope_truth(s, scope_get(s, options, "composed")) ? EVENT_COMPOSED : 0;
    // Event itself has no such fields.
    for (const bind_class *kind = event->object.type; kind != &event_class; kind = kind->parent) {
        for (const bind_member *field = kind->members; field && field->name; field++) {
            if (field->function == event_get_field) {
                read_field(s, field);
            }
        }
    }
    return JS_UNDEFINED;
}

// ---- Event

// With a true magic it is initCustomEvent().
static JSValueConst init_event(scope *s) {
    event *event = s->data;
    JSAtom type = event_type_from(s, s->arguments[0]);
    if (s->failed || event->dispatching) {
        JS_FreeAtom(s->js, type);
        return JS_UNDEFINED;
    }
    JS_FreeAtom(s->js, event->type);
    event->type = type;
    event->flags &= EVENT_COMPOSED;
    event->flags |= scope_truth(s, scope_argument(s, 1)) ? EVENT_BUBBLES : 0;
    event->flags |= scope_truth(s, scope_argument(s, 2)) ? EVENT_CANCELABLE : 0;
    event->trusted = event->canceled = event->stopped = event->stopped_at_once = false;
    if (s->magic) {
        JSValueConst detail = scope_argument(s, 3);
        event_store(s, event, CUSTOM_DETAIL, JS_IsUndefined(detail) ? JS_NULL : detail);
    }
    return JS_UNDEFINED;
}

static JSValueConst get_type(scope *s) {
    return scope_hold(s, JS_AtomToString(s->js, ((event *)s->data)->type));
}

static JSValueConst get_flag(scope *s) {
    return bool_value((((event *)s->data)->flags & (unsigned)s->magic) != 0);
}

static JSValueConst get_current_target(scope *s) {
    return value_of(((event *)s->data)->current);
}

static JSValueConst composed_path(scope *s) {
    const event *event = s->data;
    JSValueConst path = scope_array(s, NO_ARGS);
    for (uint32_t i = 0; i < event->path_length; i++) {
        scope_put_at(s, path, i, value_of(event->path[i]));
    }
    return path;
}

void event_cancel(event *event) {
    event->canceled |= (event->flags & EVENT_CANCELABLE) && !event->passive;
}

static JSValueConst prevent_default(scope *s) {
    event_cancel(s->data);
    return JS_UNDEFINED;
}

static JSValueConst stop_propagation(scope *s) {
    event *event = s->data;
    event->stopped = true;
    event->stopped_at_once |= s->magic;
    return JS_UNDEFINED;
}

static JSValueConst get_return_value(scope *s) {
    return bool_value(!((event *)s->data)->canceled);
}

static JSValueConst set_return_value(scope *s) {
    return scope_truth(s, scope_argument(s, 0)) ? JS_UNDEFINED : prevent_default(s);
}

static JSValueConst get_cancel_bubble(scope *s) {
    return bool_value(((event *)s->data)->stopped);
}

static JSValueConst set_cancel_bubble(scope *s) {
    return scope_truth(s, scope_argument(s, 0)) ? stop_propagation(s) : JS_UNDEFINED;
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

static const bind_member phases[] = {
    CONSTANT("NONE", PHASE_NONE),
    CONSTANT("CAPTURING_PHASE", PHASE_CAPTURING),
    CONSTANT("AT_TARGET", PHASE_AT_TARGET),
    CONSTANT("BUBBLING_PHASE", PHASE_BUBBLING),
    {0},
};

static const bind_member event_members[] = {
    GETTER("type", get_type),
    FIELD_GETTER("target", event, target),
    FIELD_GETTER("srcElement", event, target),
    GETTER("currentTarget", get_current_target),
    FIELD_GETTER("eventPhase", event, phase),
    GETTER("bubbles", get_flag, .magic = EVENT_BUBBLES),
    GETTER("cancelable", get_flag, .magic = EVENT_CANCELABLE),
    GETTER("composed", get_flag, .magic = EVENT_COMPOSED),
    FIELD_GETTER("defaultPrevented", event, canceled),
    FIELD_GETTER("isTrusted", event, trusted),
    FIELD_GETTER("timeStamp", event, time_stamp),
    ATTRIBUTE("returnValue", get_return_value, set_return_value),
    ATTRIBUTE("cancelBubble", get_cancel_bubble, set_cancel_bubble),
    METHOD("composedPath", composed_path),
    METHOD("preventDefault", prevent_default),
    METHOD("stopPropagation", stop_propagation),
    METHOD("stopImmediatePropagation", stop_propagation, .magic = true),
    METHOD("initEvent", init_event, .required = 1),
    {0},
};

const bind_class event_class = {
    .name = "Event",
    .shown = "type defaultPrevented cancelable timeStamp",
    .size = SIZE_WITH(EVENT_SLOTS),
    EVENT_CONSTRUCTOR,
    .members = event_members,
    .statics = phases,
    .trace = trace_event,
    .finalize = finalize_event,
};

const bind_class custom_event_class = {
    .name = "CustomEvent",
    .shown = "detail",
    .parent = &event_class,
    EVENT_CONSTRUCTOR,
    .members =
        (const bind_member[]){EVENT_FIELD("detail", CUSTOM_DETAIL, FIELD_ANY),
                              METHOD("initCustomEvent", init_event, .required = 1, .magic = true),
                              {0}},
};

static JSValueConst construct_message_event(scope *s) {
    event_constructor(s);
    JSValueConst source = event_field(s->data, MESSAGE_SOURCE);
    if (!is_nullish(source) && !class_data(s, source, &event_target_class)) {
        idl_throw(s, "Failed to convert value to 'EventTarget'.");
    }
    JSValueConst ports = event_field(s->data, MESSAGE_PORTS);
    for (uint32_t i = 0; i < scope_length(s, ports); i++) {
        const bind_object *port = class_data(s, scope_at(s, ports, i), &event_target_class);
        if (!port || strcmp(port->type->name, "MessagePort") != 0) {
            idl_throw(s, "Failed to convert value to 'MessagePort'.");
        }
    }
    return JS_UNDEFINED;
}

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
    .size = SIZE_WITH(MESSAGE_PORTS + 1),
    .constructor = construct_message_event,
    .required = 1,
    .members = message_members,
};

static const bind_member error_members[] = {
    EVENT_FIELD("message", ERROR_MESSAGE, FIELD_STRING),
    EVENT_FIELD("filename", ERROR_FILE, FIELD_STRING),
    EVENT_FIELD("lineno", ERROR_LINE, FIELD_INTEGER),
    EVENT_FIELD("colno", ERROR_COLUMN, FIELD_INTEGER),
    EVENT_FIELD("error", ERROR_VALUE, FIELD_OPTIONAL),
    {0},
};

const bind_class error_event_class = {
    .name = "ErrorEvent",
    .shown = "message",
    .parent = &event_class,
    EVENT_CONSTRUCTOR,
    .members = error_members,
};

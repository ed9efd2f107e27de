// Events and their targets, as the DOM standard dispatches them.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct event event;
typedef struct event_target event_target;
typedef struct event_listener event_listener;

// Each may be NULL.
typedef struct {
    // The next target outwards, or NULL.
    event_target *(*get_parent)(event_target *target, const event *event);
    // A listener, or an `on...` handler, was added or removed.
    void (*changed)(event_target *target, JSAtom type, bool handler);
    // Stands in for event_dispatch() when a script calls dispatchEvent().
    bool (*dispatch)(event_target *target, event *event);
} event_target_hooks;

// A class of targets has `event_target_class` as an ancestor, and starts its struct with this.
struct event_target {
    bind_object object;
    const event_target_hooks *hooks; // may be NULL
    event_listener *first;
    event_listener *last;
};

enum { EVENT_BUBBLES = 1, EVENT_CANCELABLE = 2, EVENT_COMPOSED = 4 };
enum { PHASE_NONE, PHASE_CAPTURING, PHASE_AT_TARGET, PHASE_BUBBLING };
enum { EVENT_SLOTS = 28 };

struct event {
    bind_object object;
    JSAtom type;
    unsigned flags;
    int phase;
    bool trusted;
    bool canceled;
    bool stopped;
    bool stopped_at_once;
    bool passive;
    bool dispatching;
    double time_stamp; // in milliseconds
    JSValue target;
    event_target *current;
    event_target **path;
    size_t path_length;
    uint32_t filled; // which slots hold a value
    JSValue slots[]; // EVENT_SLOTS of them, unless its class has a size of its own
};

extern const bind_class event_target_class;
extern const bind_class event_class;
extern const bind_class custom_event_class;
extern const bind_class message_event_class;
extern const bind_class error_event_class;

enum { MESSAGE_DATA, MESSAGE_ORIGIN, MESSAGE_LAST_ID, MESSAGE_SOURCE, MESSAGE_PORTS };
enum { ERROR_MESSAGE, ERROR_FILE, ERROR_LINE, ERROR_COLUMN, ERROR_VALUE, ERROR_FIELDS };

// A kind of event is a class under `event_class` with EVENT_CONSTRUCTOR and a row for each field. A
// field lives in a slot, which must differ from its ancestors'. It is read from the constructor's
// dictionary, and until it is set it is null, undefined, 0, false, "" or [].
typedef enum {
    FIELD_ANY,
    FIELD_OPTIONAL,
    FIELD_REQUIRED,
    FIELD_NUMBER,
    FIELD_FINITE,
    FIELD_INTEGER,
    FIELD_BOOL,
    FIELD_STRING,
    FIELD_LIST,
} event_field_kind;

#define EVENT_CONSTRUCTOR .constructor = event_constructor, .required = 1
#define EVENT_FIELD(name, slot, kind) \
    GETTER(name, event_get_field, .magic = (kind)*EVENT_SLOTS + (slot))
// A row for a target's class, such as EVENT_HANDLER("onclick").
#define EVENT_HANDLER(name) ATTRIBUTE(name, event_handler_get, event_handler_set)

native event_constructor, event_get_field, event_handler_get, event_handler_set;
// The innermost event that is being dispatched, or NULL.
const event *event_current(engine *engine);

// A trusted event, stamped with the present time. The scope holds it. NULL if that has failed,
// which the next two accept.
event *event_create(scope *s, const bind_class *kind, JSAtom type, unsigned flags);
#define event_new(s, kind, type, flags) event_create(s, kind, SCOPE_KEY(s, type), flags)
void event_store(scope *s, event *event, unsigned slot, JSValueConst value);
// Returns false if the event was canceled. With no script on the stack, as for real input, there is
// a checkpoint after each listener.
bool event_dispatch(event_target *target, event *event);
// The field's value, or undefined if it was never set.
JSValueConst event_field(const event *event, unsigned slot);
void event_cancel(event *event);

size_t event_count_listeners(const event_target *target, const char *type);
// The type that a value names, for the caller to free. JS_ATOM_NULL if the scope has failed.
JSAtom event_type_from(scope *s, JSValueConst value);

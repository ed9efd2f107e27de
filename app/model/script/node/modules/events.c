// EventEmitter. Its listeners are in `_events`, by event: see listeners.h.
#include "app/model/script/node/modules/events.h"

#include <assert.h>

#include "app/model/script/common/events.h"
#include "app/model/script/node/modules/listeners.h"

enum { ADD_FIRST = 1, ADD_ONCE = 2, DEFAULT_MAX_LISTENERS = 10, EMIT_MAX_ARGUMENTS = 3 };

bool emitter_emit(scope *s, JSValueConst emitter, const char *event, int count,
                  JSValueConst *arguments) {
    assert(count <= EMIT_MAX_ARGUMENTS);
    JSValue all[1 + EMIT_MAX_ARGUMENTS] = {scope_key_value(s, scope_literal_key(s, event))};
    for (int i = 0; i < count; i++) {
        all[i + 1] = scope_keep(s, arguments[i]);
    }
    return scope_truth(s, scope_invoke(s, emitter, "emit", count + 1, all));
}

void emitter_listen(scope *s, JSValueConst emitter, const char *method, const char *event,
                    JSValueConst listener) {
    scope_invoke(s, emitter, method, ARGS(scope_string(s, event), listener));
}

static JSValueConst stored_for(scope *s, JSValueConst emitter, JSValueConst event) {
    return scope_lookup(s, scope_get(s, emitter, "_events"), event);
}

size_t emitter_count(scope *s, JSValueConst emitter, const char *event) {
    JSValueConst events = scope_get(s, emitter, "_events");
    return listeners_count(s, scope_get_key(s, events, scope_literal_key(s, event)));
}

static void forget_all(scope *s, JSValueConst emitter) {
    scope_set(s, emitter, "_events", scope_dictionary(s));
    scope_set(s, emitter, "_eventsCount", number_value(0));
}

static void expect_boolean(scope *s, JSValueConst value, const char *name) {
    if (!JS_IsBool(value)) {
        throw_type_error(s, name, "of type boolean", value);
    }
}

static JSValue *default_capture(scope *s) {
    static const char key;
    return engine_slot(s->engine, &key);
}

static JSValueConst access_default_capture(scope *s) {
    if (s->count > 0) {
        expect_boolean(s, scope_argument(s, 0), "EventEmitter.captureRejections");
        scope_store(s, default_capture(s), s->failed ? *default_capture(s) : scope_argument(s, 0));
    }
    return bool_value(scope_truth(s, *default_capture(s)));
}

void emitter_init(scope *s, JSValueConst emitter, JSValueConst options) {
    if (!scope_has_own(s, emitter, scope_string(s, "_events"))) {
        forget_all(s, emitter);
    }
    scope_set(s, emitter, "_maxListeners", scope_get(s, emitter, "_maxListeners"));
    JSValueConst captures = scope_get(s, options, "captureRejections");
    if (scope_truth(s, captures)) {
        expect_boolean(s, captures, "options.captureRejections");
    } else {
        captures = *default_capture(s);
    }
    scope_define(s, emitter, scope_symbol(s, "shapeMode"), JS_FALSE, JS_PROP_C_W_E);
    scope_define(s, emitter, scope_symbol(s, "kCapture"), bool_value(scope_truth(s, captures)),
                 JS_PROP_C_W_E);
}

static JSValueConst construct(scope *s) {
    emitter_init(s, s->self, scope_argument(s, 0));
    return JS_UNDEFINED;
}

// Undefined removes the event.
static void store_for(scope *s, JSValueConst event, JSValueConst stored) {
    if (!JS_IsObject(scope_get(s, s->self, "_events"))) {
        forget_all(s, s->self);
    }
    JSValueConst events = scope_get(s, s->self, "_events");
    int change = !JS_IsUndefined(stored) - !JS_IsUndefined(scope_lookup(s, events, event));
    if (JS_IsUndefined(stored)) {
        scope_delete(s, events, event);
    } else {
        scope_define(s, events, event, stored, JS_PROP_C_W_E);
    }
    double count = scope_number(s, scope_get(s, s->self, "_eventsCount"));
    scope_set(s, s->self, "_eventsCount", number_value(count + change));
}

static JSValueConst limit_of(scope *s, JSValueConst emitter) {
    JSValueConst own = scope_get(s, emitter, "_maxListeners");
    if (!JS_IsUndefined(own)) {
        return own;
    }
    return scope_get(s, class_constructor(s, &emitter_class), "defaultMaxListeners");
}

static JSValueConst max_listeners(scope *s) {
    return limit_of(s, s->self);
}

static void warn_of_leak(scope *s, JSValueConst event, JSValueConst list) {
    double most = scope_number(s, limit_of(s, s->self));
    uint32_t count = listeners_count(s, list);
    if (most > 0 && count > most && !scope_truth(s, scope_get(s, list, "warned"))) {
        inspect_options brief = *inspect_defaults(s);
        brief.depth = -1;
        scope_set(s, list, "warned", JS_TRUE);
        JSValueConst warning = process_warn(
            s, "MaxListenersExceededWarning",
            scope_format(s,
                         "Possible EventEmitter memory leak detected. %u %s listeners added to %s. "
                         "MaxListeners is %g. Use emitter.setMaxListeners() to increase limit",
                         count, scope_text(s, event, NULL), scope_inspect(s, s->self, &brief),
                         most));
        scope_put(s, warning, "emitter", s->self);
        scope_put(s, warning, "type", event);
        scope_put(s, warning, "count", number_value(count));
    }
}

// Captured: the emitter, the event, the listener, and an array that holds this wrapper until it
// fires.
static JSValueConst fire_once(scope *s) {
    JSValueConst wrapper = scope_at(s, scope_take(s, &s->captured[3]), 0);
    if (JS_IsUndefined(wrapper)) {
        return JS_UNDEFINED;
    }
    scope_invoke(s, s->captured[0], "removeListener", ARGS(s->captured[1], wrapper));
    return scope_call(s, s->captured[2], s->captured[0], REST(s, 0));
}

static JSValueConst add_once(scope *s, JSValueConst event, JSValueConst listener) {
    JSValueConst cell = scope_array(s, NO_ARGS);
    JSValueConst wrapper = define_closure(s, fire_once, 0, ARGS(s->self, event, listener, cell));
    scope_push(s, cell, define_name(s, wrapper, "bound onceWrapper"));
    scope_put(s, wrapper, "listener", listener);
    scope_invoke(s, s->self, s->magic & ADD_FIRST ? "prependListener" : "on", ARGS(event, wrapper));
    return s->self;
}

JSValueConst emitter_add(scope *s) {
    JSValueConst event = scope_argument(s, 0);
    JSValueConst listener = scope_argument(s, 1);
    expect_function(s, listener, "listener");
    if (s->magic & ADD_ONCE) {
        return add_once(s, event, listener);
    }
    if (emitter_count(s, s->self, "newListener") > 0) {
        emitter_emit(s, s->self, "newListener", ARGS(event, listener_unwrap(s, listener)));
    }
    JSValueConst before = stored_for(s, s->self, event);
    JSValueConst after = listeners_add(s, before, listener, s->magic & ADD_FIRST);
    if (!scope_same(s, before, after)) {
        store_for(s, event, after);
    }
    if (!JS_IsUndefined(before)) {
        warn_of_leak(s, event, after);
    }
    return s->self;
}

JSValueConst emitter_remove(scope *s) {
    JSValueConst event = scope_argument(s, 0);
    JSValueConst listener = scope_argument(s, 1);
    expect_function(s, listener, "listener");
    JSValueConst removed = JS_UNDEFINED;
    JSValueConst before = stored_for(s, s->self, event);
    JSValueConst after = listeners_remove(s, before, listener, &removed);
    if (JS_IsUndefined(removed)) {
        return s->self;
    }
    if (!scope_same(s, before, after)) {
        store_for(s, event, after);
    }
    if (emitter_count(s, s->self, "removeListener") > 0) {
        emitter_emit(s, s->self, "removeListener",
                     ARGS(event, JS_IsUndefined(after) ? listener_unwrap(s, removed) : listener));
    }
    return s->self;
}

static JSValueConst event_names(scope *s) {
    return scope_keys(s, scope_get(s, s->self, "_events"), JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK);
}

// One by one, for the sake of whatever listens to "removeListener".
static void remove_each(scope *s, JSValueConst event) {
    JSValueConst all = listeners_copy(s, stored_for(s, s->self, event));
    for (uint32_t i = scope_length(s, all); i-- > 0 && !s->failed;) {
        scope_invoke(s, s->self, "removeListener", ARGS(event, scope_at(s, all, i)));
    }
}

JSValueConst emitter_remove_all(scope *s) {
    bool is_watched = emitter_count(s, s->self, "removeListener") > 0;
    if (s->count > 0 && is_watched) {
        remove_each(s, scope_argument(s, 0));
    } else if (s->count > 0) {
        store_for(s, scope_argument(s, 0), JS_UNDEFINED);
    } else {
        JSValueConst events = is_watched ? event_names(s) : JS_UNDEFINED;
        for (uint32_t i = 0; i < scope_length(s, events); i++) {
            if (!scope_is_string(s, scope_at(s, events, i), "removeListener")) {
                remove_each(s, scope_at(s, events, i));
            }
        }
        remove_each(s, scope_string(s, "removeListener"));
        forget_all(s, s->self);
    }
    return s->self;
}

// With a true magic, once()'s wrappers are taken off.
static JSValueConst listeners(scope *s) {
    JSValueConst all = listeners_copy(s, stored_for(s, s->self, scope_argument(s, 0)));
    for (uint32_t i = 0; s->magic && i < scope_length(s, all); i++) {
        scope_define(s, all, number_value(i), listener_unwrap(s, scope_at(s, all, i)),
                     JS_PROP_C_W_E);
    }
    return all;
}

static JSValueConst listener_count(scope *s) {
    JSValueConst stored = stored_for(s, s->self, scope_argument(s, 0));
    uint32_t count = listeners_count(s, stored);
    if (is_nullish(scope_argument(s, 1))) {
        return number_value(count);
    }
    JSValueConst all = listeners_copy(s, stored);
    uint32_t matches = 0;
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        JSValueConst each = scope_at(s, all, i);
        matches += scope_same(s, each, scope_argument(s, 1)) ||
                   scope_same(s, listener_unwrap(s, each), scope_argument(s, 1));
    }
    return number_value(matches);
}

static JSValueConst throw_unhandled(scope *s, JSValueConst value) {
    if (scope_is_instance(s, value, engine_builtin(s->engine, BUILTIN_ERROR))) {
        return scope_throw(s, value);
    }
    JSValueConst error = new_error(s, PLAIN_ERROR, "ERR_UNHANDLED_ERROR", "Unhandled error. (%s)",
                                   scope_inspect(s, value, NULL));
    scope_put(s, error, "context", value);
    return scope_throw(s, error);
}

// Captured: the emitter, and an array of the reason followed by emit()'s arguments.
static JSValueConst report_rejection(scope *s) {
    JSValueConst emitter = s->captured[0];
    JSValueConst handler = scope_lookup(s, emitter, scope_symbol(s, "nodejs.rejection"));
    if (scope_is_function(s, handler)) {
        return scope_apply(s, handler, emitter, s->captured[1]);
    }
    // The listeners for "error" must not be caught in their turn.
    JSValueConst captures = scope_symbol(s, "kCapture");
    JSValueConst error = JS_UNDEFINED;
    scope_define(s, emitter, captures, JS_FALSE, JS_PROP_C_W_E);
    emitter_emit(s, emitter, "error", ARGS(scope_at(s, s->captured[1], 0)));
    bool threw = scope_catch(s, &error);
    scope_define(s, emitter, captures, JS_TRUE, JS_PROP_C_W_E);
    return threw ? scope_throw(s, error) : JS_UNDEFINED;
}

// Captured likewise, but for the reason.
static JSValueConst on_rejected(scope *s) {
    scope_invoke(s, s->captured[1], "unshift", ARGS(scope_argument(s, 0)));
    tick_later(s, report_rejection, 0, 2, s->captured);
    return JS_UNDEFINED;
}

static void call_listener(scope *s, JSValueConst listener) {
    JSValueConst result = scope_call(s, listener, s->self, REST(s, 1));
    if (JS_IsObject(result) &&
        scope_truth(s, scope_lookup(s, s->self, scope_symbol(s, "kCapture"))) &&
        scope_is_function(s, scope_get(s, result, "then"))) {
        JSValueConst caught =
            define_closure(s, on_rejected, 0, ARGS(s->self, scope_array(s, REST(s, 0))));
        scope_invoke(s, result, "then", ARGS(JS_UNDEFINED, caught));
    }
}

static JSValueConst emit(scope *s) {
    JSValueConst event = scope_argument(s, 0);
    JSAtom key = scope_key(s, event);
    bool is_error = JS_IsString(event) && key == SCOPE_KEY(s, "error");
    if (is_error &&
        listeners_count(s, stored_for(s, s->self, scope_symbol(s, "events.errorMonitor"))) > 0) {
        JSValueConst arguments = scope_array(s, REST(s, 1));
        scope_invoke(s, arguments, "unshift", ARGS(scope_symbol(s, "events.errorMonitor")));
        scope_apply(s, scope_get(s, s->self, "emit"), s->self, arguments);
    }
    JSValueConst stored = scope_get_key(s, scope_get(s, s->self, "_events"), key);
    if (JS_IsUndefined(stored)) {
        return is_error ? throw_unhandled(s, scope_argument(s, 1)) : JS_FALSE;
    }
    if (scope_is_function(s, stored)) {
        call_listener(s, stored);
        return JS_TRUE;
    }
    // Adding or removing a listener leaves this round alone.
    JSValueConst all = listeners_copy(s, stored);
    size_t mark = s->held_count;
    for (uint32_t i = 0, count = scope_length(s, all); i < count && scope_goes_on(s); i++) {
        call_listener(s, scope_at(s, all, i));
        scope_rewind(s, mark);
    }
    return JS_TRUE;
}

static JSValueConst expect_limit(scope *s, JSValueConst limit, const char *name) {
    if (!JS_IsNumber(limit)) {
        throw_type_error(s, name, "of type number", limit);
    } else if (!(scope_number(s, limit) >= 0)) {
        throw_error(s, RANGE_ERROR, "ERR_OUT_OF_RANGE",
                    "The value of \"%s\" is out of range. It must be >= 0. Received %s", name,
                    scope_inspect(s, limit, NULL));
    }
    return limit;
}

static JSValueConst access_default_limit(scope *s) {
    static const char key;
    JSValue *limit = engine_slot(s->engine, &key);
    if (s->count > 0) {
        expect_limit(s, scope_argument(s, 0), "defaultMaxListeners");
        *limit = s->failed ? *limit : scope_argument(s, 0);
    }
    return JS_IsUndefined(*limit) ? number_value(DEFAULT_MAX_LISTENERS) : *limit;
}

static JSValueConst set_max_listeners(scope *s) {
    scope_set(s, s->self, "_maxListeners",
              expect_limit(s, scope_argument(s, 0), "setMaxListeners"));
    return s->self;
}

// An EventTarget has no limit here, as it never warns.
static JSValueConst set_max_listeners_of(scope *s) {
    if (JS_IsUndefined(scope_argument(s, 0))) {
        return JS_UNDEFINED;
    }
    expect_limit(s, scope_argument(s, 0), "setMaxListeners");
    if (s->count == 1) {
        access_default_limit(s);
    }
    for (int i = 1; i < s->count; i++) {
        if (bind_data(s->engine, s->arguments[i], &event_target_class)) {
            scope_hide(s, s->arguments[i], "_maxListeners", scope_argument(s, 0));
        } else if (scope_is_function(s, scope_get(s, s->arguments[i], "setMaxListeners"))) {
            scope_invoke(s, s->arguments[i], "setMaxListeners", ARGS(scope_argument(s, 0)));
        } else {
            throw_type_error(s, "eventTargets", "an instance of EventEmitter or EventTarget",
                             s->arguments[i]);
        }
    }
    return JS_UNDEFINED;
}

// Whether the first argument is an EventTarget. Unless it is that or an emitter, this throws.
static bool is_given_target(scope *s) {
    bool is_target = bind_data(s->engine, scope_argument(s, 0), &event_target_class) != NULL;
    if (!is_target && !scope_is_function(s, scope_get(s, scope_argument(s, 0), "listeners"))) {
        throw_type_error(s, "emitter", "an instance of EventEmitter or EventTarget",
                         scope_argument(s, 0));
    }
    return is_target;
}

static JSValueConst max_listeners_of(scope *s) {
    is_given_target(s);
    return limit_of(s, scope_argument(s, 0));
}

// With a true magic it gives the listeners, and otherwise their number.
static JSValueConst listeners_of(scope *s) {
    if (is_given_target(s)) {
        return throw_unmodelled(s, "Asking for an EventTarget's listeners");
    }
    return scope_invoke(s, scope_argument(s, 0), s->magic ? "listeners" : "listenerCount",
                        ARGS(scope_argument(s, 1)));
}

static const bind_member members[] = {
    METHOD("setMaxListeners", set_max_listeners),
    METHOD("getMaxListeners", max_listeners),
    METHOD("emit", emit),

    METHOD("addListener", emitter_add),
    ALIAS("on", "addListener"),
    METHOD_AS("prependListener", emitter_add, ADD_FIRST),
    METHOD_AS("once", emitter_add, ADD_ONCE),
    METHOD_AS("prependOnceListener", emitter_add, ADD_FIRST | ADD_ONCE),
    METHOD("removeListener", emitter_remove),
    ALIAS("off", "removeListener"),

    METHOD("removeAllListeners", emitter_remove_all),
    METHOD_AS("listeners", listeners, true),
    METHOD_AS("rawListeners", listeners, false),
    METHOD("listenerCount", listener_count),
    METHOD("eventNames", event_names),
    {0},
};

static const bind_member statics[] = {
    METHOD("once", events_once),
    METHOD("on", events_on),
    METHOD_AS("getEventListeners", listeners_of, true),
    METHOD_AS("listenerCount", listeners_of, false),
    METHOD("getMaxListeners", max_listeners_of),
    METHOD("setMaxListeners", set_max_listeners_of),
    ACCESSOR("captureRejections", access_default_capture, 0),
    ACCESSOR("defaultMaxListeners", access_default_limit, 0),
    {0},
};

const bind_class emitter_class = {.name = "EventEmitter",
                                  .style = CLASS_FUNCTION,
                                  .constructor = construct,
                                  .members = members,
                                  .statics = statics};

static JSValueConst build(scope *s) {
    JSValueConst prototype = class_prototype(s, &emitter_class);
    scope_put(s, prototype, "_events", JS_UNDEFINED);
    scope_put(s, prototype, "_eventsCount", number_value(0));
    scope_put(s, prototype, "_maxListeners", JS_UNDEFINED);

    JSValueConst exports = class_constructor(s, &emitter_class);
    scope_put(s, exports, "EventEmitter", exports);
    scope_put(s, exports, "errorMonitor", scope_symbol(s, "events.errorMonitor"));
    scope_put(s, exports, "captureRejectionSymbol", scope_symbol(s, "nodejs.rejection"));

    return exports;
}

const node_module events_module = {.name = "events", .build = build};

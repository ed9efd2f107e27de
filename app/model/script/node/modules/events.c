// EventEmitter. Listeners are kept as Node keeps them, in `_events`: a function, or an array.
#include "app/model/script/node/modules/events.h"

#include <math.h>

#include "app/model/script/common/events.h"

enum { ADD_FIRST = 1, ADD_ONCE = 2, DEFAULT_MAX_LISTENERS = 10, EMIT_MAX_ARGUMENTS = 3 };

bool emitter_emit(scope *s, JSValueConst emitter, const char *event, int count,
                  JSValueConst *arguments) {
    JSValue all[1 + EMIT_MAX_ARGUMENTS] = {scope_string(s, event)};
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

static uint32_t count_in(scope *s, JSValueConst stored) {
    return scope_is_function(s, stored) ? 1 : scope_length(s, stored);
}

static JSValueConst listener_at(scope *s, JSValueConst stored, uint32_t index) {
    return scope_is_function(s, stored) ? stored : scope_at(s, stored, index);
}

// What once() wrapped.
static JSValueConst original_of(scope *s, JSValueConst listener) {
    JSValueConst inner = scope_get(s, listener, "listener");
    return JS_IsUndefined(inner) ? listener : inner;
}

size_t emitter_count(scope *s, JSValueConst emitter, const char *event) {
    return count_in(s, stored_for(s, emitter, scope_string(s, event)));
}

static void forget_all(scope *s, JSValueConst emitter) {
    scope_set(s, emitter, "_events", scope_dictionary(s));
    scope_set(s, emitter, "_eventsCount", number_value(0));
}

void emitter_init(scope *s, JSValueConst emitter, JSValueConst options) {
    if (!scope_has_own(s, emitter, scope_string(s, "_events"))) {
        forget_all(s, emitter);
    }
    scope_set(s, emitter, "_maxListeners", scope_get(s, emitter, "_maxListeners"));
    JSValueConst captures = scope_get(s, options, "captureRejections");
    if (!scope_truth(s, captures)) {
        captures = scope_get(s, class_constructor(s, &emitter_class), "captureRejections");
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

static JSValueConst max_listeners(scope *s) {
    JSValueConst own = scope_get(s, s->magic ? scope_argument(s, 0) : s->self, "_maxListeners");
    return JS_IsUndefined(own)
               ? scope_get(s, class_constructor(s, &emitter_class), "defaultMaxListeners")
               : own;
}

static void warn_of_leak(scope *s, JSValueConst event, JSValueConst list) {
    s->magic = 0;
    double most = scope_number(s, max_listeners(s));
    uint32_t count = scope_length(s, list);
    if (most > 0 && count > most && !scope_truth(s, scope_get(s, list, "warned"))) {
        inspect_options brief = scope_inspector(s)->defaults;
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
        emitter_emit(s, s->self, "newListener", ARGS(event, original_of(s, listener)));
    }
    JSValueConst stored = stored_for(s, s->self, event);
    if (JS_IsUndefined(stored)) {
        store_for(s, event, listener);
        return s->self;
    }
    if (scope_is_function(s, stored)) {
        store_for(s, event, stored = scope_array(s, ARGS(stored)));
    }
    scope_invoke(s, stored, s->magic & ADD_FIRST ? "unshift" : "push", ARGS(listener));
    warn_of_leak(s, event, stored);
    return s->self;
}

JSValueConst emitter_remove(scope *s) {
    JSValueConst event = scope_argument(s, 0);
    JSValueConst listener = scope_argument(s, 1);
    expect_function(s, listener, "listener");
    JSValueConst stored = stored_for(s, s->self, event);
    uint32_t count = count_in(s, stored);
    size_t mark = s->held_count;
    // The last match goes. A wrapper of once() has only one, and is likeliest to stand first.
    bool is_wrapper = !scope_same(s, original_of(s, listener), listener);
    for (uint32_t step = 0; step < count && scope_goes_on(s); step++, scope_rewind(s, mark)) {
        uint32_t i = is_wrapper ? step : count - 1 - step;
        JSValueConst found = listener_at(s, stored, i);
        if (!scope_same(s, found, listener) && !scope_same(s, original_of(s, found), listener)) {
            continue;
        }
        if (count > 2) {
            scope_invoke(s, stored, "splice", ARGS(number_value(i), number_value(1)));
        } else {
            store_for(s, event, count == 2 ? scope_at(s, stored, 1 - i) : JS_UNDEFINED);
        }
        if (emitter_count(s, s->self, "removeListener") > 0) {
            emitter_emit(s, s->self, "removeListener",
                         ARGS(event, count > 1 ? listener : original_of(s, found)));
        }
        break;
    }
    return s->self;
}

static JSValueConst event_names(scope *s) {
    return scope_keys(s, scope_get(s, s->self, "_events"), JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK);
}

// One by one, for the sake of whatever listens to "removeListener".
static void remove_each(scope *s, JSValueConst event) {
    JSValueConst stored = stored_for(s, s->self, event);
    for (uint32_t i = count_in(s, stored); i-- > 0 && !s->failed;) {
        scope_invoke(s, s->self, "removeListener", ARGS(event, listener_at(s, stored, i)));
    }
}

JSValueConst emitter_remove_all(scope *s) {
    bool is_watched = emitter_count(s, s->self, "removeListener") > 0;
    if (s->count > 0 && is_watched) {
        remove_each(s, s->arguments[0]);
    } else if (s->count > 0) {
        store_for(s, s->arguments[0], JS_UNDEFINED);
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

static JSValueConst copy_listeners(scope *s, JSValueConst stored, bool unwrapped) {
    JSValueConst copy = scope_array(s, NO_ARGS);
    size_t mark = s->held_count;
    for (uint32_t i = 0, count = count_in(s, stored); i < count && scope_goes_on(s); i++) {
        JSValueConst listener = listener_at(s, stored, i);
        scope_push(s, copy, unwrapped ? original_of(s, listener) : listener);
        scope_rewind(s, mark);
    }
    return copy;
}

static JSValueConst listeners(scope *s) {
    return copy_listeners(s, stored_for(s, s->self, scope_argument(s, 0)), s->magic);
}

static JSValueConst listener_count(scope *s) {
    JSValueConst stored = stored_for(s, s->self, scope_argument(s, 0));
    uint32_t count = count_in(s, stored);
    if (is_nullish(scope_argument(s, 1))) {
        return number_value(count);
    }
    JSValueConst all = copy_listeners(s, stored, true);
    uint32_t matches = 0;
    for (uint32_t i = 0; i < count && !s->failed; i++) {
        matches += scope_same(s, scope_at(s, all, i), s->arguments[1]);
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
    bool is_error = scope_is_string(s, event, "error");
    if (is_error &&
        count_in(s, stored_for(s, s->self, scope_symbol(s, "events.errorMonitor"))) > 0) {
        scope_invoke(s, s->self, "emit",
                     ARGS(scope_symbol(s, "events.errorMonitor"), scope_argument(s, 1)));
    }
    JSValueConst stored = stored_for(s, s->self, event);
    if (JS_IsUndefined(stored)) {
        return is_error ? throw_unhandled(s, scope_argument(s, 1)) : JS_FALSE;
    }
    if (scope_is_function(s, stored)) {
        call_listener(s, stored);
        return JS_TRUE;
    }
    // The scope's hold on them is the copy, so that adding or removing one leaves this round alone.
    uint32_t count = scope_length(s, stored);
    size_t first = s->held_count;
    for (uint32_t i = 0; i < count && scope_goes_on(s); i++) {
        scope_at(s, stored, i);
    }
    for (size_t i = first, mark = s->held_count; i < mark && !s->failed; i++) {
        call_listener(s, s->held[i]);
        scope_rewind(s, mark);
    }
    return JS_TRUE;
}

static JSValueConst set_max_listeners(scope *s) {
    JSValueConst most = scope_argument(s, 0);
    if (!JS_IsNumber(most) || !isinf(scope_number(s, most))) {
        expect_integer(s, most, "setMaxListeners", 0, 0x1p53);
    }
    if (!s->magic) {
        scope_set(s, s->self, "_maxListeners", most);
        return s->self;
    }
    if (s->count < 2) {
        scope_set(s, class_constructor(s, &emitter_class), "defaultMaxListeners", most);
    }
    for (int i = 1; i < s->count; i++) {
        scope_set(s, s->arguments[i], "_maxListeners", most);
    }
    return JS_UNDEFINED;
}

static JSValueConst ask_emitter(scope *s) {
    if (bind_data(s->engine, scope_argument(s, 0), &event_target_class)) {
        return throw_unmodelled(s, "Asking for an EventTarget's listeners");
    }
    return scope_invoke(s, scope_argument(s, 0), s->magic ? "listeners" : "listenerCount",
                        REST(s, 1));
}

static const member members[] = {
    METHOD("setMaxListeners", set_max_listeners),
    METHOD("getMaxListeners", max_listeners),
    METHOD("emit", emit),
    METHOD("addListener", emitter_add),
    METHOD("on", emitter_add),
    METHOD_AS("prependListener", emitter_add, ADD_FIRST),
    METHOD_AS("once", emitter_add, ADD_ONCE),
    METHOD_AS("prependOnceListener", emitter_add, ADD_FIRST | ADD_ONCE),
    METHOD("removeListener", emitter_remove),
    METHOD("off", emitter_remove),
    METHOD("removeAllListeners", emitter_remove_all),
    METHOD_AS("listeners", listeners, true),
    METHOD_AS("rawListeners", listeners, false),
    METHOD("listenerCount", listener_count),
    METHOD("eventNames", event_names),
    {0},
};

static const member statics[] = {
    METHOD("once", events_once),
    METHOD("on", events_on),
    METHOD_AS("getEventListeners", ask_emitter, true),
    METHOD_AS("listenerCount", ask_emitter, false),
    METHOD_AS("getMaxListeners", max_listeners, true),
    METHOD_AS("setMaxListeners", set_max_listeners, true),
    {0},
};

const node_class emitter_class = {.bound = {.name = "EventEmitter"},
                                  .construct = construct,
                                  .members = members,
                                  .statics = statics};

JSValueConst events_module(scope *s) {
    JSValueConst exports = class_constructor(s, &emitter_class);
    scope_put(s, exports, "EventEmitter", exports);
    scope_put(s, exports, "errorMonitor", scope_symbol(s, "events.errorMonitor"));
    scope_put(s, exports, "captureRejectionSymbol", scope_symbol(s, "nodejs.rejection"));
    scope_put(s, exports, "captureRejections", JS_FALSE);
    scope_put(s, exports, "defaultMaxListeners", number_value(DEFAULT_MAX_LISTENERS));
    define_unmodelled(s, exports, "events", "addAbortListener EventEmitterAsyncResource");
    return exports;
}

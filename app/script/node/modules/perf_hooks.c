// perf_hooks: the clock, the loop's utilization, and marks and measures with their observers.
#include <string.h>

#include "app/script/node/modules/modules.h"

// What the functions of `performance` share.
typedef struct {
    bind_object object;
    JSValue entries;
    JSValue marks;     // the latest start of each, by name
    JSValue observers; // an array
    bool will_notify;
} timeline;

typedef struct {
    bind_object object;
    JSValue callback;
    JSValue types;
    JSValue pending;
} observer;

static const node_class performance_class, observer_class, list_class;
static const node_class mark_class = {.bound = {.name = "PerformanceMark"}};
static const node_class measure_class = {.bound = {.name = "PerformanceMeasure"}};

static JSValueConst now(scope *s) {
    return number_value(ll_time_to_ms(engine_read_clock(s->engine)));
}

static double part_of(scope *s, JSValueConst reading, const char *name) {
    return JS_IsObject(reading) ? scope_number(s, scope_get(s, reading, name)) : 0;
}

static JSValueConst utilization(scope *s) {
    ll_utilization spent = ll_node_utilization(s->node->loop);
    bool has_two = JS_IsObject(scope_argument(s, 1));
    JSValueConst since = scope_argument(s, has_two);
    double idle = has_two ? part_of(s, s->arguments[0], "idle") : ll_time_to_ms(spent.idle);
    double active = has_two ? part_of(s, s->arguments[0], "active") : ll_time_to_ms(spent.active);
    idle -= part_of(s, since, "idle");
    active -= part_of(s, since, "active");
    JSValueConst reading = scope_object(s);
    scope_put(s, reading, "idle", number_value(idle));
    scope_put(s, reading, "active", number_value(active));
    scope_put(s, reading, "utilization",
              number_value(idle + active > 0 ? active / (idle + active) : 0));
    return reading;
}

// ---- Entries

// Undefined matches any name or type.
static JSValueConst filter(scope *s, JSValueConst entries, JSValueConst name, JSValueConst type,
                           bool keeps_matches) {
    JSValueConst kept = scope_array(s, NO_ARGS);
    size_t mark = s->held_count;
    for (uint32_t i = 0; i < scope_length(s, entries); i++, scope_rewind(s, mark)) {
        JSValueConst entry = scope_at(s, entries, i);
        bool matches =
            (JS_IsUndefined(name) || scope_same(s, name, scope_get(s, entry, "name"))) &&
            (JS_IsUndefined(type) || scope_same(s, type, scope_get(s, entry, "entryType")));
        if (matches == keeps_matches) {
            scope_push(s, kept, entry);
        }
    }
    return kept;
}

static JSValueConst by_start(scope *s) {
    return number_value(part_of(s, scope_argument(s, 0), "startTime") -
                        part_of(s, scope_argument(s, 1), "startTime"));
}

enum { GET_ALL, GET_BY_NAME, GET_BY_TYPE };

static JSValueConst get_entries(scope *s) {
    JSValueConst name = scope_argument(s, s->magic == GET_BY_NAME ? 0 : -1);
    JSValueConst type = scope_argument(s, s->magic == GET_ALL ? -1 : s->magic == GET_BY_NAME);
    JSValueConst found = filter(s, scope_keep(s, ((timeline *)s->data)->entries), name, type, true);
    return scope_invoke(s, found, "sort", ARGS(define_closure(s, by_start, 0, NO_ARGS)));
}

// With a true magic it clears marks, and else measures.
static JSValueConst clear(scope *s) {
    timeline *self = s->data;
    JSValueConst name = scope_argument(s, 0);
    scope_store(s, &self->entries,
                filter(s, scope_keep(s, self->entries), name,
                       scope_string(s, s->magic ? "mark" : "measure"), false));
    if (s->magic && JS_IsUndefined(name)) {
        scope_store(s, &self->marks, scope_dictionary(s));
    } else if (s->magic) {
        scope_delete(s, self->marks, name);
    }
    return JS_UNDEFINED;
}

static JSValueConst take_pending(scope *s, observer *self) {
    JSValueConst pending = scope_take(s, &self->pending);
    scope_store(s, &self->pending, scope_array(s, NO_ARGS));
    return pending;
}

// Node calls its observers from an immediate.
static JSValueConst notify(scope *s) {
    timeline *self = s->data;
    self->will_notify = false;
    JSValueConst observers = scope_invoke(s, self->observers, "slice", NO_ARGS);
    for (uint32_t i = 0; i < scope_length(s, observers); i++) {
        observer *watcher = class_data(s, scope_at(s, observers, i), &observer_class);
        timeline *list =
            watcher && scope_length(s, watcher->pending) > 0 ? class_new(s, &list_class) : NULL;
        if (list) {
            scope_store(s, &list->entries, take_pending(s, watcher));
            scope_call(s, watcher->callback, value_of(watcher),
                       ARGS(value_of(list), value_of(watcher)));
        }
    }
    return JS_UNDEFINED;
}

static void offer(scope *s, timeline *self, observer *watcher, JSValueConst entry) {
    if (!watcher || !scope_truth(s, scope_invoke(s, watcher->types, "includes",
                                                 ARGS(scope_get(s, entry, "entryType"))))) {
        return;
    }
    scope_push(s, watcher->pending, entry);
    if (!self->will_notify) {
        self->will_notify = true;
        timer_start(s, TIMER_IMMEDIATE, define_closure(s, notify, 0, ARGS(value_of(self))),
                    JS_UNDEFINED, NO_ARGS);
    }
}

static JSValueConst add_entry(scope *s, const node_class *type, double start, double duration) {
    timeline *self = s->data;
    JSValueConst entry = class_instance(s, type);
    JSValueConst detail = scope_get(s, scope_argument(s, 1), "detail");
    scope_put(s, entry, "name", scope_string(s, scope_text(s, scope_argument(s, 0), NULL)));
    scope_put(s, entry, "entryType", scope_string(s, type == &mark_class ? "mark" : "measure"));
    scope_put(s, entry, "startTime", number_value(start));
    scope_put(s, entry, "duration", number_value(duration));
    scope_put(s, entry, "detail", JS_IsUndefined(detail) ? JS_NULL : detail);
    scope_push(s, self->entries, entry);
    for (uint32_t i = 0; i < scope_length(s, self->observers); i++) {
        offer(s, self, class_data(s, scope_at(s, self->observers, i), &observer_class), entry);
    }
    return entry;
}

// A number, or the name of a mark.
static double time_of(scope *s, JSValueConst given, double otherwise) {
    if (JS_IsUndefined(given) || JS_IsNumber(given)) {
        return JS_IsUndefined(given) ? otherwise : scope_number(s, given);
    }
    JSValueConst time = scope_lookup(s, ((timeline *)s->data)->marks, given);
    if (JS_IsUndefined(time) && !s->failed) {
        scope_hold(s, bind_throw(s->engine, "SyntaxError",
                                 "The \"%s\" performance mark has not been set",
                                 scope_text(s, given, NULL)));
    }
    return scope_number(s, time);
}

static JSValueConst add_mark(scope *s) {
    double start =
        time_of(s, scope_get(s, scope_argument(s, 1), "startTime"), scope_number(s, now(s)));
    scope_define(s, ((timeline *)s->data)->marks, scope_argument(s, 0), number_value(start),
                 JS_PROP_C_W_E);
    return add_entry(s, &mark_class, start, 0);
}

static JSValueConst add_measure(scope *s) {
    JSValueConst options = scope_argument(s, 1);
    JSValueConst from = JS_IsObject(options) ? scope_get(s, options, "start") : options;
    JSValueConst to = s->count > 2 ? s->arguments[2] : scope_get(s, options, "end");
    JSValueConst lasts = scope_get(s, options, "duration");
    bool is_given = !JS_IsUndefined(lasts);
    double duration = is_given ? scope_number(s, lasts) : 0;
    double end = time_of(s, to,
                         is_given && !JS_IsUndefined(from) ? time_of(s, from, 0) + duration
                                                           : scope_number(s, now(s)));
    double start = time_of(s, from, is_given ? end - duration : 0);
    return add_entry(s, &measure_class, start, end - start);
}

// ---- Observers

static timeline *find_timeline(scope *s) {
    return class_data(s, scope_get(s, modules_get(s, "perf_hooks"), "performance"),
                      &performance_class);
}

static JSValueConst construct_observer(scope *s) {
    observer *self = s->data;
    expect_function(s, scope_argument(s, 0), "callback");
    scope_store(s, &self->callback, scope_argument(s, 0));
    scope_store(s, &self->types, scope_array(s, NO_ARGS));
    take_pending(s, self);
    return JS_UNDEFINED;
}

static JSValueConst observe(scope *s) {
    observer *self = s->data;
    timeline *all = find_timeline(s);
    JSValueConst options = scope_argument(s, 0);
    JSValueConst types = scope_get(s, options, "entryTypes");
    bool is_single = JS_IsUndefined(types);
    types = is_single ? scope_array(s, ARGS(scope_get(s, options, "type"))) : types;
    for (uint32_t i = 0; i < scope_length(s, types); i++) {
        const char *type = expect_string(s, scope_at(s, types, i), "options.type");
        if (!words_include("mark measure", type)) {
            throw_unmodelled(s,
                             scope_text(s, scope_format(s, "Observing '%s' entries", type), NULL));
        }
        scope_push(s, self->types, scope_at(s, types, i));
    }
    if (all && !scope_truth(s, scope_invoke(s, all->observers, "includes", ARGS(s->self)))) {
        scope_push(s, all->observers, s->self);
    }
    JSValueConst earlier = all && is_single && scope_truth(s, scope_get(s, options, "buffered"))
                               ? scope_keep(s, all->entries)
                               : JS_UNDEFINED;
    for (uint32_t i = 0; all && i < scope_length(s, earlier); i++) {
        offer(s, all, self, scope_at(s, earlier, i));
    }
    return JS_UNDEFINED;
}

// With a true magic it disconnects too.
static JSValueConst take_records(scope *s) {
    observer *self = s->data;
    JSValueConst records = take_pending(s, self);
    if (s->magic) {
        scope_store(s, &self->types, scope_array(s, NO_ARGS));
    }
    return s->magic ? JS_UNDEFINED : records;
}

static void trace_timeline(void *data, bind_tracer *tracer) {
    timeline *self = data;
    bind_trace(tracer, &self->entries);
    bind_trace(tracer, &self->marks);
    bind_trace(tracer, &self->observers);
}

static void trace_observer(void *data, bind_tracer *tracer) {
    observer *self = data;
    bind_trace(tracer, &self->callback);
    bind_trace(tracer, &self->types);
    bind_trace(tracer, &self->pending);
}

#define LIST_MEMBERS                                             \
    METHOD_AS("getEntries", get_entries, GET_ALL),               \
        METHOD_AS("getEntriesByName", get_entries, GET_BY_NAME), \
        METHOD_AS("getEntriesByType", get_entries, GET_BY_TYPE)

static const member list_members[] = {LIST_MEMBERS, {0}};
static const member performance_members[] = {LIST_MEMBERS,
                                             METHOD("now", now),
                                             METHOD("mark", add_mark),
                                             METHOD("measure", add_measure),
                                             METHOD_AS("clearMarks", clear, true),
                                             METHOD_AS("clearMeasures", clear, false),
                                             {0}};
static const member observer_members[] = {METHOD("observe", observe),
                                          METHOD_AS("disconnect", take_records, true),
                                          METHOD_AS("takeRecords", take_records, false),
                                          {0}};
static const member functions[] = {METHOD("eventLoopUtilization", utilization),
                                   METHOD("monitorEventLoopDelay", histogram_monitor),
                                   {0}};

static const node_class list_class = {.bound = {.name = "PerformanceObserverEntryList",
                                                .size = sizeof(timeline),
                                                .trace = trace_timeline},
                                      .members = list_members};
static const node_class performance_class = {
    .bound = {.name = "Performance", .size = sizeof(timeline), .trace = trace_timeline},
    .members = performance_members,
    .unmodelled = "timerify toJSON nodeTiming="};
static const node_class observer_class = {
    .bound = {.name = "PerformanceObserver", .size = sizeof(observer), .trace = trace_observer},
    .construct = construct_observer,
    .members = observer_members};

JSValueConst perf_hooks_module(scope *s) {
    JSValueConst exports = scope_object(s);
    timeline *all = class_new(s, &performance_class);
    if (!all) {
        return JS_UNDEFINED;
    }
    scope_store(s, &all->entries, scope_array(s, NO_ARGS));
    scope_store(s, &all->marks, scope_dictionary(s));
    scope_store(s, &all->observers, scope_array(s, NO_ARGS));
    define_members(s, exports, functions);
    scope_put(s, value_of(all), "timeOrigin", number_value(engine_time_origin(s->engine)));
    scope_hide(s, value_of(all), "eventLoopUtilization",
               scope_get(s, exports, "eventLoopUtilization"));
    scope_put(s, exports, "performance", value_of(all));
    scope_put(s, exports, "PerformanceObserver", class_constructor(s, &observer_class));
    define_unmodelled(
        s, exports, "perf_hooks",
        "createHistogram timerify PerformanceEntry PerformanceMark PerformanceMeasure constants=");
    return exports;
}

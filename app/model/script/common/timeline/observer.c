// PerformanceObserver, and the entries that are kept for it and for performance.getEntries().
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/callback.h"
#include "app/model/script/common/timeline/timeline.h"

// Event Timing's thresholds, in milliseconds.
enum { USUAL_THRESHOLD = 104, LEAST_THRESHOLD = 16 };
// Of each type that the page itself adds.
enum { MOST_KEPT = 200 };

typedef struct {
    bind_object object;
    JSValue callback;
    JSValue records; // an array, or undefined
    unsigned types;  // a bit for each
    double threshold;
    bool is_owed_dropped_count; // from observe() to its next call
} observer;

typedef struct {
    JSValue observers; // an array of those that observe anything
    JSValue kept[ENTRY_TYPES];
    uint32_t dropped[ENTRY_TYPES]; // for lack of room
    bool delivery_queued;
} timeline;

static void release_timeline(engine *engine, void *state) {
    timeline *self = state;
    JS_FreeValue(engine_js(engine), self->observers);
    for (size_t i = 0; i < ENTRY_TYPES; i++) {
        JS_FreeValue(engine_js(engine), self->kept[i]);
    }
}

static timeline *timeline_of(engine *engine) {
    return engine_state(engine, &observer_class, sizeof(timeline), release_timeline);
}

JSValue *timeline_kept(engine *engine, entry_type type) {
    return &timeline_of(engine)->kept[type];
}

typedef struct {
    bind_object object;
    JSValue entries;
} entry_list;

static JSValue find_in_list(const bind_call *call) {
    return entries_find(call, ((entry_list *)call->data)->entries);
}

static void trace_list(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((entry_list *)self)->entries);
}

const bind_class entry_list_class = {
    .name = "PerformanceObserverEntryList",
    .size = sizeof(entry_list),
    .members = (const bind_member[]){ENTRY_FINDERS(find_in_list), {0}},
    .trace = trace_list,
};

// A browser's third argument to the callback.
static JSValue take_callback_options(observer *self, const timeline *all) {
    JSContext *js = engine_js(self->object.engine);
    JSValue options = JS_NewObject(js);
    uint32_t dropped = 0;
    for (unsigned type = 0; type < ENTRY_TYPES; type++) {
        dropped += self->types & 1U << type ? all->dropped[type] : 0;
    }
    if (self->is_owed_dropped_count) {
        bind_put(js, options, "droppedEntriesCount", JS_NewUint32(js, dropped));
    }
    self->is_owed_dropped_count = false;
    return JS_IsException(options) ? JS_UNDEFINED : options;
}

static void deliver(ll_loop *loop, ll_job *job) {
    (void)loop;
    engine *engine = ((callback *)job)->engine;
    JSContext *js = engine_js(engine);
    timeline *all = timeline_of(engine);
    all->delivery_queued = false;
    JSValue observers = JS_DupValue(js, all->observers);
    for (uint32_t i = 0, count = bind_length(js, observers); i < count; i++) {
        observer *each = bind_data_at(engine, observers, i, &observer_class);
        entry_list *list = JS_IsObject(each->records) ? bind_new(engine, &entry_list_class) : NULL;
        if (list) {
            list->entries = each->records;
            each->records = JS_UNDEFINED;
            JSValue options = take_callback_options(each, all);
            engine_invoke(engine, each->callback, each->object.value, engine_is_web(engine) ? 3 : 2,
                          (JSValue[]){list->object.value, each->object.value, options});
            JS_FreeValue(js, options);
            bind_release(list);
        }
    }
    JS_FreeValue(js, observers);
}

static void offer(observer *self, entry *entry) {
    engine *engine = self->object.engine;
    timeline *all = timeline_of(engine);
    if (!(self->types & 1U << entry->type) ||
        (entry->type == ENTRY_EVENT && entry->duration < self->threshold)) {
        return;
    }
    bind_push(engine_js(engine), &self->records, bind_value(entry));
    if (!all->delivery_queued) {
        all->delivery_queued = true;
        // Node calls its observers from an immediate.
        callback_post(engine, engine_is_web(engine) ? LL_QUEUE_PLATFORM : LL_QUEUE_CHECK,
                      "PerformanceObserver", deliver, 0, NULL);
    }
}

void timeline_add(entry *entry) {
    engine *engine = entry->object.engine;
    JSContext *js = engine_js(engine);
    timeline *all = timeline_of(engine);
    JSValue *kept = &all->kept[entry->type];
    bool is_wanted = entry->type != ENTRY_EVENT || entry->duration >= USUAL_THRESHOLD;
    bool has_room = entry->type >= ENTRY_MARK || bind_length(js, *kept) < MOST_KEPT;
    if (is_wanted && has_room) {
        bind_push(js, kept, bind_value(entry));
    }
    all->dropped[entry->type] += is_wanted && !has_room;
    for (uint32_t i = 0, count = bind_length(js, all->observers); i < count; i++) {
        offer(bind_data_at(engine, all->observers, i, &observer_class), entry);
    }
}

static unsigned first_type(const engine *engine) {
    return engine_is_web(engine) ? 0 : ENTRY_MARK;
}

// Types that a browser does not know are skipped too, with a warning.
static bool add_type(engine *engine, JSValue value, unsigned *types) {
    char *name = bind_string(engine_js(engine), value);
    JS_FreeValue(engine_js(engine), value);
    if (!name) {
        return false;
    }
    unsigned type = first_type(engine);
    while (type < ENTRY_TYPES && strcmp(name, entry_type_names[type]) != 0) {
        type++;
    }
    if (type == ENTRY_TYPES) {
        engine_note(engine, "PerformanceObserver: '%s' entries are not modelled by looplab", name);
    }
    *types |= type < ENTRY_TYPES ? 1U << type : 0;
    free(name);
    return true;
}

// `*single` says which of the two forms it is: `type`, or `entryTypes`.
static bool read_types(const bind_call *call, unsigned *types, bool *single) {
    JSContext *js = call->js;
    JSValue many = bind_option(js, bind_argument(call, 0), "entryTypes");
    JSValue one = JS_IsException(many) ? many : bind_option(js, bind_argument(call, 0), "type");
    *single = !JS_IsUndefined(one);
    bool done = !JS_IsException(one);
    if (done && *single == !JS_IsUndefined(many)) {
        JS_ThrowTypeError(js, "An observe() call must include either entryTypes or type.");
        done = false;
    }
    uint32_t count = 0;
    if (done && *single) {
        done = add_type(call->engine, JS_DupValue(js, one), types);
    } else if (done) {
        bind_store(js, &many, bind_list(call->engine, many, &count));
        done = !JS_IsException(many);
    }
    for (uint32_t i = 0; i < count && done; i++) {
        done = add_type(call->engine, JS_GetPropertyUint32(js, many, i), types);
    }
    JS_FreeValue(js, many);
    JS_FreeValue(js, one);
    return done;
}

static JSValue observe(const bind_call *call) {
    observer *self = call->data;
    timeline *all = timeline_of(call->engine);
    unsigned types = 0;
    bool single = false;
    bool buffered = false;
    double threshold = USUAL_THRESHOLD;
    if (!read_types(call, &types, &single) ||
        !bind_bool_option(call->js, call->arguments[0], "buffered", &buffered) ||
        !bind_number_option(call->js, call->arguments[0], "durationThreshold", &threshold)) {
        return JS_EXCEPTION;
    }
    if (!types) {
        return JS_UNDEFINED;
    }
    if (!self->types) {
        bind_push(call->js, &all->observers, bind_value(self));
    }
    self->is_owed_dropped_count = true;
    self->types = single ? self->types | types : types;
    if (types & 1U << ENTRY_EVENT) {
        self->threshold = fmax(threshold, LEAST_THRESHOLD);
    }
    JSValueConst kept = single && buffered ? all->kept[__builtin_ctz(types)] : JS_UNDEFINED;
    for (uint32_t i = 0, count = bind_length(call->js, kept); i < count; i++) {
        offer(self, entry_at(call->engine, kept, i));
    }
    return JS_UNDEFINED;
}

// The list is replaced, since a delivery may be going through it.
static JSValue disconnect(const bind_call *call) {
    observer *self = call->data;
    timeline *all = timeline_of(call->engine);
    JSValue others = JS_UNDEFINED;
    for (uint32_t i = 0, count = bind_length(call->js, all->observers); i < count; i++) {
        observer *each = bind_data_at(call->engine, all->observers, i, &observer_class);
        if (each != self) {
            bind_push(call->js, &others, bind_value(each));
        }
    }
    bind_store(call->js, &all->observers, others);
    bind_store(call->js, &self->records, JS_UNDEFINED);
    self->types = 0;
    return JS_UNDEFINED;
}

static JSValue take_records(const bind_call *call) {
    observer *self = call->data;
    JSValue records = JS_IsObject(self->records) ? self->records : JS_NewArray(call->js);
    self->records = JS_UNDEFINED;
    return records;
}

static JSValue supported_types(const bind_call *call) {
    JSValue names = JS_UNDEFINED;
    for (size_t i = first_type(call->engine); i < ENTRY_TYPES; i++) {
        bind_push(call->js, &names, JS_NewString(call->js, entry_type_names[i]));
    }
    return names;
}

static JSValue construct(const bind_call *call) {
    if (!bind_function_argument(call, 0)) {
        return JS_EXCEPTION;
    }
    ((observer *)call->data)->callback = JS_DupValue(call->js, call->arguments[0]);
    return JS_UNDEFINED;
}

static void trace_observer(void *self, bind_tracer *tracer) {
    bind_trace(tracer, &((observer *)self)->callback);
    bind_trace(tracer, &((observer *)self)->records);
}

const bind_class observer_class = {
    .name = "PerformanceObserver",
    .size = sizeof(observer),
    .construct = construct,
    .members = (const bind_member[]){BIND_METHOD("observe", 0, observe),
                                     BIND_METHOD("disconnect", 0, disconnect),
                                     BIND_METHOD("takeRecords", 0, take_records),
                                     {0}},
    .statics = (const bind_member[]){BIND_GETTER("supportedEntryTypes", supported_types), {0}},
    .trace = trace_observer,
};

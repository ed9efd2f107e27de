// PerformanceObserver, and the entries that are kept for it and for performance.getEntries().
#include <assert.h>
#include <math.h>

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
    enum { FORM_UNKNOWN, FORM_SINGLE, FORM_MANY } form; // of observe(): `type`, or `entryTypes`
    bool is_owed_dropped_count;                         // from observe() to its next call
} observer;

typedef struct {
    JSValue observers; // an array of those that observe anything
    JSValue kept[ENTRY_TYPES];
    JSValue by_name[ENTRY_TYPES];  // an object with an array for each name
    uint32_t cleared[ENTRY_TYPES]; // how many of the kept ones wait to be swept out
    uint32_t dropped[ENTRY_TYPES]; // for lack of room
    bool delivery_queued;
} timeline;

static void release_timeline(engine *engine, void *state) {
    timeline *self = state;
    JS_FreeValue(engine_js(engine), self->observers);
    for (size_t i = 0; i < ENTRY_TYPES; i++) {
        JS_FreeValue(engine_js(engine), self->kept[i]);
        JS_FreeValue(engine_js(engine), self->by_name[i]);
    }
}

static timeline *timeline_of(engine *engine) {
    return engine_state(engine, &observer_class, sizeof(timeline), release_timeline);
}

static void sweep(scope *s, timeline *all, entry_type type) {
    JSValueConst before = scope_take(s, &all->kept[type]);
    all->cleared[type] = 0;
    for (uint32_t i = 0; i < scope_length(s, before); i++) {
        const entry *each = entry_at(s, before, i);
        if (each && !each->is_cleared) {
            scope_append(s, &all->kept[type], value_of(each));
        }
    }
}

JSValueConst timeline_kept(scope *s, entry_type type, JSValueConst name) {
    timeline *all = timeline_of(s->engine);
    if (!JS_IsUndefined(name)) {
        return scope_lookup(s, all->by_name[type], name);
    }
    if (all->cleared[type] > 0) {
        sweep(s, all, type);
    }
    return scope_keep(s, all->kept[type]);
}

void timeline_clear(scope *s, entry_type type, JSValueConst name) {
    timeline *all = timeline_of(s->engine);
    JSValueConst cleared = timeline_kept(s, type, name);
    for (uint32_t i = 0; i < scope_length(s, cleared); i++) {
        entry *each = entry_at(s, cleared, i);
        if (each) {
            each->is_cleared = true;
            all->cleared[type]++;
        }
    }
    if (JS_IsUndefined(name)) {
        scope_take(s, &all->by_name[type]);
    } else {
        scope_delete(s, all->by_name[type], name);
    }
    if (all->cleared[type] > scope_length(s, all->kept[type]) / 2) {
        sweep(s, all, type);
    }
}

static void keep(scope *s, timeline *all, const entry *added) {
    JSValueConst by_name = scope_dictionary_in(s, &all->by_name[added->type]);
    JSValueConst named = scope_lookup(s, by_name, added->name);
    if (JS_IsUndefined(named)) {
        named = scope_array(s, NO_ARGS);
        scope_define(s, by_name, added->name, named, JS_PROP_C_W_E);
    }
    // A measure takes the last mark of a name, which in Chromium is the one that starts latest.
    uint32_t count = scope_length(s, named);
    const entry *last = entry_at(s, named, count - 1);
    bool goes_before = last && last->start > added->start && engine_is_web(s->engine);
    scope_put_at(s, named, count, value_of(goes_before ? last : added));
    if (goes_before) {
        scope_put_at(s, named, count - 1, value_of(added));
    }
    scope_append(s, &all->kept[added->type], value_of(added));
}

typedef struct {
    bind_object object;
    JSValue entries;
} entry_list;

static JSValueConst find_in_list(scope *s) {
    return entries_find(s, ((entry_list *)s->data)->entries);
}

const bind_class entry_list_class = {
    .name = "PerformanceObserverEntryList",
    .size = sizeof(entry_list),
    .members = (const bind_member[]){ENTRY_FINDERS(find_in_list), {0}},
    .held = HELD(entry_list, entries, entries),
};

// A browser's third argument to the callback.
static JSValueConst take_callback_options(scope *s, observer *self) {
    JSValueConst options = scope_object(s);
    uint32_t dropped = 0;
    for (unsigned type = 0; type < ENTRY_TYPES; type++) {
        dropped += self->types & 1U << type ? timeline_of(s->engine)->dropped[type] : 0;
    }
    if (self->is_owed_dropped_count) {
        scope_put(s, options, "droppedEntriesCount", number_value(dropped));
    }
    self->is_owed_dropped_count = false;
    return options;
}

static observer *observer_at(scope *s, JSValueConst list, uint32_t index) {
    return class_data(s, scope_at(s, list, index), &observer_class);
}

static void call_observer(scope *s, observer *self) {
    entry_list *list = class_new(s, &entry_list_class);
    JSValue arguments[] = {value_of(list), value_of(self), take_callback_options(s, self)};
    if (!s->failed) {
        scope_store(s, &list->entries, scope_take(s, &self->records));
        int count = engine_is_web(s->engine) ? 3 : 2;
        engine_invoke(s->engine, self->callback, value_of(self), count, arguments);
    }
}

static JSValueConst deliver(scope *s) {
    timeline *all = timeline_of(s->engine);
    all->delivery_queued = false;
    JSValueConst observers = scope_keep(s, all->observers);
    for (uint32_t i = 0, count = scope_length(s, observers); i < count; i++) {
        observer *each = observer_at(s, observers, i);
        if (each && JS_IsObject(each->records)) {
            call_observer(s, each);
        }
    }
    return JS_UNDEFINED;
}

static void offer(scope *s, observer *self, entry *entry) {
    timeline *all = timeline_of(s->engine);
    if (s->failed || !(self->types & 1U << entry->type) ||
        (entry->type == ENTRY_EVENT && entry->duration < self->threshold)) {
        return;
    }
    scope_append(s, &self->records, value_of(entry));
    if (!all->delivery_queued) {
        // Node calls its observers from an immediate.
        ll_queue queue = engine_is_web(s->engine) ? LL_QUEUE_PLATFORM : LL_QUEUE_CHECK;
        callback_post(s, queue, "PerformanceObserver", deliver, NO_ARGS);
        all->delivery_queued = !s->failed;
    }
}

void timeline_add(scope *s, entry *entry) {
    if (s->failed) {
        return;
    }
    assert(entry->type < ENTRY_TYPES);
    timeline *all = timeline_of(s->engine);
    bool is_wanted = entry->type != ENTRY_EVENT || entry->duration >= USUAL_THRESHOLD;
    bool has_room =
        entry->type >= ENTRY_MARK || scope_length(s, all->kept[entry->type]) < MOST_KEPT;
    if (is_wanted && has_room) {
        keep(s, all, entry);
    }
    all->dropped[entry->type] += is_wanted && !has_room;
    for (uint32_t i = 0; i < scope_length(s, all->observers); i++) {
        offer(s, observer_at(s, all->observers, i), entry);
    }
}

// A bit for each type that the options name. Unknown ones are skipped.
static unsigned read_types(scope *s, observer *self) {
    JSValueConst many = idl_option(s, scope_argument(s, 0), "entryTypes");
    JSValueConst one = idl_option(s, scope_argument(s, 0), "type");
    bool single = !JS_IsUndefined(one);
    if (single == !JS_IsUndefined(many)) {
        idl_throw(s, "An observe() call must include either entryTypes or type arguments.");
    } else if (self->form == (single ? FORM_MANY : FORM_SINGLE)) {
        idl_throw_dom(s, "InvalidModificationError",
                      "This observer has used the other form of observe().");
    }
    JSValueConst names = single ? scope_array(s, ARGS(one)) : idl_sequence(s, many);
    unsigned types = 0;
    for (uint32_t i = 0; i < scope_length(s, names); i++) {
        types |= 1U << entry_type_named(s, idl_string(s, scope_at(s, names, i)));
    }
    if (!s->failed) {
        self->form = single ? FORM_SINGLE : FORM_MANY;
    }
    return types & ~(1U << ENTRY_TYPES);
}

static JSValueConst observe(scope *s) {
    observer *self = s->data;
    timeline *all = timeline_of(s->engine);
    bool buffered = idl_bool_option(s, scope_argument(s, 0), "buffered", false);
    double threshold =
        idl_number_option(s, scope_argument(s, 0), "durationThreshold", USUAL_THRESHOLD);
    unsigned types = read_types(s, self);
    if (s->failed || !types) {
        return JS_UNDEFINED;
    }
    if (!self->types) {
        scope_append(s, &all->observers, s->self);
    }
    bool single = self->form == FORM_SINGLE;
    self->is_owed_dropped_count = true;
    self->types = single ? self->types | types : types;
    if (types & 1U << ENTRY_EVENT) {
        self->threshold = fmax(threshold, LEAST_THRESHOLD);
    }
    JSValueConst kept = single && buffered
                            ? timeline_kept(s, (entry_type)__builtin_ctz(types), JS_UNDEFINED)
                            : JS_UNDEFINED;
    for (uint32_t i = 0; i < scope_length(s, kept); i++) {
        offer(s, self, entry_at(s, kept, i));
    }
    return JS_UNDEFINED;
}

// The list is replaced, since a delivery may be going through it.
static JSValueConst disconnect(scope *s) {
    observer *self = s->data;
    timeline *all = timeline_of(s->engine);
    JSValueConst before = scope_take(s, &all->observers);
    for (uint32_t i = 0; i < scope_length(s, before); i++) {
        if (observer_at(s, before, i) != self) {
            scope_append(s, &all->observers, scope_at(s, before, i));
        }
    }
    scope_take(s, &self->records);
    self->types = 0;
    if (!engine_is_web(s->engine)) {
        self->form = FORM_UNKNOWN;
    }
    return JS_UNDEFINED;
}

static JSValueConst take_records(scope *s) {
    JSValueConst records = scope_take(s, &((observer *)s->data)->records);
    return JS_IsObject(records) ? records : scope_array(s, NO_ARGS);
}

static JSValueConst supported_types(scope *s) {
    JSValueConst names = scope_array(s, NO_ARGS);
    for (entry_type type = entry_first_type(s->engine); type < ENTRY_TYPES; type++) {
        scope_push(s, names, scope_string(s, entry_type_names[type]));
    }
    return scope_freeze(s, names);
}

static JSValueConst construct(scope *s) {
    scope_store(s, &((observer *)s->data)->callback, idl_function_argument(s, 0));
    return JS_UNDEFINED;
}

const bind_class observer_class = {
    .name = "PerformanceObserver",
    .size = sizeof(observer),
    .constructor = construct,
    .required = 1,
    .members = (const bind_member[]){METHOD("observe", observe),
                                     METHOD("disconnect", disconnect),
                                     METHOD("takeRecords", take_records),
                                     {0}},
    .statics = (const bind_member[]){GETTER("supportedEntryTypes", supported_types), {0}},
    .held = HELD(observer, callback, records),
};

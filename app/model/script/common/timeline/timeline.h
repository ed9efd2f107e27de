// The performance timeline: its entries, and the observers that are told of them. Node has marks
// and measures alone.
#pragma once

#include "app/model/script/common/events.h"

// In the order of `PerformanceObserver.supportedEntryTypes`.
typedef enum {
    ENTRY_EVENT,
    ENTRY_FIRST_INPUT,
    ENTRY_LONG_FRAME,
    ENTRY_LONG_TASK,
    ENTRY_MARK,
    ENTRY_MEASURE,
    ENTRY_TYPES,
} entry_type;

extern const char *const entry_type_names[ENTRY_TYPES + 1];

// Its fields are also the object's own properties, so that logging an entry shows them.
typedef struct {
    bind_object object;
    entry_type type;
    JSValue name;
    double start;
    double duration;
} entry;

// Milliseconds as a page sees them: to a tenth, as in Chromium.
static inline double performance_ms(ll_time time) {
    ll_time tenths = time / (100 * LL_US);
    return (double)tenths / 10;
}

// entries.c
extern const bind_class entry_class;
extern const bind_class entry_classes[ENTRY_TYPES];
// NULL with an exception.
entry *entry_create(engine *engine, entry_type type, JSValueConst name, double start,
                    double duration);
// One that is a part of another, and never on the timeline itself.
entry *entry_create_part(engine *engine, const bind_class *kind, const char *type, const char *name,
                         double start, double duration);
// Borrowed from an array of entries.
entry *entry_at(engine *engine, JSValueConst list, uint32_t index);
// getEntries(), getEntriesByType() and getEntriesByName() over an array, by the call's magic.
enum { FIND_ALL, FIND_BY_TYPE, FIND_BY_NAME };
JSValue entries_find(const bind_call *call, JSValueConst list);

#define ENTRY_FINDERS(find)                                           \
    BIND_METHOD_MAGIC("getEntries", 0, find, FIND_ALL),               \
        BIND_METHOD_MAGIC("getEntriesByType", 1, find, FIND_BY_TYPE), \
        BIND_METHOD_MAGIC("getEntriesByName", 1, find, FIND_BY_NAME)

// observer.c
extern const bind_class observer_class, entry_list_class;
// Keeps the entry, and queues it for its observers. It stays the caller's too.
void timeline_add(entry *entry);
// The entries of a type that are kept, for bind_length() and bind_push().
JSValue *timeline_kept(engine *engine, entry_type type);

// user_timing.c: the members of `performance` that both hosts have
extern const bind_member performance_members[];

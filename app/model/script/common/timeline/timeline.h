// The performance timeline: its entries, and the observers that are told of them. Node has marks
// and measures alone.
#pragma once

#include "app/model/script/common/clock.h"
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

typedef struct {
    bind_object object;
    entry_type type; // ENTRY_TYPES if it is only a part of another, and never on the timeline
    const char *type_name;
    JSValue name;
    JSValue fields; // an object with those of its own class
    double start;
    double duration;
    bool is_cleared;
} entry;

// A row for a class of entries: a getter for what entry_put() has put there.
#define ENTRY_FIELD(name) GETTER(name, entry_get_field)

// entries.c
extern const bind_class entry_class;
native entry_get_field;
// NULL if the scope has failed, which entry_put() and timeline_add() accept.
entry *entry_create(scope *s, const bind_class *kind, const char *type, JSValueConst name,
                    double start, double duration);
void entry_fill_in(scope *s, entry *self, const char *type, JSValueConst name, double start,
                   double duration);
void entry_put(scope *s, entry *self, const char *field, JSValueConst value);
entry *entry_at(scope *s, JSValueConst list, uint32_t index);
// The type of that name, or ENTRY_TYPES if this engine has none. Real ones are then named.
entry_type entry_type_named(scope *s, const char *name);
// The types before it are a window's alone.
entry_type entry_first_type(const engine *engine);
// getEntries(), getEntriesByType() and getEntriesByName() over an array, by the call's magic.
enum { FIND_ALL, FIND_BY_TYPE, FIND_BY_NAME };
JSValueConst entries_find(scope *s, JSValueConst list);

#define ENTRY_FINDERS(find)                                                     \
    METHOD("getEntries", find, .magic = FIND_ALL),                              \
        METHOD("getEntriesByType", find, .required = 1, .magic = FIND_BY_TYPE), \
        METHOD("getEntriesByName", find, .required = 1, .magic = FIND_BY_NAME)

// observer.c
extern const bind_class observer_class, entry_list_class;
// Keeps the entry, and queues it for its observers.
void timeline_add(scope *s, entry *entry);
// The entries of a type that are kept, or unless `name` is undefined those of that name: an array,
// or undefined.
JSValueConst timeline_kept(scope *s, entry_type type, JSValueConst name);
void timeline_clear(scope *s, entry_type type, JSValueConst name);

// user_timing.c: the members of `performance` that both hosts have
extern const bind_member performance_members[];
extern const bind_class entry_classes[ENTRY_TYPES]; // of marks and measures

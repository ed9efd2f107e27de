// An ordered list of names and values: what URLSearchParams and Headers both are.
#pragma once

#include "app/model/script/bind/bind.h"

typedef struct {
    char *name;
    char *value;
} pair;

typedef struct pairs pairs;
struct pairs {
    bind_object object;
    pair *items;
    size_t count, capacity;
    bool headers; // names are lower-cased and kept sorted, and one name's values are joined
    void (*changed)(pairs *list); // may be NULL
};

// It copies the strings.
void pairs_append(pairs *list, const char *name, const char *value);
void pairs_clear(pairs *list);
// The first value of that name, or NULL.
const char *pairs_get(const pairs *list, const char *name);
// From a list of pairs, or an object's properties. False with an exception.
bool pairs_fill(pairs *list, JSValueConst from);

enum { PAIRS_KEYS, PAIRS_VALUES, PAIRS_ENTRIES };
bind_native pairs_add, pairs_delete, pairs_find, pairs_find_all, pairs_has, pairs_set, pairs_sort,
    pairs_for_each, pairs_iterate, pairs_show;
void pairs_finalize(void *self);

#define PAIRS_MEMBERS                                                              \
    BIND_SHOW(pairs_show), BIND_METHOD("append", 2, pairs_add),                    \
        BIND_METHOD("delete", 1, pairs_delete), BIND_METHOD("get", 1, pairs_find), \
        BIND_METHOD("has", 1, pairs_has), BIND_METHOD("set", 2, pairs_set),        \
        BIND_METHOD("forEach", 1, pairs_for_each),                                 \
        BIND_METHOD_MAGIC("keys", 0, pairs_iterate, PAIRS_KEYS),                   \
        BIND_METHOD_MAGIC("values", 0, pairs_iterate, PAIRS_VALUES),               \
        BIND_METHOD_MAGIC("entries", 0, pairs_iterate, PAIRS_ENTRIES),             \
        BIND_METHOD_MAGIC("@@iterator", 0, pairs_iterate, PAIRS_ENTRIES)

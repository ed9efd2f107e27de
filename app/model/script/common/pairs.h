// An ordered list of names and values: what URLSearchParams and Headers both are.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/console/inspect.h"

// Each is well-formed UTF-8, and may hold zeros.
typedef struct {
    strbuf name;
    strbuf value;
} pair;

typedef struct pairs pairs;
struct pairs {
    bind_object object;
    pair *items;
    size_t count, capacity;
    bool headers; // names are lower-cased and kept sorted, and one name's values are joined
    bool is_immutable;
    void (*changed)(pairs *list); // may be NULL
};

// Takes the two texts over.
void pairs_push(pairs *list, pair item);
// The same with copies.
void pairs_append(pairs *list, const char *name, const char *value);
void pairs_clear(pairs *list);
// The first value of that name, or NULL.
const char *pairs_get(const pairs *list, const char *name);
// Whether it could be the name of a header or a method.
bool pairs_is_token(const char *text);
// From a list of pairs, or an object's properties.
void pairs_fill(scope *s, pairs *list, JSValueConst from);

enum { PAIRS_KEYS, PAIRS_VALUES, PAIRS_ENTRIES };
native pairs_add, pairs_delete, pairs_find, pairs_find_all, pairs_has, pairs_set, pairs_sort,
    pairs_for_each, pairs_iterate, pairs_show;
void pairs_finalize(void *self);

// clang-format off
#define PAIRS_MEMBERS \
    METHOD("append", pairs_add, .required = 2), \
    METHOD("delete", pairs_delete, .required = 1), \
    METHOD("get", pairs_find, .required = 1), \
    METHOD("has", pairs_has, .required = 1), \
    METHOD("set", pairs_set, .required = 2), \
    METHOD("forEach", pairs_for_each, .required = 1), \
    METHOD_AS("keys", pairs_iterate, PAIRS_KEYS), \
    METHOD_AS("values", pairs_iterate, PAIRS_VALUES), \
    METHOD_AS("entries", pairs_iterate, PAIRS_ENTRIES), \
    ALIAS("@@iterator", "entries"), \
    SHOW(pairs_show)
// clang-format on

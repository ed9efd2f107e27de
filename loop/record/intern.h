// A set that keeps one copy of each value, so that values can be compared by address.
#pragma once

#include <stddef.h>

typedef struct {
    void *value; // NULL in a free slot
    size_t size;
    size_t hash;
} ll_intern_slot;

// Zero it, and set the limit.
typedef struct {
    ll_intern_slot *slots;
    size_t count, capacity;
    size_t limit;
} ll_intern_set;

// The copy of those bytes, with a NUL after it. NULL if it would be one over the limit.
const void *ll_intern(ll_intern_set *set, const void *bytes, size_t size);
void ll_intern_free(ll_intern_set *set);

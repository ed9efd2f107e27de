// A hash table from numbers or addresses to pointers. A zeroed one is empty.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value; // NULL in a free slot
} table_slot;

typedef struct {
    table_slot *slots;
    size_t capacity;
    size_t count;
} table;

void *table_get(const table *table, uint64_t key);
// The value must not be NULL.
void table_put(table *table, uint64_t key, void *value);
// Returns what was there, or NULL.
void *table_take(table *table, uint64_t key);
// What is there, or else a new value of that many zeroed bytes.
void *table_obtain(table *table, uint64_t key, size_t size);
void table_clear(table *emptied);
// The same, after releasing each value.
void table_release(table *emptied, void (*release)(void *value));

// Open addressing with linear probing. Removal shifts entries back, so there are no tombstones.
#include "app/base/table.h"

#include <stdlib.h>

#include "loop/memory.h"

static size_t home_of(const table *table, uint64_t key) {
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (table->capacity - 1);
}

// The key's slot, or the free one where it belongs.
static table_slot *find(const table *table, uint64_t key) {
    size_t at = home_of(table, key);
    while (table->slots[at].value && table->slots[at].key != key) {
        at = (at + 1) & (table->capacity - 1);
    }
    return &table->slots[at];
}

void *table_get(const table *table, uint64_t key) {
    return table->count ? find(table, key)->value : NULL;
}

static void grow(table *grown) {
    table old = *grown;
    grown->capacity = old.capacity ? old.capacity * 2 : 16;
    grown->slots = ll_alloc(grown->capacity, sizeof *grown->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value) {
            *find(grown, old.slots[i].key) = old.slots[i];
        }
    }
    free(old.slots);
}

void table_put(table *table, uint64_t key, void *value) {
    if (table->count * 2 >= table->capacity) {
        grow(table);
    }
    table_slot *slot = find(table, key);
    table->count += !slot->value;
    *slot = (table_slot){key, value};
}

void *table_take(table *table, uint64_t key) {
    table_slot *slot = table->count ? find(table, key) : NULL;
    if (!slot || !slot->value) {
        return NULL;
    }
    void *value = slot->value;
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)(slot - table->slots);
    for (size_t at = (hole + 1) & mask; table->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole].value = NULL;
    table->count--;
    return value;
}

void *table_obtain(table *table, uint64_t key, size_t size) {
    void *value = table_get(table, key);
    if (!value) {
        value = ll_alloc(1, size);
        table_put(table, key, value);
    }
    return value;
}

void table_release(table *emptied, void (*release)(void *value)) {
    for (size_t i = 0; i < emptied->capacity; i++) {
        if (emptied->slots[i].value) {
            release(emptied->slots[i].value);
        }
    }
    table_clear(emptied);
}

void table_clear(table *emptied) {
    free(emptied->slots);
    *emptied = (table){0};
}

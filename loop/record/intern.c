#include "loop/record/intern.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

// FNV-1a, with the high half folded into the low bits that choose a slot.
static size_t hash_of(const unsigned char *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    }
    return (size_t)(hash ^ hash >> 32);
}

// The value's slot, or the free one where it belongs.
static ll_intern_slot *find(const ll_intern_set *set, const void *bytes, size_t size, size_t hash) {
    for (size_t at = hash;; at++) {
        ll_intern_slot *slot = &set->slots[at & (set->capacity - 1)];
        if (!slot->value ||
            (slot->hash == hash && slot->size == size && memcmp(slot->value, bytes, size) == 0)) {
            return slot;
        }
    }
}

static void grow(ll_intern_set *set) {
    ll_intern_set old = *set;
    set->capacity = old.capacity ? old.capacity * 2 : 64;
    set->slots = ll_alloc(set->capacity, sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        ll_intern_slot slot = old.slots[i];
        if (slot.value) {
            *find(set, slot.value, slot.size, slot.hash) = slot;
        }
    }
    free(old.slots);
}

const void *ll_intern(ll_intern_set *set, const void *bytes, size_t size) {
    if (set->count * 2 >= set->capacity && set->count < set->limit) {
        grow(set);
    }
    size_t hash = hash_of(bytes, size);
    ll_intern_slot *slot = find(set, bytes, size, hash);
    if (!slot->value && set->count < set->limit) {
        *slot = (ll_intern_slot){memcpy(ll_alloc(1, size + 1), bytes, size), size, hash};
        set->count++;
    }
    return slot->value;
}

void ll_intern_free(ll_intern_set *set) {
    for (size_t i = 0; i < set->capacity; i++) {
        free(set->slots[i].value);
    }
    free(set->slots);
}

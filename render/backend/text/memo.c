#include "render/backend/text/memo.h"

#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"

enum { SLOTS = 1 << 14, MOST_BYTES = 32 << 20 };

memo_entry *memo_find(memo *memo, uint64_t key) {
    if (memo->count > SLOTS * 3 / 4 || memo->bytes > MOST_BYTES) {
        memo_free(memo);
    }
    if (!memo->entries) {
        memo->entries = ll_alloc(SLOTS, sizeof *memo->entries);
    }
    size_t slot = key % SLOTS;
    while (memo->entries[slot].value && memo->entries[slot].key != key) {
        slot = (slot + 1) % SLOTS;
    }
    memo->entries[slot].key = key;
    return &memo->entries[slot];
}

void *memo_allocate(memo *memo, memo_entry *entry, size_t bytes) {
    assert(!entry->value);
    memo->count++;
    memo->bytes += bytes;
    entry->value = ll_alloc(1, bytes);
    return entry->value;
}

void memo_free(memo *memo) {
    for (size_t slot = 0; memo->entries && slot < SLOTS; slot++) {
        free(memo->entries[slot].value);
    }
    free(memo->entries);
    memo->entries = NULL;
    memo->count = 0;
    memo->bytes = 0;
}

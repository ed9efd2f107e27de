// A cache of fixed size, from fingerprints to small values. It forgets everything when it is full:
// what a picture needs is a small part of it, and comes back within a frame.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *owned; // freed when the entry is forgotten
    float number;
    uint16_t index;
    bool known;
} memo_entry;

// Zero it to start.
typedef struct {
    memo_entry *entries;
    size_t count;
    size_t owned_bytes; // the caller adds to this, and it too can fill the cache
} memo;

// The entry for a key, valid until the next call. The caller fills in one that is not `known`.
memo_entry *memo_find(memo *memo, uint64_t key);
void memo_free(memo *memo);

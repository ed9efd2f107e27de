// A cache of fixed size, from fingerprints to blocks of memory. It forgets everything when it is
// full: what a picture needs is a small part of it, and comes back within a frame.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value; // NULL if the key is new
} memo_entry;

// Zero it to start.
typedef struct {
    memo_entry *entries;
    size_t count;
    size_t bytes;
} memo;

// The entry for a key, valid until the next call.
memo_entry *memo_find(memo *memo, uint64_t key);
// Gives a new entry its value, zeroed, for the caller to fill.
void *memo_allocate(memo *memo, memo_entry *entry, size_t bytes);
void memo_free(memo *memo);

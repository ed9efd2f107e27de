// Memory for the many small blocks of a tree, at a fraction of malloc()'s cost. A zeroed pool is
// empty.
#pragma once

#include <stddef.h>
#include <sys/queue.h>

enum { POOL_GRAIN = 16, POOL_SIZES = 33 };

typedef struct {
    struct pool_spare *spare[POOL_SIZES]; // by how many grains a block takes
    LIST_HEAD(, pool_chunk) chunks;       // slabs, and blocks that are too large for one
    char *next;                           // in the newest slab
    size_t left, slab_size;
} pool;

// The block is not zeroed.
void *pool_take(pool *self, size_t size);
// `size` is what was asked for.
void pool_give_back(pool *self, void *block, size_t size);
// Frees every block.
void pool_clear(pool *self);

// Small blocks are cut from slabs, and wait in a list for their size when they are given back.
#include "app/model/dom/tree/pool.h"

#include <stdalign.h>
#include <stdlib.h>

#include "loop/memory.h"

enum { FIRST_SLAB = 4 << 10, LARGEST_SLAB = 64 << 10 };

// The address sanitizer can only guard what comes from malloc().
#ifdef __SANITIZE_ADDRESS__
enum { POOLED_SIZES = 0 };
#else
enum { POOLED_SIZES = POOL_SIZES };
#endif

struct pool_spare {
    struct pool_spare *next;
};

struct pool_chunk {
    LIST_ENTRY(pool_chunk) link;
    alignas(max_align_t) char data[];
};

static int grains_for(size_t size) {
    return size < (size_t)POOL_SIZES * POOL_GRAIN ? (int)size / POOL_GRAIN + 1 : POOL_SIZES;
}

static void *add_chunk(pool *self, size_t size) {
    struct pool_chunk *chunk = ll_reserve(NULL, &(size_t){0}, sizeof *chunk + size, 1);
    LIST_INSERT_HEAD(&self->chunks, chunk, link);
    return chunk->data;
}

static void *cut_from_slab(pool *self, size_t size) {
    if (self->left < size) {
        self->slab_size += self->slab_size < LARGEST_SLAB ? FIRST_SLAB : 0;
        self->left = self->slab_size;
        self->next = add_chunk(self, self->slab_size);
    }
    self->left -= size;
    self->next += size;
    return self->next - size;
}

void *pool_take(pool *self, size_t size) {
    int grains = grains_for(size);
    if (grains >= POOLED_SIZES) {
        return add_chunk(self, size);
    }
    struct pool_spare *block = self->spare[grains];
    if (!block) {
        return cut_from_slab(self, (size_t)grains * POOL_GRAIN);
    }
    self->spare[grains] = block->next;
    return block;
}

void pool_give_back(pool *self, void *block, size_t size) {
    int grains = grains_for(size);
    if (grains >= POOLED_SIZES) {
        struct pool_chunk *chunk = (void *)((char *)block - offsetof(struct pool_chunk, data));
        LIST_REMOVE(chunk, link);
        free(chunk);
    } else {
        ((struct pool_spare *)block)->next = self->spare[grains];
        self->spare[grains] = block;
    }
}

void pool_clear(pool *self) {
    for (struct pool_chunk *at = LIST_FIRST(&self->chunks), *next = NULL; at; at = next) {
        next = LIST_NEXT(at, link);
        free(at);
    }
    *self = (pool){0};
}

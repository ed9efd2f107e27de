#include "render/draw/bitmap.h"

#include <assert.h>
#include <stdlib.h>

#include "loop/memory.h"

bitmap *bitmap_create(int width, int height) {
    static atomic_uint_least64_t created;
    if (width < 1 || width > BITMAP_LONGEST_SIDE || height < 1 || height > BITMAP_LONGEST_SIDE) {
        return NULL;
    }
    size_t pixels = (size_t)width * (size_t)height;
    bitmap *self = ll_alloc(1, sizeof *self + pixels * sizeof *self->pixels);
    self->id = atomic_fetch_add(&created, 1) + 1;
    atomic_init(&self->references, 1);
    self->width = width;
    self->height = height;
    return self;
}

bitmap *bitmap_retain(bitmap *bitmap) {
    if (bitmap) {
        atomic_fetch_add(&bitmap->references, 1);
    }
    return bitmap;
}

void bitmap_release(bitmap *bitmap) {
    if (!bitmap) {
        return;
    }
    int before = atomic_fetch_sub(&bitmap->references, 1);
    assert(before > 0);
    if (before == 1) {
        free(bitmap);
    }
}

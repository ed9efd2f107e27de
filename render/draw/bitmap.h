// Pixels for a display list to show, such as a real browser's picture. A bitmap is filled once and
// never changed after that, so any thread may draw, retain and release it.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { BITMAP_LONGEST_SIDE = 16384 };

typedef struct {
    uint64_t id; // no other bitmap has it, even after this one is freed
    atomic_int references;
    int width, height;
    uint32_t pixels[]; // 0xAARRGGBB, premultiplied, in rows with no padding
} bitmap;

// Transparent, with one reference. The caller fills `pixels` before it draws or shares it. NULL if
// a side is not from 1 to BITMAP_LONGEST_SIDE.
bitmap *bitmap_create(int width, int height);

// Both take NULL. bitmap_retain() returns its argument.
bitmap *bitmap_retain(bitmap *bitmap);
void bitmap_release(bitmap *bitmap);

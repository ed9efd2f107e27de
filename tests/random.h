// Seeded random numbers that are the same on every platform.
#pragma once

#include <stddef.h>
#include <stdint.h>

// From 0 up to, but not including, `limit`. Any seed will do for the state.
static inline size_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

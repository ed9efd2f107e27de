// cmocka with what it needs before it, and seeded random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/draw/hash.h"

// cmocka's own macro casts only the first term of a sum.
#define assert_near(a, b, tolerance) assert_float_equal((a), (b), (tolerance))

static inline uint32_t random_below(uint64_t *seed, size_t limit) {
    return limit > 0 ? (uint32_t)(hash_mix(++*seed, 0) % limit) : 0;
}

// Some lines of a source, counted from 1.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_LINE_RANGES = 8 };

// Zeroed, it is empty.
typedef struct {
    struct {
        uint32_t first, last;
    } ranges[MOST_LINE_RANGES];
    size_t count;
} line_ranges;

static inline bool line_ranges_have(const line_ranges *set, uint32_t line) {
    for (size_t i = 0; i < set->count; i++) {
        if (line >= set->ranges[i].first && line <= set->ranges[i].last) {
            return true;
        }
    }
    return false;
}

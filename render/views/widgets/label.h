// Short texts by value, so that views format figures without buffers.
#pragma once

#include <stddef.h>

#include "loop/time.h"
#include "render/draw/utf8.h"

typedef struct {
    char text[160];
} label;

// For a buffer that has been filled to its size with text that did not fit.
void utf8_end_in_ellipsis(char *text, size_t size);

label label_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
// To three digits or so, in the unit that suits: "40 µs", "4.1 ms", "267 ms", "12.5 s".
label label_duration(ll_time duration);
// With separators: "12,000".
label label_number(uint64_t number);
// "1 click", "12,000 clicks".
label label_count(uint64_t count, const char *noun);

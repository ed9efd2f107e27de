// Allocation that cannot fail. Whatever users can make grow has a stated limit, so running out of
// memory here means that the machine is lost, and the process ends with a message.
#pragma once

#include <stddef.h>

#include "loop/time.h"

#define LL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
// For qsort().
#define LL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Zeroed memory, to be released with free().
void *ll_alloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

// Returns `items`, moved if need be, with room for `needed` of them. New room is not zeroed.
void *ll_reserve(void *items, size_t *capacity, size_t needed, size_t size);

// The processor time that this thread has had since it took 4 MB or more by one of those two;
// LL_NEVER if it has not. A signal's handler may call it.
ll_time ll_work_since_large_allocation(void);

// Adds a value to a growing array. The value is computed before `count` changes.
#define LL_APPEND(items, count, capacity, ...)                                                   \
    do {                                                                                         \
        (items) =                                                                                \
            ll_reserve((void *)(items), &(capacity), (count) + 1, sizeof(__typeof__(*(items)))); \
        (items)[count] = __VA_ARGS__;                                                            \
        (count)++;                                                                               \
    } while (0)
// The same for a struct whose fields have those names.
#define LL_PUSH(list, ...) LL_APPEND((list)->items, (list)->count, (list)->capacity, __VA_ARGS__)

char *ll_strdup(const char *text) __attribute__((malloc, returns_nonnull));
char *ll_strdup_or_null(const char *text);
char *ll_strndup(const char *text, size_t length) __attribute__((malloc, returns_nonnull));
char *ll_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#include "loop/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("looplab: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

enum { LARGE = 4 << 20 };

static _Thread_local ll_time large_allocated_at = LL_NEVER;

static ll_time thread_time(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * LL_SECOND + used.tv_nsec;
}

static void note_size(size_t bytes) {
    if (bytes >= LARGE) {
        large_allocated_at = thread_time();
    }
}

ll_time ll_work_since_large_allocation(void) {
    return large_allocated_at == LL_NEVER ? LL_NEVER : thread_time() - large_allocated_at;
}

void *ll_alloc(size_t count, size_t size) {
    // glibc's calloc() passes its per-thread cache by. `volatile` keeps this from being made one.
    if (count == 1 && size <= 1024) {
        void *volatile memory = or_exit(malloc(size ? size : 1));
        return memset(memory, 0, size);
    }
    note_size(count * size);
    return or_exit(calloc(count ? count : 1, size));
}

void *ll_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return items;
    }
    size_t doubled = *capacity < 8 ? 16 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    note_size(*capacity * size);
    return or_exit(*capacity > SIZE_MAX / size ? NULL : realloc(items, *capacity * size));
}

char *ll_strdup(const char *text) {
    return or_exit(strdup(text));
}

char *ll_strdup_or_null(const char *text) {
    return text ? ll_strdup(text) : NULL;
}

char *ll_strndup(const char *text, size_t length) {
    return or_exit(strndup(text, length));
}

char *ll_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : text);
}

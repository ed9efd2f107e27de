// A first-in, first-out list of jobs, linked through the jobs themselves.
#pragma once

#include <stddef.h>

#include "loop/job.h"

typedef struct {
    ll_job *first;
    ll_job *last;
    size_t count;
} ll_list;

// Makes `next` follow `previous`. Either may be NULL, for an end of the list.
static inline void ll_list_join(ll_list *list, ll_job *previous, ll_job *next) {
    if (previous) {
        previous->next = next;
    } else {
        list->first = next;
    }
    if (next) {
        next->previous = previous;
    } else {
        list->last = previous;
    }
}

// With a `next` of NULL, the job goes last.
static inline void ll_list_insert(ll_list *list, ll_job *job, ll_job *next) {
    ll_list_join(list, next ? next->previous : list->last, job);
    ll_list_join(list, job, next);
    list->count++;
}

static inline void ll_list_append(ll_list *list, ll_job *job) {
    ll_list_insert(list, job, NULL);
}

// Timers with mixed delays run in another order than they lie in memory, so a flood of them would
// wait for memory at each. This fetches a job, and the start of the struct around it, beforehand.
// Unless it is inlined first, GCC finds that it has no effect and drops it.
__attribute__((always_inline)) static inline void ll_job_prefetch(const ll_job *job) {
    enum { CACHE_LINE = 64, LINES = 3 };
    for (size_t line = 0; job && line < LINES; line++) {
        __builtin_prefetch((const char *)job + line * CACHE_LINE);
    }
}

static inline void ll_list_remove(ll_list *list, ll_job *job) {
    ll_list_join(list, job->previous, job->next);
    list->count--;
    ll_job_prefetch(job->next ? job->next->next : NULL);
}

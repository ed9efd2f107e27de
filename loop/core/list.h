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

static inline void ll_list_remove(ll_list *list, ll_job *job) {
    ll_list_join(list, job->previous, job->next);
    list->count--;
}

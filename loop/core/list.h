// A first-in, first-out list of jobs, linked through the jobs themselves.
#pragma once

#include <stddef.h>

#include "loop/job.h"

typedef struct {
    ll_job *first;
    ll_job *last;
    size_t count;
} ll_list;

static inline void ll_list_append(ll_list *list, ll_job *job) {
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    list->count++;
}

static inline void ll_list_remove(ll_list *list, ll_job *job) {
    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    list->count--;
}

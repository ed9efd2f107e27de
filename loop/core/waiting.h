// The jobs that wait for a time. Timers with the same delay are set in the order in which they fall
// due. Such a run is linked through its jobs, and only its first has an entry in the heap.
#pragma once

#include "loop/core/heap.h"

// Delays that share a class only make for shorter runs. A prime, so that round delays seldom do.
enum { LL_DELAY_CLASSES = 251 };

typedef struct {
    ll_heap runs;
    ll_job *last[LL_DELAY_CLASSES]; // the end of each class's newest run, or NULL
    size_t count;
} ll_waiting;

// A job that is also in a queue has no links to spare, and is a run by itself.
void ll_waiting_add(ll_waiting *waiting, ll_job *job, ll_time due, uint64_t order, ll_time delay);
// Call it before the job leaves its queue, if it is in one.
void ll_waiting_remove(ll_waiting *waiting, ll_job *job);

// The next of the job's run. Its `job` is NULL if there is none.
static inline ll_heap_entry ll_waiting_follower(const ll_job *job) {
    ll_job *next = job->listed ? NULL : job->next;
    return next ? (ll_heap_entry){next->ready_at, next->order, next} : (ll_heap_entry){0};
}

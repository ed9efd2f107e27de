#include "loop/core/waiting.h"

// The `heap_slot` of a job that follows another.
#define FOLLOWS UINT32_MAX

void ll_waiting_add(ll_waiting *waiting, ll_heap_entry entry) {
    ll_job *job = entry.job;
    ll_job *last = waiting->last;
    bool follows = !job->listed && last && last->ready_at <= entry.due;
    if (!job->listed) {
        job->ready_at = entry.due;
        job->order = entry.order;
        job->previous = follows ? last : NULL;
        job->next = NULL;
        waiting->last = job;
    }
    if (follows) {
        last->next = job;
        job->heap_slot = FOLLOWS;
    } else {
        ll_heap_insert(&waiting->runs, entry);
    }
    waiting->count++;
}

void ll_waiting_remove(ll_waiting *waiting, ll_job *job) {
    ll_heap_entry follower = ll_waiting_follower(job);
    if (follower.job) {
        follower.job->previous = job->previous;
    }
    if (job->heap_slot == FOLLOWS) {
        job->previous->next = follower.job;
        job->heap_slot = 0;
    } else if (follower.job) {
        ll_heap_replace(&waiting->runs, job, follower);
    } else {
        ll_heap_remove(&waiting->runs, job);
    }
    if (waiting->last == job) {
        waiting->last = job->previous;
    }
    waiting->count--;
}

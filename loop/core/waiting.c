#include "loop/core/waiting.h"

// The `heap_slot` of a job that follows another.
#define FOLLOWS UINT32_MAX

void ll_waiting_add(ll_waiting *waiting, ll_job *job, ll_time due, uint64_t order, ll_time delay) {
    job->delay_class = (uint8_t)((uint64_t)delay / LL_MS % LL_DELAY_CLASSES);
    ll_job *last = waiting->last[job->delay_class];
    bool follows = !job->listed && last && last->ready_at <= due;
    if (!job->listed) {
        job->ready_at = due;
        job->order = order;
        job->previous = follows ? last : NULL;
        job->next = NULL;
        waiting->last[job->delay_class] = job;
    }
    if (follows) {
        last->next = job;
        job->heap_slot = FOLLOWS;
    } else {
        ll_heap_insert(&waiting->runs, (ll_heap_entry){due, order, job});
    }
    waiting->count++;
}

// Only what it takes to move a job to its queue. Inlined as ll_job_prefetch() is.
__attribute__((always_inline)) static inline void prefetch_links(const ll_job *job) {
    if (job) {
        __builtin_prefetch(&job->listed);
        __builtin_prefetch(&job->next);
    }
}

void ll_waiting_remove(ll_waiting *waiting, ll_job *job) {
    ll_heap_entry follower = ll_waiting_follower(job);
    if (follower.job) {
        follower.job->previous = job->previous;
        prefetch_links(follower.job->next);
    }
    if (job->heap_slot == FOLLOWS) {
        job->previous->next = follower.job;
        job->heap_slot = 0;
    } else if (follower.job) {
        ll_heap_replace(&waiting->runs, job, follower);
    } else {
        ll_heap_remove(&waiting->runs, job);
    }
    if (waiting->last[job->delay_class] == job) {
        waiting->last[job->delay_class] = job->previous;
    }
    waiting->count--;
}

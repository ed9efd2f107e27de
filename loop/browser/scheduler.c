// scheduler.postTask() and scheduler.yield(): a queue for each priority, and one ahead of it for
// its continuations.
#include <stdlib.h>

#include "loop/browser/state.h"
#include "loop/memory.h"

static const ll_queue task_queues[] = {
    [LL_USER_BLOCKING] = LL_QUEUE_BLOCKING,
    [LL_USER_VISIBLE] = LL_QUEUE_VISIBLE,
    [LL_BACKGROUND] = LL_QUEUE_BACKGROUND,
};

static const ll_queue continuation_queues[] = {
    [LL_USER_BLOCKING] = LL_QUEUE_BLOCKING_CONTINUATION,
    [LL_USER_VISIBLE] = LL_QUEUE_VISIBLE_CONTINUATION,
    [LL_BACKGROUND] = LL_QUEUE_BACKGROUND_CONTINUATION,
};

void ll_post_task(ll_loop *loop, ll_job *job, ll_priority priority, ll_time delay) {
    if (delay > 0) {
        ll_loop_post_at(loop, job, task_queues[priority], ll_time_after(ll_loop_now(loop), delay));
    } else {
        ll_loop_post(loop, job, task_queues[priority]);
    }
}

void ll_post_continuation(ll_loop *loop, ll_job *job, ll_priority priority) {
    ll_loop_post(loop, job, continuation_queues[priority]);
}

static bool is_continuation(const ll_job *job) {
    return job->queue == LL_QUEUE_BLOCKING_CONTINUATION ||
           job->queue == LL_QUEUE_VISIBLE_CONTINUATION ||
           job->queue == LL_QUEUE_BACKGROUND_CONTINUATION;
}

void ll_set_priority(ll_loop *loop, ll_job *job, ll_priority priority) {
    ll_core_lock(loop);
    ll_queue queue = is_continuation(job) ? continuation_queues[priority] : task_queues[priority];
    if (job->listed && job->queue != queue) {
        ll_core_move(loop, job, queue);
        // A signal moves many tasks at once, so the queue is sorted once, at the next turn.
        if (job->previous && job->previous->order > job->order) {
            ll_browser_of(loop)->unsorted |= ll_queue_bit(queue);
        }
    }
    job->queue = (uint8_t)queue;
    ll_core_unlock(loop);
}

static int by_order(const void *a, const void *b) {
    uint64_t left = (*(ll_job *const *)a)->order;
    uint64_t right = (*(ll_job *const *)b)->order;
    return (left > right) - (left < right);
}

static void sort_list(ll_list *list) {
    size_t count = 0;
    ll_job **jobs = ll_alloc(list->count, sizeof(ll_job *));
    for (ll_job *job = list->first; job; job = job->next) {
        jobs[count++] = job;
    }
    qsort(jobs, count, sizeof(ll_job *), by_order);
    *list = (ll_list){0};
    for (size_t i = 0; i < count; i++) {
        ll_list_append(list, jobs[i]);
    }
    free(jobs);
}

void ll_browser_sort_queues(ll_loop *loop) {
    for (uint32_t *left = &ll_browser_of(loop)->unsorted; *left; *left &= *left - 1) {
        sort_list(&loop->queues[__builtin_ctz(*left)]);
    }
}

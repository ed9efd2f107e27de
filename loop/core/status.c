// Copies the head of each queue for the inspector, at a cost that does not grow with a flood.
#include "loop/core/internal.h"

// How many of the waiting jobs are looked at, soonest first. Any others count as waiting.
enum { EXAMINED = 64 };

static void add_job(ll_status_queue *queue, const ll_job *job) {
    if (queue->listed < LL_STATUS_LISTED) {
        queue->jobs[queue->listed++] = (ll_status_job){job->name, job->ready_at, job->line};
    }
}

static void copy_queue(ll_status_queue *copy, const ll_list *list) {
    copy->count = list->count;
    for (const ll_job *job = list->first; job && copy->listed < LL_STATUS_LISTED; job = job->next) {
        add_job(copy, job);
    }
}

// Walks the top of the heap in order: the next entry is always a child of one already seen.
static void copy_waiting(ll_status *status, const ll_heap *heap, ll_time due_by) {
    size_t frontier[EXAMINED * LL_HEAP_WAYS + 1] = {0};
    size_t width = heap->count > 0;
    status->waiting.count = heap->count;
    for (int seen = 0; seen < EXAMINED && width > 0; seen++) {
        size_t best = 0;
        for (size_t i = 1; i < width; i++) {
            if (ll_heap_before(&heap->entries[frontier[i]], &heap->entries[frontier[best]])) {
                best = i;
            }
        }
        const ll_heap_entry *entry = &heap->entries[frontier[best]];
        size_t child = frontier[best] * LL_HEAP_WAYS + 1;
        frontier[best] = frontier[--width];
        for (size_t i = child; i < child + LL_HEAP_WAYS && i < heap->count; i++) {
            frontier[width++] = i;
        }
        if (entry->job->listed) {
            status->waiting.count--;
        } else if (entry->due <= due_by) {
            status->waiting.count--;
            status->queues[entry->job->queue].count++;
            add_job(&status->queues[entry->job->queue], entry->job);
        } else {
            add_job(&status->waiting, entry->job);
        }
    }
}

void ll_loop_status(ll_loop *loop, ll_status *status) {
    *status = (ll_status){.now = ll_loop_now(loop), .engine_jobs = loop->engine_jobs};
    ll_core_lock(loop);
    for (size_t queue = 0; queue < LL_QUEUE_COUNT; queue++) {
        copy_queue(&status->queues[queue], &loop->queues[queue]);
    }
    copy_waiting(status, &loop->waiting, ll_core_due_by(loop, status->now));
    if (loop->policy == &ll_node_policy) {
        ll_node_copy_status(loop, status);
    }
    status->hidden = loop->browser.hidden;
    ll_core_unlock(loop);
    status->depth = ll_track_open_spans(loop->track, status->now, status->open);
}

// Copies the head of each queue for the inspector, at a cost that does not grow with a flood.
#include "loop/core/internal.h"

// How many of the waiting jobs are looked at, soonest first. Any others count as waiting.
enum { EXAMINED = 64 };

static void add_job(ll_status_queue *queue, const ll_job *job) {
    if (queue->listed < LL_STATUS_LISTED) {
        queue->jobs[queue->listed++] = (ll_status_job){ll_job_label(job), job->ready_at, job->line};
    }
}

static void copy_queue(ll_status_queue *copy, const ll_list *list) {
    copy->count = list->count;
    for (const ll_job *job = list->first; job && copy->listed < LL_STATUS_LISTED; job = job->next) {
        add_job(copy, job);
    }
}

static void add_waiting(ll_status *status, ll_heap_entry entry, ll_time due_by) {
    if (entry.job->listed) {
        status->waiting.count--;
    } else if (entry.due <= due_by) {
        status->waiting.count--;
        status->queues[entry.job->queue].count++;
        add_job(&status->queues[entry.job->queue], entry.job);
    } else {
        add_job(&status->waiting, entry.job);
    }
}

// Walks the soonest jobs in order: the next always follows one already seen, or is its child in the
// heap.
static void copy_waiting(ll_status *status, const ll_waiting *waiting, ll_time due_by) {
    const ll_heap *heap = &waiting->runs;
    ll_heap_entry frontier[EXAMINED * LL_HEAP_WAYS + 1];
    size_t width = 0;
    if (heap->count > 0) {
        frontier[width++] = heap->entries[0];
    }
    status->waiting.count = waiting->count;
    for (int seen = 0; seen < EXAMINED && width > 0; seen++) {
        size_t best = 0;
        for (size_t i = 1; i < width; i++) {
            best = ll_heap_before(&frontier[i], &frontier[best]) ? i : best;
        }
        const ll_job *job = frontier[best].job;
        add_waiting(status, frontier[best], due_by);
        ll_heap_entry follower = ll_waiting_follower(job);
        frontier[best] = follower.job ? follower : frontier[--width];
        // A follower's slot lies beyond the heap, so it has no children.
        size_t child = (size_t)(job->heap_slot - 1) * LL_HEAP_WAYS + 1;
        for (size_t i = child; i < child + LL_HEAP_WAYS && i < heap->count; i++) {
            frontier[width++] = heap->entries[i];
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
    loop->policy->add_status(loop, status);
    ll_core_unlock(loop);
    status->depth = ll_track_open_spans(loop->track, status->now, status->open);
}

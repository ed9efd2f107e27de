// Where jobs wait: in a queue, for a time, or both. Keeps the counts that say if the loop is alive.
#include "loop/core/internal.h"

void ll_core_wake(ll_loop *loop) {
    if (loop->asleep && !loop->woken) {
        ll_seat_wake(loop->seat);
    }
    atomic_store_explicit(&loop->woken, true, memory_order_relaxed);
}

static void admit(ll_loop *loop, ll_job *job, ll_time now) {
    if (!ll_job_is_pending(job)) {
        loop->backlog++;
        loop->holds += !job->unref;
        job->queued_at = now;
    }
    ll_core_wake(loop);
}

static void link_job(ll_loop *loop, ll_job *job, ll_queue queue) {
    job->queue = (uint8_t)queue;
    job->listed = true;
    ll_list_append(&loop->queues[queue], job);
    loop->filled |= ll_queue_bit(queue);
}

static inline void unlink_job(ll_loop *loop, ll_job *job) {
    ll_list *list = &loop->queues[job->queue];
    job->listed = false;
    ll_list_remove(list, job);
    if (!list->first) {
        loop->filled &= ~ll_queue_bit(job->queue);
    }
}

static void join_queue(ll_loop *loop, ll_job *job, ll_queue queue, ll_time ready_at) {
    job->order = ++loop->last_order;
    job->ready_at = ready_at;
    link_job(loop, job, queue);
    ll_core_notify(loop, LL_JOB_QUEUED, job);
}

void ll_core_enqueue(ll_loop *loop, ll_job *job, ll_queue queue, ll_time now) {
    admit(loop, job, now);
    join_queue(loop, job, queue, now);
    if (queue == LL_QUEUE_CONTROL) {
        loop->has_control_jobs = true;
    }
}

void ll_core_defer(ll_loop *loop, ll_job *job, ll_time now, ll_time when) {
    admit(loop, job, now);
    ll_waiting_add(&loop->waiting, job, when, ++loop->last_order, when - now);
    if (!job->listed) {
        ll_core_notify(loop, LL_JOB_WAITS, job);
    }
}

void ll_core_move(ll_loop *loop, ll_job *job, ll_queue queue) {
    unlink_job(loop, job);
    link_job(loop, job, queue);
    ll_core_notify(loop, LL_JOB_QUEUED, job);
}

void ll_core_remove(ll_loop *loop, ll_job *job) {
    assert(ll_job_is_pending(job));
    if (job->heap_slot) {
        ll_waiting_remove(&loop->waiting, job);
    }
    if (job->listed) {
        unlink_job(loop, job);
    }
    loop->backlog--;
    loop->holds -= !job->unref;
}

ll_job *ll_core_take(ll_loop *loop, ll_queue queue) {
    ll_job *job = loop->queues[queue].first;
    if (job) {
        ll_core_remove(loop, job);
    }
    return job;
}

ll_time ll_core_due_by(const ll_loop *loop, ll_time now) {
    return loop->timer_grain ? now - now % loop->timer_grain : now;
}

// The timers of a flood lie far apart, and fetching one takes longer than running it. So each is
// told of one that comes a little later.
LL_SLOW_PATH static void promote_all(ll_loop *loop, ll_time due_by) {
    enum { LOOK_AHEAD = 6 };
    ll_job *recent[LOOK_AHEAD] = {0};
    for (size_t i = 0; ll_heap_soonest(&loop->waiting.runs) <= due_by; i = (i + 1) % LOOK_AHEAD) {
        ll_heap_entry entry = loop->waiting.runs.entries[0];
        ll_job *job = entry.job;
        ll_waiting_remove(&loop->waiting, job);
        // A job that waits in a queue as well is an idle callback, and this was its timeout.
        job->timed_out = job->listed;
        if (job->timed_out) {
            unlink_job(loop, job);
        }
        join_queue(loop, job, job->timed_out ? LL_QUEUE_PLATFORM : job->queue, entry.due);
        if (recent[i] && !recent[i]->repeats) {
            recent[i]->ahead = job;
        }
        recent[i] = job;
    }
}

void ll_core_promote(ll_loop *loop, ll_time now) {
    if (ll_heap_soonest(&loop->waiting.runs) <= now) {
        promote_all(loop, ll_core_due_by(loop, now));
    }
}

ll_time ll_core_next_wake(const ll_loop *loop) {
    ll_time due = ll_heap_soonest(&loop->waiting.runs);
    ll_time grain = loop->timer_grain;
    return grain && due % grain ? ll_time_after(due, grain - due % grain) : due;
}

void ll_loop_post(ll_loop *loop, ll_job *job, ll_queue queue) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    ll_core_enqueue(loop, job, queue, now);
    ll_core_unlock(loop);
}

void ll_loop_post_at(ll_loop *loop, ll_job *job, ll_queue queue, ll_time when) {
    ll_time now = ll_loop_now(loop);
    ll_core_lock(loop);
    assert(!ll_job_is_pending(job));
    job->queue = (uint8_t)queue;
    ll_core_defer(loop, job, now, when);
    ll_core_unlock(loop);
}

void ll_loop_cancel(ll_loop *loop, ll_job *job) {
    ll_core_lock(loop);
    bool pending = ll_job_is_pending(job);
    if (pending) {
        ll_core_remove(loop, job);
        ll_core_notify(loop, LL_JOB_CANCELLED, job);
    }
    ll_core_unlock(loop);
    if (pending && !job->running && job->release) {
        job->release(job);
    }
}

void ll_core_drop_queue(ll_loop *loop, ll_queue queue) {
    for (;;) {
        ll_core_lock(loop);
        ll_job *job = loop->queues[queue].first;
        ll_core_unlock(loop);
        if (!job) {
            return;
        }
        ll_loop_cancel(loop, job);
    }
}

static ll_job *any_pending(ll_loop *loop) {
    ll_job *job = NULL;
    ll_core_lock(loop);
    if (loop->filled) {
        job = loop->queues[__builtin_ctz(loop->filled)].first;
    } else if (loop->waiting.count) {
        job = loop->waiting.runs.entries[loop->waiting.runs.count - 1].job;
    }
    ll_core_unlock(loop);
    return job;
}

void ll_loop_clear(ll_loop *loop) {
    for (ll_job *job = any_pending(loop); job; job = any_pending(loop)) {
        ll_loop_cancel(loop, job);
    }
}

size_t ll_loop_backlog(ll_loop *loop) {
    ll_core_lock(loop);
    size_t backlog = loop->backlog;
    ll_core_unlock(loop);
    return backlog;
}

void ll_loop_hold(ll_loop *loop) {
    ll_core_lock(loop);
    loop->holds++;
    ll_core_unlock(loop);
}

void ll_loop_unhold(ll_loop *loop) {
    ll_core_lock(loop);
    assert(loop->holds > 0);
    loop->holds--;
    ll_core_wake(loop);
    ll_core_unlock(loop);
}

bool ll_loop_is_alive(ll_loop *loop) {
    ll_core_lock(loop);
    bool alive = loop->holds > 0;
    ll_core_unlock(loop);
    return alive;
}

void ll_loop_set_unref(ll_loop *loop, ll_job *job, bool unref) {
    ll_core_lock(loop);
    if (ll_job_is_pending(job)) {
        loop->holds = loop->holds + job->unref - unref;
    }
    job->unref = unref;
    ll_core_unlock(loop);
}

// The pool's threads. Work goes straight to the first free thread, so that the track it lands on
// does not depend on the system's scheduler. With none free, it waits in one queue.
#include "loop/pool.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "loop/memory.h"
#include "loop/node/state.h"

// The least that work lasts on the virtual clock: the way to a thread and back.
#define TRIP_COST (20 * LL_US)

// One trip to the pool. It is a job of its own, because `done` may still be running when the next
// trip ends.
typedef struct {
    ll_job job;
    ll_pool_work *work;
    ll_loop *loop;
    ll_time submitted_at;
} trip;

typedef struct {
    ll_pool *pool;
    ll_seat *seat;
    ll_track *track;
    trip *trip; // NULL while the thread is free
    atomic_bool stop;
    ll_seat *withdrawer; // waits for it to stop
} pool_thread;

struct ll_pool {
    ll_clock *clock;
    ll_record *record;
    size_t size;

    pthread_mutex_t lock; // may be held while a loop is locked, never the reverse
    pthread_cond_t stopped;
    ll_list queue;
    bool closing;
    size_t started;
    pool_thread *threads;
};

// As libuv reads it: with atoi(), into an unsigned number.
size_t ll_pool_size_from(const char *setting) {
    long size = setting ? strtol(setting, NULL, 10) : LL_POOL_DEFAULT_SIZE;
    if (size == 0) {
        return 1;
    }
    return size < 0 || size > LL_POOL_MAX_SIZE ? LL_POOL_MAX_SIZE : (size_t)size;
}

ll_pool *ll_pool_create(ll_clock *clock, ll_record *record, size_t size) {
    ll_pool *pool = ll_alloc(1, sizeof *pool);
    pool->clock = clock;
    pool->record = record;
    pool->size = size;
    pool->threads = ll_alloc(size, sizeof *pool->threads);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->stopped, NULL);
    return pool;
}

void ll_pool_destroy(ll_pool *pool, ll_seat *waiter) {
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++) {
        ll_seat_wake(pool->threads[i].seat);
    }
    for (size_t i = 0; i < pool->started; i++) {
        ll_seat_join(pool->threads[i].seat, waiter);
        ll_seat_destroy(pool->threads[i].seat);
        ll_track_close(pool->threads[i].track);
    }
    pthread_cond_destroy(&pool->stopped);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

static void perform(pool_thread *thread, const trip *trip) {
    ll_pool_work *work = trip->work;
    ll_time now = ll_clock_now(thread->pool->clock);
    ll_track_begin(thread->track, &(ll_span){.start = now,
                                             .queued_at = trip->submitted_at,
                                             .waited = ll_time_max(0, now - trip->submitted_at),
                                             .name = trip->job.name,
                                             .kind = LL_SPAN_TASK,
                                             .queue = LL_QUEUE_POLL});
    if (work->perform) {
        work->perform(work, &thread->stop);
        ll_seat_charge(thread->seat, ll_time_max(work->cost, TRIP_COST), &thread->stop);
    } else {
        ll_seat_spend(thread->seat, ll_time_max(work->cost, TRIP_COST), &thread->stop);
    }
    ll_track_end(thread->track, ll_clock_now(thread->pool->clock));
}

static trip *take_waiting(ll_pool *pool) {
    ll_job *job = pool->queue.first;
    if (job) {
        ll_list_remove(&pool->queue, job);
    }
    return (trip *)job;
}

// Work that was stopped is the withdrawer's to release.
static void complete_trip(pool_thread *thread) {
    ll_pool *pool = thread->pool;
    if (thread->stop) {
        thread->stop = false;
        pthread_cond_broadcast(&pool->stopped);
        if (thread->withdrawer) {
            ll_seat_wake(thread->withdrawer);
        }
    } else {
        ll_loop_post(thread->trip->loop, &thread->trip->job, LL_QUEUE_POLL);
    }
    thread->trip = take_waiting(pool);
}

static void serve(void *argument) {
    pool_thread *thread = argument;
    ll_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        const trip *trip = thread->trip;
        pthread_mutex_unlock(&pool->lock);
        if (trip) {
            perform(thread, trip);
        } else {
            ll_seat_wait(thread->seat, LL_NEVER);
        }
        pthread_mutex_lock(&pool->lock);
        if (trip) {
            complete_trip(thread);
        }
    }
    pthread_mutex_unlock(&pool->lock);
}

// If the system has no more threads to give, the pool makes do with those it has.
static pool_thread *start_thread(ll_pool *pool) {
    pool_thread *thread = &pool->threads[pool->started];
    thread->pool = pool;
    thread->seat = ll_seat_create(pool->clock);
    if (!ll_seat_spawn(thread->seat, serve, thread)) {
        if (pool->started == 0) {
            (void)fputs("looplab: cannot start a thread for the pool\n", stderr);
            abort();
        }
        ll_seat_destroy(thread->seat);
        pool->size = pool->started;
        return NULL;
    }
    char *name = ll_format("pool %zu", ++pool->started);
    thread->track = ll_record_open_track(pool->record, LL_TRACK_POOL, name);
    free(name);
    return thread;
}

static pool_thread *free_thread(ll_pool *pool) {
    for (size_t i = 0; i < pool->started && !pool->queue.first; i++) {
        if (!pool->threads[i].trip) {
            return &pool->threads[i];
        }
    }
    return pool->started < pool->size ? start_thread(pool) : NULL;
}

static void run_done(ll_loop *loop, ll_job *job) {
    ll_job *done = &((trip *)job)->work->done;
    uint64_t trips = ll_node_of(loop)->races.trips;
    done->run(loop, done);
    if (ll_node_of(loop)->hooks.race && ll_node_of(loop)->races.trips == trips) {
        ll_node_check_pool_race(loop, job, ((trip *)job)->submitted_at);
    }
}

static void end_trip(ll_job *job) {
    ll_pool_work *work = ((trip *)job)->work;
    ll_loop_unhold(((trip *)job)->loop);
    free(job);
    if (--work->trips == 0 && work->done.release) {
        work->done.release(&work->done);
    }
}

void ll_pool_submit(ll_pool *pool, ll_loop *loop, ll_pool_work *work) {
    trip *trip = ll_alloc(1, sizeof *trip);
    trip->job = (ll_job){.run = run_done,
                         .release = end_trip,
                         .queue = LL_QUEUE_POLL,
                         .name = work->done.name,
                         .line = work->done.line};
    trip->work = work;
    trip->loop = loop;
    trip->submitted_at = ll_loop_now(loop);
    work->trips++;
    ll_node_of(loop)->races.trips++;
    ll_loop_hold(loop);
    ll_core_notify(loop, LL_JOB_WAITS, &trip->job);

    pthread_mutex_lock(&pool->lock);
    pool_thread *thread = free_thread(pool);
    if (thread) {
        thread->trip = trip;
        ll_seat_wake(thread->seat);
    } else {
        ll_list_append(&pool->queue, &trip->job);
    }
    pthread_mutex_unlock(&pool->lock);
}

static void await_stop(pool_thread *thread, const ll_loop *loop, ll_seat *waiter) {
    ll_pool *pool = thread->pool;
    while (thread->trip && thread->trip->loop == loop) {
        if (waiter) {
            pthread_mutex_unlock(&pool->lock);
            ll_seat_wait(waiter, LL_NEVER);
            pthread_mutex_lock(&pool->lock);
        } else {
            pthread_cond_wait(&pool->stopped, &pool->lock);
        }
    }
}

void ll_pool_withdraw(ll_pool *pool, ll_loop *loop, ll_seat *waiter) {
    ll_list withdrawn = {0};
    pthread_mutex_lock(&pool->lock);
    for (ll_job *job = pool->queue.first, *next; job; job = next) {
        next = job->next;
        if (((trip *)job)->loop == loop) {
            ll_list_remove(&pool->queue, job);
            ll_list_append(&withdrawn, job);
        }
    }
    for (size_t i = 0; i < pool->started; i++) {
        pool_thread *thread = &pool->threads[i];
        if (thread->trip && thread->trip->loop == loop) {
            ll_list_append(&withdrawn, &thread->trip->job);
            thread->withdrawer = waiter;
            thread->stop = true;
            ll_seat_wake(thread->seat);
        }
    }
    for (size_t i = 0; i < pool->started; i++) {
        await_stop(&pool->threads[i], loop, waiter);
    }
    pthread_mutex_unlock(&pool->lock);

    for (ll_job *job = withdrawn.first, *next; job; job = next) {
        next = job->next;
        end_trip(job);
    }
}

// libuv's thread pool: a few real threads take work in order, and each completion arrives in the
// poll phase of the loop that asked. A process has one pool, which its workers share.
#pragma once

#include "loop/loop.h"

enum { LL_POOL_DEFAULT_SIZE = 4, LL_POOL_MAX_SIZE = 1024 };

typedef struct ll_pool ll_pool;
typedef struct ll_pool_work ll_pool_work;

// The caller zeroes it and sets the first group of fields. From ll_pool_submit() on, `done` is held
// like any job, and released once even if it never runs. It may submit its work again as it runs.
struct ll_pool_work {
    ll_job done; // its name labels the work on the thread's track too
    // On a pool thread. Long work polls `stop`, and returns when it is set. It may set `cost`.
    // If NULL, the thread works for `cost` on either clock.
    void (*perform)(ll_pool_work *work, const atomic_bool *stop);
    ll_time cost; // how long it takes on the virtual clock

    unsigned trips; // the pool's
};

// The size that this value of UV_THREADPOOL_SIZE asks for. It may be NULL.
size_t ll_pool_size_from(const char *setting);

// Threads start as they are needed, each with a track in the record.
ll_pool *ll_pool_create(ll_clock *clock, ll_record *record, size_t size);
// Every loop must have been withdrawn. `waiter` is the caller's seat, or NULL if it has none.
void ll_pool_destroy(ll_pool *pool, ll_seat *waiter);

// On the loop's thread. The work keeps the loop alive until `done` has run.
void ll_pool_submit(ll_pool *pool, ll_loop *loop, ll_pool_work *work);
// On the loop's thread, or once that has ended. Stops the loop's work, waits until no thread has
// any of it, and releases it. Completions that are already in the loop's queue stay there.
void ll_pool_withdraw(ll_pool *pool, ll_loop *loop, ll_seat *waiter);

// A lock for a few instructions at a time. Every task takes its loop's twice, and this one costs
// half of what a mutex does, because letting go is a plain store.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool held;
} ll_lock;

void ll_lock_contend(ll_lock *lock);

static inline bool ll_lock_try(ll_lock *lock) {
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void ll_lock_take(ll_lock *lock) {
    if (!ll_lock_try(lock)) {
        ll_lock_contend(lock);
    }
}

static inline void ll_lock_release(ll_lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#include "loop/core/lock.h"

#include <time.h>

// A holder that takes longer than this has probably lost its processor, maybe to the contender.
enum { TRIES_BEFORE_A_NAP = 2000 };

void ll_lock_contend(ll_lock *lock) {
    for (;;) {
        for (int i = 0; i < TRIES_BEFORE_A_NAP; i++) {
            if (!atomic_load_explicit(&lock->held, memory_order_relaxed) && ll_lock_try(lock)) {
                return;
            }
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    }
}

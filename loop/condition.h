// Condition variables whose time limits follow the monotonic clock, on Linux and on macOS.
#pragma once

#include <pthread.h>

#include "loop/time.h"

void ll_condition_init(pthread_cond_t *condition);
// Waits for a signal, or for that much wall time.
void ll_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, ll_time at_most);

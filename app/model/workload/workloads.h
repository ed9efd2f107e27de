// The work that keys inject into a page. It is real: each piece spends its time on the loop's
// thread, and the next is queued with the loop's ordinary calls.
#pragma once

#include "app/base/ways.h"
#include "loop/loop.h"

typedef struct workloads workloads;

workloads *workloads_create(ll_loop *loop, bool is_browser);
// After the loop.
void workloads_destroy(workloads *all);

// The compositor's thread. `amount` is LL_NEVER for work without end. Returns NULL, or why not.
const char *workloads_inject(workloads *all, way way, ll_time amount, ll_time slice);
// The compositor's thread. Stops the worker, and returns how many workloads there have been.
uint64_t workloads_stop(workloads *all);

// The main thread. Cancels what is left of the first so many workloads.
void workloads_cancel(workloads *all, uint64_t injected);
// The main thread, as the page ends.
void workloads_end_worker(workloads *all);

// Work on a thread of its own, which its owner can walk away from without waiting.
#pragma once

#include <stdbool.h>

#include "loop/time.h"

typedef struct background background;

// `run` must use nothing but its context, which `release` frees once `run` has returned and the
// owner has called background_release(). If no thread can be had, it runs before this returns.
background *background_start(void (*run)(void *context), void (*release)(void *context),
                             void *context);
// The same for work that nobody will ask about, and that frees its own context.
void background_run(void (*run)(void *context), void *context);
// Waits until `run` has returned, or for that much wall time. Returns whether it has.
bool background_wait(background *self, ll_time patience);
#define BACKGROUND_POLL_INTERVAL (100 * LL_US)
// For those who poll: sleeps for `at_most`, or 2 ms. False, at once, if the wall time to give up
// has come.
bool doze(ll_time at_most, ll_time give_up);
// Never waits. The caller should first have asked the work to stop.
void background_release(background *self);

// As background_wait(), for all such work in the process.
bool background_wait_for_all(ll_time patience);

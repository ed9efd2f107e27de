#include "app/base/background.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "loop/clock.h"
#include "loop/memory.h"

// Work that was asked to stop mostly ends within this, and so is not torn down in mid-step.
#define EXIT_PATIENCE (100 * LL_MS)

struct background {
    void (*run)(void *context);
    void (*release)(void *context);
    void *context;
    atomic_int unfinished; // 1, then 0
    atomic_int owners;     // the caller and the thread
};

static atomic_int running;

bool doze(ll_time at_most, ll_time give_up) {
    ll_time left = give_up - ll_wall_now();
    if (left > 0) {
        nanosleep(&(struct timespec){0, ll_time_min(ll_time_min(at_most, left), 2 * LL_MS)}, NULL);
    }
    return left > 0;
}

static bool wait_for_zero(const atomic_int *count, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), ll_time_max(0, patience));
    while (*count > 0 && doze(BACKGROUND_POLL_INTERVAL, give_up)) {
    }
    return *count == 0;
}

bool background_wait_for_all(ll_time patience) {
    return wait_for_zero(&running, patience);
}

static void wait_for_all(void) {
    background_wait_for_all(EXIT_PATIENCE);
}

static void wait_for_all_at_exit(void) {
    atexit(wait_for_all);
}

static void *run_thread(void *argument) {
    background *self = argument;
    self->run(self->context);
    self->unfinished = 0;
    background_release(self);
    running--;
    return NULL;
}

background *background_start(void (*run)(void *context), void (*release)(void *context),
                             void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wait_for_all_at_exit);
    background *self = ll_alloc(1, sizeof *self);
    *self = (background){run, release, context, 1, 2};
    running++;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, self) == 0) {
        pthread_detach(thread);
    } else {
        run(context);
        self->unfinished = 0;
        self->owners = 1;
        running--;
    }
    return self;
}

static void release_nothing(void *context) {
    (void)context;
}

void background_run(void (*run)(void *context), void *context) {
    background_release(background_start(run, release_nothing, context));
}

bool background_wait(background *self, ll_time patience) {
    return wait_for_zero(&self->unfinished, patience);
}

void background_release(background *self) {
    if (--self->owners == 0) {
        self->release(self->context);
        free(self);
    }
}

// A thread beside each engine's own. It counts the time that a script works, and takes the measures
// of stop.c against one that is slow to stop.
#include <stdlib.h>

#include "app/model/script/engine/internal.h"
#include "loop/condition.h"
#include "loop/memory.h"

#define CALM_INTERVAL (20 * LL_MS)
#define STOPPING_INTERVAL (4 * LL_MS)

// A thread is given up this long after the stop, unless it has hardly had a processor.
#define GIVE_UP_AFTER (350 * LL_MS * SANITIZER_SLOWDOWN)
// One whose loop is ending has nothing to lose by that.
#define GIVE_UP_WHEN_ENDING (50 * LL_MS * SANITIZER_SLOWDOWN)
#define LEAST_CHANCE (50 * LL_MS * SANITIZER_SLOWDOWN)
// One that has worked this long with no change to its heap is in a loop that only reads or
// computes. The last of it must follow the giving up, since only then is every change seen.
#define QUIET_WORK (300 * LL_MS * SANITIZER_SLOWDOWN)
#define LAST_QUIET_WORK (20 * LL_MS)

struct watchdog {
    engine *engine;
    pthread_t script_thread, thread;
    bool has_thread;
    pthread_cond_t dismissal;
    bool dismissed;

    // Work is the processor time of the script's thread.
    ll_time now, work;
    ll_time stop_began, work_at_stop; // the first is 0 unless it is stopping
    uint64_t stops_finished;
    unsigned heap_changes;
    ll_time quiet_at; // the work by which it will have been quiet for long enough
};

static void count_time(watchdog *self) {
    ll_time now = ll_wall_now();
    ll_time work = thread_processor_time(self->script_thread);
    page_count_work(self->engine->options.page, work - self->work);
    limits_count_time(self->engine, now - self->now, work - self->work);
    self->now = now;
    self->work = work;
    if (self->heap_changes != heap_changes(&self->engine->memory.heap)) {
        self->heap_changes = heap_changes(&self->engine->memory.heap);
        self->quiet_at = work + QUIET_WORK;
    }
}

// The flag goes up before the loop is asked. If the stop ends meanwhile, the engine sees the flag
// as it next enters script, and waits for the lock.
static bool block_calls_if_stopping(engine *engine) {
    bool was_blocked = atomic_exchange(&engine->stop.calls_blocked, true);
    if (limits_are_met(engine) || ll_loop_interrupted(engine->options.loop)) {
        stop_block_calls_locked(engine);
        return true;
    }
    engine->stop.calls_blocked = was_blocked;
    return false;
}

static void give_up(watchdog *self) {
    engine *engine = self->engine;
    if (limits_are_met(engine)) {
        limits_announce_from_outside(engine);
    } else if (!ll_loop_is_quitting(engine->options.loop)) {
        page_give_up(engine->options.page, engine->options.loop);
    }
    heap_condemn(&engine->memory.heap);
    self->quiet_at = ll_time_max(self->quiet_at, self->work + LAST_QUIET_WORK);
}

static void press_stop(watchdog *self, bool has_worked) {
    engine *engine = self->engine;
    ll_time grace = ll_loop_is_quitting(engine->options.loop) ? GIVE_UP_WHEN_ENDING : GIVE_UP_AFTER;
    if (heap_is_condemned(&engine->memory.heap)) {
        if (has_worked && self->work >= self->quiet_at) {
            abandon_thread(self->script_thread);
        }
    } else if (self->now - self->stop_began >= grace &&
               self->work - self->work_at_stop >= LEAST_CHANCE) {
        give_up(self);
    } else if (limits_are_met(engine) && self->now - self->stop_began >= GIVE_UP_AFTER) {
        limits_announce_from_outside(engine); // it sleeps
    } else if (has_worked) {
        poller_hurry(&engine->stop.poller);
    }
}

static void look(watchdog *self) {
    engine *engine = self->engine;
    ll_time earlier_work = self->work;
    count_time(self);
    if (!block_calls_if_stopping(engine)) {
        self->stop_began = 0;
    } else if (!self->stop_began || self->stops_finished != engine->stop.finished) {
        self->stop_began = self->now;
        self->work_at_stop = self->work;
        self->stops_finished = engine->stop.finished;
    } else {
        press_stop(self, self->work > earlier_work);
    }
}

static void *watch(void *context) {
    watchdog *self = context;
    pthread_mutex_t *lock = &self->engine->stop.lock;
    pthread_mutex_lock(lock);
    while (!self->dismissed) {
        look(self);
        ll_condition_wait(&self->dismissal, lock,
                          self->stop_began ? STOPPING_INTERVAL : CALM_INTERVAL);
    }
    pthread_mutex_unlock(lock);
    return NULL;
}

watchdog *watchdog_start(engine *engine) {
    watchdog *self = ll_alloc(1, sizeof *self);
    self->engine = engine;
    self->script_thread = pthread_self();
    self->now = ll_wall_now();
    self->work = thread_processor_time(self->script_thread);
    ll_condition_init(&self->dismissal);
    self->has_thread = pthread_create(&self->thread, NULL, watch, self) == 0;
    return self;
}

void watchdog_end(watchdog *self) {
    pthread_mutex_lock(&self->engine->stop.lock);
    self->dismissed = true;
    pthread_cond_signal(&self->dismissal);
    pthread_mutex_unlock(&self->engine->stop.lock);
    if (self->has_thread) {
        pthread_join(self->thread, NULL);
    }
    pthread_cond_destroy(&self->dismissal);
    free(self);
}

#include "loop/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "loop/memory.h"

// Deep enough for scripts to recurse as far as they can in a browser, on any platform.
enum { THREAD_STACK_BYTES = 20 << 20 };

typedef enum { SEAT_EMPTY, SEAT_RUNNING, SEAT_WAITING } seat_state;

struct ll_seat {
    ll_clock *clock;
    ll_seat *next;
    pthread_cond_t turn;
    seat_state state;
    ll_time deadline;
    bool woken;
    bool minds_alarm;
    ll_seat *joiner;
    pthread_t thread;
    void (*main)(void *);
    void *argument;
};

struct ll_clock {
    pthread_mutex_t lock;
    pthread_cond_t settled; // what ll_clock_advance() waits on
    atomic_bool is_virtual;
    _Atomic ll_time virtual_now;
    _Atomic ll_time wall_origin;
    // Before this, nothing else is due, so the running seat moves virtual time without the lock.
    _Atomic ll_time free_until;
    _Atomic ll_time alarm_at;
    ll_time horizon; // nothing at or after it happens yet
    int running;
    ll_seat *seats; // oldest first, which breaks ties
    ll_alarm *ring;
    void *ring_context;
};

ll_time ll_wall_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * LL_SECOND + now.tv_nsec;
}

static void condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static void condition_wait(pthread_cond_t *condition, ll_clock *clock, ll_time at_most) {
    ll_time limit = ll_time_min(at_most, 3600 * LL_SECOND);
#ifdef __APPLE__
    struct timespec span = {limit / LL_SECOND, limit % LL_SECOND};
    pthread_cond_timedwait_relative_np(condition, &clock->lock, &span);
#else
    limit += ll_wall_now();
    struct timespec instant = {limit / LL_SECOND, limit % LL_SECOND};
    pthread_cond_timedwait(condition, &clock->lock, &instant);
#endif
}

ll_clock *ll_clock_create(ll_clock_kind kind) {
    ll_clock *clock = ll_alloc(1, sizeof *clock);
    pthread_mutex_init(&clock->lock, NULL);
    condition_init(&clock->settled);
    clock->is_virtual = kind == LL_CLOCK_VIRTUAL;
    clock->wall_origin = ll_wall_now();
    clock->alarm_at = LL_NEVER;
    clock->horizon = LL_NEVER;
    return clock;
}

void ll_clock_destroy(ll_clock *clock) {
    pthread_cond_destroy(&clock->settled);
    pthread_mutex_destroy(&clock->lock);
    free(clock);
}

ll_time ll_clock_now(const ll_clock *clock) {
    return clock->is_virtual ? clock->virtual_now : ll_wall_now() - clock->wall_origin;
}

ll_clock_kind ll_clock_kind_of(const ll_clock *clock) {
    return clock->is_virtual ? LL_CLOCK_VIRTUAL : LL_CLOCK_REAL;
}

static ll_seat *earliest_waiting(const ll_clock *clock) {
    ll_seat *earliest = NULL;
    for (ll_seat *seat = clock->seats; seat; seat = seat->next) {
        if (seat->state == SEAT_WAITING && (!earliest || seat->deadline < earliest->deadline)) {
            earliest = seat;
        }
    }
    return earliest;
}

static ll_time next_event(const ll_clock *clock) {
    const ll_seat *seat = earliest_waiting(clock);
    return ll_time_min(seat ? seat->deadline : LL_NEVER, clock->alarm_at);
}

static void mind_event(ll_clock *clock, ll_time when) {
    clock->free_until = ll_time_min(clock->free_until, when);
}

// The alarm counts as a running thread, so that time stands still while the lock is let go.
static void ring_alarm(ll_clock *clock) {
    clock->alarm_at = LL_NEVER;
    clock->running++;
    pthread_mutex_unlock(&clock->lock);
    clock->ring(clock->ring_context, ll_clock_now(clock));
    pthread_mutex_lock(&clock->lock);
    clock->running--;
}

// With nothing running, moves virtual time to the next event and lets it happen.
static void dispatch(ll_clock *clock) {
    while (clock->is_virtual && clock->running == 0) {
        ll_time when = next_event(clock);
        if (when >= clock->horizon) {
            pthread_cond_signal(&clock->settled);
            return;
        }
        clock->virtual_now = ll_time_max(clock->virtual_now, when);
        if (when == clock->alarm_at) {
            ring_alarm(clock);
            continue;
        }
        ll_seat *seat = earliest_waiting(clock);
        seat->state = SEAT_RUNNING;
        clock->running++;
        clock->free_until = ll_time_min(next_event(clock), clock->horizon);
        pthread_cond_signal(&seat->turn);
    }
}

void ll_clock_hold(ll_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    if (!clock->is_virtual) {
        clock->virtual_now = ll_clock_now(clock);
    }
    clock->free_until = 0;
    clock->horizon = clock->virtual_now;
    clock->is_virtual = true;
    pthread_mutex_unlock(&clock->lock);
}

void ll_clock_release(ll_clock *clock, ll_clock_kind kind) {
    pthread_mutex_lock(&clock->lock);
    ll_time now = ll_clock_now(clock);
    clock->free_until = 0;
    if (kind == LL_CLOCK_REAL) {
        clock->wall_origin = ll_wall_now() - now;
    } else if (!clock->is_virtual) {
        clock->virtual_now = now;
    }
    clock->is_virtual = kind == LL_CLOCK_VIRTUAL;
    clock->horizon = LL_NEVER;
    for (ll_seat *seat = clock->seats; seat; seat = seat->next) {
        pthread_cond_signal(&seat->turn);
    }
    pthread_mutex_unlock(&clock->lock);
}

static bool advance_virtual(ll_clock *clock, ll_time until, ll_time give_up) {
    // A seat may be running towards an earlier, further horizon: it must come back for this one.
    mind_event(clock, until);
    for (dispatch(clock); clock->running > 0; dispatch(clock)) {
        ll_time patience = give_up - ll_wall_now();
        if (patience <= 0) {
            return false;
        }
        condition_wait(&clock->settled, clock, patience);
    }
    if (until != LL_NEVER) {
        clock->virtual_now = ll_time_max(clock->virtual_now, until);
    }
    clock->horizon = clock->virtual_now;
    return true;
}

static bool is_quiet(const ll_clock *clock) {
    return clock->running == 0 && next_event(clock) == LL_NEVER;
}

bool ll_clock_is_quiet(ll_clock *clock) {
    pthread_mutex_lock(&clock->lock);
    bool quiet = is_quiet(clock);
    pthread_mutex_unlock(&clock->lock);
    return quiet;
}

static bool advance_real(ll_clock *clock, ll_time until, ll_time give_up) {
    for (;;) {
        ll_time now = ll_clock_now(clock);
        if (clock->alarm_at <= now && clock->alarm_at < until) {
            ring_alarm(clock);
            continue;
        }
        bool quiet = until == LL_NEVER && is_quiet(clock);
        ll_time patience = give_up - ll_wall_now();
        if (now >= until || quiet || patience <= 0) {
            return now >= until || quiet;
        }
        ll_time sleep = ll_time_min(clock->alarm_at, until) - now;
        condition_wait(&clock->settled, clock, ll_time_min(sleep, patience));
    }
}

bool ll_clock_advance(ll_clock *clock, ll_time until, ll_time patience) {
    ll_time give_up = ll_time_after(ll_wall_now(), patience);
    pthread_mutex_lock(&clock->lock);
    clock->horizon = until;
    bool reached = clock->is_virtual ? advance_virtual(clock, until, give_up)
                                     : advance_real(clock, until, give_up);
    pthread_mutex_unlock(&clock->lock);
    return reached;
}

void ll_clock_set_alarm(ll_clock *clock, ll_alarm *ring, void *context) {
    pthread_mutex_lock(&clock->lock);
    clock->ring = ring;
    clock->ring_context = context;
    clock->alarm_at = LL_NEVER;
    pthread_mutex_unlock(&clock->lock);
}

void ll_clock_arm(ll_clock *clock, ll_time when) {
    pthread_mutex_lock(&clock->lock);
    clock->alarm_at = when;
    mind_event(clock, when);
    if (!clock->is_virtual) {
        pthread_cond_signal(&clock->settled);
    }
    pthread_mutex_unlock(&clock->lock);
}

ll_seat *ll_seat_create(ll_clock *clock) {
    ll_seat *seat = ll_alloc(1, sizeof *seat);
    seat->clock = clock;
    condition_init(&seat->turn);
    pthread_mutex_lock(&clock->lock);
    ll_seat **last = &clock->seats;
    while (*last) {
        last = &(*last)->next;
    }
    *last = seat;
    pthread_mutex_unlock(&clock->lock);
    return seat;
}

void ll_seat_destroy(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    pthread_mutex_lock(&clock->lock);
    ll_seat **link = &clock->seats;
    while (*link != seat) {
        link = &(*link)->next;
    }
    *link = seat->next;
    pthread_mutex_unlock(&clock->lock);
    pthread_cond_destroy(&seat->turn);
    free(seat);
}

static void queue_up(ll_seat *seat, ll_time deadline) {
    seat->state = SEAT_WAITING;
    seat->deadline = deadline;
    mind_event(seat->clock, deadline);
}

static void note_real_lull(ll_clock *clock) {
    if (clock->running == 0 && clock->horizon == LL_NEVER) {
        pthread_cond_signal(&clock->settled);
    }
}

// The clock may change its kind at any moment of the wait.
static void await_turn(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    for (dispatch(clock); seat->state == SEAT_WAITING; dispatch(clock)) {
        ll_time left = seat->deadline - ll_clock_now(clock);
        if (clock->is_virtual) {
            pthread_cond_wait(&seat->turn, &clock->lock);
        } else if (left > 0) {
            note_real_lull(clock);
            condition_wait(&seat->turn, clock, left);
        } else {
            seat->state = SEAT_RUNNING;
            clock->running++;
        }
    }
}

static void wait_locked(ll_seat *seat, ll_time deadline) {
    if (!seat->woken) {
        queue_up(seat, deadline);
        seat->clock->running--;
        await_turn(seat);
    }
    seat->woken = false;
}

static void wake_locked(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    seat->woken = true;
    if (seat->state == SEAT_WAITING) {
        queue_up(seat, ll_time_min(seat->deadline, ll_clock_now(clock)));
        // The woken thread dispatches for itself: the caller may hold a lock that the alarm takes.
        if (!clock->is_virtual || (clock->running == 0 && seat->deadline < clock->horizon)) {
            pthread_cond_signal(&seat->turn);
        }
    }
}

void ll_seat_enter(ll_seat *seat) {
    pthread_mutex_lock(&seat->clock->lock);
    if (seat->state == SEAT_EMPTY) {
        queue_up(seat, ll_clock_now(seat->clock));
    }
    await_turn(seat);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_leave(ll_seat *seat) {
    ll_clock *clock = seat->clock;
    pthread_mutex_lock(&clock->lock);
    seat->state = SEAT_EMPTY;
    clock->running--;
    if (seat->joiner) {
        wake_locked(seat->joiner);
    }
    dispatch(clock);
    note_real_lull(clock);
    pthread_mutex_unlock(&clock->lock);
}

static void *run_seated(void *argument) {
    ll_seat *seat = argument;
    ll_seat_enter(seat);
    seat->main(seat->argument);
    ll_seat_leave(seat);
    return NULL;
}

bool ll_seat_spawn(ll_seat *seat, void (*main)(void *), void *argument) {
    seat->main = main;
    seat->argument = argument;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    // The place in line is taken here, so that it does not depend on when the thread gets going.
    pthread_mutex_lock(&seat->clock->lock);
    bool started = pthread_create(&seat->thread, &attributes, run_seated, seat) == 0;
    if (started) {
        queue_up(seat, ll_clock_now(seat->clock));
    }
    pthread_mutex_unlock(&seat->clock->lock);
    pthread_attr_destroy(&attributes);
    return started;
}

void ll_seat_join(ll_seat *seat, ll_seat *waiter) {
    if (waiter) {
        pthread_mutex_lock(&seat->clock->lock);
        seat->joiner = waiter;
        while (seat->state != SEAT_EMPTY) {
            wait_locked(waiter, LL_NEVER);
        }
        pthread_mutex_unlock(&seat->clock->lock);
    }
    pthread_join(seat->thread, NULL);
}

void ll_seat_wait(ll_seat *seat, ll_time deadline) {
    pthread_mutex_lock(&seat->clock->lock);
    wait_locked(seat, deadline);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_wake(ll_seat *seat) {
    pthread_mutex_lock(&seat->clock->lock);
    wake_locked(seat);
    pthread_mutex_unlock(&seat->clock->lock);
}

void ll_seat_mind_alarm(ll_seat *seat) {
    seat->minds_alarm = true;
}

static void ring_if_minded(ll_seat *seat) {
    if (seat->minds_alarm && seat->clock->alarm_at <= ll_clock_now(seat->clock)) {
        ll_clock_advance(seat->clock, ll_clock_now(seat->clock), 0);
    }
}

bool ll_seat_spend(ll_seat *seat, ll_time duration, const atomic_bool *stop) {
    ll_clock *clock = seat->clock;
    ll_time end = ll_time_after(ll_clock_now(clock), duration);
    while (!*stop && ll_clock_now(clock) < end) {
        if (!clock->is_virtual) {
            ring_if_minded(seat);
        } else if (end < clock->free_until) {
            atomic_store_explicit(&clock->virtual_now, end, memory_order_release);
        } else {
            ll_seat_wait(seat, end);
        }
    }
    return !*stop;
}

bool ll_seat_charge(ll_seat *seat, ll_time cost, const atomic_bool *stop) {
    if (seat->clock->is_virtual) {
        return ll_seat_spend(seat, cost, stop);
    }
    ring_if_minded(seat);
    return !*stop;
}
